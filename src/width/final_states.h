/* Finds from a model's vertices the final states into which a particle can decay.
 *
 * Those with more than two products are sought only where no shorter decay leads to them. So a
 * state that is too heavy, such as w+ w- for the Higgs boson, has one of its particles replaced by
 * that particle's products, until it is light enough, as w+ e- ve~ is. */
#ifndef SIGMAKIN_WIDTH_FINAL_STATES_H
#define SIGMAKIN_WIDTH_FINAL_STATES_H

#include "width/parent.h"

enum { MOST_PRODUCTS = 4 };

/* It has no padding and one form, so it can be compared as bytes. */
typedef struct {
  int count;
  int particle[MOST_PRODUCTS]; /* ascending, and followed by zeros */
} FinalState;

typedef ARRAY(FinalState) FinalStates;

void final_state_add(FinalState *state, int particle);

/* Lists the open states with exactly so many products. */
FinalStates final_states_find(Arena *arena, const Parent *parent, int products);

#endif
