#include "sigmakin/descent.h"

#include "sigmakin/cost.h"
#include "sigmakin/storage.h"
#include "sigmakin/workspace.h"
#include "support/bits.h"

#include <math.h>

/* Planning takes time in proportion to operations. Past this many, a strategy that fits will do. */
enum { BUDGET = 250000000 };

/* Past this many, compiling takes so long that size counts as cost. */
enum { MANY_CPU_STATEMENTS = 100000, MANY_GPU_STATEMENTS = 25000 };

typedef struct {
  int threads, blocks;
} BlockShape;

static const BlockShape block_shapes[] = {{256, 1}, {384, 1}, {512, 1}, {128, 2}, {192, 2},
                                          {256, 2}, {128, 3}, {64, 4},  {128, 4}};

typedef struct {
  Arena *builds, *scratch;
  const Plan *plan;
  bool gpu;
  const Instances *instances[2]; /* by Strategy.uniform_states */
  int families;
  uint64_t spent; /* operations of all schedules built */
  Table tried;
  ARRAY(Candidate) candidates;
} Descent;

Strategy descent_start(int cut) {
  return (Strategy){.staged = 1,
                    .cut = cut,
                    .block_threads = block_shapes[0].threads,
                    .processor_blocks = block_shapes[0].blocks};
}

static Candidate evaluate(Descent *descent, Strategy strategy) {
  const Plan *plan = descent->plan;
  const int number = table_intern(plan->arena, &descent->tried, &strategy, sizeof strategy);
  if (number == descent->candidates.count) {
    const Schedule *schedule = schedule_staged(
        descent->builds, descent->scratch, descent->instances[strategy.uniform_states], &strategy);
    const int bytes = schedule->workspace_reals * plan->request->real_bytes;
    const bool fits = !descent->gpu || bytes <= workspace_block_bytes(plan->request, &strategy);
    const double size = (double)schedule_statements(schedule) /
                        (descent->gpu ? MANY_GPU_STATEMENTS : MANY_CPU_STATEMENTS);
    PUSH(plan->arena, descent->candidates,
         (Candidate){strategy, cost_of_schedule(descent->builds, schedule) * fmax(1, size * size),
                     bytes, fits, size > 1});
    descent->spent +=
        schedule_operations(schedule) + 30ULL * (unsigned)schedule_statements(schedule);
    arena_clear(descent->builds);
  }
  return descent->candidates.at[number];
}

/* Among candidates that do not fit, the smaller is the better. */
static bool keep_better(Candidate *best, Candidate other) {
  const bool better = other.fits != best->fits ? other.fits
                      : other.fits             ? other.cost < best->cost
                                               : other.bytes < best->bytes;
  if (better)
    *best = other;
  return better;
}

/* Tries each change of one setting. Returns whether any helped. */
static bool sweep(Descent *descent, Candidate *best) {
  bool improved = false;
  for (int family = 0; family < descent->families && descent->spent < BUDGET; family++) {
    Strategy strategy = best->strategy;
    strategy.recomputed ^= 1U << family;
    improved |= keep_better(best, evaluate(descent, strategy));
  }
  if (!descent->gpu || descent->spent >= BUDGET)
    return improved;
  for (size_t k = 0; k < sizeof block_shapes / sizeof *block_shapes; k++) {
    Strategy strategy = best->strategy;
    strategy.block_threads = block_shapes[k].threads;
    strategy.processor_blocks = block_shapes[k].blocks;
    if (best->bytes <= workspace_block_bytes(descent->plan->request, &strategy))
      improved |= keep_better(best, evaluate(descent, strategy));
  }
  Strategy strategy = best->strategy;
  strategy.uniform_states ^= 1;
  return keep_better(best, evaluate(descent, strategy)) || improved;
}

/* Descends with the chunks fixed, from keeping everything or from the strategy as it is. */
static void try_chunks(Descent *descent, Strategy strategy, Candidate *overall) {
  const Candidate recomputing = evaluate(descent, strategy);
  strategy.recomputed = 0;
  Candidate best = evaluate(descent, strategy);
  const double most_gain = descent->gpu ? 1.4 : 1.15; /* a GPU also has block shapes to vary */
  const bool hopeless =
      overall->fits && fmin(best.cost, recomputing.cost) > most_gain * overall->cost;
  keep_better(&best, recomputing);
  /* Other chunks do more for a bulky candidate than small changes, so the budget is left to them.
   */
  while (best.fits && !best.bulky && !hopeless && descent->spent < BUDGET && sweep(descent, &best))
    continue;
  keep_better(overall, best);
}

/* Chunks take ever more legs: fermions first, which no symmetry permutes, or bosons first. */
static void try_all_chunks(Descent *descent, Strategy strategy, Candidate *best) {
  const Plan *plan = descent->plan;
  const unsigned all = (1U << plan->leg_count) - 1;
  for (int bosons_first = 0; bosons_first < 2; bosons_first++) {
    const unsigned first = bosons_first ? all & ~plan->fermions : plan->fermions;
    strategy.chunk_legs = 0;
    for (int left = plan->leg_count; left > 1; left--) {
      if (best->fits && (left == 2 || descent->spent >= BUDGET))
        break;
      try_chunks(descent, strategy, best);
      const unsigned rest = all & ~strategy.chunk_legs;
      strategy.chunk_legs |= 1U << lowest_bit(rest & first ? rest & first : rest);
    }
  }
}

Candidate descent_run(Arena *builds, Arena *scratch, const Plan *plan, int cut) {
  Descent descent = {.builds = builds,
                     .scratch = scratch,
                     .plan = plan,
                     .gpu = plan->request->machine.kind == MACHINE_GPU,
                     .instances = {instances_create(plan->arena, plan, false),
                                   instances_create(plan->arena, plan, true)}};
  const Families families = families_find(plan->arena, descent.instances[0]);
  descent.families = families.recomputable;
  Strategy strategy = descent_start(cut);
  strategy.uniform_states = descent.gpu;
  Candidate best = evaluate(&descent, strategy);
  strategy.recomputed = families.amputated;
  try_all_chunks(&descent, strategy, &best);
  if (!best.fits) { /* recomputing currents with propagators is a last resort */
    strategy.recomputed = (uint32_t)((1ULL << families.recomputable) - 1);
    try_all_chunks(&descent, strategy, &best);
  }
  best.strategy.spread_banks = descent.gpu;
  return best;
}
