#include "sigmakin/cost.h"

#include "support/bits.h"

#include <math.h>
#include <stdlib.h>

enum { PROCESSOR_REGISTERS = 65536 };

int cost_thread_registers(const Request *request, const Strategy *strategy) {
  const int share = PROCESSOR_REGISTERS / (strategy->block_threads * strategy->processor_blocks);
  return smaller(request->machine.thread_registers, share / 8 * 8);
}

static double cpu_task(const Request *request, const Code *code) {
  const double size = code->operations + code->loads + code->stores;
  const double spills = fmax(0, code->peak_live - request->machine.vector_registers);
  return (10 + 0.5 * code->operations + 0.5 * code->loads + code->stores + 0.25 * code->flips +
          1 * spills) *
         (1 + size / 10000);
}

/* One warp's run of a codelet. */
typedef struct {
  double latency;    /* on an idle multiprocessor */
  double throughput; /* its share of a busy one */
} WarpCost;

static WarpCost gpu_task(const Request *request, const Strategy *strategy, int block_events,
                         const Code *code) {
  const int words = request->real_bytes / 4;
  const double conflicts = block_events >= 8   ? 1
                           : block_events == 4 ? 1.2
                           : block_events == 2 ? 1.4
                                               : 1.6;
  const double spilled =
      fmax(0, code->peak_live * words + 40 - cost_thread_registers(request, strategy));
  const double arithmetic = words * code->operations + code->flips;
  const double memory = words * (code->loads + code->stores) * conflicts + 8 * spilled;
  const double waits = 300 + 150 * code->slow_operations + (code->momenta ? 600 : 0);
  return (WarpCost){waits + 1.3 * arithmetic + 1.5 * memory, hypot(arithmetic / 4, memory)};
}

double cost_of_tasks(const Request *request, const Strategy *strategy, int block_events,
                     const Code *code, int tasks) {
  if (request->machine.kind != MACHINE_GPU)
    return tasks * cpu_task(request, code);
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

static double gpu_schedule(Arena *arena, const Schedule *schedule) {
  const Strategy *strategy = &schedule->strategy;
  const int warps = strategy->block_threads / schedule->instances->plan->request->machine.warp;
  double total = 0, latency = 500, throughput = 0;
  for (int phase = 0; phase < schedule->phases.count; phase++) {
    const Runs *shares = cost_share_phase(arena, schedule, schedule->phases.at[phase]);
    double longest = 0, work = 0;
    for (int w = 0; w < warps; w++) {
      double busy = 0;
      for (int k = 0; k < shares[w].count; k++) {
        const WarpCost cost = run_cost(schedule, shares[w].at[k]);
        busy += cost.latency;
        work += cost.throughput;
      }
      longest = fmax(longest, busy);
    }
    total += hypot(longest, work);
    latency += longest;
    throughput += work;
  }
  const int blocks = strategy->processor_blocks;
  return fmax(total + 500, hypot(latency, blocks * throughput)) / (blocks * schedule->block_events);
}

static double cpu_schedule(const Schedule *schedule) {
  const Request *request = schedule->instances->plan->request;
  const double bytes =
      (double)schedule->workspace_reals * request->real_bytes * request->machine.page_events;
  double cycles = 0, traffic = 0;
  for (int k = 0; k < schedule->codelets.count; k++) {
    const Codelet *codelet = &schedule->codelets.at[k];
    cycles += codelet->tasks * cpu_task(request, &codelet->code);
    traffic += codelet->tasks * (codelet->code.loads + codelet->code.stores);
  }
  return cycles + traffic * 0.2 * log2(1 + bytes / 32768);
}

double cost_of_schedule(Arena *arena, const Schedule *schedule) {
  const bool gpu = schedule->instances->plan->request->machine.kind == MACHINE_GPU;
  return gpu ? gpu_schedule(arena, schedule) : cpu_schedule(schedule);
}
