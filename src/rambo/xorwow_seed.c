/* Builds xorwow's jump matrices by repeated squaring, and applies them. */
#include "rambo/xorwow_seed.h"

#include <string.h>

/* cuRAND's subsequences are 2^67 steps apart. That is a multiple of 2^32, so the jump leaves the
 * 32-bit counter unchanged. */
enum { SUBSEQUENCE_BITS = 67 };

static void add_words(u32 *sum, const u32 *words) {
  UNROLLED_ON_HOST_TOO for (int k = 0; k < XORWOW_WORDS; k++) {
    sum[k] ^= words[k];
  }
}

static void jump_words(const XorwowJump *jump, u32 *words) {
  u32 sum[XORWOW_WORDS] = {0};
  for (int k = 0; k < XORWOW_WORDS; k++)
    for (u32 bits = words[k]; bits; bits &= bits - 1)
      add_words(sum, jump->image[32 * k + __builtin_ctz(bits)]);
  memcpy(words, sum, sizeof sum);
}

static XorwowJump jump_of(u32 steps) {
  XorwowJump jump;
  for (int bit = 0; bit < XORWOW_BITS; bit++) {
    Xorwow state = {0};
    state.word[bit / 32] = 1U << bit % 32;
    for (u32 step = 0; step < steps; step++)
      xorwow_step(&state);
    memcpy(jump.image[bit], state.word, sizeof state.word);
  }
  return jump;
}

static XorwowJump doubled(const XorwowJump *jump) {
  XorwowJump twice = *jump;
  for (int bit = 0; bit < XORWOW_BITS; bit++)
    jump_words(jump, twice.image[bit]);
  return twice;
}

/* Marsaglia's initial state, mixed with the seed as cuRAND does. */
static Xorwow state_of_seed(u64 seed) {
  const u32 low = 1099087573U * ((u32)seed ^ 0xaad26b49U);
  const u32 high = 2591861531U * ((u32)(seed >> 32) ^ 0xf7dcefddU);
  return (Xorwow){
      6615241U + low + high,
      {123456789U + low, 362436069U ^ low, 521288629U + high, 88675123U ^ high, 5783321U + low}};
}

void xorwow_seeder_init(XorwowSeeder *seeder, u64 seed, u64 rounds, u32 round_steps) {
  seeder->origin = state_of_seed(seed);
  seeder->origin.counter += (u32)rounds * round_steps * (u32)XORWOW_INCREMENT;
  for (XorwowJump jump = jump_of(round_steps); rounds; rounds /= 2, jump = doubled(&jump))
    if (rounds % 2)
      jump_words(&jump, seeder->origin.word);

  XorwowJump *jumps = seeder->subsequences;
  jumps[0] = jump_of(1);
  for (int bit = 0; bit < SUBSEQUENCE_BITS; bit++)
    jumps[0] = doubled(&jumps[0]);
  for (int bit = 1; bit < 64; bit++)
    jumps[bit] = doubled(&jumps[bit - 1]);

  memset(seeder->next, 0, sizeof seeder->next);
  for (int byte = 0; byte < XORWOW_BITS / 8; byte++)
    for (u32 value = 0; value < 256; value++) {
      seeder->next[byte][value][byte / 4] = value << 8 * (byte % 4);
      jump_words(&jumps[0], seeder->next[byte][value]);
    }
}

static void to_next_subsequence(const XorwowSeeder *seeder, u32 *words) {
  u32 sum[XORWOW_WORDS] = {0};
  for (int byte = 0; byte < XORWOW_BITS / 8; byte++)
    add_words(sum, seeder->next[byte][words[byte / 4] >> 8 * (byte % 4) & 255]);
  memcpy(words, sum, sizeof sum);
}

void xorwow_seed(const XorwowSeeder *seeder, u64 first, u64 count, void *states, int bytes) {
  Xorwow state = seeder->origin;
  for (int bit = 0; bit < 64; bit++)
    if (first >> bit & 1)
      jump_words(&seeder->subsequences[bit], state.word);
  memset(states, 0, count * (u64)bytes);
  for (u64 index = 0; index < count; index++) {
    memcpy((char *)states + index * (u64)bytes, &state, sizeof state);
    to_next_subsequence(seeder, state.word);
  }
}
