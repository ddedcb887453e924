/* The GPU's coefficients are fitted to timings of an sm_90 chip. */
#include "sigmakin/cost.h"

#include "sigmakin/banks.h"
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

static WarpCost gpu_task(const Request *request, const Strategy *strategy, int block_events,
                         const Code *code) {
  const int words = request->real_bytes / 4;
  const double conflicts = banks_tasks_at_once(request, block_events) > 1 ? 1.2 : 1;
  const double accesses = words * (code->loads + code->stores) * conflicts;
  const double excess = fmax(0, code->peak_live * words + REGISTERS_FOR_ADDRESSES -
                                    cost_thread_registers(request, strategy));
  const double spills = excess * (12 + excess / 10);
  return (WarpCost){RUN_CYCLES + (1.5 + words) * code->operations + 4 * spills,
                    0.25 * words * code->operations + 0.7 * accesses + spills};
}

double cost_of_tasks(const Request *request, const Strategy *strategy, int block_events,
                     const Code *code, int tasks) {
  if (request->machine.kind != MACHINE_GPU)
    return tasks * cost_cpu_task(request, code);
  const int warp = request->machine.warp;
  const WarpCost cost = gpu_task(request, strategy, block_events, code);
  const int runs = divide_up(tasks * block_events, warp);
  return hypot(divide_up(runs, strategy->block_threads / warp) * cost.latency,
               strategy->processor_blocks * runs * cost.throughput);
}

static WarpCost run_cost(const Schedule *schedule, Run run) {
  return gpu_task(schedule->instances->plan->request, &schedule->strategy, schedule->block_events,
                  &schedule->codelets.at[run.codelet].code);
}

/* The longest runs go first, each to the warp with the least to do. */
Runs *cost_share_phase(Arena *arena, const Schedule *schedule, Runs phase) {
  const int warp = schedule->instances->plan->request->machine.warp;
  const int warps = schedule->strategy.block_threads / warp;
  const int tasks_at_once = warp / schedule->block_events;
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
  for (int phase = 0; phase < schedule->phases.count; phase++) {
    const WarpCost cost = phase_cost(arena, schedule, schedule->phases.at[phase], fetch);
    alone += hypot(cost.latency, cost.throughput);
    throughput += cost.throughput;
  }
  const int blocks = schedule->strategy.processor_blocks;
  return hypot(alone, sqrt(blocks * blocks - 1) * throughput) / (blocks * schedule->block_events);
}

double cost_of_schedule(Arena *arena, const Schedule *schedule) {
  const bool gpu = schedule->instances->plan->request->machine.kind == MACHINE_GPU;
  return gpu ? gpu_schedule(arena, schedule) : cost_cpu_schedule(schedule);
}
