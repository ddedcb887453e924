/* Marsaglia's xorwow, with the state and the uniform doubles of cuRAND's. */
#ifndef SIGMAKIN_RAMBO_XORWOW_H
#define SIGMAKIN_RAMBO_XORWOW_H

#include "lanes/layout.h"

enum { XORWOW_WORDS = 5, XORWOW_INCREMENT = 362437, XORWOW_STEPS_A_NUMBER = 2 };

typedef struct __attribute__((aligned(8))) {
  u32 counter, word[XORWOW_WORDS];
} Xorwow;

/* cuRAND's state, whose cache of Box-Muller numbers no uniform draw uses. */
typedef struct {
  Xorwow stream;
  int has_float, has_double;
  float cached_float;
  double cached_double;
} XorwowFull;

PORTABLE u32 xorwow_step(Xorwow *state) {
  u32 *word = state->word;
  const u32 mixed = word[0] ^ (word[0] >> 2);
  word[0] = word[1];
  word[1] = word[2];
  word[2] = word[3];
  word[3] = word[4];
  word[4] ^= (word[4] << 4) ^ mixed ^ (mixed << 1);
  state->counter += XORWOW_INCREMENT;
  return word[4] + state->counter;
}

/* As curand_uniform_double: in (0, 1]. */
PORTABLE double xorwow_uniform(Xorwow *state) {
  const u64 low = xorwow_step(state), high = xorwow_step(state);
  return ((double)(long long)(low ^ (high << 21)) + 0.5) * (1 / 9007199254740992.0);
}

/* An array of states, one for each event of a batch. */
typedef struct {
  /* The same memory. A compiler that knew it would drop the cache's loads and stores. */
  const void *from;
  void *to;
  int bytes; /* of a state: either struct's size */
} XorwowStates;

PORTABLE void xorwow_numbers(Paged random, u64 event, Xorwow *state) {
  UNROLLED for (int number = 0; number < random.width; number++) {
    paged_store(random, event, number, xorwow_uniform(state));
  }
}

/* Fills an event from its state, and stores the state for the next batch. */
PORTABLE void xorwow_event(Paged random, u64 event, XorwowStates states) {
  if (states.bytes == sizeof(XorwowFull)) {
    XorwowFull state = ((const XorwowFull *)states.from)[event];
    xorwow_numbers(random, event, &state.stream);
    ((XorwowFull *)states.to)[event] = state;
  } else {
    Xorwow state = ((const Xorwow *)states.from)[event];
    xorwow_numbers(random, event, &state);
    ((Xorwow *)states.to)[event] = state;
  }
}

#endif
