/* The GPU's coefficients are fitted to timings of an sm_90 chip. */
#include "sigmakin/cost.h"

#include "sigmakin/cost_cpu.h"
#include "support/bits.h"

#include <math.h>

enum {
  REGISTERS_FOR_ADDRESSES = 36,
  RUN_CYCLES = 230,     /* to fetch a run's table entries and first operands */
  BARRIER_CYCLES = 490, /* to drain and refill the pipelines */
  BLOCK_CYCLES = 1800,  /* to start a block, fetch its momenta and sum its result */
  CACHED_INSTRUCTIONS = 5000
};

int cost_thread_registers(const Request *request, const Strategy *strategy) {
  const int share =
      request->machine.processor_registers / (strategy->block_threads * strategy->processor_blocks);
  return smaller(request->machine.thread_registers, share / 8 * 8);
}

/* One warp's run of a codelet. */
typedef struct {
  double latency;    /* on an idle multiprocessor */
  double throughput; /* its share of a busy one */
} WarpCost;

static WarpCost gpu_task(const Request *request, const Strategy *strategy, const Codelet *codelet,
                         int shared_loads) {
  const Code *code = &codelet->code;
  const int words = request->real_bytes / 4;
  const double accesses = words * (code->loads - 0.5 * shared_loads + code->stores) * 1.2;
  const double excess = fmax(0, code->peak_live * words + REGISTERS_FOR_ADDRESSES -
                                    cost_thread_registers(request, strategy));
  const double spills = excess * (12 + excess / 10);
  const double waits = strategy->global_workspace ? 25 * words * code->loads : 0;
  return (WarpCost){RUN_CYCLES + (1.5 + words) * code->operations + 4 * spills + waits,
                    0.25 * words * code->operations +
                        (strategy->global_workspace ? 2.5 : 0.7) * accesses + spills};
}

double cost_of_tasks(const Request *request, const Strategy *strategy, Lanes lanes,
                     const Codelet *codelet, int shared_loads, int tasks) {
  if (request->machine.kind != MACHINE_GPU)
    return tasks * cost_cpu_task(request, &codelet->code);
  const int warp = request->machine.warp;
  const WarpCost cost = gpu_task(request, strategy, codelet, shared_loads);
  const int runs = divide_up(tasks, lanes.tasks);
  return hypot(divide_up(runs, strategy->block_threads / warp) * cost.latency,
               strategy->processor_blocks * runs * cost.throughput);
}

/* As the run's first warp has them. */
static int shared_loads(Lanes lanes, const Codelet *codelet, Run run) {
  const int *values = codelet->values.at + (ptrdiff_t)run.first_task * codelet->column_count;
  int reals = 0;
  for (const Step *step = codelet->steps; step < codelet->steps + codelet->step_count; step++)
    if (step->kind == STEP_LOAD &&
        lanes_share(lanes, values + step->column[0], codelet->column_count,
                    smaller(lanes.tasks, run.tasks)))
      reals += bit_count(step->pattern);
  return reals;
}

static WarpCost run_cost(const Schedule *schedule, Run run) {
  const Codelet *codelet = &schedule->codelets.at[run.codelet];
  return gpu_task(schedule->instances->plan->request, &schedule->strategy, codelet,
                  shared_loads(schedule->lanes, codelet, run));
}

/* The longest runs go first, each to the warp with the least to do. */
Runs *cost_share_phase(Arena *arena, const Schedule *schedule, Runs phase) {
  const int warp = schedule->instances->plan->request->machine.warp;
  const int warps = schedule->strategy.block_threads / warp;
  const int tasks_at_once = schedule->lanes.tasks;
  Runs *shares = NEW(arena, Runs, warps);
  double *busy = NEW(arena, double, warps);
  double *latency = NEW(arena, double, phase.count);
  for (int k = 0; k < phase.count; k++)
    latency[k] = run_cost(schedule, phase.at[k]).latency;
  for (int done = 0; done < phase.count; done++) {
    int longest = 0;
    for (int k = 1; k < phase.count; k++)
      longest = latency[k] > latency[longest] ? k : longest;
    const Run run = phase.at[longest];
    for (int first = 0; first < run.tasks; first += tasks_at_once) {
      int idlest = 0;
      for (int w = 1; w < warps; w++)
        idlest = busy[w] < busy[idlest] ? w : idlest;
      PUSH(arena, shares[idlest],
           (Run){run.codelet, run.first_task + first, smaller(tasks_at_once, run.tasks - first)});
      busy[idlest] += latency[longest];
    }
    latency[longest] = 0;
  }
  return shares;
}

static double instructions(const Codelet *codelet) {
  const Code *code = &codelet->code;
  return 20 + code->operations + 0.5 * (code->loads + code->stores) + code->flips +
         2 * codelet->entries + 20 * code->slow_operations;
}

/* A kernel that outgrows the instruction cache waits for every instruction of every block. */
static double fetch_cycles(const Schedule *schedule) {
  double total = 0;
  for (int k = 0; k < schedule->codelets.count; k++)
    total += instructions(&schedule->codelets.at[k]);
  return fmin(3, fmax(0, (total - CACHED_INSTRUCTIONS) / 1000));
}

static WarpCost phase_cost(Arena *arena, const Schedule *schedule, Runs phase, double fetch) {
  const int warp = schedule->instances->plan->request->machine.warp;
  const Runs *shares = cost_share_phase(arena, schedule, phase);
  WarpCost cost = {0};
  for (int w = 0; w < schedule->strategy.block_threads / warp; w++) {
    double busy = BARRIER_CYCLES;
    for (int k = 0; k < shares[w].count; k++) {
      const WarpCost run = run_cost(schedule, shares[w].at[k]);
      busy += run.latency;
      cost.throughput += run.throughput;
    }
    cost.latency = fmax(cost.latency, busy);
  }
  double fetched = 0;
  for (int k = 0; k < phase.count; k++)
    fetched += instructions(&schedule->codelets.at[phase.at[k].codelet]);
  cost.latency = hypot(cost.latency, fetch * fetched);
  return cost;
}

/* Two limits that overlap imperfectly add in quadrature. Other blocks fill a block's waits. */
static double gpu_schedule(Arena *arena, const Schedule *schedule) {
  const double fetch = fetch_cycles(schedule);
  double alone = BLOCK_CYCLES;
  double throughput = 0;
  for (int phase = 1; phase < schedule->phases.count; phase++) {
    const WarpCost cost = phase_cost(arena, schedule, schedule->phases.at[phase], fetch);
    alone += hypot(cost.latency, cost.throughput);
    throughput += cost.throughput;
  }
  const int blocks = schedule->strategy.processor_blocks;
  return hypot(alone, sqrt(blocks * blocks - 1) * throughput) / (blocks * schedule->lanes.events);
}

double cost_of_schedule(Arena *arena, const Schedule *schedule) {
  const bool gpu = schedule->instances->plan->request->machine.kind == MACHINE_GPU;
  return gpu ? gpu_schedule(arena, schedule) : cost_cpu_schedule(schedule);
}
