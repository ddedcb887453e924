#include "group_checks.h"
#include "models.h"

#include "collision/poles.h"
#include "collisions.h"
#include "process/subprocesses.h"
#include "sigmakin/amplitude/build.h"
#include "sigmakin/amplitude/dag.h"
#include "support/hash.h"

static sk_error error;

/* Whatever the order of the outgoing particles. */
static uint64_t hash_particles(const int *particle, int legs, bool swapped) {
  uint64_t sum = hash_pair((uint64_t)particle[swapped], (uint64_t)particle[!swapped]);
  for (int leg = 2; leg < legs; leg++)
    sum += hash_one((uint64_t)particle[leg]);
  return hash_one(sum);
}

/* Each '*' of the pattern takes the next particle. */
static sk_plan *plan_member(const char *pattern, const Subprocess *member, const char *option) {
  char text[256] = "";
  for (int leg = 0; *pattern; pattern++) {
    const size_t used = strlen(text);
    if (*pattern == '*')
      snprintf(text + used, sizeof text - used, "%s",
               sm()->particles[member->particle[leg++]].name);
    else
      text[used] = *pattern;
  }
  return fixture_plan(text, OPTIONS("backend=ref", "spacelike-widths=auto", option));
}

typedef struct {
  double value, helicities[256], flows[24];
  int helicity_count, flow_count;
  const int *tags;
} Values;

static Values evaluate(sk_plan *plan, const double *momenta) {
  Values values = {0};
  CHECK_OK(sk_plan_helicities(plan, &values.helicity_count, NULL, &error));
  CHECK_OK(sk_plan_colour_flows(plan, &values.flow_count, &values.tags, &error));
  CHECK(values.helicity_count <= 256 && values.flow_count <= 24);
  const sk_job job = {.size = sizeof job,
                      .events = 1,
                      .momenta = momenta,
                      .values = &values.value,
                      .helicities = values.helicities,
                      .colour_flows = values.flows};
  CHECK_OK(sk_evaluate_job(plan, &job, &error));
  return values;
}

void group_checks_values(const Group *group, const char *pattern, const char *option) {
  double *momenta = fixture_momenta(group->plans[0], 1);
  const Values shared = evaluate(group->plans[0], momenta);
  for (int k = 0; k < group->subprocesses.count; k++) {
    sk_plan *plan = plan_member(pattern, &group->subprocesses.at[k], option);
    const double weight = group->subprocesses.at[k].weight;
    const Values own = evaluate(plan, momenta);
    CHECK_CLOSE(own.value, weight * shared.value, 1e-12);
    CHECK(own.helicity_count == shared.helicity_count && own.flow_count == shared.flow_count);
    for (int h = 0; h < own.helicity_count; h++)
      CHECK_NEAR(own.helicities[h], weight * shared.helicities[h], 1e-12 * own.value);
    for (int flow = 0; flow < own.flow_count; flow++)
      CHECK_NEAR(own.flows[flow], shared.flows[flow], 1e-12);
    CHECK(fixture_same_bits(own.tags, shared.tags,
                            sizeof(int[2]) * (size_t)(own.flow_count * group->process.legs)));
    sk_plan_destroy(plan);
  }
  free(momenta);
}

void group_checks_members(const char *process, const char *pattern, int groups) {
  const bool hadron = strchr(process, 'p') != NULL;
  sk_collision *collision = collisions_make(
      process, hadron ? "toy sqrts=9000 alphas=0.118 " GROUP_CUTS : "sqrts=500 " GROUP_CUTS);
  CHECK_MESSAGE(!groups || collision->groups.count == groups, "%s: %d groups", process,
                collision->groups.count);
  uint64_t balance = 0;
  for (int number = 0; number < collision->groups.count; number++) {
    const Group *group = &collision->groups.at[number];
    group_checks_values(group, pattern, NULL);
    for (int m = 0; m < group->subprocesses.count; m++)
      balance += hash_particles(group->subprocesses.at[m].particle, group->process.legs,
                                group->subprocesses.at[m].swapped);
  }
  const ParameterSet zeros = parameters_zeros(&collision->groups.at[0].plans[0]->parameters);
  const Labels labels = labels_default(sm(), &zeros);
  Processes all;
  CHECK_OK(subprocesses_list(sm(), process, &labels, &zeros, &all, &error));
  for (int m = 0; m < all.count; m++)
    balance -= hash_particles(all.at[m].particle, all.at[m].legs, false);
  CHECK(balance == 0 && all.count == collision->info.subprocesses);
  free(all.at);
  sk_collision_destroy(collision);
}

/* Marks the poles among the currents that one is made of. */
static void mark_poles(const Dag *dag, int number, const Group *group, bool *visited, bool *found) {
  if (number == NO_CURRENT || visited[number])
    return;
  visited[number] = true;
  const Current *current = &dag->currents.at[number];
  if (current->key.kind == CURRENT_PROPAGATED) {
    const unsigned all = (1U << dag->leg_count) - 1, own = current->key.legs;
    const ParameterId id = current->key.mass;
    const double mass = id == PARAMETER_NONE ? 0 : (double)parameters_default(sm()).value[id];
    int k = 0;
    while (k < group->poles.count && (group->poles.at[k].mass != mass ||
                                      group->poles.at[k].legs != (own & 2U ? all & ~own : own)))
      k++;
    CHECK_MESSAGE(k < group->poles.count, "%s lacks a pole", group->process.text);
    found[k] = true;
  }
  for (int term = 0; term < current->term_count; term++)
    for (int k = 0; k < current->terms[term].rule.operands; k++)
      mark_poles(dag, current->terms[term].operand[k], group, visited, found);
}

bool group_checks_poles(const char *process) {
  const Parameters parameters = parameters_default(sm());
  Request request = {.zeros = parameters_zeros(&parameters), .outputs = OUTPUT_FLOWS};
  CHECK_OK(process_parse(sm(), process, &request.process, &error));
  jmp_buf exhausted;
  Arena arena = {.exhausted = &exhausted};
  if (setjmp(exhausted))
    CHECK_MESSAGE(false, "out of memory");
  const Interactions *interactions =
      interactions_create(&arena, sm(), &request.zeros, request.process.legs);
  Group group = {.process = request.process,
                 .trees = trees_find(&arena, interactions, &request.process)};
  poles_list(&arena, &parameters, &group);
  const Dag *dag = dag_build(&arena, &request, 0);
  const bool exists = dag->amplitudes.count > 0;
  CHECK_MESSAGE(exists == (group.trees->forks.count > 0), "%s", process);
  bool *visited = NEW(&arena, bool, dag->currents.count);
  bool *found = NEW(&arena, bool, group.poles.count);
  for (int amplitude = 0; amplitude < dag->amplitudes.count; amplitude++)
    mark_poles(dag, dag->amplitudes.at[amplitude], &group, visited, found);
  for (int pole = 0; pole < group.poles.count; pole++)
    CHECK_MESSAGE(found[pole], "%s has a pole too many", process);
  arena_clear(&arena);
  return exists;
}
