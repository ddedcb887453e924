/* Chooses a strategy: the cut by operation count, the schedule by live values, and the staged
 * schedule's settings by descent on the cost model. The search is deterministic. */
#include "sigmakin/cost.h"
#include "sigmakin/storage.h"
#include "sigmakin/workspace.h"
#include "support/bits.h"
#include "support/error.h"

#include <math.h>
#include <stdlib.h>

enum {
  MOST_FUSED_OPERATIONS = 50000, /* compilers take minutes on longer straight-line code */
  WORTH_FUSING_OPERATIONS = 10000,
  MOST_STATE_ORDERS = 24,
  FUSED_BLOCK_THREADS = 128
};

typedef struct {
  jmp_buf exhausted;
  Arena plans, candidate, scratch;
  const Request *request;
  const Instances *instances; /* of the cut in hand */
  Table tried;
  Strategy best;
  double least; /* the best strategy's cost */
  int best_bytes;
} Search;

typedef struct {
  int threads, blocks;
} BlockShape;

static const BlockShape block_shapes[] = {{256, 1}, {128, 2}, {64, 4},  {384, 1},
                                          {128, 3}, {512, 1}, {256, 2}, {128, 4}};

static bool on_gpu(const Search *search) {
  return search->request->machine.kind == MACHINE_GPU;
}

static const Schedule *build(Search *search, const Strategy *strategy) {
  arena_clear(&search->candidate);
  return (strategy->staged ? schedule_staged : schedule_fused)(&search->candidate, &search->scratch,
                                                               search->instances, strategy);
}

static bool any_helicity(const Instances *instances) {
  const LegList legs = leg_list((1U << instances->plan->leg_count) - 1);
  States states = 0;
  while (!states_contribute(instances, states))
    if (!states_next(instances->plan, &legs, &states))
      return false;
  return true;
}

/* Leaves the best cut in hand, and its operations in `fewest`. */
static sk_status choose_cut(Search *search, uint64_t *fewest, sk_error *error) {
  const Request *request = search->request;
  Strategy plain = {.staged = 1, .block_threads = block_shapes[0].threads, .processor_blocks = 1};
  const Instances *best = NULL;
  for (; plain.cut < plan_cut_count(request); plain.cut++) {
    search->instances =
        instances_create(&search->plans, plan_for_cut(&search->plans, request, plain.cut));
    if (!any_helicity(search->instances))
      return FAIL(error, SK_ERROR_PROCESS,
                  "'%s' is forbidden: it has no tree diagram in the Standard Model",
                  request->process.text);
    const uint64_t operations = schedule_operations(build(search, &plain));
    if (!best || operations < *fewest) {
      *fewest = operations;
      best = search->instances;
      search->best = plain;
    }
  }
  search->instances = best;
  return SK_OK;
}

/* Finds the order of states with the fewest live values, and returns their number. */
static int choose_state_order(Search *search, Strategy *fused) {
  const int orders = fused_state_orders(search->instances->plan);
  Strategy candidate = *fused;
  int fewest = 0;
  for (int k = 0; k < smaller(orders, MOST_STATE_ORDERS); k++) {
    const int large_prime = 7919; /* spreads the tries over all orders */
    candidate.state_order = k * large_prime % orders;
    const int live = build(search, &candidate)->codelets.at[0].code.peak_live;
    if (!k || live < fewest) {
      fewest = live;
      *fused = candidate;
    }
  }
  return fewest;
}

/* A GPU thread spills slowly, so its values must nearly fit; a CPU spills to its first cache. */
static int most_fused_values(const Request *request) {
  if (request->machine.kind != MACHINE_GPU)
    return 512;
  const int hardware_registers = 255; /* a lower cap is meant to be felt, not planned around */
  return hardware_registers * 4 / request->real_bytes * 5 / 4;
}

/* Returns whether the strategy is the best so far. One that does not fit costs the more, the
 * larger it is, which leads the descent towards those that do. */
static bool try_staged(Search *search, Strategy strategy) {
  const int known = search->tried.keys.count;
  if (table_intern(&search->plans, &search->tried, &strategy, sizeof strategy) < known)
    return false;
  const Schedule *schedule = build(search, &strategy);
  const int bytes = schedule->workspace_reals * search->request->real_bytes;
  double cost = cost_of_schedule(&search->candidate, schedule);
  if (on_gpu(search) && bytes > workspace_block_bytes(search->request, &strategy))
    cost *= 1e6 * pow((double)bytes / workspace_block_bytes(search->request, &strategy), 2);
  if (cost >= search->least)
    return false;
  search->best = strategy;
  search->least = cost;
  search->best_bytes = bytes;
  return true;
}

