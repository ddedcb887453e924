#include "sigmakin/instances/selection.h"

#include "support/error.h"

/* Whether some product of the colour sum has two factors that are not zero, in the same states. */
static bool has_interference(const Instances *instances) {
  const Dag *dag = instances->dag;
  const ColourBlock *block = dag->colour;
  const LegList legs = leg_list((1U << dag->leg_count) - 1);
  States states = 0;
  do {
    for (int square = 0; square < block->rank; square++) {
      Pattern parts[2] = {0};
      for (int k = 0; k < block->size; k++) {
        const Pattern own =
            instances->pattern[instance_of(instances, dag->amplitudes.at[k], states)];
        parts[0] |= block->rows[square * block->size + k] != 0 ? own : 0;
        parts[1] |= block->other_rows[square * block->size + k] != 0 ? own : 0;
      }
      if (parts[0] & parts[1])
        return true;
    }
  } while (states_next(dag, &legs, &states));
  return false;
}

bool selection_is_empty(const Instances *instances) {
  const ColourBlock *colour = instances->dag->colour;
  return !colour ||
         !(colour->other_rows ? has_interference(instances) : instances_nonzero_states(instances));
}

sk_status selection_check(const Instances *instances, sk_error *error) {
  const Dag *dag = instances->dag;
  const Process *process = &dag->request->process;
  if (!dag->colour || !process_selects_part(process))
    return SK_OK;
  for (int k = CORE_STAGE + 1; k < process->stage_count; k++) {
    const Particle *parent = &dag->model->particles[process->stages[k].parent];
    if (process->stages[k].helicities && parent->propagator)
      return FAIL(error, SK_ERROR_PROCESS,
                  "'%s' cannot be computed: %s has a propagator of the model's own, which cannot "
                  "be split into helicities",
                  process->text, parent->name);
  }
  if (selection_is_empty(instances))
    return FAIL(error, SK_ERROR_PROCESS, "'%s' is forbidden: %s", process->text,
                instances_nonzero_states(instances)
                    ? "the diagrams of these squared orders do not interfere"
                    : "it vanishes for these helicities");
  /* An interference can be negative, so the kernel could not tell that a float has underflowed. */
  if (dag->colour->other_rows && dag_checks_underflow(dag))
    return FAIL(error, SK_ERROR_LIMIT,
                "'%s' has squared orders and many legs, and so needs the precision double",
                process->text);
  return SK_OK;
}
