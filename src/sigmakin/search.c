/* Chooses a strategy, in three steps. It takes the root with the fewest operations. fusing.c then
 * finds the best fused schedule. Unless that is surely the faster, descent.c finds the best staged
 * one, and the cost model decides. Nothing is timed, so one request always gives the same kernel.
 */
#include "process/reaction.h"
#include "sigmakin/amplitude/build.h"
#include "sigmakin/amplitude/mirror.h"
#include "sigmakin/amplitude/roots.h"
#include "sigmakin/compiler.h"
#include "sigmakin/fusing.h"
#include "sigmakin/instances/selection.h"
#include "sigmakin/schedule/schedule.h"
#include "support/bits.h"
#include "support/error.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>

enum {
  MOST_STATEMENTS = 300000,  /* compilers take minutes on more */
  FEWEST_LIMITED_LEGS = 8,   /* smaller processes are compiled however long that takes */
  MOST_VERTICES = 700000000, /* nine gluons have 6.2e8, and take gigabytes to plan */
  COUNTED_ROOTS = 4,
  ROOT_BUDGET = 60000000,   /* operations planned, after which no further root is tried */
  COUNTING_BUDGET = 4000000 /* the same for counting them exactly */
};

typedef struct {
  int number;
  const Instances *instances;
  uint64_t operations;
} RootCandidate;

typedef struct {
  jmp_buf exhausted;
  Arena dags, builds, scratch;
  const Request *request;
  int given_root;             /* or ANY_ROOT */
  ARRAY(RootCandidate) roots; /* by their estimated operations */
  uint64_t spent;             /* the part of ROOT_BUDGET that is used */
} StrategySearch;

/* Expands the schedule's codelets. For a process with many legs, it fails if even this plainest
 * schedule is too long to compile. */
static sk_status finish_if_short(StrategySearch *search, Schedule *plain, sk_error *error) {
  const Request *request = search->request;
  const bool limited =
      request->machine.kind != MACHINE_INTERPRETER && request->process.legs >= FEWEST_LIMITED_LEGS;
  /* The colour sum of nine legs is longer than the limit by itself. */
  const int allowance = request->process.legs > FEWEST_LIMITED_LEGS && plain->instances->dag->colour
                            ? 2 * colour_block_operations(plain->instances->dag->colour)
                            : 0;
  const long long most = limited ? MOST_STATEMENTS + allowance : LLONG_MAX;
  const long long statements = schedule_finish(&search->builds, &search->scratch, plain, most);
  if (statements <= most)
    return SK_OK;
  return FAIL(error, SK_ERROR_LIMIT,
              "the kernel of '%s' would have about %lld statements, and the limit with %d legs is "
              "%lld; the ref back end has no such limit",
              request->process.text, statements, request->process.legs, most);
}

static void explain_empty(const Request *request, sk_error *error) {
  const Process *process = &request->process;
  ParticleSet named = {0};
  for (int leg = 0; leg < process->legs; leg++)
    particle_set_add(&named, process->particle[leg]);
  for (int stage = CORE_STAGE + 1; stage < process->stage_count; stage++)
    particle_set_add(&named, process->stages[stage].parent);
  reaction_explain_empty(process->model, process->text, &named, &(ParticleSet){0}, &request->zeros,
                         error);
}

/* Counts the terms of all currents in all states of one pass. It takes no time beside planning. */
static double count_terms(const Dag *dag, unsigned outer_legs) {
  double terms = 0;
  for (const Current *current = dag->currents.at; current < dag->currents.at + dag->currents.count;
       current++)
    terms += (double)current->term_count * states_count(dag, current->key.legs & ~outer_legs);
  return terms;
}

static sk_status check_size(StrategySearch *search, sk_error *error) {
  const Request *request = search->request;
  if (request->process.legs <= FEWEST_LIMITED_LEGS || request->outputs)
    return SK_OK;
  const double vertices = dag_closing_vertices(&search->builds, request);
  arena_clear(&search->builds);
  if (vertices <= MOST_VERTICES)
    return SK_OK;
  return FAIL(
      error, SK_ERROR_LIMIT,
      "'%s' has about %.2g vertices in all its colour flows and helicities, and the limit is %.2g",
      request->process.text, vertices, (double)MOST_VERTICES);
}

