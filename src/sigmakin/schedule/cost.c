/* The cost model of a GPU; cost_cpu.c has that of a CPU.
 *
 * Three things can limit a phase: the latency of its slowest warp, the rate at which the warp
 * schedulers issue instructions, and the bandwidth of shared memory. The model estimates each from
 * a codelet's instruction counts, combines them, and adds up the phases. All coefficients, named or
 * not, are fitted to timings of an sm_90 chip. */
#include "sigmakin/schedule/cost.h"

#include "support/bits.h"

#include <math.h>

enum {
  REGISTERS_FOR_ADDRESSES = 31,
  RUN_CYCLES = 160, /* to jump to a run's code, and load its first table entries and operands */
  RUN_INSTRUCTIONS = 40, /* the instructions for that */
  MOMENTA_CYCLES = 350,
  BARRIER_CYCLES = 350,
  TURN_CYCLES = 310, /* to sum the results of a group of events, and begin the next group */
  CODE_CYCLES = 1,
  CACHED_INSTRUCTIONS = 6400,
  CACHED_BYTES = 200000, /* how much global memory a multiprocessor's cache holds */
  SCHEDULERS = 4 /* warp schedulers; each has every fourth warp and a quarter of the arithmetic */
};

int cost_thread_registers(const Request *request, const Strategy *strategy) {
  const int share =
      request->machine.processor_registers / (strategy->block_threads * strategy->processor_blocks);
  return smaller(request->machine.thread_registers, share / 8 * 8);
}

/* The cycles that one warp needs to execute a codelet once. */
typedef struct {
  double latency; /* from start to end, on an otherwise idle multiprocessor */
  double issue;   /* for how long it occupies its warp scheduler */
  double memory;  /* for how long it occupies the path to shared memory and the L1 cache */
} WarpCost;

/* Estimates the codelet's instructions other than arithmetic. One load or store moves two reals. */
static double other_instructions(const Codelet *codelet) {
  const Code *code = &codelet->code;
  return 0.5 * (code->loads + code->stores) + code->flips + 2 * codelet->entries +
         2 * code->long_constants + 2 * code->momenta;
}

static WarpCost gpu_task(const CostContext *context, const Codelet *codelet, int shared_loads) {
  const Code *code = &codelet->code;
  const Strategy *strategy = context->strategy;
  const int events = context->warp_layout.events;
  const int words = request_current_bytes(context->request) / 4;
  const int value_words = 2 * code->float_operations > code->operations ? 1 : words;
  /* These are the registers that the codelet needs beyond a thread's limit, and so spills. */
  const double excess = fmax(0, code->peak_live * value_words + REGISTERS_FOR_ADDRESSES -
                                    cost_thread_registers(context->request, strategy));
  /* The larger a multiprocessor's workspace in global memory, the more often it misses the
   * cache. */
  const double bytes = 4.0 * words * context->workspace_reals * events * strategy->processor_blocks;
  const double misses = log2(1 + bytes / CACHED_BYTES);
  const double scatter = strategy->global_workspace ? 0.3 + 2.0 / events + 1.2 * misses
                         : events == 1              ? 1
                                                    : 0.6;
  /* A workspace in shared memory leaves the L1 cache no room for spills, so they cost more. */
  const double spills = excess * (8.4 + 0.24 * excess) * (strategy->global_workspace ? 0.4 : 1);
  const double memory = words * (code->loads - 0.5 * shared_loads + code->stores) * scatter +
                        0.5 * codelet->entries + spills;
  /* A double-precision operation takes two cycles, and about half of the multiply-adds wait one
   * more for their third register. */
  const double arithmetic = code->operations * (value_words == 1 ? 1.2 : 2.45);
  const double others = other_instructions(codelet);
  const double waits = strategy->global_workspace * code->loads * (1.4 + 10 * misses);
  return (WarpCost){RUN_CYCLES + (code->momenta ? MOMENTA_CYCLES : 0) + 0.6 * arithmetic +
                        2.5 * others - 3.2 * code->long_constants + 0.3 * memory + spills + waits,
                    RUN_INSTRUCTIONS + arithmetic + 0.8 * others, memory};
}

/* Combines three limits on a time. Perfect overlap would give their maximum, and none their sum;
 * adding them in quadrature lies between the two. */
static double overlapped(double a, double b, double c) {
  return sqrt(a * a + b * b + c * c);
}

double cost_of_tasks(const CostContext *context, const Codelet *codelet, int shared_loads,
                     int tasks) {
  if (context->request->machine.kind != MACHINE_GPU)
    return tasks * cost_cpu_task(context->request, &codelet->code);
  const WarpCost cost = gpu_task(context, codelet, shared_loads);
  const int runs = divide_up(tasks, context->warp_layout.tasks);
  const int blocks = context->strategy->processor_blocks;
  const int warps = context->strategy->block_threads / context->request->machine.warp;
  return overlapped(divide_up(runs, warps) * cost.latency,
                    divide_up(blocks * runs, SCHEDULERS) * cost.issue, blocks * runs * cost.memory);
}

static double instructions(const Codelet *codelet) {
  return 20 + codelet->code.operations + other_instructions(codelet);
}

double cost_of_code(const CostContext *context, const Codelet *codelet) {
  return context->request->machine.kind == MACHINE_GPU ? CODE_CYCLES * instructions(codelet) : 0;
}

/* Counts the reals that neighbouring threads load from the same address. The run's first warp
 * stands for all its warps. */
