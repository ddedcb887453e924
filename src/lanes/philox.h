/* Philox4x32-10, the counter-based generator of Salmon, Moraes, Dror and Shaw (SC11). It has no
 * state: its output is a function of a key (the seed) and a counter, so each event's numbers can be
 * computed by themselves. */
#ifndef SIGMAKIN_LANES_PHILOX_H
#define SIGMAKIN_LANES_PHILOX_H

#include "lanes/layout.h"

typedef struct {
  LaneWord word[4];
} PhiloxBlock;

PORTABLE PhiloxBlock philox_round(PhiloxBlock block, u64 key, u32 round) {
  const u32 key_low = (u32)key + round * 0x9E3779B9U;
  const u32 key_high = (u32)(key >> 32) + round * 0xBB67AE85U;
  const LaneBits first = word_product(0xD2511F53U, block.word[0]);
  const LaneBits second = word_product(0xCD9E8D57U, block.word[2]);
  const PhiloxBlock next = {{(LaneWord)(second >> 32) ^ (block.word[1] ^ key_low), (LaneWord)second,
                             (LaneWord)(first >> 32) ^ (block.word[3] ^ key_high),
                             (LaneWord)first}};
  return next;
}

/* Replaces two counters by their random blocks. Doing two at once hides the latency of a CPU's
 * multiplications. */
PORTABLE void philox(PhiloxBlock blocks[2], u64 key) {
  UNROLLED_ON_HOST_TOO for (u32 round = 0; round < 10; round++) {
    blocks[0] = philox_round(blocks[0], key, round);
    blocks[1] = philox_round(blocks[1], key, round);
  }
}

/* Turns 52 random bits into the midpoint of one of 2^52 equal parts of (0, 1). The result is exact,
 * and never 0 or 1. */
PORTABLE Lanes uniform_from_words(LaneWord low, LaneWord high) {
  const LaneBits part = ((LaneBits)high << 32 | (low & 0xFFFFFFFFU)) >> 12;
  return lanes_from_bits(part | lanes_bits(every_lane(1))) - (1 - 1 / 9007199254740992.0);
}

/* Computes the random numbers of the LANES events from number `event` on, and stores them in the
 * array from position `slot` on. */
PORTABLE void philox_event(Paged random, u64 slot, u64 seed, u64 event) {
  const LaneBits events = event + lane_numbers();
  const LaneWord low = (LaneWord)events, high = (LaneWord)(events >> 32), zero = {0};
  UNROLLED for (int leg = 0; leg < random.width / 4; leg++) {
    const LaneWord pair = zero + 2 * (u32)leg;
    PhiloxBlock blocks[2] = {{{low, high, pair, zero}}, {{low, high, pair + 1, zero}}};
    philox(blocks, seed);
    UNROLLED_ON_HOST_TOO for (int k = 0; k < 4; k++) {
      const LaneWord *words = blocks[k / 2].word + 2 * (k % 2);
      store_lanes(random, slot, 4 * leg + k, uniform_from_words(words[0], words[1]));
    }
  }
}

#endif
