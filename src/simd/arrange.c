/* A random search over the list scheduler's weights. Each order gets its registers allocated, and
 * is then timed on the pipeline model. */
#include "simd/arrange.h"

#include "simd/allocate.h"
#include "simd/order.h"
#include "simd/pipeline.h"
#include "support/bits.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

static const PriorityWeights default_weights = {{[PRIORITY_MISS] = 1,
                                                 [PRIORITY_LOAD] = 1,
                                                 [PRIORITY_RELEASE] = 1,
                                                 [PRIORITY_FINISH] = 0.5F,
                                                 [PRIORITY_STALL] = 0.4F,
                                                 [PRIORITY_SLACK] = 3,
                                                 [PRIORITY_GUIDE] = 0.03F,
                                                 [PRIORITY_HEIGHT] = 0.02F,
                                                 [PRIORITY_DIVIDE] = 60,
                                                 [PRIORITY_START] = 0.3F}};

typedef struct {
  Arena *scratch;
  Dependencies dependencies;
  VectorUnit unit;
  uint64_t random;
  Integers best;
  double least;
} OrderSearch;

/* A guiding order, the best weights found for it, and the cycles that they gave. */
typedef struct {
  Integers guide;
  PriorityWeights weights;
  double cycles;
} GuidedOrder;

/* A pseudo-random number from 0 to 1. */
static float draw(OrderSearch *search) {
  search->random = search->random * 6364136223846793005U + 1442695040888963407U;
  return (float)(search->random >> 40U) / (1U << 24U);
}

/* With probability `chance`, multiplies or divides each weight by up to 1 + spread. */
static PriorityWeights vary(OrderSearch *search, PriorityWeights weights, float chance,
                            float spread) {
  for (int k = 0; k < PRIORITY_COUNT; k++) {
    const float factor = 1 + spread * draw(search);
    if (draw(search) < chance)
      weights.weight[k] *= draw(search) < 0.5F ? factor : 1 / factor;
    weights.weight[k] = fminf(weights.weight[k], 10000);
  }
  return weights;
}

static double try_order(OrderSearch *search, Integers order) {
  const Listing listing =
      allocate_registers(search->scratch, search->dependencies.nodes, order, search->unit);
  const double cycles = pipeline_cycles(search->scratch, &listing, search->unit);
  if (cycles < search->least) {
    search->least = cycles;
    memcpy(search->best.at, order.at, sizeof(int) * (size_t)order.count);
  }
  arena_clear(search->scratch);
  return cycles;
}

static void try_weights(OrderSearch *search, GuidedOrder *guided, PriorityWeights weights) {
  const double cycles =
      try_order(search, order_by_priority(search->scratch, &search->dependencies, guided->guide,
                                          &weights, search->unit.registers));
  if (cycles <= guided->cycles)
    *guided = (GuidedOrder){guided->guide, weights, cycles};
}

/* Finds the mask for order_by_groups. Stores are best computed together if they share inputs and
 * fit in the registers. The search flips one bit of the mask at a time and keeps what helps,
 * starting once from a group for each store and once from a single group. */
static GuidedOrder choose_guide(Arena *arena, OrderSearch *search, int tries) {
  const SimdNodes *nodes = search->dependencies.nodes;
  unsigned all = 0;
  for (int index = 1, stores = 0; index < nodes->count; index++)
    all |= nodes->at[index].op == SIMD_STORE ? (unsigned)stores++ : 0;
  const int bits = bit_count(all);
  GuidedOrder best = {.cycles = INFINITY};
  for (int start = 0; start < (all ? 2 : 1); start++) {
    unsigned mask = start ? 0 : all;
    GuidedOrder guided = {.cycles = INFINITY};
    for (int k = 0; k <= smaller(2 * bits, tries / 2); k++) {
      const unsigned changed = k ? mask ^ 1U << (k - 1) % bits : mask;
      GuidedOrder other = {order_by_groups(search->scratch, nodes, changed), default_weights,
                           INFINITY};
      try_weights(search, &other, default_weights);
      mask = other.cycles < guided.cycles ? changed : mask;
      guided.cycles = fmin(guided.cycles, other.cycles);
    }
    if (guided.cycles < best.cycles)
      best = (GuidedOrder){order_by_groups(arena, nodes, mask), default_weights, guided.cycles};
  }
  return best;
}

Listing arrange(Arena *arena, Arena *scratch, const SimdNodes *nodes, VectorUnit unit, int tries) {
  OrderSearch search = {.scratch = scratch,
                        .dependencies = dependencies_find(arena, nodes),
                        .unit = unit,
                        .best = order_by_groups(arena, nodes, 0),
                        .least = INFINITY};
  GuidedOrder guided = choose_guide(arena, &search, tries / 2);
  for (int k = 0; k < tries / 4; k++)
    try_weights(&search, &guided, vary(&search, default_weights, 1, 4));
  for (int k = 0; k < tries / 4; k++)
    try_weights(&search, &guided, vary(&search, guided.weights, 0.4F, 1));
  /* The best order guides the last tries, which therefore change it only here and there. */
  GuidedOrder polish = {search.best, guided.weights, search.least};
  for (int k = 0; k < tries / 4; k++) {
    PriorityWeights weights = vary(&search, guided.weights, 1, 3);
    weights.weight[PRIORITY_GUIDE] *= 1 + 20 * draw(&search);
    weights.weight[PRIORITY_DIVIDE] *= draw(&search) < 0.8F ? 0 : 0.3F;
    try_weights(&search, &polish, weights);
  }
  return allocate_registers(arena, nodes, search.best, unit);
}
