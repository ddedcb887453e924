/* libFuzzer target: any string gives a message, or a process whose own spelling parses to it. With
 * labels, it gives a message or subprocesses with diagrams. Text after a ';' defines a label. As
 * commands, it gives a message or a list whose own spelling names as many processes. */
#include "model/standard_model.h"
#include "process/commands.h"
#include "process/subprocesses.h"
#include "process/syntax.h"
#include "process/trees.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

static const Model *model;

static void expand(char *text) {
  const Parameters parameters = parameters_default(model);
  const ParameterSet zeros = parameters_zeros(&parameters);
  Labels labels = labels_default(model, &zeros);
  sk_error error = {""};
  char *definition = strchr(text, ';');
  if (definition) {
    *definition++ = '\0';
    if (syntax_define_label(model, definition, &labels, &error) != SK_OK)
      assert(*error.message);
  }
  Processes found;
  if (subprocesses_list(model, text, &labels, &zeros, &found, &error) != SK_OK) {
    assert(*error.message && !found.at);
    return;
  }
  assert(found.count > 0 && found.count <= MAX_SUBPROCESSES);
  Arena arena = {0};
  const Interactions *interactions = interactions_create(&arena, model, &zeros, MAX_LEGS);
  assert(trees_find(&arena, interactions, &found.at[found.count - 1])->forks.count > 0);
  arena_clear(&arena);
  free(found.at);
}

static void run_commands(const char *text) {
  Arena arena = {0};
  sk_error error = {""};
  ProcessList list = process_list_start(&arena, model, &(ParameterSet){0});
  ProcessList again = process_list_start(&arena, model, &(ParameterSet){0});
  if (process_list_read(&list, text, &error) == SK_OK) {
    Text spelt = {.arena = &arena}, respelt = spelt;
    process_list_spell(&list, &spelt);
    if (process_list_read(&again, spelt.data, &error) == SK_OK) { /* it may have grown too long */
      process_list_spell(&again, &respelt);
      assert(again.processes.count == list.processes.count);
    }
  } else {
    assert(*error.message);
  }
  arena_clear(&arena);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  if (standard_model(&model, NULL) != SK_OK)
    abort();
  char *text = strndup((const char *)data, size);
  assert(text);
  Process process, again;
  sk_error error = {""};
  if (process_parse(model, text, &process, &error) == SK_OK) {
    assert(process.incoming >= 1 && process.incoming <= 2);
    assert(process.legs > process.incoming && process.legs <= MAX_LEGS);
    const sk_status status = process_parse(model, process.text, &again, &error);
    /* Its bytes are a cache key. */
    assert(status == SK_OK && memcmp(&process, &again, sizeof process) == 0);
  } else {
    assert(*error.message);
  }
  run_commands(text);
  expand(text);
  free(text);
  return 0;
}
