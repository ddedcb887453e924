/* Marsaglia's xorwow generator, with the same state and the same uniform doubles as cuRAND's. Each
 * event of a batch has its own state in memory, which the options rng=xorwow and rng=xorwow-full
 * keep in a compact form and in cuRAND's. */
#ifndef SIGMAKIN_RAMBO_XORWOW_H
#define SIGMAKIN_RAMBO_XORWOW_H

#include "lanes/layout.h"

enum { XORWOW_WORDS = 5, XORWOW_INCREMENT = 362437, XORWOW_STEPS_A_NUMBER = 2 };

typedef struct __attribute__((aligned(8))) {
  u32 counter, word[XORWOW_WORDS];
} Xorwow;

/* cuRAND's full state. It includes a cache for normally distributed numbers, which uniform draws
 * never use. */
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

/* Returns a number in (0, 1], as curand_uniform_double does. */
PORTABLE double xorwow_uniform(Xorwow *state) {
  const u64 low = xorwow_step(state), high = xorwow_step(state);
  return ((double)(long long)(low ^ (high << 21)) + 0.5) * (1 / 9007199254740992.0);
}

/* An array of states, one for each event of a batch. */
typedef struct {
  /* Both point to the same memory. They are separate so that the compiler cannot drop the loads and
   * stores of XorwowFull's cache, whose cost rng=xorwow-full is there to measure. */
  const void *from;
  void *to;
  int bytes; /* the size of one state: that of Xorwow or of XorwowFull */
} XorwowStates;

PORTABLE void xorwow_numbers(Paged random, u64 event, Xorwow *state) {
  UNROLLED for (int number = 0; number < random.width; number++) {
    paged_store(random, event, number, xorwow_uniform(state));
  }
}

/* Draws an event's numbers from its state, and stores the advanced state for the next batch. */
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
