/* libFuzzer target: any bytes give a message, or events that can be read again with a weight added.
 * Their banner and their legs are then interpreted. */
#include "lhe/weights.h"
#include "model/standard_model.h"
#include "reweight/legs.h"
#include "support/error.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

typedef struct {
  Text copy, weighted;
  int events;
} Result;

static const Model *model;

static void interpret(Arena *arena, const Banner *banner, const LheBlock *block,
                      const LheEvent *event) {
  ExternalLegs legs;
  Assignments assignments;
  if (legs_read(model, block->particles.at + event->first, event->count, &legs, NULL) != SK_OK ||
      assignments_find(arena, model, banner, &legs.flavours, event->process, &assignments, NULL) !=
          SK_OK)
    return;
  for (int k = 0; k < assignments.count; k++) {
    const CanonicalProcess canonical = assignment_canonical(
        model, &assignments.at[k], &legs.flavours, (FlavourSymmetry){true, true});
    unsigned seen = 0;
    for (int leg = 0; leg < legs.flavours.legs; leg++)
      seen |= 1U << canonical.leg[leg];
    assert(seen == (1U << legs.flavours.legs) - 1);
  }
  legs_put_on_shell(&legs, legs.mass, NULL);
}

static sk_status read_blocks(Arena *arena, LheReader *reader, Result *result, sk_error *error) {
  WeightWriter writer = {
      .text = {.arena = arena}, .labels = &(WeightLabel){"sigmakin_1", "a < b"}, .count = 1};
  Banner banner;
  bool has_banner = false;
  for (;;) {
    const LheBlock *block;
    TRY(lhe_next(reader, &block, error));
    if (!block->bytes)
      return SK_OK;
    weights_start(&writer, block);
    if (!result->copy.length) {
      writer.like_madgraph = lhe_head(reader)->bytes % 2;
      weights_declare(&writer, lhe_head(reader));
      has_banner = banner_read(arena, lhe_head(reader), "", NULL, model, &(ParameterSet){0},
                               &banner, NULL) == SK_OK;
    }
    for (int k = 0; k < block->events.count; k++) {
      weights_add(&writer, &block->events.at[k], &block->events.at[k].weight);
      if (has_banner && result->events < 2)
        interpret(arena, &banner, block, &block->events.at[k]);
      result->events++;
    }
    weights_finish(&writer);
    text_add_bytes(&result->copy, block->data, block->bytes);
    text_add_bytes(&result->weighted, writer.text.data, writer.text.length);
  }
}

static bool read_file(Arena *arena, const void *data, size_t size, size_t block_bytes,
                      Result *result) {
  const int file = memfd_create("events", 0);
  const ssize_t written = write(file, data, size);
  assert(written == (ssize_t)size);
  char path[32];
  snprintf(path, sizeof path, "/proc/self/fd/%d", file);
  *result = (Result){.copy = {.arena = arena}, .weighted = {.arena = arena}};
  LheReader *reader;
  sk_error error = {""};
  sk_status status = lhe_open(arena, path, block_bytes, &reader, &error);
  if (status == SK_OK)
    status = read_blocks(arena, reader, result, &error);
  assert(status == SK_OK || strstr(error.message, path));
  lhe_close(reader);
  close(file);
  return status == SK_OK;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  if (standard_model(&model, NULL) != SK_OK)
    abort();
  Arena arena = {0};
  Result whole, pieces, again;
  const bool is_valid = read_file(&arena, data, size, size + 1, &whole);
  const bool is_valid_in_pieces = read_file(&arena, data, size, 16 + size % 97, &pieces);
  assert(is_valid == is_valid_in_pieces);
  if (is_valid) {
    assert(pieces.copy.data);
    const bool gzipped = data[0] == 0x1f;
    assert(gzipped || (pieces.copy.length == size && memcmp(pieces.copy.data, data, size) == 0));
    assert(whole.events == pieces.events);
    if (read_file(&arena, whole.weighted.data, whole.weighted.length, 4096, &again))
      assert(again.events == whole.events);
    else
      assert(!"the output cannot be read");
  }
  arena_clear(&arena);
  return 0;
}