/* Passes pay once the workspace would outgrow a CPU's caches by far. A GPU is faster without, until
 * its tables get too long to compile. A pass keeps a few states, so that
 * a task can still use each operand several times. */
static unsigned choose_outer_legs(const Dag *dag) {
  enum { TERMS_FOR_PASSES = 1200000, TERMS_OF_PASS = 200000, FEWEST_STATES = 8 };
  const unsigned all = (1U << dag->leg_count) - 1;
  unsigned outer = 0;
  if (count_terms(dag, 0) < TERMS_FOR_PASSES ||
      (dag->request->machine.kind == MACHINE_GPU && dag->leg_count <= FEWEST_LIMITED_LEGS))
    return 0;
  for (int leg = dag->leg_count - 1; leg >= 0 && count_terms(dag, outer) > TERMS_OF_PASS; leg--)
    if (has_bit(possible_outer_legs(dag->request), leg) &&
        states_count(dag, all & ~outer & ~(1U << leg)) >= FEWEST_STATES)
      outer |= 1U << leg;
  return outer;
}

static Strategy plainest_strategy(const RootCandidate *root) {
  Strategy strategy = descent_start(root->number);
  strategy.outer_legs = root->instances->dag->outer_legs;
  if (descent_needs_merged_shapes(root->instances->dag)) {
    strategy.merged_shapes = 1;
    strategy.amplitude_tile = 2;
    strategy.current_tile = 1;
  }
  return strategy;
}

/* Builds the root's instances, and estimates its operations from them. */
static sk_status try_root(StrategySearch *search, Arena *arena, int number, RootCandidate *root,
                          sk_error *error) {
  const Dag *dag = dag_build(arena, search->request, number);
  if (!dag_fractions_fit(dag))
    return FAIL(
        error, SK_ERROR_LIMIT,
        "the coefficients of '%s' do not fit 32-bit fractions, or have more than %d parameters",
        search->request->process.text, FACTOR_PARAMETERS);
  const Instances *instances = instances_for_pass(arena, dag, choose_outer_legs(dag), false);
  TRY(selection_check(instances, error));
  if (!instances_nonzero_states(instances)) {
    explain_empty(search->request, error);
    return SK_ERROR_PROCESS;
  }
  *root = (RootCandidate){number, instances, instances_operations(instances)};
  return SK_OK;
}

static int compare_roots(const void *left, const void *right) {
  const RootCandidate *a = left, *b = right;
  return a->operations != b->operations ? (a->operations < b->operations ? -1 : 1)
                                        : a->number - b->number;
}

/* Roots with equal estimates are taken to be the same but for a symmetry. Only the estimate is
 * kept, since the instances of dozens of roots would take hundreds of megabytes. */
static void add_root(StrategySearch *search, int number) {
  RootCandidate root;
  const bool is_built = search->spent <= ROOT_BUDGET &&
                        try_root(search, &search->builds, number, &root, NULL) == SK_OK;
  arena_clear(&search->builds);
  if (!is_built)
    return;
  root.instances = NULL;
  search->spent += root.operations;
  for (int k = 0; k < search->roots.count; k++)
    if (search->roots.at[k].operations == root.operations)
      return;
  PUSH(&search->dags, search->roots, root);
  qsort(search->roots.at, (size_t)search->roots.count, sizeof root, compare_roots);
}

/* Tries each root in the variant that is most often best, and then all variants of root 0 and of
 * the best one. Late widths are tried only where they can bring the mirror symmetry. */
static void list_roots(StrategySearch *search) {
  const Process *process = &search->request->process;
  const Dag *dag = search->roots.at[0].instances->dag;
  bool has_massless_fermion = false;
  for (int leg = 0; leg < dag->leg_count; leg++)
    has_massless_fermion |= dag->legs[leg].kind == EXTERNAL_MASSLESS_FERMION;
  const unsigned usual = has_massless_fermion ? ROOT_VARIANTS - 1 : 0;
  const bool may_mirror = mirror_has_vertices(dag);
  for (int number = !usual; number < root_count(process) / ROOT_VARIANTS; number++)
    if (may_mirror || !root_has_late_widths(process, number))
      add_root(search, root_with_variant(process, number, usual));
  const int best = root_with_variant(process, search->roots.at[0].number, 0);
  for (unsigned variant = 0; variant < ROOT_VARIANTS && dag->fermions; variant++) {
    if (variant != usual && (best || variant))
      add_root(search, root_with_variant(process, best, variant));
    if (variant != usual && best && variant)
      add_root(search, root_with_variant(process, 0, variant));
  }
}

