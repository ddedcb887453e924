/* libFuzzer target: any string gives a message, or a process whose own spelling parses to it. With
 * labels, it gives a message or subprocesses with diagrams. Text after a ';' defines a label. */
#include "process/labels.h"
#include "process/trees.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

static void expand(char *text) {
  const Parameters parameters = parameters_default();
  const uint32_t zeros = parameters_zeros(&parameters);
  Labels labels = labels_default(zeros);
  sk_error error = {""};
  char *definition = strchr(text, ';');
  if (definition) {
    *definition++ = '\0';
    if (labels_define(&labels, definition, &error) != SK_OK)
      assert(*error.message);
  }
  Processes found;
  if (labels_expand(text, &labels, zeros, &found, &error) != SK_OK) {
    assert(*error.message && !found.at);
    return;
  }
  assert(found.count > 0 && found.count <= MAX_SUBPROCESSES);
  Arena arena = {0};
  const Interactions *interactions = interactions_create(&arena, zeros);
  assert(trees_find(&arena, interactions, &found.at[found.count - 1])->forks.count > 0);
  arena_clear(&arena);
  free(found.at);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  char *text = strndup((const char *)data, size);
  assert(text);
  Process process, again;
  sk_error error = {""};
  if (process_parse(text, &process, &error) == SK_OK) {
    assert(process.incoming >= 1 && process.incoming <= 2);
    assert(process.legs > process.incoming && process.legs <= MAX_LEGS);
    const sk_status status = process_parse(process.text, &again, &error);
    /* Its bytes are a cache key. */
    assert(status == SK_OK && memcmp(&process, &again, sizeof process) == 0);
  } else {
    assert(*error.message);
  }
  expand(text);
  free(text);
  return 0;
}
