#include "cli/check/json.h"

#include "cli/common/program.h"
#include "cli/common/ranks.h"
#include "cli/common/watcher.h"
#include "system/draft.h"

#include <errno.h>
#include <inttypes.h>
#include <jansson.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define PARENT_FOLDER "perf"
#define FOLDER PARENT_FOLDER "/data"

/* A draft that stays the same for so long is a killed run's. */
static const double stale_seconds = 10;

/* The file's entries, and the draft that will replace it. Only one run at a time can create the
 * draft, so it also serves as a lock, and one that holds across the nodes of a cluster. */
typedef struct {
  char path[96], draft_path[104];
  FileDraft draft;
  json_t *entries;
} ResultsFile;

static void make_folder(const char *path) {
  if (mkdir(path, 0777) != 0 && errno != EEXIST)
    die("cannot create the folder %s: %s", path, strerror(errno));
}

static void name_files(ResultsFile *results, const CheckOptions *options) {
  snprintf(results->path, sizeof results->path, FOLDER "/%" PRIu64 "-perf-test-run%" PRIu64 ".json",
           options->json_date, options->json_run);
  snprintf(results->draft_path, sizeof results->draft_path, "%s.new", results->path);
  make_folder(PARENT_FOLDER);
  make_folder(FOLDER);
  if (access(FOLDER "/.", W_OK) != 0)
    die("cannot write in the folder " FOLDER ": %s", strerror(errno));
}

/* A failure removes the draft, if this run has one. */
static void read_entries(ResultsFile *results) {
  const char *path = results->path;
  struct stat status;
  json_error_t error = {0};
  const bool is_empty = stat(path, &status) == 0 ? status.st_size == 0 : errno == ENOENT;
  results->entries = is_empty ? json_array() : json_load_file(path, 0, &error);
  if (json_is_array(results->entries))
    return;
  draft_close(&results->draft);
  if (results->entries) {
    json_decref(results->entries);
    die("%s: not a JSON array; mend or move the file", path);
  }
  if (error.line < 1)
    die("%s", error.text);
  die("%s:%d: not valid JSON (%s); mend or move the file", path, error.line, error.text);
}

static void wait_for_other_draft(const char *draft) {
  struct stat first, now;
  if (lstat(draft, &first) != 0)
    return;
  for (const double start = clock_seconds(); clock_seconds() - start < stale_seconds;) {
    usleep(2000);
    if (lstat(draft, &now) != 0 || now.st_ino != first.st_ino ||
        now.st_ctim.tv_sec != first.st_ctim.tv_sec || now.st_ctim.tv_nsec != first.st_ctim.tv_nsec)
      return;
  }
  if (unlink(draft) != 0 && errno != ENOENT)
    die("cannot remove %s: %s", draft, strerror(errno));
}

/* From here to the end of results_save, a signal waits. Otherwise sk_abandon could remove the
 * draft, and this run could then move another run's half-written draft of the same name into place.
 */
static void results_open(ResultsFile *results, const CheckOptions *options) {
  name_files(results, options);
  for (;;) {
    watcher_hold();
    if (draft_create(&results->draft, results->draft_path))
      break;
    if (errno != EEXIST)
      die("cannot write %s: %s", results->path, strerror(errno));
    watcher_release();
    wait_for_other_draft(results->draft_path);
  }
  read_entries(results);
}

static void results_save(ResultsFile *results) {
  FileDraft *draft = &results->draft;
  char *text = json_dumps(results->entries, JSON_INDENT(1));
  const bool saved = text && file_append(draft->file, text, strlen(text)) &&
                     file_append(draft->file, "\n", 1) && draft_flush(draft) &&
                     draft_replace(draft, results->path);
  draft_close(draft);
  if (!saved)
    die("cannot write %s: %s", results->path, strerror(errno));
  watcher_release();
  free(text);
  json_decref(results->entries);
}

static void set(json_t *entry, const char *key, json_t *value) {
  if (json_object_set_new(entry, key, value) != 0)
    die("out of memory");
}

static void set_count(json_t *entry, const char *key, uint64_t count) {
  set(entry, key, json_integer((json_int_t)count));
}

static void set_seconds(json_t *entry, const char *key, double seconds) {
  set(entry, key, json_sprintf("%f sec", seconds));
}

static void set_rate(json_t *entry, const char *key, double rate) {
  set(entry, key, json_sprintf("%f sec^-1", rate));
}

/* "%f" with more decimals where six would leave under four digits: means go down to 1e-7. */
static void set_value(json_t *entry, const char *key, double value, int power) {
  const int decimals = value > 0 && value < 1e-3 ? 3 - (int)floor(log10(value)) : 6;
  set(entry, key, json_sprintf("%.*f GeV^%d", decimals, value, power));
}

