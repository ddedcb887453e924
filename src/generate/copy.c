/* Copies events from the checkpoint to the event file and the plot.
 *
 * Each thread first reads a round. The rounds are then cut into batches, and each thread weighs,
 * formats and compresses one batch after another. Only the writing itself takes turns, in the
 * batches' order. Their bounds do not depend on the number of threads, and so neither does the
 * file. */
#include "generate/files.h"

#include "support/side_by_side.h"

#include <omp.h>

typedef struct {
  const Event *events;
  size_t count;
  uint64_t first; /* the index in the file of its first event */
} Batch;

static sk_status read_round(const void *context, int number, sk_error *error) {
  const RunFiles *files = context;
  Copier *own = &files->copiers[number];
  own->round = NULL;
  return own->place < 0
             ? SK_OK
             : checkpoint_read_at(files->checkpoint, own->place, &own->buffers, &own->round, error);
}

/* Counts the rounds before the checkpoint's end or its first damage. */
static sk_status read_rounds(RunFiles *files, int *count, sk_error *error) {
  const int threads = files->weights.threads;
  for (int k = 0; k < threads; k++)
    TRY(checkpoint_pass(files->checkpoint, &files->copiers[k].place, error));
  TRY(side_by_side(threads, read_round, files, error));
  for (*count = 0; *count < threads && files->copiers[*count].round;)
    ++*count;
  return SK_OK;
}

/* Returns batch `number` of the rounds that were read, or one without events after the last. */
static Batch find_batch(const RunFiles *files, int rounds, uint64_t first, uint64_t wanted,
                        size_t number) {
  const size_t most = files->weights.batch;
  for (int k = 0; k < rounds; k++) {
    const Round *round = files->copiers[k].round;
    const size_t count = round->count < wanted - first ? round->count : wanted - first;
    const size_t start = number * most;
    if (start < count)
      return (Batch){round->events + start, count - start < most ? count - start : most,
                     first + start};
    number -= (count + most - 1) / most;
    first += count;
  }
  return (Batch){NULL, 0, first};
}

/* The rows of a batch's events come before those of their particles. They need less room than text.
 */
static size_t event_row_bytes(const Hdf5Layout *layout) {
  return sizeof(double) * (EVENT_COLUMNS + (size_t)layout->weights);
}

static size_t particle_row_bytes(const Hdf5Layout *layout) {
  return sizeof(double) * PARTICLE_COLUMNS * (size_t)layout->particles;
}

static sk_status format_batch(const RunFiles *files, int thread, Batch batch, sk_error *error) {
  Copier *own = &files->copiers[thread];
  WeightTable *table = &files->weights.tables[thread];
  TRY(event_weights_compute(&files->weights, table, batch.events, batch.count, error));
  const size_t row = event_row_bytes(&files->layout), rows = particle_row_bytes(&files->layout);
  size_t bytes = 0;
  for (size_t k = 0; k < batch.count; k++) {
    const Event *event = &batch.events[k];
    const int number = files->numbers[event->process];
    const WeightRow weights = event_weights_row(&files->weights, table, k);
    if (files->is_hdf5)
      hdf5_fill_rows(&files->layout, event,
                     (Hdf5Event){batch.first + k, number, files->unit, files->alpha_qed},
                     weights.ratios, (void *)(own->text + k * row),
                     (void *)(own->text + batch.count * row + k * rows));
    else
      bytes +=
          write_event(event, number, files->unit, files->alpha_qed, &weights, own->text + bytes);
  }
  return output_pack(files->events, own->text, bytes, &own->piece, error);
}

static sk_status write_batch(RunFiles *files, int thread, Batch batch, sk_error *error) {
  const Copier *own = &files->copiers[thread];
  event_weights_add(&files->weights, &files->weights.tables[thread]);
  for (size_t k = 0; files->plot && k < batch.count; k++)
    plot_add(files->plot, &batch.events[k]);
  if (!files->is_hdf5)
    return output_write_packed(files->events, own->text, &own->piece, error);
  const Hdf5Layout *layout = &files->layout;
  const size_t row = event_row_bytes(layout), rows = particle_row_bytes(layout);
  TRY(output_write_at(files->events, layout->events_place + batch.first * row, own->text,
                      batch.count * row, error));
  return output_write_at(files->events, layout->particles_place + batch.first * rows,
                         own->text + batch.count * row, batch.count * rows, error);
}

typedef struct {
  RunFiles *files;
  int rounds;
  uint64_t first, wanted;
} Copying;

static Batch batch_of(const Copying *all, uint64_t number) {
  return find_batch(all->files, all->rounds, all->first, all->wanted, number);
}

static sk_status format_task(void *context, uint64_t task, int thread, Bytes *result,
                             sk_error *error) {
  (void)result;
  return format_batch(((Copying *)context)->files, thread, batch_of(context, task), error);
}

/* Tasks that flow are taken by the thread that did them, whose copier still holds the batch. */
static sk_status write_task(void *context, uint64_t task, Bytes result, sk_error *error) {
  (void)result;
  return write_batch(((Copying *)context)->files, omp_get_thread_num(), batch_of(context, task),
                     error);
}

sk_status files_copy(RunFiles *files, uint64_t wanted, uint64_t *done, sk_error *error) {
  int rounds;
  TRY(read_rounds(files, &rounds, error));
  const uint64_t first = *done;
  size_t batches = 0;
  Batch end;
  while ((end = find_batch(files, rounds, first, wanted, batches)).count)
    batches++;
  if (end.first < wanted && rounds < files->weights.threads)
    return FAIL(error, SK_ERROR_IO, "the checkpoint was damaged during the run");
  const Team alone = {.ranks.count = 1, .threads = files->weights.threads};
  Copying all = {files, rounds, first, wanted};
  TRY(team_run(&alone, &(Tasks){batches, format_task, write_task, &all, true}, error));
  *done = end.first;
  return SK_OK;
}
