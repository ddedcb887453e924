/* Chooses a strategy, in three steps. It takes the root with the fewest operations. It then takes
 * the fused schedule if the values that are live at one time nearly fit in registers. Otherwise
 * descent.c chooses the settings of a staged schedule. Nothing is timed, so one request always
 * gives the same kernel. */
#include "process/reaction.h"
#include "sigmakin/amplitude/build.h"
#include "sigmakin/amplitude/roots.h"
#include "sigmakin/amplitude/selection.h"
#include "sigmakin/descent.h"
#include "sigmakin/schedule/schedule.h"
#include "support/bits.h"
#include "support/error.h"

#include <limits.h>

enum {
  WORTH_FUSING_OPERATIONS = 10000, /* a longer kernel is staged without trying to fuse it */
  LONG_FUSED_OPERATIONS = 2000,    /* GPU: a longer fused kernel gets several warps in a block */
  CACHED_FUSED_OPERATIONS = 6500,  /* GPU: a longer fused kernel outgrows the instruction cache */
  MOST_STATEMENTS = 300000,        /* compilers take minutes on more */
  FEWEST_LIMITED_LEGS = 8,         /* smaller processes are compiled however long that takes */
  MOST_TERMS = 100000000,          /* in all states together; planning takes gigabytes for more */
  MOST_STATE_ORDERS = 24,
  ROOT_BUDGET = 60000000 /* operations planned, after which no further root is tried */
};

typedef struct {
  jmp_buf exhausted;
  Arena dags, builds, scratch;
  const Request *request;
} StrategySearch;

typedef struct {
  int number;
  const Instances *instances;
  uint64_t operations;
} RootCandidate;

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

static sk_status check_terms(const Dag *dag, sk_error *error) {
  const double terms = count_terms(dag, 0);
  if (terms <= MOST_TERMS || dag->leg_count <= FEWEST_LIMITED_LEGS)
    return SK_OK;
  return FAIL(error, SK_ERROR_LIMIT,
              "'%s' has about %.2g vertices in all its helicities, and the limit is %.2g",
              dag->request->process.text, terms, (double)MOST_TERMS);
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
  return strategy;
}

static sk_status try_root(StrategySearch *search, int number, RootCandidate *root,
                          sk_error *error) {
  const Dag *dag = dag_build(&search->dags, search->request, number);
  if (!dag_fractions_fit(dag))
    return FAIL(
        error, SK_ERROR_LIMIT,
        "the coefficients of '%s' do not fit 32-bit fractions, or have more than %d parameters",
        search->request->process.text, FACTOR_PARAMETERS);
  TRY(check_terms(dag, error));
  const Instances *instances =
      instances_for_pass(&search->dags, dag, choose_outer_legs(dag), false);
  TRY(selection_check(instances, error));
  if (!instances_nonzero_states(instances)) {
    explain_empty(search->request, error);
    return SK_ERROR_PROCESS;
  }

  *root = (RootCandidate){.number = number, .instances = instances};
  const Strategy strategy = plainest_strategy(root);
  Schedule *schedule = schedule_outline(&search->builds, &search->scratch, instances, &strategy);
  TRY(finish_if_short(search, schedule, error));
  root->operations = schedule_operations(schedule);
  arena_clear(&search->builds);
  return SK_OK;
}

static sk_status choose_root(StrategySearch *search, RootCandidate *best, sk_error *error) {
  TRY(try_root(search, 0, best, error));
  uint64_t spent = best->operations;
  for (int number = 1; number < root_count(&search->request->process); number++) {
    RootCandidate other;
    if (spent > ROOT_BUDGET || try_root(search, number, &other, NULL) != SK_OK)
      continue;
    spent += other.operations;
    *best = other.operations < best->operations ? other : *best;
  }
  return SK_OK;
}

/* Tries some of the orders in which the fused schedule can sum over states. Sets the one with the
 * fewest values live at a time, and returns that number. */