static void set_configuration(json_t *entry, const CheckRun *run, const Summary *summary) {
  set_count(entry, "NumIterations", run->options->iterations);
  set_count(entry, "NumThreadsPerBlock", run->options->threads);
  set_count(entry, "NumBlocksPerGrid", run->options->blocks);
  set(entry, "FP precision",
      json_sprintf("%s (NaN/abnormal=%" PRIu64 ")", summary->precision, run->values.abnormal));
  set(entry, "Complex type", json_string(summary->complex_type));
  set(entry, "RanNumb memory layout", json_string(summary->random_layout));
  set(entry, "Momenta memory layout", json_string(summary->momenta_layout));
  set(entry, "Random generation", json_string(summary->generator));
  if (*run->info->switches)
    set(entry, "Switches", json_string(run->info->switches));
}

static void set_throughput(json_t *entry, const CheckRun *run, const Summary *summary) {
  const double *seconds = summary->seconds, *rates = summary->events_per_second;
  set_count(entry, "NumberOfEntries", run->options->iterations);
  set_seconds(entry, "TotalTime[Rnd+Rmb+ME] (123)", seconds[TOTAL_123]);
  set_seconds(entry, "TotalTime[Rambo+ME] (23)", seconds[TOTAL_23]);
  set_seconds(entry, "TotalTime[RndNumGen] (1)", seconds[TOTAL_1]);
  set_seconds(entry, "TotalTime[Rambo] (2)", seconds[TOTAL_2]);
  set_seconds(entry, "TotalTime[MatrixElems] (3)", seconds[TOTAL_3]);
  set_seconds(entry, "MeanTimeInMatrixElems", seconds[TOTAL_3] / (double)run->timed_iterations);
  set_seconds(entry, "MinTimeInMatrixElems", run->seconds_3.min);
  set_seconds(entry, "MaxTimeInMatrixElems", run->seconds_3.max);
  set_count(entry, "TotalEventsComputed", summary->events);
  set_rate(entry, "EvtsPerSec[Rnd+Rmb+ME](123)", rates[TOTAL_123]);
  set_rate(entry, "EvtsPerSec[Rmb+ME] (23)", rates[TOTAL_23]);
  set_rate(entry, "EvtsPerSec[MatrixElems] (3)", rates[TOTAL_3]);
  set_rate(entry, "EvtsPerSec[MECalcOnly] (3)", rates[TOTAL_3A]); /* madgraph4gpu's key for (3a) */
}

static void set_statistics(json_t *entry, const CheckRun *run, const Distribution *values) {
  const int power = gev_power(run->info);
  set_count(entry, "NumMatrixElems(notAbnormal)", run->values.count);
  set_value(entry, "MeanMatrixElemValue", values->mean, power);
  set_value(entry, "StdErrMatrixElemValue", values->standard_error, power);
  set_value(entry, "StdDevMatrixElemValue", values->standard_deviation, power);
  set_value(entry, "MinMatrixElemValue", values->min, power);
  set_value(entry, "MaxMatrixElemValue", values->max, power);
}

static void set_timers(json_t *entry, const Timers *timers) {
  for (Timer timer = 0; timer < TIMER_COUNT; timer++)
    if (timers->ran[timer])
      set_seconds(entry, timer_key(timer), timers->seconds[timer]);
  for (Total total = 0; total < TOTAL_COUNT; total++)
    if (total != TOTAL_1 && total != TOTAL_2)
      set_seconds(entry, total_key(total), timers_total(timers, total));
}

/* A lone worker's entry has madgraph4gpu's keys only. */
static void set_workers(json_t *entry, const CheckRun *run, const Summary *summary) {
  if (run->workers == 1)
    return;
  set_count(entry, "MPI ranks", (uint64_t)ranks_world().count);
  if (run->on_gpu) {
    set_count(entry, "Devices", (uint64_t)run->workers);
    set(entry, "GPUs", json_string(run->device_numbers));
  }
  set_rate(entry, "Rate by the wall clock", summary->wall_clock_rate);
}

void results_prepare(const CheckOptions *options) {
  ResultsFile results = {.draft.file = -1};
  name_files(&results, options);
  read_entries(&results);
  json_decref(results.entries);
}

void results_append(CheckRun *run, const Summary *summary) {
  ResultsFile results;
  results_open(&results, run->options);
  json_t *entry = json_object();
  if (json_array_append_new(results.entries, entry) != 0)
    die("out of memory");
  set_configuration(entry, run, summary);
  set_throughput(entry, run, summary);
  set_statistics(entry, run, &summary->values);
  timers_lap(&run->timers, TIMER_JSON);
  set_timers(entry, &run->timers);
  set_workers(entry, run, summary);
  results_save(&results);
}
