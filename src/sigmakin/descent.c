/* The search for a staged strategy. Each candidate is built into a schedule and rated by the cost
 * model; nothing is compiled or timed.
 *
 * The outer loop tries ever more chunk legs, which shrink the workspace. For each set of them, the
 * inner loop changes one setting at a time (whether a family of currents is recomputed, the shape
 * of a block, uniform_states) and keeps each change that lowers the cost. For a GPU this is done
 * with the workspace in shared memory, and then again in global memory. */
#include "sigmakin/descent.h"

#include "sigmakin/amplitude/bundles.h"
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

enum {
  FEW_GPU_STATEMENTS = 6000,
  FEW_CPU_STATEMENTS = 30000,
  FEW_CHUNKS = 4,
  MOST_LEGS_IN_SHARED = 8
};

/* With so much shared memory, no kernel that fits it in few chunks was found to be faster in global
 * memory. */
enum { AMPLE_SHARED_BYTES = 200000 };

/* A kernel with more statements than this is so slow to compile that its cost gets a penalty. */
enum { MANY_CPU_STATEMENTS = 100000, MANY_GPU_STATEMENTS = 25000 };

typedef struct {
  int threads, blocks;
} BlockShape;

static const BlockShape block_shapes[] = {{256, 1}, {384, 1}, {512, 1}, {128, 2}, {192, 2},
                                          {256, 2}, {128, 3}, {64, 4},  {128, 4}};

typedef struct {
  Strategy strategy;
  double cost; /* infinite if the workspace does not fit */
  int bytes;   /* the shared memory that a block with one event needs */
  int statements;
  bool oversized; /* whether it has so many statements that it is slow to compile */
} RatedStrategy;

typedef struct {
  Arena *builds, *scratch;
  const Dag *dag;
  bool gpu;
  const Instances *instances[2]; /* indexed by Strategy.uniform_states */
  Families families;
  double rival;   /* the cost of the best strategy from other searches */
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
                         bytes, schedule_statements(schedule), size > 1});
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

static bool sweep_tiles(Descent *descent, RatedStrategy *best) {
  bool improved = false;
  for (int move = 0; move < TILE_MOVES && descent->spent < BUDGET; move++) {
    Strategy strategy = best->strategy;
    if (strategy_resize_tile(&strategy, move))
      improved |= keep_better(best, evaluate(descent, strategy));
  }
  return improved;
}

