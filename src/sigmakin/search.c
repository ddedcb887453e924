/* Chooses a strategy: the cut by operation count, the schedule by live values, and then that
 * schedule's settings. Nothing is timed, so one request always gives one kernel. */
#include "sigmakin/descent.h"
#include "sigmakin/schedule.h"
#include "support/bits.h"
#include "support/error.h"

enum {
  MOST_FUSED_OPERATIONS = 50000, /* compilers take minutes on longer straight-line code */
  WORTH_FUSING_OPERATIONS = 10000,
  MOST_STATE_ORDERS = 24
};

typedef struct {
  jmp_buf exhausted;
  Arena plans, builds, scratch;
  const Request *request;
} Search;

typedef struct {
  int number;
  const Instances *instances;
  uint64_t operations;
} Cut;

static Cut try_cut(Search *search, int number) {
  const Plan *plan = plan_for_cut(&search->plans, search->request, number);
  Cut cut = {number, instances_create(&search->plans, plan, false), 0};
  const Strategy strategy = descent_start(number);
  if (instances_nonzero_states(cut.instances))
    cut.operations = schedule_operations(
        schedule_staged(&search->builds, &search->scratch, cut.instances, &strategy));
  arena_clear(&search->builds);
  return cut;
}

/* Takes the order of states with the fewest live values, and returns their number. */
static int choose_state_order(Search *search, const Instances *instances, Strategy *fused) {
  const int orders = fused_state_orders(instances->plan);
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

/* A GPU thread spills slowly, so its values must nearly fit; a CPU spills to its first cache. A
 * user's register cap is meant to be felt, so it does not change the schedule. */
static int most_fused_values(const Request *request) {
  if (request->machine.kind != MACHINE_GPU)
    return 512;
  return GPU_THREAD_REGISTERS * 4 / request->real_bytes * 5 / 4;
}

static sk_status run_search(Search *search, Strategy *strategy, sk_error *error) {
  const Request *request = search->request;
  const char *process = request->process.text;
  if (setjmp(search->exhausted))
    return FAIL(error, SK_ERROR_MEMORY, "out of memory while planning '%s'", process);
  Cut cut = try_cut(search, 0);
  if (!cut.operations)
    return FAIL(error, SK_ERROR_PROCESS,
                "'%s' is forbidden: it has no tree diagram in the Standard Model", process);
  for (int number = 1; number < plan_cut_count(request); number++) {
    const Cut other = try_cut(search, number);
    cut = other.operations < cut.operations ? other : cut;
  }

  const bool forced = request->schedule == SCHEDULE_FUSED;
  const Strategy fused = {
      .cut = cut.number, .block_threads = request->machine.warp, .processor_blocks = 1};
  *strategy = forced ? fused : descent_start(cut.number);
  if (request->machine.kind == MACHINE_INTERPRETER)
    return SK_OK;
  if (forced && cut.operations > MOST_FUSED_OPERATIONS)
    return FAIL(error, SK_ERROR_LIMIT,
                "'%s' has about %llu operations, and the fused schedule takes at most %d", process,
                (unsigned long long)cut.operations, MOST_FUSED_OPERATIONS);
  if (forced || (request->schedule == SCHEDULE_AUTO && cut.operations <= WORTH_FUSING_OPERATIONS)) {
    *strategy = fused;
    if (choose_state_order(search, cut.instances, strategy) <= most_fused_values(request) || forced)
      return SK_OK;
  }
  const Candidate best =
      descent_run(&search->builds, &search->scratch, cut.instances->plan, cut.number);
  if (!best.fits)
    return FAIL(error, SK_ERROR_LIMIT,
                "'%s' needs %d bytes of shared memory an event, and this GPU gives a block %d",
                process, best.bytes, request->machine.block_shared);
  *strategy = best.strategy;
  return SK_OK;
}

sk_status strategy_search(const Request *request, Strategy *strategy, sk_error *error) {
  Search search = {.request = request};
  search.plans.exhausted = search.builds.exhausted = search.scratch.exhausted = &search.exhausted;
  const sk_status status = run_search(&search, strategy, error);
  arena_clear(&search.plans);
  arena_clear(&search.builds);
  arena_clear(&search.scratch);
  return status;
}
