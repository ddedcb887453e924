#include "process/model_check.h"

#include "process/trees.h"
#include "support/error.h"

static sk_status check_trees(Arena *arena, const Process *process, const ParameterSet *zeros,
                             sk_error *error) {
  if (setjmp(*arena->exhausted))
    return FAIL(error, SK_ERROR_MEMORY, "out of memory");
  const Model *model = process->model;
  if (model->left_out_fields && process->legs >= model->left_out_fields)
    return FAIL(error, SK_ERROR_LIMIT,
                "'%s' could have a vertex of %d particles, which %s has, and the limit is %d",
                process->text, model->left_out_fields, model->title, MAX_FIELDS);
  const Trees *trees =
      trees_find(arena, interactions_create(arena, model, zeros, process->legs), process);
  const char *fault = NULL;
  for (int k = 0; k < trees->forks.count && !fault; k++) {
    const Fork *fork = &trees->forks.at[k];
    for (int t = 0; t < fork->interaction->terms.count && !fault; t++)
      if (fork->interaction->terms.at[t]->fault)
        fault = model->faults[fork->interaction->terms.at[t]->fault];
    for (int field = 1; field < fork->fields && !fault; field++)
      if (bit_count(fork->legs[field]) > 1)
        fault = model->particles[fork->particle[field]].fault;
  }
  return fault ? FAIL(error, SK_ERROR_PROCESS, "'%s' cannot be computed in %s: %s", process->text,
                      model->title, fault)
               : SK_OK;
}

sk_status process_check_model(const Process *process, const ParameterSet *zeros, sk_error *error) {
  if (process->model->is_default)
    return SK_OK;
  jmp_buf exhausted;
  Arena arena = {.exhausted = &exhausted};
  const sk_status status = check_trees(&arena, process, zeros, error);
  arena_clear(&arena);
  return status;
}
