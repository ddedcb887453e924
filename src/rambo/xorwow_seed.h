/* Computes on the host the xorwow states that cuRAND's curand_init gives. That takes jumps far
 * ahead in the sequence, since each event has its own subsequence. */
#ifndef SIGMAKIN_RAMBO_XORWOW_SEED_H
#define SIGMAKIN_RAMBO_XORWOW_SEED_H

#include "rambo/xorwow.h"

enum { XORWOW_BITS = 32 * XORWOW_WORDS };

/* A jump over many steps. A step is linear over GF(2) in the bits of the state's words, so a jump
 * is a matrix, stored as the image of each bit. */
typedef struct {
  u32 image[XORWOW_BITS][XORWOW_WORDS];
} XorwowJump;

typedef struct {
  Xorwow origin;               /* the state of subsequence 0 */
  XorwowJump subsequences[64]; /* element k jumps over 2^k subsequences */
  /* The jump over one subsequence, tabulated by byte. */
  u32 next[XORWOW_BITS / 8][256][XORWOW_WORDS];
} XorwowSeeder;

/* Prepares for curand_init(seed, subsequence, offset) with offset = rounds x round_steps, a product
 * that may exceed 2^64. */
void xorwow_seeder_init(XorwowSeeder *seeder, u64 seed, u64 rounds, u32 round_steps);

/* Writes the states of `count` subsequences from `first` on. Each takes `bytes`, and any cache in
 * it is zeroed. */
void xorwow_seed(const XorwowSeeder *seeder, u64 first, u64 count, void *states, int bytes);

#endif
