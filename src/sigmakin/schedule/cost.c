/* The GPU's coefficients are fitted to timings of an sm_90 chip. */
#include "sigmakin/schedule/cost.h"

#include "sigmakin/schedule/cost_cpu.h"
#include "support/bits.h"

#include <math.h>

enum {
  REGISTERS_FOR_ADDRESSES = 31,
  RUN_CYCLES = 160,      /* to reach a run's code, and fetch its first entries and operands */
  RUN_INSTRUCTIONS = 40, /* of the same */
  MOMENTA_CYCLES = 350,
  BARRIER_CYCLES = 350,
  TURN_CYCLES = 310, /* to sum a group's results and begin the next */
  CODE_CYCLES = 1,
  CACHED_INSTRUCTIONS = 6400,
  CACHED_BYTES = 200000, /* of global memory, in a multiprocessor */
  SCHEDULERS = 4         /* each has every fourth warp, and a quarter of the arithmetic */
};

int cost_thread_registers(const Request *request, const Strategy *strategy) {
  const int share =
      request->machine.processor_registers / (strategy->block_threads * strategy->processor_blocks);
  return smaller(request->machine.thread_registers, share / 8 * 8);
}

/* One warp's run of a codelet. */
typedef struct {
  double latency; /* on an idle multiprocessor */
  double issue;   /* its share of a scheduler */
  double memory;  /* its share of the path to shared memory and the first cache */
} WarpCost;

/* Those that are not arithmetic. */
static double other_instructions(const Codelet *codelet) {
  const Code *code = &codelet->code;
  return 0.5 * (code->loads + code->stores) + code->flips + 2 * codelet->entries +
         2 * code->long_constants + 2 * code->momenta;
}

static WarpCost gpu_task(const Venue *venue, const Codelet *codelet, int shared_loads) {
  const Code *code = &codelet->code;
  const Strategy *strategy = venue->strategy;
  const int events = venue->seating.events;
  const int words = request_current_bytes(venue->request) / 4;
  const int value_words = 2 * code->float_operations > code->operations ? 1 : words;
  const double excess = fmax(0, code->peak_live * value_words + REGISTERS_FOR_ADDRESSES -
                                    cost_thread_registers(venue->request, strategy));
  /* The more of a global workspace a multiprocessor has, the less of it is in the caches. */
  const double bytes = 4.0 * words * venue->workspace_reals * events * strategy->processor_blocks;
  const double misses = log2(1 + bytes / CACHED_BYTES);
  const double scatter = strategy->global_workspace ? 0.3 + 2.0 / events + 1.2 * misses
                         : events == 1              ? 1
                                                    : 0.6;
  /* Beside a workspace in shared memory, the cache has no room for spills. */
  const double spills = excess * (8.4 + 0.24 * excess) * (strategy->global_workspace ? 0.4 : 1);
  const double memory = words * (code->loads - 0.5 * shared_loads + code->stores) * scatter +
                        0.5 * codelet->entries + spills;
  /* Half of the multiply-adds in double wait a cycle for their third register. */
  const double arithmetic = code->operations * (value_words == 1 ? 1.2 : 2.45);
  const double others = other_instructions(codelet);
  const double waits = strategy->global_workspace * code->loads * (1.4 + 10 * misses);
  return (WarpCost){RUN_CYCLES + (code->momenta ? MOMENTA_CYCLES : 0) + 0.6 * arithmetic +
                        2.5 * others - 3.2 * code->long_constants + 0.3 * memory + spills + waits,
                    RUN_INSTRUCTIONS + arithmetic + 0.8 * others, memory};
}

/* Limits that overlap imperfectly add in quadrature. */
static double overlapped(double a, double b, double c) {
  return sqrt(a * a + b * b + c * c);
}

double cost_of_tasks(const Venue *venue, const Codelet *codelet, int shared_loads, int tasks) {
  if (venue->request->machine.kind != MACHINE_GPU)
    return tasks * cost_cpu_task(venue->request, &codelet->code);
  const WarpCost cost = gpu_task(venue, codelet, shared_loads);
  const int runs = divide_up(tasks, venue->seating.tasks);
  const int blocks = venue->strategy->processor_blocks;
  const int warps = venue->strategy->block_threads / venue->request->machine.warp;
  return overlapped(divide_up(runs, warps) * cost.latency,
                    divide_up(blocks * runs, SCHEDULERS) * cost.issue, blocks * runs * cost.memory);
}

static double instructions(const Codelet *codelet) {
  return 20 + codelet->code.operations + other_instructions(codelet);
}

double cost_of_code(const Venue *venue, const Codelet *codelet) {
  return venue->request->machine.kind == MACHINE_GPU ? CODE_CYCLES * instructions(codelet) : 0;
}