/* The estimates know nothing of the work that a task's states share. So the best few roots are
 * counted in the plainest staged schedule. */
static sk_status choose_root(StrategySearch *search, RootCandidate *best, sk_error *error) {
  const bool is_given = search->given_root != ANY_ROOT;
  TRY(try_root(search, &search->dags, is_given ? search->given_root : 0, best, error));
  if (is_given && search->request->machine.kind == MACHINE_INTERPRETER)
    return SK_OK;
  search->spent = best->operations;
  PUSH(&search->dags, search->roots, *best);
  if (!is_given)
    list_roots(search);
  const uint64_t least = search->roots.at[0].operations;
  for (int k = 0; k < smaller(search->roots.count, COUNTED_ROOTS); k++) {
    RootCandidate root = search->roots.at[k];
    if (k && (root.operations > least + least / 4 || k * least > COUNTING_BUDGET))
      break;
    if (!root.instances)
      TRY(try_root(search, &search->dags, root.number, &root, error));
    const Strategy strategy = plainest_strategy(&root);
    Schedule *plain =
        schedule_outline(&search->builds, &search->scratch, root.instances, &strategy);
    const sk_status status = finish_if_short(search, plain, k ? NULL : error);
    root.operations = schedule_operations(plain);
    arena_clear(&search->builds);
    if (!k && status != SK_OK)
      return status;
    if (!k || (status == SK_OK && root.operations < best->operations))
      *best = root;
  }
  return SK_OK;
}

static sk_status run_search(StrategySearch *search, Strategy *strategy, sk_error *error) {
  const Request *request = search->request;
  const char *process = request->process.text;
  if (setjmp(search->exhausted))
    return FAIL(error, SK_ERROR_MEMORY, "out of memory while planning '%s'", process);
  TRY(check_size(search, error));
  RootCandidate root;
  TRY(choose_root(search, &root, error));
  const ScheduleKind wanted = request->outputs ? SCHEDULE_STAGED : request->schedule;
  const bool forced = wanted == SCHEDULE_FUSED;
  *strategy = forced ? (Strategy){.root = root.number} : plainest_strategy(&root);
  if (request->machine.kind == MACHINE_INTERPRETER)
    return SK_OK;
  if (forced && root.operations > MOST_FUSED_OPERATIONS)
    return FAIL(error, SK_ERROR_LIMIT,
                "'%s' has about %llu operations, and the fused schedule takes at most %d", process,
                (unsigned long long)root.operations, MOST_FUSED_OPERATIONS);
  CostedStrategy best = {.cost = INFINITY};
  if (wanted != SCHEDULE_STAGED)
    best =
        fusing_run(&search->builds, &search->scratch, root.instances, root.number, root.operations);
  if (!forced && best.cost > 0) {
    const CostedStrategy staged =
        descent_run(&search->builds, &search->scratch, root.instances, root.number);
    best = best.cost < staged.cost ? best : staged;
  }
  *strategy = best.strategy;
  return SK_OK;
}

sk_status strategy_search_with_root(const Request *request, int root, Strategy *strategy,
                                    sk_error *error) {
  StrategySearch search = {.request = request, .given_root = root};
  search.dags.exhausted = search.builds.exhausted = search.scratch.exhausted = &search.exhausted;
  const sk_status status = run_search(&search, strategy, error);
  arena_clear(&search.dags);
  arena_clear(&search.builds);
  arena_clear(&search.scratch);
  return status;
}

sk_status strategy_search(const Request *request, Strategy *strategy, sk_error *error) {
  return strategy_search_with_root(request, ANY_ROOT, strategy, error);
}

bool request_vanishes(Arena *arena, const Request *request) {
  const Dag *dag = dag_build(arena, request, 0);
  return dag_fractions_fit(dag) &&
         selection_is_empty(instances_for_pass(arena, dag, choose_outer_legs(dag), false));
}
