/* Copies events from the checkpoint to the event file and the plot. Each thread reads a round and
 * makes its block. Only the appending takes turns, in the order of the rounds. */
#include "generate/files/files.h"

#include <stdlib.h>
#include <string.h>

static sk_status refuse_damage(sk_error *error) {
  return FAIL(error, SK_ERROR_IO, "the checkpoint was damaged during the run");
}

static sk_status make_block(void *context, uint64_t task, int thread, Bytes *result,
                            sk_error *error) {
  const RunFiles *files = context;
  CopiedRound *own = &files->copied[task];
  TRY(checkpoint_read_at(files->checkpoint, own->place.start, &own->buffers, &own->round, error));
  if (!own->round || own->round->count < own->place.events)
    return refuse_damage(error);
  TRY(block_make(&files->maker, thread, own->round->events, own->place.events, error));
  const Block *block = block_of(&files->maker, thread);
  *result = (Bytes){malloc(block->size), block->size};
  if (!result->data)
    return FAIL(error, SK_ERROR_MEMORY, "out of memory");
  memcpy(result->data, block, block->size);
  return SK_OK;
}

static sk_status append_block(void *context, uint64_t task, Bytes result, sk_error *error) {
  RunFiles *files = context;
  const CopiedRound *own = &files->copied[task];
  for (size_t k = 0; files->plot && k < own->place.events; k++)
    plot_add(files->plot, &own->round->events[k]);
  return files_append(files, result.data, own->place.end, error);
}

sk_status files_copy(RunFiles *files, uint64_t wanted, sk_error *error) {
  const Team alone = {.ranks.count = 1, .threads = files->maker.weights.threads};
  uint64_t rounds = 0, missing = wanted - files->written;
  for (int64_t start = files->next_round; missing && rounds < (uint64_t)alone.threads; rounds++) {
    RoundPlace *place = &files->copied[rounds].place;
    TRY(checkpoint_find(files->checkpoint, start, place, error));
    if (place->end < 0)
      return refuse_damage(error);
    place->events = place->events < missing ? place->events : missing;
    missing -= place->events;
    start = place->end;
  }
  return team_run(&alone, &(Tasks){rounds, make_block, append_block, files, true}, error);
}
