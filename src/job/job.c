#include "job/job.h"

#include "job/file_names.h"
#include "job/folder.h"
#include "job/options.h"
#include "job/scans.h"
#include "options/lookup.h"
#include "options/value.h"
#include "pdf/find.h"
#include "pdf/set_id.h"
#include "support/c_locale.h"
#include "support/error.h"

#include <stdlib.h>
#include <string.h>

#define SETS_ADDRESS "https://lhapdfsets.web.cern.ch/current/"

typedef struct {
  jmp_buf exhausted;
  sk_script *job;
  Strings overrides;                              /* the options that are for the collisions */
  OptionValue events, seed, output, skip_madspin; /* each has a row only if it is given */
  JobProcesses processes;                         /* of the present launch */
  Strings sought_sets, seed_places;
} Reading;

static sk_status sort_options(Reading *reading, const char *const *options, sk_error *error) {
  Arena *arena = &reading->job->arena;
  OptionValue check = {0};
  for (; options && *options; options++) {
    const char *option = formatted(arena, "%s", *options), *equals = strchr(option, '=');
    const OptionRow *row = equals ? option_named(IN_RUN, option, (size_t)(equals - option)) : NULL;
    OptionValue *own = !row                             ? NULL
                       : row->id == OPTION_EVENTS       ? &reading->events
                       : row->id == OPTION_SEED         ? &reading->seed
                       : row->id == OPTION_OUTPUT       ? &reading->output
                       : row->id == OPTION_CHECK        ? &check
                       : row->id == OPTION_SKIP_MADSPIN ? &reading->skip_madspin
                                                        : NULL;
    if (own)
      TRY(option_read(row, row->name, equals + 1, own, error));
    else
      PUSH(arena, reading->overrides, option);
  }
  reading->job->only_checks = check.on;
  return SK_OK;
}

/* ---- One run */

/* A set that is missing stops a run, but not a check. */
static void seek_set(Reading *reading, const char *set) {
  Report *report = &reading->job->report;
  if (!density_is_set(set) || strings_have(&reading->sought_sets, set))
    return;
  PUSH(report->arena, reading->sought_sets, set);
  PdfFiles files;
  sk_error error;
  if (pdf_find(set, &files, &error) == SK_OK)
    return;
  const bool is_id = !set[strspn(set, "0123456789")] && strlen(set) < 10;
  const SetId listed = is_id ? set_id_listed((int)strtol(set, NULL, 10)) : (SetId){0};
  const char *name = listed.id ? listed.name : is_id ? "NAME" : set;
  const char *advice =
      strchr(set, '/')
          ? ""
          : formatted(report->arena,
                      ". Get it with 'lhapdf install %s', or unpack " SETS_ADDRESS "%s.tar.gz in a "
                      "folder of LHAPDF_DATA_PATH%s. The option pdf names another set",
                      name, name,
                      is_id && !listed.id ? "; pdfsets.index at that address gives the NAME" : "");
  (reading->job->only_checks ? report_warning : report_problem)(report, NULL, "%s%s", error.message,
                                                                advice);
}

/* The arguments of systematics name further sets, as in "--pdf=errorset,CT18LO@0". */
static void seek_varied_sets(Reading *reading, const char *arguments) {
  for (const char *list; arguments && (list = strcasestr(arguments, "pdf="));) {
    list += strlen("pdf=");
    arguments = list + strcspn(list, " \t'\"]");
    char *rest = formatted(&reading->job->arena, "%.*s", (int)(arguments - list), list);
    for (char *set; (set = strsep(&rest, ","));) {
      set[strcspn(set, "@")] = '\0';
      if (*set && !is_among(set, "errorset central"))
        seek_set(reading, set);
    }
  }
}

/* As in MadGraph, an iseed serves once, and the runs after it go on to other seeds. */
static uint64_t choose_seed(Reading *reading, const RunSettings *settings) {
  sk_script *job = reading->job;
  const RunSetting *given = setting_named(settings, "iseed");
  const uint64_t last = job->runs.count ? job->runs.at[job->runs.count - 1].shown.seed : 0;
  if (reading->seed.row)
    return job->runs.count ? last + 1 : reading->seed.whole;
  if (given->number < 0)
    report_problem(&job->report, given->where, "iseed must not be negative");
  if (given->number <= 0)
    return last + 1;
  const char *place = formatted(&job->arena, "%s %s", given->where, given->text);
  if (strings_have(&reading->seed_places, place))
    return last + 1;
  PUSH(&job->arena, reading->seed_places, place);
  return (uint64_t)given->number;
}

