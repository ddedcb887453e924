#include "sigmakin/limits.h"

#include "sigmakin/storage.h"
#include "sigmakin/workspace.h"
#include "support/bits.h"
#include "support/error.h"

/* With more chunks, or with more legs and no room for its longest currents, a kernel would spend
 * nearly all its time computing currents again, and take many minutes to compile. */
enum { MOST_CHUNKS = 4, MOST_LEGS_RECOMPUTING = 7 };

enum { MOST_STATEMENTS = 300000 }; /* a compiler takes minutes for these */

sk_status limits_check_bytes(const Request *request, long long bytes, sk_error *error) {
  if (request->machine.kind != MACHINE_GPU || bytes <= request->machine.block_shared)
    return SK_OK;
  return FAIL(error, SK_ERROR_LIMIT,
              "'%s' needs about %lld KB of shared memory an event, and the GPU's limit is %d KB; "
              "the cpu back end has no such limit",
              request->process.text, bytes / 1024 + 1, request->machine.block_shared / 1024);
}

sk_status limits_check_statements(const Schedule *plain, sk_error *error) {
  const Request *request = plain->instances->plan->request;
  const int statements = schedule_statements(plain);
  if (request->machine.kind == MACHINE_INTERPRETER || request->process.legs < MAX_LEGS ||
      statements <= MOST_STATEMENTS)
    return SK_OK;
  return FAIL(error, SK_ERROR_LIMIT,
              "the kernel of '%s' would have about %d statements, and the limit with %d legs is "
              "%d; the ref back end has no such limit",
              request->process.text, statements, MAX_LEGS, MOST_STATEMENTS);
}

static long long factorial(int n) {
  return n > 1 ? n * factorial(n - 1) : 1;
}

/* The pairings of quarks, times the ways to put the gluons on their strings. */
static long long colour_structures(ColouredLegs legs) {
  const int lines = bit_count(legs.rows);
  const int gluons = bit_count(legs.gluons);
  return lines ? lines * factorial(gluons + lines - 1) : factorial(gluons - 2);
}

sk_status limits_check_amplitudes(const Plan *legs, sk_error *error) {
  const long long amplitudes =
      colour_structures(plan_coloured_legs(legs)) * states_count(legs, (1U << legs->leg_count) - 1);
  return limits_check_bytes(legs->request, 2 * amplitudes * legs->request->real_bytes / MOST_CHUNKS,
                            error);
}

sk_status limits_check_currents(Arena *arena, const Instances *instances, sk_error *error) {
  const Plan *plan = instances->plan;
  const Families families = families_find(arena, instances);
  const int least_chunk_states = 4;
  long long reals = (long long)workspace_staggered(2 * least_chunk_states) * plan->amplitudes.count;
  for (int id = 0; id < plan->currents.count; id++) {
    const CurrentKind kind = plan->currents.at[id].key.kind;
    const bool kept = families.of[id] >= families.recomputable ||
                      (kind == CURRENT_PROPAGATED && plan->leg_count > MOST_LEGS_RECOMPUTING);
    for (int i = instances->first[id];
         i < instances->first[id + 1] && kept && kind != CURRENT_AMPLITUDE; i++)
      reals += workspace_staggered(workspace_object_reals(plan->request, instances->pattern[i]));
  }
  return limits_check_bytes(plan->request, reals * plan->request->real_bytes, error);
}
