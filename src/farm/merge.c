#include "farm/merge.h"

#include "farm/merge_events.h"
#include "farm/merge_sums.h"
#include "support/c_locale.h"
#include "support/error.h"
#include "support/hash.h"
#include "support/table.h"
#include "system/files.h"
#include "system/output.h"

#include <inttypes.h>
#include <math.h>
#include <sys/stat.h>

typedef struct {
  const char *const *inputs;
  sk_merge_job *job;
  CLocale locale;
  jmp_buf exhausted;
  Arena arena, scratch; /* the second lasts for one reading of one file */
  LheReader *reader;
  Output *output;

  int count;
  MergedFile *files;
  Table marks; /* of the files' random numbers; see claim() */
  Integers marked_files;
  /* The first file's head, in three parts. */
  Header header;
  InitBeams beams;
  Bytes after_processes;
  const char *line_end;
} Merging;

static sk_status report(const Merging *run, const char *stage, int file, sk_error *error) {
  if (!run->job->progress)
    return SK_OK;
  const sk_progress progress = {stage, (file + lhe_progress(run->reader)) / run->count};
  c_locale_suspend(&run->locale);
  const bool goes_on = run->job->progress(&progress, run->job->context);
  c_locale_resume(&run->locale);
  return goes_on ? SK_OK : FAIL(error, SK_ERROR_STOPPED, "the merging was stopped");
}

static sk_status open_input(Merging *run, int number, sk_error *error) {
  lhe_close(run->reader);
  run->reader = NULL;
  arena_clear(&run->scratch);
  const char *path = run->inputs[number];
  struct stat status;
  if (stat(path, &status) == 0 && !S_ISREG(status.st_mode))
    return FAIL(error, SK_ERROR_ARGUMENT, "%s is not a plain file, and merging reads each twice",
                path);
  return lhe_open(&run->scratch, path, LHE_BLOCK_BYTES, &run->reader, error);
}

/* ---- The first reading */

/* Refuses a file that has the same seed as an earlier one or, if it names none, the same events. */
static sk_status claim(Merging *run, int file, bool is_seed, uint64_t mark, sk_error *error) {
  const uint64_t key[] = {is_seed, mark};
  const int number = table_intern(&run->arena, &run->marks, key, sizeof key);
  if (number == run->marked_files.count) {
    PUSH(&run->arena, run->marked_files, file);
    return SK_OK;
  }
  const char *earlier = run->inputs[run->marked_files.at[number]];
  if (!is_seed)
    return FAIL(error, SK_ERROR_ARGUMENT,
                "%s and %s start with the same event, so they had one seed", earlier,
                run->inputs[file]);
  return FAIL(error, SK_ERROR_ARGUMENT,
              "%s and %s both have the seed %" PRIu64 ", so their events are not independent",
              earlier, run->inputs[file], mark);
}

static uint64_t hash_first_event(const LheBlock *block) {
  const LheEvent *event = block->events.at;
  uint64_t hash = 0;
  for (int k = event->first; k < event->first + event->count; k++)
    hash = hash_bytes(hash, block->particles.at[k].momentum, sizeof block->particles.at->momentum);
  return hash;
}

static bool beams_agree(const InitBeams *a, const InitBeams *b) {
  for (int k = 0; k < INIT_BEAM_NUMBERS; k++)
    if (a->numbers[k] != b->numbers[k])
      return false;
  return true;
}

static sk_status read_head(Merging *run, int number, const LheBlock *block, sk_error *error) {
  const LheHead *head = lhe_head(run->reader);
  MergedFile *file = &run->files[number];
  if (isnan(head->sigma_pb))
    return FAIL(error, SK_ERROR_ARGUMENT, "%s cannot be merged: its <init> has no cross section",
                file->path);
  const Header header = {file->path, block->data, head->init_at};
  NumberReader numbers = {block->data + head->init_at, file->path, 0};
  InitBeams beams;
  TRY(numbers_read_beams(&numbers, &beams, error));
  for (int k = 0; k < head->processes; k++) {
    InitProcess process;
    TRY(numbers_read_process(&numbers, &process, error));
    PUSH(&run->arena, file->processes, process);
  }
  if (number == 0) {
    char *copy = arena_copy(&run->arena, block->data, head->bytes);
    const size_t rest = (size_t)(numbers.text - block->data);
    run->header = (Header){file->path, copy, head->init_at};
    run->after_processes = (Bytes){copy + rest, head->bytes - rest};
    run->beams = beams;
    run->line_end = head->line_end;
  }
  TRY(headers_compare(&run->header, &header, error));
  if (!beams_agree(&run->beams, &beams))
    return FAIL(error, SK_ERROR_ARGUMENT,
                "%s was made with other settings than %s: their <init> differ in the beams, the "
                "densities or IDWTUP",
                file->path, run->header.file);
  file->facts = header_read_facts(&run->arena, &header);
  for (int k = 0; k < file->facts.seeds.count; k++)
    TRY(claim(run, number, true, file->facts.seeds.at[k], error));
  return SK_OK;
}

