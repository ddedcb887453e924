/* The search for a staged strategy. Each candidate is built into a schedule and rated by the cost
 * model; nothing is compiled or timed.
 *
 * The outer loop tries ever more chunk legs, which shrink the workspace. For each set of them, the
 * inner loop changes one setting at a time (whether a family of currents is recomputed, the shape
 * of a block, uniform_states) and keeps each change that lowers the cost. For a GPU this is done
 * with the workspace in shared memory, and then again in global memory. */
#include "sigmakin/descent.h"

#include "sigmakin/schedule/cost.h"
#include "sigmakin/schedule/storage.h"
#include "sigmakin/schedule/workspace.h"
#include "support/bits.h"

#include <math.h>

/* Building a schedule takes time in proportion to its operations. Once the schedules built add up
 * to this many, the search settles for the best so far. */
enum { BUDGET = 250000000 };

/* With more chunks than this, a kernel spends most of its time recomputing currents. */
enum { MOST_CHUNKS = 16 };

/* A kernel with more statements than this is so slow to compile that its cost gets a penalty. */
enum { MANY_CPU_STATEMENTS = 100000, MANY_GPU_STATEMENTS = 25000 };

typedef struct {
  int threads, blocks;
} BlockShape;

static const BlockShape block_shapes[] = {{256, 1}, {384, 1}, {512, 1}, {128, 2}, {192, 2},
                                          {256, 2}, {128, 3}, {64, 4},  {128, 4}};

typedef struct {
  Strategy strategy;
  double cost;    /* infinite if the workspace does not fit */
  int bytes;      /* the shared memory that a block with one event needs */
  bool oversized; /* whether it has so many statements that it is slow to compile */
} RatedStrategy;

typedef struct {
  Arena *builds, *scratch;
  const Dag *dag;
  bool gpu;
  const Instances *instances[2]; /* indexed by Strategy.uniform_states */
  int families;
  uint64_t spent; /* the part of BUDGET that is used */
  Table tried;
  ARRAY(RatedStrategy) candidates;
} Descent;

Strategy descent_start(int root) {
  return (Strategy){.staged = 1,
                    .root = root,
                    .block_threads = block_shapes[0].threads,
                    .processor_blocks = block_shapes[0].blocks};
}

/* Returns the size above which a kernel is penalised. The limit is doubled for the largest
 * processes on a GPU, which need more code under any strategy. */
static int many_statements(const Descent *descent) {
  if (!descent->gpu)
    return MANY_CPU_STATEMENTS;
  return descent->dag->leg_count >= 8 ? 2 * MANY_GPU_STATEMENTS : MANY_GPU_STATEMENTS;
}

static RatedStrategy evaluate(Descent *descent, Strategy strategy) {
  const Dag *dag = descent->dag;
  const int number = table_intern(dag->arena, &descent->tried, &strategy, sizeof strategy);
  if (number == descent->candidates.count) {
    const Schedule *schedule = schedule_staged(
        descent->builds, descent->scratch, descent->instances[strategy.uniform_states], &strategy);
    const int bytes =
        descent->gpu ? workspace_shared_bytes(dag->request, &strategy, schedule->workspace_reals, 1)
                     : 0;
    const bool fits = !descent->gpu || bytes <= workspace_block_bytes(dag->request, &strategy);
    const double size = (double)schedule_statements(schedule) / many_statements(descent);
    PUSH(dag->arena, descent->candidates,
         (RatedStrategy){strategy,
                         fits ? cost_of_schedule(descent->builds, schedule) * fmax(1, size * size)
                              : INFINITY,
                         bytes, size > 1});
    descent->spent +=
        schedule_operations(schedule) + 30ULL * (unsigned)schedule_statements(schedule);
    arena_clear(descent->builds);
  }
  return descent->candidates.at[number];
}

static bool keep_better(RatedStrategy *best, RatedStrategy other) {
  const bool better = other.cost < best->cost;
  if (better)
    *best = other;
  return better;
}

