/* Makes a block in batches of events, whose weights and text stay in the cache. */
#include "generate/files/blocks.h"

#include <stdlib.h>
#include <string.h>

sk_status block_maker_open(BlockMaker *maker, sk_collision *collision, sk_error *error) {
  if (maker->rooms)
    return SK_OK;
  const EventWeights *weights = &maker->weights;
  TRY(event_weights_open(&maker->weights, collision, error));
  if (!(maker->rooms = calloc((size_t)weights->threads, sizeof *maker->rooms)))
    return FAIL(error, SK_ERROR_MEMORY, "out of memory");
  for (int k = 0; k < weights->threads; k++)
    if (!(maker->rooms[k].text = malloc(weights->batch * weights->text_bytes)))
      return FAIL(error, SK_ERROR_MEMORY, "out of memory");
  return SK_OK;
}

/* LHEH5 counts the processes' different numbers from 1. */
void block_maker_set_form(BlockMaker *maker, const sk_collision *collision, FileForm form) {
  maker->form = form;
  maker->layout = (Hdf5Layout){.particles = form.particles,
                               .weights = maker->weights.ids.count,
                               .ids = maker->weights.ids.at};
  maker->alpha_qed = (double)first_plan(collision)->parameters.value[collision->model->alpha_qed];
  for (int k = 0, lines = 0; k < collision->info.processes; k++) {
    const int number = collision->processes[k].info.number;
    int first = 0;
    while (collision->processes[first].info.number != number)
      first++;
    maker->numbers[k] = form.kind != FILE_HDF5 ? number
                        : first < k            ? maker->numbers[first]
                                               : ++lines;
  }
}

void block_maker_close(BlockMaker *maker) {
  for (int k = 0; maker->rooms && k < maker->weights.threads; k++) {
    free(maker->rooms[k].block.data);
    free(maker->rooms[k].text);
  }
  free(maker->rooms);
  event_weights_close(&maker->weights);
}

static sk_status make_room(Bytes *block, size_t size, sk_error *error) {
  if (size <= block->size)
    return SK_OK;
  void *larger = realloc(block->data, size + size / 2);
  if (!larger)
    return FAIL(error, SK_ERROR_MEMORY, "out of memory");
  *block = (Bytes){larger, size + size / 2};
  return SK_OK;
}

typedef struct {
  const Event *events;
  size_t first, count; /* within the block */
  const WeightTable *table;
} Batch;

static void add_rows(const BlockMaker *maker, Block *block, Batch batch) {
  const size_t row = EVENT_COLUMNS + (size_t)maker->layout.weights;
  const size_t particles = PARTICLE_COLUMNS * (size_t)maker->layout.particles;
  double *rows = block_contents(maker, block).data;
  for (size_t k = batch.first; k < batch.first + batch.count; k++) {
    const Event *event = &batch.events[k];
    const Hdf5Event about = {maker->numbers[event->process], maker->form.unit, maker->alpha_qed};
    hdf5_fill_rows(&maker->layout, event, about,
                   event_weights_row(&maker->weights, batch.table, k - batch.first).ratios,
                   rows + k * row, rows + block->events * row + k * particles);
  }
}

static sk_status add_text(const BlockMaker *maker, BlockRoom *room, Batch batch, sk_error *error) {
  const size_t most = gzip_packed_room(batch.count * maker->weights.text_bytes);
  TRY(make_room(&room->block, ((Block *)room->block.data)->size + most, error));
  Block *block = room->block.data;
  const bool is_gzipped = maker->form.kind == FILE_GZIP;
  char *text = is_gzipped ? room->text : (char *)block + block->size;
  size_t bytes = 0;
  for (size_t k = 0; k < batch.count; k++) {
    const Event *event = &batch.events[batch.first + k];
    const WeightRow weights = event_weights_row(&maker->weights, batch.table, k);
    bytes += write_event(event, maker->numbers[event->process], maker->form.unit, maker->alpha_qed,
                         &weights, text + bytes);
  }
  const size_t packed_before = block->piece.packed_bytes;
  if (is_gzipped && !gzip_pack(text, bytes, &block->piece, block_contents(maker, block).data))
    return FAIL(error, SK_ERROR_MEMORY, "out of memory");
  block->size += is_gzipped ? block->piece.packed_bytes - packed_before : bytes;
  return SK_OK;
}

sk_status block_make(const BlockMaker *maker, int thread, const Event *events, size_t count,
                     sk_error *error) {
  const EventWeights *weights = &maker->weights;
  BlockRoom *room = &maker->rooms[thread];
  WeightTable *table = &weights->tables[thread];
  const bool is_hdf5 = maker->form.kind == FILE_HDF5;
  const size_t columns = (size_t)weights->ids.count;
  const size_t numbers =
      is_hdf5 ? EVENT_COLUMNS + columns + PARTICLE_COLUMNS * (size_t)maker->form.particles : 0;
  const size_t size = sizeof(Block) + (columns + count * numbers) * sizeof(double);
  TRY(make_room(&room->block, size, error));
  Block *block = memset(room->block.data, 0, sizeof(Block) + columns * sizeof(double));
  block->size = size;
  block->events = count;
  for (size_t first = 0; first < count; first += weights->batch) {
    const Batch batch = {events, first,
                         count - first < weights->batch ? count - first : weights->batch, table};
    TRY(event_weights_compute(weights, table, events + first, batch.count, error));
    block = room->block.data;
    block->undefined += table->undefined;
    for (size_t column = 0; column < columns; column++)
      block->shifts[column] += table->shifts[column];
    if (is_hdf5)
      add_rows(maker, block, batch);
    else
      TRY(add_text(maker, room, batch, error));
  }
  return SK_OK;
}