static int shared_loads(WarpLayout warp_layout, const Codelet *codelet, Run run) {
  const int *values = codelet->values.at + (ptrdiff_t)run.first_task * codelet->column_count;
  int reals = 0;
  for (const Step *step = codelet->steps; step < codelet->steps + codelet->step_count; step++)
    if (step->kind == STEP_LOAD &&
        warp_shares_loads(warp_layout, values + step->column[0], codelet->column_count,
                          smaller(warp_layout.tasks, run.tasks)))
      reals += bit_count(step->pattern);
  return reals;
}

static WarpCost run_cost(const Schedule *schedule, Run run) {
  const Codelet *codelet = &schedule->codelets.at[run.codelet];
  const CostContext context = {schedule->instances->dag->request, &schedule->strategy,
                               schedule->warp_layout, schedule->workspace_reals};
  return gpu_task(&context, codelet, shared_loads(schedule->warp_layout, codelet, run));
}

/* This is greedy list scheduling. The runs with the longest latency go first, in pieces of as many
 * tasks as a warp takes at once, each to the least busy warp. A piece also delays the other warps
 * of the same warp scheduler. */
Runs *cost_share_phase(Arena *arena, const Schedule *schedule, Runs phase) {
  const int warp = schedule->instances->dag->request->machine.warp;
  const int warps = schedule->strategy.block_threads / warp;
  const int tasks_at_once = schedule->warp_layout.tasks;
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

/* Returns the cycles that it takes to fetch one instruction. They rise once the kernel outgrows the
 * instruction cache, and faster with several blocks, which evict each other's code. */
static double fetch_cycles(const Schedule *schedule) {
  double total = 0;
  for (int k = 0; k < schedule->codelets.count; k++)
    total += instructions(&schedule->codelets.at[k]);
  const double rate = schedule->strategy.processor_blocks > 1 ? 1.1e-3 : 0.6e-3;
  return fmin(2, (0.2 * total + 0.5 * fmax(0, total - CACHED_INSTRUCTIONS)) * rate);
}

/* Returns the cycles of a phase for a block that has the multiprocessor to itself, and adds the
 * phase's issue and memory cycles to `total`. */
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

/* With few events, a warp's accesses use only a part of each cache line. With many, the limit on a
 * launch's memory can leave multiprocessors idle. */
static double global_waste(const Schedule *schedule) {
  enum { PROCESSORS = 132 }; /* an H100's; a kernel serves every card of its architecture */
  const int events = schedule->warp_layout.events;
  const double bytes = (double)request_current_bytes(schedule->instances->dag->request) *
                       schedule->workspace_reals * events * schedule->strategy.processor_blocks;
  return (events <= 2 ? 1.35 : 1) * fmax(1, bytes * PROCESSORS / MOST_GLOBAL_BYTES);
}

/* Returns the cycles for each event. Further blocks on the multiprocessor compete for issue slots
 * and memory, but hide each other's latency. Phase 0 is skipped, because the last phase holds its
 * tasks too (see schedule.h). */
static double gpu_schedule(Arena *arena, const Schedule *schedule) {
  const double fetch = fetch_cycles(schedule);
  double alone = TURN_CYCLES;
  WarpCost total = {0};
  int *repeats = NEW(arena, int, schedule->phases.count);
  for (int phase = 1; phase < schedule->phases.count; phase++)
    repeats[schedule_original_phase(schedule, phase)]++;
  for (int phase = 1; phase < schedule->phases.count; phase++) {
    if (!repeats[phase])
      continue;
    WarpCost own = {0};
    alone +=
        repeats[phase] * phase_cycles(arena, schedule, schedule->phases.at[phase], fetch, &own);
    total.issue += repeats[phase] * own.issue;
    total.memory += repeats[phase] * own.memory;
  }
  const int blocks = schedule->strategy.processor_blocks;
  const double others = sqrt(blocks * blocks - 1);
  const double waste = schedule->strategy.global_workspace ? global_waste(schedule) : 1;
  return waste * overlapped(alone, others * total.issue / SCHEDULERS, others * total.memory) /
         (blocks * schedule->warp_layout.events);
}

double cost_of_schedule(Arena *arena, const Schedule *schedule) {
  const bool gpu = schedule->instances->dag->request->machine.kind == MACHINE_GPU;
  return gpu ? gpu_schedule(arena, schedule) : cost_cpu_schedule(schedule);
}

/* A warp that is alone on its scheduler waits for its momenta and its loads, which a second one
 * hides. Once the code outgrows the cache, each instruction comes from L2 for every warp. */
double cost_of_fused(const Schedule *schedule) {
  const Request *request = schedule->instances->dag->request;
  const Codelet *codelet = &schedule->codelets.at[0];
  const Code *code = &codelet->code;
  const int warps = schedule->strategy.processor_blocks, accesses = code->loads + code->stores;
  const double doubles = code->operations - code->float_operations + code->conversions;
  const double own = warps > 1
                         ? 2.25 * doubles + 1.3 * code->float_operations + 2.5 * accesses + 450
                         : 2.45 * doubles + 1.4 * code->float_operations + 3.5 * accesses + 1000;
  const double all = code->operations + accesses + code->conversions;
  const double missing = fmax(0, fmin(1, 8 * (all / request->machine.cached_instructions - 0.905)));
  return codelet->tasks * (own + 4 * all * missing) / schedule->strategy.block_threads;
}