static bool sweep_blocks(Descent *descent, RatedStrategy *best) {
  bool improved = false;
  for (size_t k = 0; k < sizeof block_shapes / sizeof *block_shapes && descent->spent < BUDGET;
       k++) {
    Strategy strategy = best->strategy;
    strategy.block_threads = block_shapes[k].threads;
    strategy.processor_blocks = block_shapes[k].blocks;
    if (best->bytes <= workspace_block_bytes(descent->dag->request, &strategy))
      improved |= keep_better(best, evaluate(descent, strategy));
  }
  return improved;
}

/* Tries changing each setting in turn, and keeps the changes that help. Returns whether any did. */
static bool sweep(Descent *descent, RatedStrategy *best) {
  bool improved = false;
  for (int family = 0; family < descent->families && descent->spent < BUDGET; family++) {
    Strategy strategy = best->strategy;
    strategy.recomputed ^= 1U << family;
    improved |= keep_better(best, evaluate(descent, strategy));
  }
  if (!descent->gpu || descent->spent >= BUDGET)
    return improved;
  improved |= sweep_blocks(descent, best);
  Strategy strategy = best->strategy;
  strategy.uniform_states ^= 1;
  return keep_better(best, evaluate(descent, strategy)) || improved;
}

/* Descends with the strategy's chunk legs fixed. It starts from the cheaper of the strategy as
 * given and the one that recomputes nothing, and gives up if that is too far behind `overall`. */
static void try_chunks(Descent *descent, Strategy strategy, RatedStrategy *overall) {
  const RatedStrategy recomputing = evaluate(descent, strategy);
  strategy.recomputed = 0;
  RatedStrategy best = evaluate(descent, strategy);
  const double most_gain = descent->gpu ? 1.4 : 1.15; /* a GPU also has block shapes to vary */
  const bool hopeless = fmin(best.cost, recomputing.cost) > most_gain * overall->cost;
  keep_better(&best, recomputing);
  /* Other chunk legs shrink an oversized kernel more than these small changes do, so the budget is
   * saved for them. */
  while (isfinite(best.cost) && !best.oversized && !hopeless && descent->spent < BUDGET &&
         sweep(descent, &best))
    continue;
  keep_better(overall, best);
}

/* Adds one chunk leg after another, in two orders: fermions first, since no symmetry permutes them,
 * and bosons first. */
static void try_all_chunks(Descent *descent, Strategy strategy, RatedStrategy *best) {
  const Dag *dag = descent->dag;
  const unsigned all = ((1U << dag->leg_count) - 1) & ~dag->outer_legs;
  for (int bosons_first = 0; bosons_first < 2; bosons_first++) {
    const unsigned first = bosons_first ? all & ~dag->fermions : dag->fermions;
    strategy.chunk_legs = 0;
    for (int left = larger(2, bit_count(all)); left > 1; left--) {
      if (descent->spent >= BUDGET ||
          (isfinite(best->cost) ? left == 2 && strategy.chunk_legs
                                : states_count(dag, strategy.chunk_legs) > MOST_CHUNKS))
        break;
      try_chunks(descent, strategy, best);
      const unsigned rest = all & ~strategy.chunk_legs;
      const unsigned choices = rest & first ? rest & first : rest;
      strategy.chunk_legs |= choices & -choices;
    }
  }
}

/* Tries storing one recomputed family while recomputing a stored one. When shared memory is full,
 * neither change helps alone. Returns whether a swap helped. */
static bool swap_families(Descent *descent, RatedStrategy *best) {
  for (int stored = 0; stored < descent->families; stored++)
    for (int other = 0; other < descent->families && descent->spent < BUDGET; other++) {
      Strategy strategy = best->strategy;
      if (has_bit(strategy.recomputed, stored) || !has_bit(strategy.recomputed, other))
        continue;
      strategy.recomputed ^= 1U << stored | 1U << other;
      if (keep_better(best, evaluate(descent, strategy)))
        return true;
    }
  return false;
}

