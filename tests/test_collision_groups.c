/* The groups of a collision, and their poles. */
#include "collisions.h"
#include "model/labels.h"
#include "sigmakin/plan.h"
#include "support/hash.h"

#define CUTS "cut=ptj=20 cut=drjj=0.4 cut=mmll=20 cut=ptl=5 cut=pta=5 cut=draj=0.4"

static sk_error error;

/* Whatever the order of the outgoing particles. */
static uint64_t hash_particles(const int *particle, int legs, bool swapped) {
  uint64_t sum = hash_pair((uint64_t)particle[swapped], (uint64_t)particle[!swapped]);
  for (int leg = 2; leg < legs; leg++)
    sum += hash_one((uint64_t)particle[leg]);
  return hash_one(sum);
}

/* Each '*' of the pattern takes the next particle. */
static sk_plan *plan_member(const char *pattern, const Subprocess *member) {
  char text[256] = "";
  for (int leg = 0; *pattern; pattern++) {
    const size_t used = strlen(text);
    if (*pattern == '*')
      snprintf(text + used, sizeof text - used, "%s", particles[member->particle[leg++]].name);
    else
      text[used] = *pattern;
  }
  return fixture_plan(text, OPTIONS("backend=ref"));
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

static void check_members(const Group *group, const char *pattern) {
  double *momenta = fixture_momenta(group->plans[0], 1);
  const Values shared = evaluate(group->plans[0], momenta);
  for (int k = 0; k < group->subprocesses.count; k++) {
    sk_plan *plan = plan_member(pattern, &group->subprocesses.at[k]);
    const Values own = evaluate(plan, momenta);
    CHECK_CLOSE(own.value, shared.value, 1e-12);
    CHECK(own.helicity_count == shared.helicity_count && own.flow_count == shared.flow_count);
    for (int h = 0; h < own.helicity_count; h++)
      CHECK_NEAR(own.helicities[h], shared.helicities[h], 1e-12 * shared.value);
    for (int flow = 0; flow < own.flow_count; flow++)
      CHECK_NEAR(own.flows[flow], shared.flows[flow], 1e-12);
    CHECK(fixture_same_bits(own.tags, shared.tags,
                            sizeof(int[2]) * (size_t)(own.flow_count * group->process.legs)));
    sk_plan_destroy(plan);
  }
  free(momenta);
}

static void members_share_their_values_and_none_is_lost(void) {
  static const struct {
    const char *process, *pattern;
    int groups;
  } cases[] = {{"p p > t t~", "* * > * *", 2},
               {"p p > j j", "* * > * *", 12},
               {"p p > j j j", "* * > * * *", 16},
               {"p p > j j QED=2", "* * > * * QED=2", 0},
               {"p p > l+ l- j", "* * > * * *", 6},
               {"p p > l+ vl j", "* * > * * *", 3},
               {"p p > w+ j j", "* * > * * *", 0},
               {"p p > j a", "* * > * *", 6},
               {"e- p > e- j", "* * > * *", 4},
               {"e+ e- > l+ l- vl vl~", "* * > * * * *", 0},
               {"p p > z z, z > l+ l-", "* * > z z, z > * *, z > * *", 4},
               {"e+ e- > w+ w-, w+ > j j, w- > l- vl~", "* * > w+ w-, w+ > * *, w- > * *", 1}};
  for (size_t k = 0; k < LENGTH(cases); k++) {
    const bool hadron = strchr(cases[k].process, 'p') != NULL;
    sk_collision *collision =
        collisions_make(cases[k].process, hadron ? "toy sqrts=9000 alphas=0.118 " CUTS : "sqrts=500 " CUTS);
    CHECK_MESSAGE(!cases[k].groups || collision->groups.count == cases[k].groups, "%s: %d groups",
                  cases[k].process, collision->groups.count);
    uint64_t balance = 0;
    for (int number = 0; number < collision->groups.count; number++) {
      const Group *group = &collision->groups.at[number];
      check_members(group, cases[k].pattern);
      for (int m = 0; m < group->subprocesses.count; m++)
        balance += hash_particles(group->subprocesses.at[m].particle, group->process.legs,
                                  group->subprocesses.at[m].swapped);
    }
    const uint32_t zeros = parameters_zeros(&collision->groups.at[0].plans[0]->parameters);
    const Labels labels = labels_default(zeros);
    Processes all;
    CHECK_OK(labels_expand(cases[k].process, &labels, zeros, &all, &error));
    for (int m = 0; m < all.count; m++)
      balance -= hash_particles(all.at[m].particle, all.at[m].legs, false);
    CHECK(balance == 0 && all.count == collision->info.subprocesses);
    free(all.at);
    sk_collision_destroy(collision);
  }
}

/* For the poles, which do not depend on the cuts. */
static sk_collision *make_finite(const char *process) {
  return collisions_make(process, "sqrts=1500 cut=dral=0.4 WTau=1e-12 " CUTS);
}

static bool has_pole(const Group *group, Pole pole) {
  for (int k = 0; k < group->poles.count; k++)
    if (group->poles.at[k].legs == pole.legs && fabs(group->poles.at[k].mass - pole.mass) < 1e-3 &&
        group->poles.at[k].width == pole.width)
      return true;
  return false;
}

static void poles_are_those_counted_by_hand(void) {
  const double mz = 91.188, wz = 2.441404, mw = 80.419, ww = 2.0476, mt = 173, wt = 1.4915;
  const struct {
    const char *process;
    int count;
    Pole poles[8];
  } cases[] = {
      {"e+ e- > e+ e-", 4, {{0xc, 0, 0}, {0xc, mz, wz}, {0x5, 0, 0}, {0x5, mz, wz}}},
      {"e+ e- > mu+ mu- / z", 1, {{0xc, 0, 0}}},
      {"e+ e- > w+ w-", 3, {{0xc, 0, 0}, {0xc, mz, wz}, {0x5, 0, 0}}},
      {"g g > t t~", 3, {{0xc, 0, 0}, {0x5, mt, wt}, {0x9, mt, wt}}},
      {"u u~ > t t~", 1, {{0xc, 0, 0}}},
      {"u u~ > t t~ QED=2", 2, {{0xc, 0, 0}, {0xc, mz, wz}}},
      {"u d > d u QED==2", 3, {{0x5, mw, ww}, {0x9, 0, 0}, {0x9, mz, wz}}},
      {"u d~ > e+ ve g", 3, {{0xc, mw, ww}, {0x11, 0, 0}, {0xd, 0, 0}}},
      {"u u~ > t t~, (t > b w+, w+ > e+ ve)", 3, {{0x3c, 0, 0}, {0x1c, mt, wt}, {0x18, mw, ww}}},
      {"u u~ > z z, z > e+ e-", 4, {{0xc, mz, wz}, {0x30, mz, wz}, {0xd, 0, 0}, {0x31, 0, 0}}}};
  for (size_t k = 0; k < LENGTH(cases); k++) {
    sk_collision *collision = make_finite(cases[k].process);
    const Group *group = &collision->groups.at[0];
    CHECK_MESSAGE(group->poles.count == cases[k].count, "%s", cases[k].process);
    for (int pole = 0; pole < cases[k].count; pole++)
      CHECK_MESSAGE(has_pole(group, cases[k].poles[pole]), "%s", cases[k].process);
    sk_collision_destroy(collision);
  }
}

/* Marks the poles among the currents that one is made of. */
static void mark_poles(const Plan *plan, int number, const Group *group, bool *visited,
                       bool *found) {
  if (number == NO_CURRENT || visited[number])
    return;
  visited[number] = true;
  const Current *current = &plan->currents.at[number];
  if (current->key.kind == CURRENT_PROPAGATED) {
    const unsigned all = (1U << plan->leg_count) - 1, own = current->key.legs;
    const ParameterId id = current->key.mass;
    const double mass = id == PARAMETER_NONE ? 0 : (double)group->plans[0]->parameters.value[id];
    int k = 0;
    while (k < group->poles.count && (group->poles.at[k].mass != mass ||
                                      group->poles.at[k].legs != (own & 2U ? all & ~own : own)))
      k++;
    CHECK_MESSAGE(k < group->poles.count, "%s lacks a pole", group->process.text);
    found[k] = true;
  }
  for (int term = 0; term < current->term_count; term++)
    for (int k = 0; k < current->terms[term].rule.operands; k++)
      mark_poles(plan, current->terms[term].operand[k], group, visited, found);
}

static void poles_are_those_of_the_kernel(void) {
  static const char *const processes[] = {
      "g g > t t~ g g",          "g u > t t~ e+ e- u",       "g u~ > t t~ u~",
      "g g > t t~ t t~",         "b b~ > t t~ QED=2",        "e+ e- > mu- vm~ u d~",
      "u u~ > u u~ d d~ QED==2", "e+ e- > w+ w- z h / a",    "u d > u d w+ w- QCD=0",
      "e+ e- > ta+ ta- b b~",    "u u~ > z h g, h > b b~ z", "g g > w+ w- b b~ / t"};
  for (size_t k = 0; k < LENGTH(processes); k++) {
    sk_collision *collision = make_finite(processes[k]);
    const Group *group = &collision->groups.at[0];
    Request request = group->plans[0]->kernel.request;
    request.details = 1; /* for every colour structure */
    jmp_buf exhausted;
    Arena arena = {.exhausted = &exhausted};
    CHECK(!setjmp(exhausted));
    const Plan *plan = plan_for_cut(&arena, &request, 0);
    bool *visited = NEW(&arena, bool, plan->currents.count);
    bool *found = NEW(&arena, bool, group->poles.count);
    for (int amplitude = 0; amplitude < plan->amplitudes.count; amplitude++)
      mark_poles(plan, plan->amplitudes.at[amplitude], group, visited, found);
    for (int pole = 0; pole < group->poles.count; pole++)
      CHECK_MESSAGE(found[pole], "%s has a pole too many", processes[k]);
    arena_clear(&arena);
    sk_collision_destroy(collision);
  }
}

int main(void) {
  RUN(members_share_their_values_and_none_is_lost);
  RUN(poles_are_those_counted_by_hand);
  RUN(poles_are_those_of_the_kernel);
  return 0;
}