static uint64_t choose_events(Reading *reading, const RunSettings *settings) {
  const RunSetting *given = setting_named(settings, "nevents");
  if (reading->events.row)
    return reading->events.whole;
  if (given->number >= 1)
    return (uint64_t)given->number;
  report_problem(&reading->job->report, given->where, "nevents must be at least 1");
  return 0;
}

static void add_run(Reading *reading, const Launch *launch, const Cards *cards, Strings scanned) {
  sk_script *job = reading->job;
  JobOptions made =
      job_options_make(&job->report, launch, &reading->processes, cards, &reading->overrides);
  for (int side = 0; side < 2; side++)
    seek_set(reading, made.densities.of[side]);
  seek_varied_sets(reading, options_last(&made.options, "systematics-arguments"));
  if (cards->reweight_card && !strings_have(&job->report.files, cards->reweight_card))
    PUSH(&job->arena, job->report.files, cards->reweight_card);
  const char *pdf = densities_option(&job->arena, made.densities);
  if (pdf)
    PUSH(&job->arena, made.options, pdf);
  PUSH(&job->arena, made.options, NULL);
  PUSH(&job->arena, scanned, NULL);
  const JobRun run = {.shown = {.process = reading->processes.text,
                                .options = made.options.at,
                                .events = choose_events(reading, &cards->run),
                                .seed = choose_seed(reading, &cards->run),
                                .scan = scanned.at,
                                .title = reading->processes.title},
                      .densities = made.densities,
                      .name = launch->name};
  PUSH(&job->arena, job->runs, run);
}

static void add_launch(Reading *reading, Launch launch, const char *folder) {
  sk_script *job = reading->job;
  Report *report = &job->report;
  if (options_last(&reading->overrides, "model")) {
    launch.model = options_last(&reading->overrides, "model");
    launch.model_where = NULL;
  }
  if (reading->skip_madspin.on)
    launch.madspin = SWITCH_OFF;
  processes_read(report, &launch, folder, &reading->processes);
  Cards cards = cards_make(report, &launch, &reading->processes, folder);
  const Scans scans = scans_find(report, &cards);
  scans_refuse_overridden(report, &scans, &reading->overrides);
  if (job->runs.count + scans.points > MOST_SCAN_POINTS)
    report_problem(report, NULL, "the job has more than %d runs", MOST_SCAN_POINTS);
  else
    for (int point = 0; point < scans.points; point++)
      add_run(reading, &launch, &cards, scans_apply(report, &scans, point, &cards));
  model_release(reading->processes.model);
  reading->processes.model = NULL;
}

/* ---- The whole */

static sk_status read_job(Reading *reading, const char *path, const char *const *options,
                          sk_error *error) {
  if (setjmp(reading->exhausted))
    return FAIL(error, SK_ERROR_MEMORY, "out of memory");
  Report *report = &reading->job->report;
  TRY(sort_options(reading, options, error));
  const JobFiles files = folder_find(report, path);
  const char *text = files.script ? lines_load(report, NULL, files.script) : NULL;
  const Launches launches =
      text ? script_read(report, files.script, text, files.cards) : (Launches){0};
  for (int k = 0; k < launches.count; k++)
    add_launch(reading, launches.at[k], files.folder);
  if (reading->job->runs.count)
    file_names_choose(reading->job, reading->output.text);
  return report_verdict(report, error);
}

sk_status job_read(const char *path, const char *const *options, sk_script **job, sk_error *error) {
  CLocale locale;
  TRY(c_locale_enter(&locale, error));
  sk_script *created = calloc(1, sizeof *created);
  sk_status status = FAIL(created ? NULL : error, SK_ERROR_MEMORY, "out of memory");
  if (created) {
    Reading reading = {.job = created};
    created->arena.exhausted = &reading.exhausted;
    created->report.arena = &created->arena;
    status = read_job(&reading, path, options, error);
    created->arena.exhausted = NULL;
    model_release(reading.processes.model);
  }
  c_locale_leave(&locale);
  if (status == SK_OK)
    *job = created;
  else
    job_destroy(created);
  return status;
}

void job_destroy(sk_script *job) {
  if (job)
    arena_clear(&job->arena);
  free(job);
}
