/* minstd_rand multiplies its state by a constant modulo a prime. So each thread can jump to its
 * part of the sequence by modular exponentiation. */
#include "rambo/common_random.h"

enum { MULTIPLIER = 48271, MODULUS = 2147483647, PEER_PAGE = 8, TASK_EVENTS = 128 * PEER_PAGE };

static u64 state_after(u64 seed, u64 draws) {
  u64 state = seed % MODULUS ? seed % MODULUS : 1;
  for (u64 power = MULTIPLIER; draws; draws >>= 1, power = power * power % MODULUS)
    if (draws & 1)
      state = state * power % MODULUS;
  return state;
}

/* Combines two draws as libstdc++ does, with the first as the less significant digit. Two
 * consecutive states are never both near the same end of their range, so the result is strictly
 * inside (0, 1). */
static double next_uniform(u64 *state) {
  const double range = MODULUS - 1;
  const u64 low = *state * MULTIPLIER % MODULUS;
  *state = *state * ((u64)MULTIPLIER * MULTIPLIER % MODULUS) % MODULUS;
  return ((double)(low - 1) + (double)(*state - 1) * range) / (range * range);
}

void common_random_fill(Paged random, u64 events, u64 seed, int threads) {
#pragma omp parallel for schedule(static) num_threads(threads) if (events > TASK_EVENTS)
  for (u64 first = 0; first < events; first += TASK_EVENTS) {
    u64 state = state_after(seed, 2 * first * (u64)random.width);
    for (u64 page = first; page < first + TASK_EVENTS && page < events; page += PEER_PAGE)
      for (int number = 0; number < random.width; number++)
        for (u64 event = page; event < page + PEER_PAGE; event++) {
          const double uniform = next_uniform(&state);
          if (event < events)
            paged_store(random, event, number, uniform);
        }
  }
}