/* A quick test of whether any strategy could fit in shared memory. It counts the propagated
 * currents, as if all were stored, and the amplitudes of one of MOST_CHUNKS chunks. */
static bool may_fit_shared(const Instances *instances, const Families *families) {
  const Dag *dag = instances->dag;
  long long reals = 0;
  for (int id = 0; id < dag->currents.count; id++) {
    const CurrentKind kind = dag->currents.at[id].key.kind;
    for (int i = instances->first[id]; i < instances->first[id + 1] && kind != CURRENT_AMPUTATED;
         i++)
      reals += (long long)workspace_object_reals(dag->request, instances->pattern[i]) *
               (kind == CURRENT_AMPLITUDE       ? 1
                : families->of[id] == NO_FAMILY ? 0
                                                : MOST_CHUNKS);
  }
  return reals / MOST_CHUNKS * request_current_bytes(dag->request) <=
         dag->request->machine.block_shared;
}

/* Searches again with the workspace in global memory. That is slower to access, but has room for
 * enough events to fill the warps. Large processes still get chunks, so that their amplitudes stay
 * in the caches. */
static void try_global(Descent *descent, Strategy strategy, RatedStrategy *overall) {
  const Dag *dag = descent->dag;
  RatedStrategy best = {.cost = INFINITY};
  strategy.global_workspace = 1;
  for (unsigned rest = (dag->fermions | 3U << (dag->leg_count - 2)) & ~dag->outer_legs;
       rest && bit_count(strategy.chunk_legs | dag->outer_legs) < dag->leg_count - 6;
       rest &= rest - 1)
    strategy.chunk_legs |= 1U << lowest_bit(rest);
  descent->spent = 0;
  for (strategy.block_events = 2; strategy.block_events <= 32; strategy.block_events *= 4)
    if (!keep_better(&best, evaluate(descent, strategy)) || best.cost > 2 * overall->cost)
      break;
  strategy = best.strategy;
  if (bit_count(strategy.chunk_legs) > 1) {
    strategy.chunk_legs = 1U << lowest_bit(strategy.chunk_legs);
    keep_better(&best, evaluate(descent, strategy));
  }
  while (best.cost < 1.4 * overall->cost && descent->spent < BUDGET &&
         (sweep_blocks(descent, &best) || sweep(descent, &best)))
    continue;
  keep_better(overall, best);
}

Strategy descent_run(Arena *builds, Arena *scratch, const Instances *instances, int root) {
  const Dag *dag = instances->dag;
  const bool gpu = dag->request->machine.kind == MACHINE_GPU;
  Descent descent = {
      .builds = builds,
      .scratch = scratch,
      .dag = dag,
      .gpu = gpu,
      .instances = {instances, gpu ? instances_create(dag->arena, dag, true) : NULL}};
  const Families families = families_find(dag->arena, instances);
  descent.families = families.recomputable;
  Strategy start = descent_start(root);
  start.outer_legs = dag->outer_legs;
  start.uniform_states = gpu;
  RatedStrategy best = {.cost = INFINITY};
  const Memory wanted = dag->request->switches.wavefunctions;
  if (!gpu || (wanted != MEMORY_GLOBAL && may_fit_shared(instances, &families))) {
    Strategy recomputing = start;
    recomputing.recomputed = families.amputated;
    try_all_chunks(&descent, recomputing, &best);
  }
  while (gpu && isfinite(best.cost) && !best.oversized &&
         (swap_families(&descent, &best) || sweep(&descent, &best)))
    continue;
  if (gpu && (wanted != MEMORY_SHARED || !isfinite(best.cost)))
    try_global(&descent, start, &best);
  best.strategy.spread_banks = gpu && !best.strategy.global_workspace;
  return best.strategy;
}