/* As the run's first warp has them. */
static int shared_loads(Seating seating, const Codelet *codelet, Run run) {
  const int *values = codelet->values.at + (ptrdiff_t)run.first_task * codelet->column_count;
  int reals = 0;
  for (const Step *step = codelet->steps; step < codelet->steps + codelet->step_count; step++)
    if (step->kind == STEP_LOAD &&
        seating_share(seating, values + step->column[0], codelet->column_count,
                      smaller(seating.tasks, run.tasks)))
      reals += bit_count(step->pattern);
  return reals;
}

static WarpCost run_cost(const Schedule *schedule, Run run) {
  const Codelet *codelet = &schedule->codelets.at[run.codelet];
  const Venue venue = {schedule->instances->dag->request, &schedule->strategy, schedule->seating,
                       schedule->workspace_reals};
  return gpu_task(&venue, codelet, shared_loads(schedule->seating, codelet, run));
}

/* The longest runs go first, each to the warp that has the least to do and to wait for. */
Runs *cost_share_phase(Arena *arena, const Schedule *schedule, Runs phase) {
  const int warp = schedule->instances->dag->request->machine.warp;
  const int warps = schedule->strategy.block_threads / warp;
  const int tasks_at_once = schedule->seating.tasks;
  Runs *shares = NEW(arena, Runs, warps);
  double *busy = NEW(arena, double, warps);
  WarpCost *costs = NEW(arena, WarpCost, phase.count);
  for (int k = 0; k < phase.count; k++)
    costs[k] = run_cost(schedule, phase.at[k]);
  for (int done = 0; done < phase.count; done++) {
    int longest = 0;
    for (int k = 1; k < phase.count; k++)
      longest = costs[k].latency > costs[longest].latency ? k : longest;
    const Run run = phase.at[longest];
    for (int first = 0; first < run.tasks; first += tasks_at_once) {
      int idlest = 0;
      for (int w = 1; w < warps; w++)
        idlest = busy[w] < busy[idlest] ? w : idlest;
      PUSH(arena, shares[idlest],
           (Run){run.codelet, run.first_task + first, smaller(tasks_at_once, run.tasks - first)});
      busy[idlest] += costs[longest].latency;
      for (int w = idlest % SCHEDULERS; w < warps; w += SCHEDULERS)
        busy[w] += 0.3 * costs[longest].issue;
    }
    costs[longest].latency = -1;
  }
  return shares;
}

/* Of each instruction in a phase. Blocks that are out of step evict each other's code. */
static double fetch_cycles(const Schedule *schedule) {
  double total = 0;
  for (int k = 0; k < schedule->codelets.count; k++)
    total += instructions(&schedule->codelets.at[k]);
  const double rate = schedule->strategy.processor_blocks > 1 ? 1.1e-3 : 0.6e-3;
  return fmin(3, (0.2 * total + fmax(0, total - CACHED_INSTRUCTIONS)) * rate);
}

/* Returns the phase's time for a block that is alone, and adds its work to `total`. */
static double phase_cycles(Arena *arena, const Schedule *schedule, Runs phase, double fetch,
                           WarpCost *total) {
  const int warp = schedule->instances->dag->request->machine.warp;
  const Runs *shares = cost_share_phase(arena, schedule, phase);
  WarpCost *costs = NEW(arena, WarpCost, schedule->codelets.count);
  double fetched = 0;
  for (int k = 0; k < phase.count; k++) {
    costs[phase.at[k].codelet] = run_cost(schedule, phase.at[k]);
    fetched += instructions(&schedule->codelets.at[phase.at[k].codelet]);
  }
  WarpCost most = {0};
  double issue[SCHEDULERS] = {0};
  for (int w = 0; w < schedule->strategy.block_threads / warp; w++) {
    double latency = 0;
    for (int k = 0; k < shares[w].count; k++) {
      const WarpCost run = costs[shares[w].at[k].codelet];
      latency += run.latency;
      issue[w % SCHEDULERS] += run.issue;
      most.memory += run.memory;
      total->issue += run.issue;
    }
    most.latency = fmax(most.latency, latency);
    most.issue = fmax(most.issue, issue[w % SCHEDULERS]);
  }
  total->memory += most.memory;
  return BARRIER_CYCLES + overlapped(hypot(most.latency, fetch * fetched), most.issue, most.memory);
}

/* Other blocks fill a block's waits. The first phase is part of the last. */
static double gpu_schedule(Arena *arena, const Schedule *schedule) {
  const double fetch = fetch_cycles(schedule);
  double alone = TURN_CYCLES;
  WarpCost total = {0};
  for (int phase = 1; phase < schedule->phases.count; phase++)
    alone += phase_cycles(arena, schedule, schedule->phases.at[phase], fetch, &total);
  const int blocks = schedule->strategy.processor_blocks;
  const double others = sqrt(blocks * blocks - 1);
  return overlapped(alone, others * total.issue / SCHEDULERS, others * total.memory) /
         (blocks * schedule->seating.events);
}

double cost_of_schedule(Arena *arena, const Schedule *schedule) {
  const bool gpu = schedule->instances->dag->request->machine.kind == MACHINE_GPU;
  return gpu ? gpu_schedule(arena, schedule) : cost_cpu_schedule(schedule);
}
