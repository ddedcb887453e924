/* Philox4x32-10, the counter-based generator of Salmon, Moraes, Dror and Shaw (SC11). */
#ifndef SIGMAKIN_RAMBO_PHILOX_H
#define SIGMAKIN_RAMBO_PHILOX_H

#include "rambo/layout.h"

typedef struct {
  u32 word[4];
} PhiloxBlock;

PORTABLE PhiloxBlock philox(PhiloxBlock block, u64 key) {
  u32 key_low = (u32)key, key_high = (u32)(key >> 32);
  UNROLLED_ON_HOST_TOO for (int round = 0; round < 10; round++) {
    const u64 first = (u64)0xD2511F53U * block.word[0], second = (u64)0xCD9E8D57U * block.word[2];
    block.word[0] = (u32)(second >> 32) ^ block.word[1] ^ key_low;
    block.word[1] = (u32)second;
    block.word[2] = (u32)(first >> 32) ^ block.word[3] ^ key_high;
    block.word[3] = (u32)first;
    key_low += 0x9E3779B9U;
    key_high += 0xBB67AE85U;
  }
  return block;
}

/* The midpoint of one of 2^52 equal parts of (0, 1): exact, and never 0 or 1. */
PORTABLE double uniform_from_words(u32 low, u32 high) {
  const long long part = (long long)((((u64)high << 32) | low) >> 12);
  return ((double)part + 0.5) * (1.0 / 4503599627370496.0);
}

/* Fills place `slot` of the array with the numbers of event `event` of `seed`. */
PORTABLE void philox_event(Paged random, u64 slot, u64 seed, u64 event) {
  UNROLLED for (int pair = 0; pair < random.width / 2; pair++) {
    const PhiloxBlock counter = {{(u32)event, (u32)(event >> 32), (u32)pair, 0}};
    const PhiloxBlock bits = philox(counter, seed);
    paged_store(random, slot, 2 * pair, uniform_from_words(bits.word[0], bits.word[1]));
    paged_store(random, slot, 2 * pair + 1, uniform_from_words(bits.word[2], bits.word[3]));
  }
}

#endif