static sk_status survey_file(Merging *run, int number, sk_error *error) {
  MergedFile *file = &run->files[number];
  file->path = run->inputs[number];
  TRY(open_input(run, number, error));
  const LheBlock *block;
  TRY(lhe_next(run->reader, &block, error));
  TRY(read_head(run, number, block, error));
  while (block->bytes) {
    if (!file->facts.seeds.count && !file->facts.events && block->events.count)
      TRY(claim(run, number, false, hash_first_event(block), error));
    for (int k = 0; k < block->events.count; k++)
      merged_file_add(file, block->events.at[k].weight);
    TRY(report(run, "checking", number, error));
    TRY(lhe_next(run->reader, &block, error));
  }
  return file->facts.events ? SK_OK
                            : FAIL(error, SK_ERROR_ARGUMENT, "%s holds no events", file->path);
}

/* ---- The second */

static sk_status write_head(Merging *run, const MergedFile *whole, sk_error *error) {
  Text text = {.arena = &run->arena};
  header_rewrite(&text, &run->header, &whole->facts);
  text_add(&text, "%s", run->line_end);
  for (int k = 0; k < INIT_BEAM_NUMBERS; k++)
    text_add(&text, k == 2 || k == 3 ? "%.12e " : "%.0f ", run->beams.numbers[k]);
  text_add(&text, "%d", whole->processes.count);
  for (int k = 0; k < whole->processes.count; k++) {
    const InitProcess *process = &whole->processes.at[k];
    text_add(&text, "%s%.12e %.12e %.12e %d", run->line_end, process->sigma, process->error,
             process->largest_weight, process->number);
  }
  text_add_bytes(&text, run->after_processes.data, run->after_processes.size);
  return output_write(run->output, text.data, text.length, error);
}

static sk_status copy_file(Merging *run, int number, sk_error *error) {
  const MergedFile *file = &run->files[number];
  TRY(open_input(run, number, error));
  Text text = {.arena = &run->scratch};
  MergedFile again = {0};
  for (bool is_first = true;; is_first = false) {
    const LheBlock *block;
    TRY(lhe_next(run->reader, &block, error));
    if (!block->bytes)
      break;
    for (int k = 0; k < block->events.count; k++)
      merged_file_add(&again, block->events.at[k].weight);
    text.length = 0;
    merge_events_copy(&text, block, is_first ? lhe_head(run->reader)->bytes : 0, file->factor);
    TRY(output_write(run->output, text.data, text.length, error));
    TRY(report(run, "writing", number, error));
  }
  if (again.facts.events != file->facts.events || again.sum != file->sum)
    return FAIL(error, SK_ERROR_IO, "%s has changed during the merging", file->path);
  return SK_OK;
}

static sk_status merge(Merging *run, const char *output, sk_error *error) {
  if (setjmp(run->exhausted))
    return FAIL(error, SK_ERROR_MEMORY, "out of memory");
  while (run->inputs[run->count])
    run->count++;
  if (!run->count)
    return FAIL(error, SK_ERROR_ARGUMENT, "there is no file to merge");
  run->files = NEW(&run->arena, MergedFile, run->count);
  TRY(output_open(output, run->inputs, &run->output, error));
  for (int k = 0; k < run->count; k++)
    TRY(survey_file(run, k, error));
  const MergedFile whole = merged_files_sum(&run->arena, run->files, run->count);
  TRY(write_head(run, &whole, error));
  for (int k = 0; k < run->count; k++)
    TRY(copy_file(run, k, error));
  static const char *const norms[] = {
      [MEAN_IS_SIGMA] = "average", [SUM_IS_SIGMA] = "sum", [WEIGHTS_ARE_ONE] = "unity"};
  run->job->events = whole.facts.events;
  run->job->sigma_pb = whole.facts.results[RESULT_SIGMA];
  run->job->error_pb = whole.facts.results[RESULT_ERROR];
  run->job->event_norm = norms[whole.facts.norm];
  Text ending = {.arena = &run->arena};
  text_add(&ending, "%s</LesHouchesEvents>%s", run->line_end, run->line_end);
  return output_write(run->output, ending.data, ending.length, error);
}

sk_status merge_run(const char *const *inputs, const char *output, sk_merge_job *job,
                    sk_error *error) {
  Merging run = {.inputs = inputs, .job = job};
  run.arena.exhausted = run.scratch.exhausted = &run.exhausted;
  TRY(c_locale_enter(&run.locale, error));
  sk_status status = merge(&run, output, error);
  status = output_close(run.output, status, error);
  lhe_close(run.reader);
  arena_clear(&run.scratch);
  arena_clear(&run.arena);
  c_locale_leave(&run.locale);
  return status;
}
