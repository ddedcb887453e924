/* The formula of a derived parameter or a coupling, which the host evaluates and an export prints.
 *
 * Formulas are complex, as those of a UFO model are. They can share parts: the weak mixing angle,
 * for example, is one formula that hundreds of couplings use. */
#ifndef SIGMAKIN_MODEL_FORMULA_H
#define SIGMAKIN_MODEL_FORMULA_H

#include "model/expression.h"
#include "model/sets.h"
#include "support/table.h"
#include "support/text.h"

typedef long double _Complex ComplexNumber;
typedef struct Formula Formula;

/* Evaluation recurses, and may have to repeat shared parts. These bound its stack and its time. */
enum { MAX_FORMULA_DEPTH = 1000, MAX_FORMULA_STEPS = 10000000 };

/* ---- Making formulas */

const Formula *formula_number(Arena *arena, ComplexNumber number);
const Formula *formula_parameter(Arena *arena, ParameterId parameter);

/* `symbol` is +, -, *, / or ^. A product with the number 0 is 0, whatever the other factor. */
const Formula *formula_combine(Arena *arena, const Formula *left, char symbol,
                               const Formula *right);

/* Applies a function of one argument, such as "sqrt" or ".imag". Returns NULL for an unknown one.
 */
const Formula *formula_apply(Arena *arena, const char *function, const Formula *argument);

/* Stands for a value that should be real. It is NaN if its imaginary part is above `noise`, and is
 * more than rounding could have added to its real part. */
const Formula *formula_must_be_real(Arena *arena, const Formula *formula, long double noise);

/* Marks a formula that many others use, so that an evaluator remembers its value. One that depends
 * on no parameter becomes a number. */
const Formula *formula_share(Arena *arena, const Formula *formula);

/* Gives the names of an expression their meaning. `arguments` is NULL for a plain name. It sets
 * `formula` to NULL for a name that it does not know; pi and the usual functions need no entry. */
typedef sk_status NameResolver(void *context, const char *name, const Formula *const *arguments,
                               int count, const Formula **formula, sk_error *error);

sk_status formula_of_expression(Arena *arena, const Expression *expression, NameResolver *resolve,
                                void *context, const Formula **formula, sk_error *error);

/* Replaces parameters by formulas. Start with the last two fields zero. Parts that formulas share
 * stay shared, so a meaning must not change once it has been used. */
typedef struct {
  Arena *kept, *scratch;
  const Formula *const *meanings; /* by parameter */
  bool may_be_complex;            /* drops the demands of formula_must_be_real */
  Table known;
  ARRAY(const Formula *) results;
} FormulaSubstitution;

const Formula *formula_substitute(FormulaSubstitution *substitution, const Formula *formula);

/* ---- Using them */

enum { REMEMBERED_FORMULAS = 128 };

/* Start with all but `values` zero, and make a new one when a value that was used changes. */
typedef struct {
  const long double *values; /* of the model's parameters */
  bool is_lenient;           /* keeps the imaginary part of a value that should be real */
  const Formula *remembered[REMEMBERED_FORMULAS];
  ComplexNumber results[REMEMBERED_FORMULAS];
} FormulaEvaluator;

ComplexNumber formula_complex_value(const Formula *formula, FormulaEvaluator *evaluator);

/* Returns NaN if the value is not real. */
long double formula_value(const Formula *formula, FormulaEvaluator *evaluator);

bool formula_is_zero(const Formula *formula);

/* Whether it is the real or the imaginary part of another formula. */
bool formula_is_a_part(const Formula *formula);

/* Adds the parameters that appear in the formula to the set `named`. */
void formula_parameters(const Formula *formula, ParameterSet *named);

/* Prints a real formula of whole numbers, pi, sqrt and the four operations as a C expression that
 * rounds exactly as formula_value does. Parameter i is written value[i]. */
void formula_print(Text *text, const Formula *formula);

/* Prints any formula as C statements, one for each operation, in the macros of export_complex.inc.
 * Returns the number k of the variable zk that holds its value. `printed` starts empty for each C
 * function, and remembers the parts that have a variable already. */
int formula_print_steps(Text *text, Table *printed, const Formula *formula);

#endif
