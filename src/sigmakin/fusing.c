#include "sigmakin/fusing.h"

#include "sigmakin/schedule/cost.h"
#include "sigmakin/schedule/placement.h"
#include "support/bits.h"

#include <math.h>

enum {
  MOST_STATE_ORDERS = 24,
  FEW_STATE_ORDERS = 2,
  SMALL_OPERATIONS = 3000,      /* a longer kernel tries only the few orders */
  MOST_PASS_OPERATIONS = 10000, /* a longer pass is not even built */
  MOST_GPU_OPERATIONS = 45000,  /* beyond that, passes repeat too much */
  LONG_OPERATIONS = 2000,       /* GPU: a longer kernel gets several warps in a block */
  CACHED_OPERATIONS = 6500,     /* GPU: a longer kernel outgrows the instruction cache */
  MOST_CPU_VALUES = 512         /* a CPU spills cheaply, to its L1 cache */
};

typedef struct {
  Arena *builds, *scratch;
  const Request *request;
  const Instances *instances; /* without outer legs */
  uint64_t operations;
} Fusing;

typedef struct {
  Strategy strategy;
  int live, operations; /* of a pass */
} OrderedPass;

static int values_in_registers(const Request *request) {
  return GPU_THREAD_REGISTERS * 4 / request_current_bytes(request);
}

static OrderedPass try_order(Fusing *fusing, const Instances *instances, Strategy strategy) {
  const Code code =
      schedule_fused(fusing->builds, fusing->scratch, instances, &strategy)->codelets.at[0].code;
  arena_clear(fusing->builds);
  return (OrderedPass){strategy, code.peak_live, code.operations};
}

/* Returns the order with the fewest live values, among some of those that nest the sums over states
 * and those of cut_order.h. */
static OrderedPass choose_order(Fusing *fusing, const Instances *instances, Strategy strategy) {
  const int orders = fused_state_orders(instances->dag);
  const int tries = fusing->operations > SMALL_OPERATIONS ? FEW_STATE_ORDERS : MOST_STATE_ORDERS;
  const int fitting = values_in_registers(fusing->request);
  OrderedPass best = {0};
  for (int k = 0; k < smaller(orders, tries); k++) {
    strategy.state_order = scattered_state_order(k, orders);
    const OrderedPass other = try_order(fusing, instances, strategy);
    best = !k || other.live < best.live ? other : best;
  }
  strategy.state_order = 0;
  for (strategy.cut_order = 1; strategy.cut_order <= CUT_ORDERS && best.live > fitting &&
                               best.operations <= MOST_PASS_OPERATIONS;
       strategy.cut_order++) {
    const OrderedPass other = try_order(fusing, instances, strategy);
    best = other.live < best.live ? other : best;
  }
  return best;
}

/* Whether all values can be left to the GPU's compiler. It spills slowly, so they must nearly fit
 * in registers, and entirely if the code is too long for the instruction cache. A user's cap on
 * registers plays no part here, since its purpose is to show what the cap does to the same
 * kernel. */
static bool fits_registers(const Request *request, const OrderedPass *pass) {
  const int fitting = values_in_registers(request);
  if (pass->operations > CACHED_OPERATIONS)
    return pass->live <= fitting && !request->machine.cached_instructions;
  return pass->live <= (request->machine.cached_instructions ? fitting * 6 / 5 : fitting * 7 / 5);
}

/* Rates the pass with its spare values in shared memory, for one or two warps on each scheduler. */
static void try_spilling(Fusing *fusing, const Instances *instances, const OrderedPass *pass,
                         CostedStrategy *best) {
  Strategy strategy = pass->strategy;
  strategy.block_threads = 4 * fusing->request->machine.warp;
  strategy.register_values = placement_register_values(fusing->request);
  for (strategy.processor_blocks = 2; strategy.processor_blocks; strategy.processor_blocks--) {
    const int slots = placement_slots(fusing->request, &strategy);
    strategy.most_live = slots + strategy.register_values - 8;
    if (pass->live > strategy.most_live * 3 / 2)
      continue;
    Schedule *schedule = schedule_fused(fusing->builds, fusing->scratch, instances, &strategy);
    placement_apply(fusing->builds, fusing->scratch, schedule, strategy.register_values);
    const double cost = schedule->workspace_reals <= slots ? cost_of_fused(schedule) : INFINITY;
    arena_clear(fusing->builds);
    if (cost < best->cost)
      *best = (CostedStrategy){strategy, cost};
  }
}

/* Adds one outer leg after another, each time the particle that leaves the least work. */
static void try_passes(Fusing *fusing, Strategy strategy, CostedStrategy *best) {
  const Dag *dag = fusing->instances->dag;
  while (bit_count(strategy.outer_legs) < MOST_FUSED_OUTER_LEGS) {
    const Instances *instances = instances_with_next_outer_leg(dag, strategy.outer_legs);
    if (!instances)
      return;
    strategy.outer_legs = instances->dag->outer_legs;
    const uint64_t passes = (uint64_t)dag_all_states(dag, strategy.outer_legs);
    if (fusing->operations / passes > MOST_PASS_OPERATIONS)
      continue;
    const OrderedPass pass = choose_order(fusing, instances, strategy);
    try_spilling(fusing, instances, &pass, best);
    if (best->strategy.processor_blocks > 1)
      return; /* further passes would only add work */
  }
}

CostedStrategy fusing_run(Arena *builds, Arena *scratch, const Instances *instances, int root,
                          uint64_t operations) {
  const Request *request = instances->dag->request;
  const bool gpu = request->machine.kind == MACHINE_GPU;
  Fusing fusing = {builds, scratch, request, instances, operations};
  const Strategy plain = {.root = root,
                          .block_threads =
                              request->machine.warp * (gpu && operations > LONG_OPERATIONS ? 4 : 1),
                          .processor_blocks = 1};
  CostedStrategy best = {plain, INFINITY};
  const bool may_spill = gpu && request->machine.cached_instructions &&
                         !request->switches.wavefunctions && operations <= MOST_GPU_OPERATIONS;
  if (operations <= MOST_PASS_OPERATIONS || request->schedule == SCHEDULE_FUSED) {
    const OrderedPass pass = choose_order(&fusing, instances, plain);
    best.strategy = pass.strategy;
    if (gpu ? fits_registers(request, &pass) : pass.live <= MOST_CPU_VALUES)
      return (CostedStrategy){pass.strategy, 0};
    if (may_spill)
      try_spilling(&fusing, instances, &pass, &best);
  }
  if (may_spill && best.strategy.processor_blocks == 1)
    try_passes(&fusing, plain, &best);
  return best;
}
