/* Parses a Python expression and folds it to a value. A call of a UFO class declares an object. Any
 * other call that might do so is refused.
 *
 *   sum     = product {("+" | "-") product}
 *   product = unary {("*" | "/" | "%") unary}
 *   unary   = ("+" | "-") unary | postfix ["**" unary]
 *   postfix = atom {"." name | "(" arguments ")" | "[" sum "]"}
 *   atom    = name | number | string {string} | tuple | list | dict */
#ifndef SIGMAKIN_MODEL_UFO_EXPRESSIONS_H
#define SIGMAKIN_MODEL_UFO_EXPRESSIONS_H

#include "model/ufo/values.h"

/* `name` is set if the expression could be assigned to: it is `name`, or `owner.name`. */
typedef struct {
  const PyValue *value, *owner;
  PySymbol *name;
} PyExpression;

/* `value` is never NULL, even after a failure. */
PyExpression py_expression(PyReader *reader);

#endif
