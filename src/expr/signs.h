/* Removes negations before stores. Arithmetic can negate an operand for free, but a store
 * cannot. */
#ifndef SIGMAKIN_EXPR_SIGNS_H
#define SIGMAKIN_EXPR_SIGNS_H

#include "expr/code.h"

/* Where a sum or product is stored negated, changes it to compute the negative, and adjusts its
 * other users. */
void signs_absorb(Arena *scratch, Code *code);

#endif
