#include "simd/arrange.h"

#include "simd/allocate.h"
#include "simd/order.h"
#include "simd/pipeline.h"
#include "support/bits.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

static const Tastes usual_tastes = {{[TASTE_MISS] = 1,
                                     [TASTE_LOAD] = 1,
                                     [TASTE_RELEASE] = 1,
                                     [TASTE_FINISH] = 0.5F,
                                     [TASTE_STALL] = 0.4F,
                                     [TASTE_SLACK] = 3,
                                     [TASTE_GUIDE] = 0.03F,
                                     [TASTE_HEIGHT] = 0.02F,
                                     [TASTE_DIVIDE] = 60,
                                     [TASTE_START] = 0.3F}};

typedef struct {
  Arena *scratch;
  Dependencies dependencies;
  VectorUnit unit;
  uint64_t random;
  Integers best;
  double least;
} Search;

/* A guide, and the best tastes found for it. */
typedef struct {
  Integers guide;
  Tastes tastes;
  double cycles;
} Lead;

/* From 0 to 1. */
static float draw(Search *search) {
  search->random = search->random * 6364136223846793005U + 1442695040888963407U;
  return (float)(search->random >> 40U) / (1U << 24U);
}

/* Multiplies or divides some weights by up to 1 + spread. */
static Tastes vary(Search *search, Tastes tastes, float share, float spread) {
  for (int k = 0; k < TASTE_COUNT; k++) {
    const float factor = 1 + spread * draw(search);
    if (draw(search) < share)
      tastes.weight[k] *= draw(search) < 0.5F ? factor : 1 / factor;
    tastes.weight[k] = fminf(tastes.weight[k], 10000);
  }
  return tastes;
}

static double try_order(Search *search, Integers order) {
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

static void try_tastes(Search *search, Lead *lead, Tastes tastes) {
  const double cycles =
      try_order(search, order_by_taste(search->scratch, &search->dependencies, lead->guide, &tastes,
                                       search->unit.registers));
  if (cycles <= lead->cycles)
    *lead = (Lead){lead->guide, tastes, cycles};
}

/* Stores that share inputs and fit in the registers are best computed together. Changes the mask
 * that groups them one bit at a time, from a single group and from one for each store. */
static Lead choose_guide(Arena *arena, Search *search, int tries) {
  const SimdNodes *nodes = search->dependencies.nodes;
  unsigned all = 0;
  for (int index = 1, stores = 0; index < nodes->count; index++)
    all |= nodes->at[index].op == SIMD_STORE ? (unsigned)stores++ : 0;
  const int bits = bit_count(all);
  Lead best = {.cycles = INFINITY};
  for (int start = 0; start < (all ? 2 : 1); start++) {
    unsigned mask = start ? 0 : all;
    Lead lead = {.cycles = INFINITY};
    for (int k = 0; k <= smaller(2 * bits, tries / 2); k++) {
      const unsigned changed = k ? mask ^ 1U << (k - 1) % bits : mask;
      Lead other = {order_by_groups(search->scratch, nodes, changed), usual_tastes, INFINITY};
      try_tastes(search, &other, usual_tastes);
      mask = other.cycles < lead.cycles ? changed : mask;
      lead.cycles = fmin(lead.cycles, other.cycles);
    }
    if (lead.cycles < best.cycles)
      best = (Lead){order_by_groups(arena, nodes, mask), usual_tastes, lead.cycles};
  }
  return best;
}

Listing arrange(Arena *arena, Arena *scratch, const SimdNodes *nodes, VectorUnit unit, int tries) {
  Search search = {.scratch = scratch,
                   .dependencies = dependencies_find(arena, nodes),
                   .unit = unit,
                   .best = order_by_groups(arena, nodes, 0),
                   .least = INFINITY};
  Lead lead = choose_guide(arena, &search, tries / 2);
  for (int k = 0; k < tries / 4; k++)
    try_tastes(&search, &lead, vary(&search, usual_tastes, 1, 4));
  for (int k = 0; k < tries / 4; k++)
    try_tastes(&search, &lead, vary(&search, lead.tastes, 0.4F, 1));
  /* The best order guides the last tries, which therefore change it only here and there. */
  Lead polish = {search.best, lead.tastes, search.least};
  for (int k = 0; k < tries / 4; k++) {
    Tastes tastes = vary(&search, lead.tastes, 1, 3);
    tastes.weight[TASTE_GUIDE] *= 1 + 20 * draw(&search);
    tastes.weight[TASTE_DIVIDE] *= draw(&search) < 0.8F ? 0 : 0.3F;
    try_tastes(&search, &polish, tastes);
  }
  return allocate_registers(arena, nodes, search.best, unit);
}
