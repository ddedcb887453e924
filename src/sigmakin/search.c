/* Chooses a strategy: the cut by operation count, the schedule by live values, and then that
 * schedule's settings. Nothing is timed, so one request always gives one kernel. */
#include "model/reaction.h"
#include "sigmakin/cuts.h"
#include "sigmakin/descent.h"
#include "sigmakin/schedule.h"
#include "support/bits.h"
#include "support/error.h"

#include <limits.h>

enum {
  WORTH_FUSING_OPERATIONS = 10000,
  LONG_FUSED_OPERATIONS = 2000,
  CACHED_FUSED_OPERATIONS = 6500,
  MOST_STATEMENTS = 300000, /* compilers take minutes on more */
  MOST_STATE_ORDERS = 24,
  CUT_BUDGET = 60000000 /* operations planned, after which no further cut is tried */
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

/* The plainest schedule of a process with the most legs must be short enough to compile. */
static sk_status finish_if_short(Search *search, Schedule *plain, sk_error *error) {
  const Request *request = search->request;
  const bool limited =
      request->machine.kind != MACHINE_INTERPRETER && request->process.legs == MAX_LEGS;
  const long long most = limited ? MOST_STATEMENTS : LLONG_MAX;
  const long long statements = schedule_finish(&search->builds, &search->scratch, plain, most);
  if (statements <= most)
    return SK_OK;
  return FAIL(error, SK_ERROR_LIMIT,
              "the kernel of '%s' would have about %lld statements, and the limit with %d legs is "
              "%d; the ref back end has no such limit",
              request->process.text, statements, MAX_LEGS, MOST_STATEMENTS);
}

static void explain_empty(const Request *request, sk_error *error) {
  const Process *process = &request->process;
  unsigned named = 0;
  for (int leg = 0; leg < process->legs; leg++)
    named |= 1U << process->particle[leg];
  for (int stage = CORE_STAGE + 1; stage < process->stage_count; stage++)
    named |= 1U << process->stages[stage].parent;
  reaction_explain_empty(process->text, named, 0, request->zero_parameters, error);
}

static sk_status try_cut(Search *search, int number, Cut *cut, sk_error *error) {
  const Plan *plan = plan_for_cut(&search->plans, search->request, number);
  const Instances *instances = instances_create(&search->plans, plan, false);
  if (!instances_nonzero_states(instances)) {
    explain_empty(search->request, error);
    return SK_ERROR_PROCESS;
  }

  const Strategy strategy = descent_start(number);
  Schedule *schedule = schedule_outline(&search->builds, &search->scratch, instances, &strategy);
  TRY(finish_if_short(search, schedule, error));
  *cut = (Cut){number, instances, schedule_operations(schedule)};
  arena_clear(&search->builds);
  return SK_OK;
}

static sk_status choose_cut(Search *search, Cut *best, sk_error *error) {
  TRY(try_cut(search, 0, best, error));
  uint64_t spent = best->operations;
  for (int number = 1; number < cut_count(&search->request->process); number++) {
    Cut other;
    if (spent > CUT_BUDGET || try_cut(search, number, &other, NULL) != SK_OK)
      continue;
    spent += other.operations;
    *best = other.operations < best->operations ? other : *best;
  }
  return SK_OK;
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

/* A GPU thread spills slowly, so its values must nearly fit, and its code must fit the cache. With
 * fermions alone, compilers were found to spill a third as much. A user's register cap is meant to
 * be felt, so it does not change the schedule. A CPU spills to its first cache. */
static int most_fused_values(const Cut *cut) {
  const Plan *plan = cut->instances->plan;
  if (plan->request->machine.kind != MACHINE_GPU)
    return 512;
  const int fitting = GPU_THREAD_REGISTERS * 4 / request_current_bytes(plan->request);
  if (cut->operations > CACHED_FUSED_OPERATIONS)
    return fitting;
  return bit_count(plan->fermions) == plan->leg_count ? 2 * fitting : fitting * 7 / 5;
}

static sk_status run_search(Search *search, Strategy *strategy, sk_error *error) {
  const Request *request = search->request;
  const char *process = request->process.text;
  if (setjmp(search->exhausted))
    return FAIL(error, SK_ERROR_MEMORY, "out of memory while planning '%s'", process);
  Cut cut;
  TRY(choose_cut(search, &cut, error));
  const ScheduleKind wanted = request->details ? SCHEDULE_STAGED : request->schedule;
  const bool forced = wanted == SCHEDULE_FUSED;
  const Strategy fused = {
      .cut = cut.number, .block_threads = request->machine.warp, .processor_blocks = 1};
  *strategy = forced ? fused : descent_start(cut.number);
  if (request->machine.kind == MACHINE_INTERPRETER)
    return SK_OK;
  if (forced && cut.operations > MOST_FUSED_OPERATIONS)
    return FAIL(error, SK_ERROR_LIMIT,
                "'%s' has about %llu operations, and the fused schedule takes at most %d", process,
                (unsigned long long)cut.operations, MOST_FUSED_OPERATIONS);
  if (forced || (wanted == SCHEDULE_AUTO && cut.operations <= WORTH_FUSING_OPERATIONS)) {
    *strategy = fused;
    const int live = choose_state_order(search, cut.instances, strategy);
    if (request->machine.kind == MACHINE_GPU && cut.operations > LONG_FUSED_OPERATIONS)
      strategy->block_threads = 128; /* warps that start together share their fetches of code */
    if (live <= most_fused_values(&cut) || forced)
      return SK_OK;
  }
  *strategy = descent_run(&search->builds, &search->scratch, cut.instances, cut.number);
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
