/* Philox4x32-10, the counter-based generator of Salmon, Moraes, Dror and Shaw (SC11). */
#ifndef SIGMAKIN_RAMBO_PHILOX_H
#define SIGMAKIN_RAMBO_PHILOX_H

#include "rambo/layout.h"

typedef struct {
  LaneWord word[4];
} PhiloxBlock;

PORTABLE PhiloxBlock philox(PhiloxBlock block, u64 key) {
  u32 key_low = (u32)key, key_high = (u32)(key >> 32);
  UNROLLED_ON_HOST_TOO for (int round = 0; round < 10; round++) {
    const LaneBits first = word_product(0xD2511F53U, block.word[0]);
    const LaneBits second = word_product(0xCD9E8D57U, block.word[2]);
    block.word[0] = (LaneWord)(second >> 32) ^ block.word[1] ^ key_low;
    block.word[1] = (LaneWord)second;
    block.word[2] = (LaneWord)(first >> 32) ^ block.word[3] ^ key_high;
    block.word[3] = (LaneWord)first;
    key_low += 0x9E3779B9U;
    key_high += 0xBB67AE85U;
  }
  return block;
}

/* The midpoint of one of 2^52 equal parts of (0, 1): exact, and never 0 or 1. */
PORTABLE Lanes uniform_from_words(LaneWord low, LaneWord high) {
  const LaneBits part = ((LaneBits)high << 32 | (low & 0xFFFFFFFFU)) >> 12;
  return lanes_from_bits(part | lanes_bits(every_lane(1))) - (1 - 1 / 9007199254740992.0);
}

/* Fills LANES places of the array from `slot` on with the numbers of `seed` from `event` on. */
PORTABLE void philox_event(Paged random, u64 slot, u64 seed, u64 event) {
  const LaneBits events = event + lane_numbers();
  const LaneWord zero = {0};
  UNROLLED for (int pair = 0; pair < random.width / 2; pair++) {
    const PhiloxBlock counter = {
        {(LaneWord)events, (LaneWord)(events >> 32), zero + (u32)pair, zero}};
    const PhiloxBlock bits = philox(counter, seed);
    store_lanes(random, slot, 2 * pair, uniform_from_words(bits.word[0], bits.word[1]));
    store_lanes(random, slot, 2 * pair + 1, uniform_from_words(bits.word[2], bits.word[3]));
  }
}

#endif