static int choose_state_order(StrategySearch *search, const Instances *instances, Strategy *fused) {
  const int orders = fused_state_orders(instances->dag);
  Strategy candidate = *fused;
  int fewest = 0;
  for (int k = 0; k < smaller(orders, MOST_STATE_ORDERS); k++) {
    const int large_prime = 7919; /* spreads the tries over all orders */
    candidate.state_order = k * large_prime % orders;
    const int live = schedule_fused(&search->builds, &search->scratch, instances, &candidate)
                         ->codelets.at[0]
                         .code.peak_live;
    arena_clear(&search->builds);
    if (!k || live < fewest) {
      fewest = live;
      *fused = candidate;
    }
  }
  return fewest;
}

/* Returns how many live values a fused kernel may have. A CPU spills cheaply, to its L1 cache. A
 * GPU thread spills slowly, so its values must nearly fit in registers, and must fit entirely if
 * the code is too long for the instruction cache. If all legs are fermions, compilers were found to
 * spill a third as much, so more is allowed. A user's cap on registers plays no part here, since
 * its purpose is to show what the cap does to the same kernel. */
static int most_fused_values(const RootCandidate *root) {
  const Dag *dag = root->instances->dag;
  if (dag->request->machine.kind != MACHINE_GPU)
    return 512;
  const int fitting = GPU_THREAD_REGISTERS * 4 / request_current_bytes(dag->request);
  if (root->operations > CACHED_FUSED_OPERATIONS)
    return fitting;
  return bit_count(dag->fermions) == dag->leg_count ? 2 * fitting : fitting * 7 / 5;
}

static sk_status run_search(StrategySearch *search, Strategy *strategy, sk_error *error) {
  const Request *request = search->request;
  const char *process = request->process.text;
  if (setjmp(search->exhausted))
    return FAIL(error, SK_ERROR_MEMORY, "out of memory while planning '%s'", process);
  RootCandidate root;
  TRY(choose_root(search, &root, error));
  const ScheduleKind wanted = request->outputs ? SCHEDULE_STAGED : request->schedule;
  const bool forced = wanted == SCHEDULE_FUSED;
  const Strategy fused = {
      .root = root.number, .block_threads = request->machine.warp, .processor_blocks = 1};
  *strategy = forced ? fused : plainest_strategy(&root);
  if (request->machine.kind == MACHINE_INTERPRETER)
    return SK_OK;
  if (forced && root.operations > MOST_FUSED_OPERATIONS)
    return FAIL(error, SK_ERROR_LIMIT,
                "'%s' has about %llu operations, and the fused schedule takes at most %d", process,
                (unsigned long long)root.operations, MOST_FUSED_OPERATIONS);
  if (forced || (wanted == SCHEDULE_AUTO && root.operations <= WORTH_FUSING_OPERATIONS)) {
    *strategy = fused;
    const int live = choose_state_order(search, root.instances, strategy);
    if (request->machine.kind == MACHINE_GPU && root.operations > LONG_FUSED_OPERATIONS)
      strategy->block_threads = 128; /* warps that start together share their fetches of code */
    if (live <= most_fused_values(&root) || forced)
      return SK_OK;
  }
  *strategy = descent_run(&search->builds, &search->scratch, root.instances, root.number);
  return SK_OK;
}

sk_status strategy_search(const Request *request, Strategy *strategy, sk_error *error) {
  StrategySearch search = {.request = request};
  search.dags.exhausted = search.builds.exhausted = search.scratch.exhausted = &search.exhausted;
  const sk_status status = run_search(&search, strategy, error);
  arena_clear(&search.dags);
  arena_clear(&search.builds);
  arena_clear(&search.scratch);
  return status;
}

bool request_vanishes(Arena *arena, const Request *request) {
  const Dag *dag = dag_build(arena, request, 0);
  return dag_fractions_fit(dag) &&
         selection_is_empty(instances_for_pass(arena, dag, choose_outer_legs(dag), false));
}
