/* Orders the terms of a current within a task, so that many tasks get the same steps.
 *
 * Normally the terms follow the ranks of their legs. Currents that differ by a permutation of legs
 * then share a shape, which is enough for gluons and one or two quark lines.
 *
 * With more lines, hardly two currents are related in that way. For *merged shapes*, the terms are
 * therefore sorted by the arithmetic that they take, whichever legs they have, and all coefficients
 * go into the table. A codelet then serves every task with as many terms of each kind. For example,
 * that shrinks the code of u g > t t~ u d d~ g about ten times, at the price of some
 * multiplications by 1. */
#ifndef SIGMAKIN_SIGMAKIN_RECIPE_TERM_ORDER_H
#define SIGMAKIN_SIGMAKIN_RECIPE_TERM_ORDER_H

#include "sigmakin/recipe/recipe.h"

/* All that decides the arithmetic of an operand. It is compared as bytes. */
typedef struct {
  Pattern pattern;    /* the reals that it has in any state of the tile */
  unsigned positions; /* its legs among those of the tile */
  int recomputed_terms;
  int transverse;
} OperandForm;

/* A term with its operands in the order of the task. */
typedef struct OrderedTerm {
  Term term;
  int number;
  int ranks[MAX_OPERANDS]; /* each operand's legs, as a mask of their ranks */
  /* The rest is for merged shapes. */
  OperandForm forms[MAX_OPERANDS];
  unsigned states; /* a bit for each of the tile's states in which it contributes */
  bool is_raised;  /* a product of two right-handed spinors, which are read as left-handed ones */
} OrderedTerm;

/* Returns the current's terms for the tile of a task, in an array that the recipe owns. */
const OrderedTerm *term_order_find(const Recipe *recipe, int id, unsigned tile, States states);

/* Returns `legs` as a mask of their ranks. */
int term_order_ranks(const Recipe *recipe, unsigned legs);

/* Lists the legs of `tile` that are in `fastest`, and then the others, each group by rank. */
LegList term_order_of_tile(const Recipe *recipe, unsigned tile, unsigned fastest);

#endif