/* Chunks take ever more legs: fermions first, which no symmetry permutes, or bosons first. */
static bool vary_chunks(Search *search) {
  const Plan *plan = search->instances->plan;
  const unsigned all = (1U << plan->leg_count) - 1;
  const unsigned fermions = plan_fermions(plan);
  Strategy strategy = search->best;
  bool improved = false;
  for (int bosons_first = 0; bosons_first < 2; bosons_first++) {
    const unsigned first = bosons_first ? all & ~fermions : fermions;
    strategy.chunk_legs = 0;
    for (int count = 0; count + 2 < plan->leg_count; count++) {
      improved |= try_staged(search, strategy);
      const unsigned rest = all & ~strategy.chunk_legs;
      strategy.chunk_legs |= 1U << lowest_bit(rest & first ? rest & first : rest);
    }
  }
  return improved;
}

static bool vary_recomputed(Search *search, int families) {
  bool improved = false;
  for (int family = 0; family < families; family++) {
    Strategy strategy = search->best;
    strategy.recomputed ^= 1U << family;
    improved |= try_staged(search, strategy);
  }
  return improved;
}

static bool vary_blocks(Search *search) {
  bool improved = false;
  for (size_t k = 0; k < sizeof block_shapes / sizeof *block_shapes && on_gpu(search); k++) {
    Strategy strategy = search->best;
    strategy.block_threads = block_shapes[k].threads;
    strategy.processor_blocks = block_shapes[k].blocks;
    improved |= try_staged(search, strategy);
  }
  return improved;
}

static sk_status choose_staged(Search *search, sk_error *error) {
  const Request *request = search->request;
  const int families = families_find(&search->plans, search->instances).recomputable;
  search->least = INFINITY;
  try_staged(search, search->best);
  for (bool improved = true; improved;) {
    improved = vary_chunks(search);
    improved |= vary_recomputed(search, families);
    improved |= vary_blocks(search);
  }
  if (on_gpu(search) && search->best_bytes > workspace_block_bytes(request, &search->best))
    return FAIL(error, SK_ERROR_LIMIT,
                "'%s' needs %d bytes of shared memory an event, and this GPU gives a block %d",
                request->process.text, search->best_bytes, request->machine.block_shared);
  return SK_OK;
}

static sk_status run_search(Search *search, sk_error *error) {
  const Request *request = search->request;
  if (setjmp(search->exhausted))
    return FAIL(error, SK_ERROR_MEMORY, "out of memory while planning '%s'", request->process.text);
  uint64_t operations = 0;
  TRY(choose_cut(search, &operations, error));
  Strategy fused = {
      .cut = search->best.cut, .block_threads = FUSED_BLOCK_THREADS, .processor_blocks = 1};
  const bool forced = request->schedule == SCHEDULE_FUSED;
  if (request->machine.kind == MACHINE_INTERPRETER) {
    search->best = forced ? fused : search->best;
    return SK_OK;
  }
  if (forced && operations > MOST_FUSED_OPERATIONS)
    return FAIL(error, SK_ERROR_LIMIT,
                "'%s' has about %llu operations, and the fused schedule takes at most %d",
                request->process.text, (unsigned long long)operations, MOST_FUSED_OPERATIONS);
  if (forced || (request->schedule == SCHEDULE_AUTO && operations <= WORTH_FUSING_OPERATIONS)) {
    const int live = choose_state_order(search, &fused);
    if (forced || live <= most_fused_values(request)) {
      search->best = fused;
      return SK_OK;
    }
  }
  return choose_staged(search, error);
}

sk_status strategy_search(const Request *request, Strategy *strategy, sk_error *error) {
  Search search = {.request = request};
  search.plans.exhausted = search.candidate.exhausted = search.scratch.exhausted =
      &search.exhausted;
  const sk_status status = run_search(&search, error);
  *strategy = search.best;
  arena_clear(&search.plans);
  arena_clear(&search.candidate);
  arena_clear(&search.scratch);
  return status;
}
