/* Arithmetic negates its operands for nothing, but a store cannot. */
#ifndef SIGMAKIN_EXPR_SIGNS_H
#define SIGMAKIN_EXPR_SIGNS_H

#include "expr/code.h"

/* Lets each sum or product that is stored negated compute its own negative. */
void signs_absorb(Arena *scratch, Code *code);

#endif