/* Tries changing each setting in turn, and keeps the changes that help. Returns whether any did. */
static bool sweep(Descent *descent, RatedStrategy *best) {
  bool improved = false;
  for (int family = 0; family < descent->families.recomputable && descent->spent < BUDGET;
       family++) {
    Strategy strategy = best->strategy;
    strategy.recomputed ^= 1U << family;
    improved |= keep_better(best, evaluate(descent, strategy));
  }
  if (best->strategy.merged_shapes)
    improved |= sweep_tiles(descent, best);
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
  const bool hopeless =
      fmin(best.cost, recomputing.cost) > most_gain * fmin(overall->cost, descent->rival);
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
  for (int stored = 0; stored < descent->families.recomputable; stored++)
    for (int other = 0; other < descent->families.recomputable && descent->spent < BUDGET;
         other++) {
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

static Descent descent_create(Arena *builds, Arena *scratch, const Instances *instances,
                              const Strategy *start) {
  Arena *arena = instances->dag->arena;
  const bool gpu = instances->dag->request->machine.kind == MACHINE_GPU;
  Instances *own = arena_copy(arena, instances, sizeof *instances);
  if (start->merged_shapes)
    own->dag = bundles_dissolve(arena, own->dag);
  return (Descent){.builds = builds,
                   .scratch = scratch,
                   .dag = own->dag,
                   .gpu = gpu,
                   .instances = {own, gpu ? instances_create(arena, own->dag, true) : NULL},
                   .families = families_find(arena, own)};
}

/* Searches with the workspace in shared memory or a CPU's cache, and keeps what beats `overall`. */
static void try_near_memory(Descent *descent, Strategy start, RatedStrategy *overall) {
  if (descent->gpu && !may_fit_shared(descent->instances[0], &descent->families))
    return;
  RatedStrategy best = {.cost = INFINITY};
  start.recomputed = descent->families.amputated;
  descent->rival = overall->cost;
  try_all_chunks(descent, start, &best);
  while (descent->gpu && best.cost < 1.2 * overall->cost && !best.oversized &&
         (swap_families(descent, &best) || sweep(descent, &best)))
    continue;
  keep_better(overall, best);
}

/* Passes shrink a workspace that would need many chunks, or not fit at all. Outer legs are added
 * until the kernel fits without chunks. */
static void try_passes(const Descent *descent, Strategy start, RatedStrategy *overall) {
  enum { MOST_FURTHER_LEGS = 3 };
  for (int k = 0; k < MOST_FURTHER_LEGS; k++) {
    const Instances *instances = instances_with_next_outer_leg(descent->dag, start.outer_legs);
    if (!instances)
      return;
    start.outer_legs = instances->dag->outer_legs;
    Descent own = descent_create(descent->builds, descent->scratch, instances, &start);
    if (!may_fit_shared(own.instances[0], &own.families))
      continue;
    RatedStrategy best = evaluate(&own, start);
    if (!isfinite(best.cost))
      continue;
    while (best.cost < 1.3 * overall->cost &&
           (sweep_tiles(&own, &best) || sweep_blocks(&own, &best)))
      continue;
    keep_better(overall, best);
    return;
  }
}

bool descent_needs_merged_shapes(const Dag *dag) {
  return dag->leg_count >= 7 && bit_count(dag_coloured_legs(dag).rows) + dag->leg_count >= 10;
}

static Strategy starting_point(const Dag *dag, int root, bool merges) {
  const bool gpu = dag->request->machine.kind == MACHINE_GPU;
  Strategy start = descent_start(root);
  start.outer_legs = dag->outer_legs;
  start.uniform_states = gpu;
  start.merged_shapes = merges;
  start.amplitude_tile = !merges ? 0 : !gpu ? 3 : bit_count(dag->fermions) > 2 ? 1 : 2;
  start.current_tile = !merges ? 0 : !gpu ? 2 : bit_count(dag->fermions) > 2 ? 0 : 1;
  return start;
}

/* The kind of shapes that is likely to win goes first, so that the other is given up soon. A kernel
 * that is short without merged shapes gains nothing from them. */
CostedStrategy descent_run(Arena *builds, Arena *scratch, const Instances *instances, int root) {
  const Dag *dag = instances->dag;
  const Machine *machine = &dag->request->machine;
  const bool gpu = machine->kind == MACHINE_GPU, merges_first = bit_count(dag->fermions) > 2;
  const Memory wanted = dag->request->switches.wavefunctions;
  Descent descents[2];
  Strategy starts[2];
  RatedStrategy best = {.cost = INFINITY};
  int kinds = 0;
  do {
    starts[kinds] = starting_point(dag, root, merges_first != kinds);
    descents[kinds] = descent_create(builds, scratch, instances, &starts[kinds]);
    if (wanted != MEMORY_GLOBAL)
      try_near_memory(&descents[kinds], starts[kinds], &best);
  } while (++kinds < 2 &&
           (merges_first ? !descent_needs_merged_shapes(dag)
                         : !isfinite(best.cost) ||
                               best.statements > (gpu ? FEW_GPU_STATEMENTS : FEW_CPU_STATEMENTS)));
  const int merged = !merges_first && kinds > 1;
  const bool is_cramped = !isfinite(best.cost) || best.oversized ||
                          states_count(dag, best.strategy.chunk_legs) > FEW_CHUNKS;
  if (gpu && is_cramped && wanted != MEMORY_GLOBAL && dag->leg_count <= MOST_LEGS_IN_SHARED)
    try_passes(&descents[merged], starts[merged], &best);
  const bool stays = wanted == MEMORY_SHARED
                         ? isfinite(best.cost)
                         : !is_cramped && machine->block_shared >= AMPLE_SHARED_BYTES;
  for (int k = 0; k < kinds && gpu && !stays; k++)
    try_global(&descents[k], starts[k], &best);
  best.strategy.spread_banks = gpu && !best.strategy.global_workspace;
  return (CostedStrategy){best.strategy, best.cost};
}
