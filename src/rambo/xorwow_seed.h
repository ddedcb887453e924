/* The states that cuRAND's curand_init gives, on the host. */
#ifndef SIGMAKIN_RAMBO_XORWOW_SEED_H
#define SIGMAKIN_RAMBO_XORWOW_SEED_H

#include "rambo/xorwow.h"

enum { XORWOW_BITS = 32 * XORWOW_WORDS };

/* Many steps at once. A step is linear in the words' bits, so this is each bit's image. */
typedef struct {
  u32 image[XORWOW_BITS][XORWOW_WORDS];
} XorwowJump;

typedef struct {
  Xorwow origin;                                /* of subsequence 0 */
  XorwowJump subsequences[64];                  /* 2^k of them */
  u32 next[XORWOW_BITS / 8][256][XORWOW_WORDS]; /* one of them, as each byte's image */
} XorwowSeeder;

/* For curand_init(seed, any subsequence, rounds x round_steps); that product may pass 2^64. */
void xorwow_seeder_init(XorwowSeeder *seeder, u64 seed, u64 rounds, u32 round_steps);

/* The states of subsequences first, first + 1, ..., each `bytes` long with an empty cache. */
void xorwow_seed(const XorwowSeeder *seeder, u64 first, u64 count, void *states, int bytes);

#endif
