/* Orders the work of a fused kernel so that few values are live at a time.
 *
 * The unit of work is a cut: the terms of one partial amplitude, in one combination of states, that
 * divide the legs in the same way. Its currents are computed when a cut first needs them, and stay
 * live until the last has read them. Finishing one combination of states after another keeps nearly
 * all currents live. With few colours and states it is better to keep the amplitudes live, and to
 * finish one current after another. A greedy search finds its way between the two. */
#ifndef SIGMAKIN_SIGMAKIN_RECIPE_CUT_ORDER_H
#define SIGMAKIN_SIGMAKIN_RECIPE_CUT_ORDER_H

#include "sigmakin/instances/instances.h"

typedef struct {
  int amplitude; /* a current */
  States states;
  unsigned legs; /* as cut_legs gives them */
  bool is_last;  /* of its combination of states */
} Cut;

typedef ARRAY(Cut) Cuts;

/* Returns the side of a closing term that has leg 0. */
unsigned cut_legs(const Dag *dag, const Term *term);

enum { CUT_ORDERS = 3 };

/* Each 0 <= `number` < CUT_ORDERS gives more credit than the last for reading a value that many
 * others read too. */
Cuts cut_order_find(Arena *arena, const Instances *instances, int number);

#endif
