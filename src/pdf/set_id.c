#include "pdf/set_id.h"

#include "pdf/search_path.h"
#include "pdf/source.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>

sk_status set_id_read(Metadata *metadata, int *id, sk_error *error) {
  *id = 0;
  /* Exporters leave a placeholder, such as <index> or XXXX, until LHAPDF assigns an ID. */
  if (!strpbrk(metadata_text(metadata, "SetIndex"), "123456789"))
    return SK_OK;
  TRY(metadata_integer(metadata, "SetIndex", -INT_MAX, INT_MAX / 2, id, error));
  *id = *id > 0 ? *id : 0;
  return SK_OK;
}

static void offer(SetId *best, int wanted, long id, const char *name) {
  if (id <= 0 || id > wanted || wanted - id >= PDF_MOST_MEMBERS || id < best->id)
    return;
  if (id > best->id) {
    *best = (SetId){.id = (int)id};
    snprintf(best->name, sizeof best->name, "%.*s", NAME_MAX, name);
  } else if (strcmp(name, best->name) != 0) {
    snprintf(best->rival, sizeof best->rival, "%.*s", NAME_MAX, name);
  }
}

SetId set_id_listed(int id) {
  SetId best = {0};
  for (SearchPath search = {0}; search_path_next(&search);) {
    char path[PATH_MAX];
    PdfSource index = {0};
    if (FORMAT(path, "%s/pdfsets.index", search.folder) &&
        pdf_source_read(&index, path, PDF_MOST_METADATA_MIB, NULL) == SK_OK)
      /* Each line is an ID, a name and a version. */
      for (char *line, *name; (line = pdf_source_line(&index));) {
        const long listed = strtol(line, &name, 10);
        name += strspn(name, " ");
        name[strcspn(name, " ")] = '\0';
        if (*name && listed != best.id) /* an earlier folder's list has precedence */
          offer(&best, id, listed, name);
      }
    pdf_source_free(&index);
  }
  return best;
}

/* The SetIndex of an .info file, or 0. An unreadable file also gives 0, so that a faulty set does
 * not hide the others. */
static int stated_in(const char *path) {
  PdfSource info;
  Metadata metadata = {0};
  int id = 0;
  if (pdf_source_read(&info, path, PDF_MOST_METADATA_MIB, NULL) == SK_OK &&
      metadata_add(&metadata, path, info.text, strlen(info.text), NULL) == SK_OK)
    set_id_read(&metadata, &id, NULL);
  metadata_free(&metadata);
  pdf_source_free(&info);
  return id;
}

SetId set_id_stated(int id) {
  SetId best = {0};
  for (SearchPath search = {0}; search_path_next(&search);) {
    DIR *listing = opendir(search.folder);
    if (!listing)
      continue;
    for (const struct dirent *entry; (entry = readdir(listing));) {
      char path[PATH_MAX];
      if (FORMAT(path, "%s/%s/%s.info", search.folder, entry->d_name, entry->d_name))
        offer(&best, id, stated_in(path), entry->d_name);
    }
    closedir(listing);
  }
  return best;
}
