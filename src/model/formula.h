/* The formula of a derived parameter, as a tree that the host evaluates and an export prints.
 *
 *   sum     = product {("+" | "-") product}
 *   product = unary {("*" | "/") unary}
 *   unary   = "-" unary | number | "pi" | parameter | "sqrt" "(" sum ")" | "(" sum ")"
 *
 * Numbers are whole, so that one half is written 1 / 2 and is exact in any precision. */
#ifndef SIGMAKIN_MODEL_FORMULA_H
#define SIGMAKIN_MODEL_FORMULA_H

#include "model/sets.h"
#include "sigmakin.h"
#include "support/text.h"

typedef struct Formula Formula;

/* `names` are those of the `count` parameters that the formula may use. */
sk_status formula_parse(Arena *arena, const char *text, const char *const *names, int count,
                        const Formula **formula, sk_error *error);

long double formula_value(const Formula *formula, const long double *values);

/* Adds the parameters that appear in the formula to the set `named`. */
void formula_parameters(const Formula *formula, ParameterSet *named);

/* Prints the formula as a C expression that rounds exactly as formula_value does. Parameter i is
 * written value[i]. */
void formula_print(Text *text, const Formula *formula);

#endif
