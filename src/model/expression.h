/* Parses arithmetic as Python writes it. A model's formulas, Lorentz structures and colour factors
 * all have this syntax, and each gives the names its own meaning.
 *
 *   sum     = product {("+" | "-") product}
 *   product = unary {("*" | "/") unary}
 *   unary   = ("-" | "+") unary | primary ["**" unary]
 *   primary = (number ["j"] | name [arguments] | "(" sum ")") {"." name ["(" ")"]}
 *
 * The prefixes "cmath." and "math." are dropped, and z.real is the call of ".real" on z. */
#ifndef SIGMAKIN_MODEL_EXPRESSION_H
#define SIGMAKIN_MODEL_EXPRESSION_H

#include "sigmakin.h"
#include "support/arena.h"

enum { MAX_EXPRESSION_NESTING = 100 };

typedef enum {
  EXPRESSION_NUMBER,
  EXPRESSION_IMAGINARY, /* the number times i */
  EXPRESSION_NAME,
  EXPRESSION_CALL,
  EXPRESSION_NEGATION,
  EXPRESSION_POWER,
  EXPRESSION_CHAIN /* a sum or a product, to be taken from left to right */
} ExpressionKind;

typedef struct Expression Expression;
struct Expression {
  ExpressionKind kind;
  char symbol; /* in a chain, the operator before this operand; 0 for the first */
  long double number;
  const char *name;
  ARRAY(Expression) operands;
};

/* A number with a decimal point needs the C locale. */
sk_status expression_parse(Arena *arena, const char *text, Expression *expression, sk_error *error);

#endif
