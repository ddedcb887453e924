#include "job/folder.h"

#include "job/lines.h"
#include "system/files.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define PROC_CARDS "*proc_card.dat *proc_card_mg5.dat"

typedef struct {
  Report *report;
  const char *path;
  Strings names;      /* sorted */
  const char *prefix; /* of the proc card's name */
  bool has_one_job;
} Folder;

static bool is_folder(const char *path) {
  struct stat status;
  return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static int compare_names(const void *a, const void *b) {
  return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static Folder list_folder(Report *report, const char *path) {
  Folder folder = {.report = report, .path = path};
  DIR *listing = opendir(path);
  if (!listing) {
    report_problem(report, NULL, "cannot read the folder %s: %s", path, strerror(errno));
    return folder;
  }
  for (const struct dirent *entry; (entry = readdir(listing));)
    if (entry->d_name[0] != '.')
      PUSH(report->arena, folder.names, formatted(report->arena, "%s", entry->d_name));
  closedir(listing);
  if (folder.names.count)
    qsort((void *)folder.names.at, (size_t)folder.names.count, sizeof(char *), compare_names);
  return folder;
}

static const char *path_in(const Folder *folder, const char *name) {
  const char *slash = is_among(folder->path, "*/") ? "" : "/";
  return formatted(folder->report->arena, "%s%s%s", folder->path, slash, name);
}

static Strings names_like(const Folder *folder, const char *patterns) {
  Strings found = {0};
  for (int k = 0; k < folder->names.count; k++)
    if (is_among(folder->names.at[k], patterns))
      PUSH(folder->report->arena, found, folder->names.at[k]);
  return found;
}

/* Takes the card with the proc card's prefix, or else the one without a prefix, or else, where the
 * folder has one job, the only card of that kind. */
static const char *find_card(const Folder *folder, const char *kind) {
  Arena *arena = folder->report->arena;
  const Strings found = names_like(folder, formatted(arena, "*%s", kind));
  const char *const wanted[] = {formatted(arena, "%s%s", folder->prefix, kind), kind};
  for (int choice = 0; choice < 2; choice++)
    for (int k = 0; k < found.count; k++)
      if (strcasecmp(found.at[k], wanted[choice]) == 0)
        return path_in(folder, found.at[k]);
  if (!folder->has_one_job || !found.count)
    return NULL;
  if (found.count > 1)
    report_problem(folder->report, folder->path, "it has both %s and %s: name the job's own %s",
                   found.at[0], found.at[1], wanted[0]);
  return path_in(folder, found.at[0]);
}

static Edits find_cards(const Folder *folder) {
  static const struct {
    const char *name;
    EditKind kind;
  } kinds[] = {{"run_card.dat", EDIT_RUN_CARD},
               {"param_card.dat", EDIT_PARAM_CARD},
               {"reweight_card.dat", EDIT_REWEIGHT_CARD},
               {"madspin_card.dat", EDIT_MADSPIN_CARD}};
  Report *report = folder->report;
  Edits edits = {0};
  for (size_t k = 0; k < sizeof kinds / sizeof *kinds; k++) {
    const char *path = find_card(folder, kinds[k].name);
    if (path)
      PUSH(report->arena, edits, (Edit){kinds[k].kind, path, path});
    else if (kinds[k].kind == EDIT_RUN_CARD)
      report_warning(report, folder->path, "there is no run card, so MadGraph's defaults hold");
  }
  const char *path = find_card(folder, "customizecards.dat");
  const char *text = path ? lines_load(report, NULL, path) : NULL;
  if (text)
    script_read_edits(report, path, text, &edits);
  /* CMS's scripts build these into MadEvent. */
  const Strings code =
      names_like(folder, "*cuts.f *setscales.f *reweight.f *dummy_fct.f *patch_me.sh *.patch");
  for (int k = 0; k < code.count; k++)
    if (folder->has_one_job || strncmp(code.at[k], folder->prefix, strlen(folder->prefix)) == 0)
      report_problem(report, path_in(folder, code.at[k]),
                     "changes to MadEvent's code are not supported");
  return edits;
}

/* MadGraph's own folders have a proc_card.dat in the format of its version 4 beside the real one.
 */
static Strings find_proc_cards(const Folder *folder) {
  const Strings own = names_like(folder, "proc_card_mg5.dat");
  return own.count ? own : names_like(folder, PROC_CARDS);
}

static JobFiles files_of(Folder *folder, const char *proc_card, const char *path) {
  folder->prefix = formatted(folder->report->arena, "%.*s",
                             (int)(strcasestr(proc_card, "proc_card") - proc_card), proc_card);
  folder->has_one_job = find_proc_cards(folder).count == 1;
  return (JobFiles){path, folder->path, find_cards(folder)};
}

JobFiles folder_find(Report *report, const char *path) {
  Arena *arena = report->arena;
  if (!is_folder(path)) {
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    const char *parent = slash ? formatted(arena, "%.*s", (int)(name - path), path) : "./";
    struct stat status;
    if (!is_among(name, PROC_CARDS) || stat(path, &status) != 0)
      return (JobFiles){.script = path, .folder = parent};
    Folder folder = list_folder(report, parent);
    return files_of(&folder, name, path);
  }
  Folder folder = list_folder(report, path);
  if (is_folder(path_in(&folder, "SubProcesses")))
    report_warning(report, path, "only its cards are read, and no change to its Fortran code");
  if (!find_proc_cards(&folder).count && is_folder(path_in(&folder, "Cards")))
    folder = list_folder(report, path_in(&folder, "Cards"));
  const Strings found = find_proc_cards(&folder);
  if (found.count == 1)
    return files_of(&folder, found.at[0], path_in(&folder, found.at[0]));
  if (found.count)
    report_problem(report, NULL, "%s has %d proc cards: name one of them, such as %s", path,
                   found.count, path_in(&folder, found.at[0]));
  else
    report_problem(report, NULL,
                   "%s has no proc_card.dat, NAME_proc_card.dat or Cards/proc_card_mg5.dat", path);
  return (JobFiles){0};
}
