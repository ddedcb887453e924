#include "model/formula.h"

#include "support/error.h"
#include "support/hash.h"

#include <complex.h>
#include <math.h>

enum { MAX_CALL_ARGUMENTS = 8, LARGEST_WHOLE_EXPONENT = 64 };

/* Cards have seven digits, so a mixing matrix that should be unitary is so only to about this. */
static const long double rounding = 1e-6L;

typedef enum {
  FORMULA_NUMBER,
  FORMULA_PI,
  FORMULA_PARAMETER,
  FORMULA_NEGATION,
  FORMULA_FUNCTION,
  FORMULA_ARITHMETIC,
  FORMULA_REAL,
  FORMULA_SHARED
} FormulaKind;

struct Formula {
  FormulaKind kind;
  int index;            /* a ParameterId, a place in `functions`, or the symbol of arithmetic */
  int depth, steps;     /* they stop growing just past their limits */
  ComplexNumber number; /* the number itself, or the noise of FORMULA_REAL */
  const Formula *left, *right;
  const ParameterSet *named; /* of FORMULA_SHARED */
};

/* ---- Functions */

static ComplexNumber square_root(ComplexNumber z) {
  return cimagl(z) == 0 && !(creall(z) < 0) ? sqrtl(creall(z)) : csqrtl(z);
}

static ComplexNumber modulus(ComplexNumber z) {
  return cabsl(z);
}

static ComplexNumber real_part(ComplexNumber z) {
  return creall(z);
}

/* An unknown number has no known imaginary part either. */
static ComplexNumber imaginary_part(ComplexNumber z) {
  return isnan(creall(z)) ? NAN : cimagl(z);
}

static const struct {
  const char *name;
  ComplexNumber (*compute)(ComplexNumber);
} functions[] = {{"sqrt", square_root}, {"exp", cexpl},       {"log", clogl},
                 {"sin", csinl},        {"cos", ccosl},       {"tan", ctanl},
                 {"asin", casinl},      {"acos", cacosl},     {"atan", catanl},
                 {"sinh", csinhl},      {"cosh", ccoshl},     {"tanh", ctanhl},
                 {"asinh", casinhl},    {"acosh", cacoshl},   {"atanh", catanhl},
                 {"abs", modulus},      {".real", real_part}, {".imag", imaginary_part},
                 {".conjugate", conjl}};

/* ---- Making formulas */

static const Formula *make(Arena *arena, Formula formula) {
  const Formula *const operands[] = {formula.left, formula.right};
  formula.depth = formula.steps = 1;
  for (int k = 0; k < 2 && operands[k]; k++) {
    formula.depth = larger(formula.depth, smaller(operands[k]->depth, MAX_FORMULA_DEPTH) + 1);
    formula.steps = smaller(formula.steps + operands[k]->steps, MAX_FORMULA_STEPS + 1);
  }
  return arena_copy(arena, &formula, sizeof formula);
}

const Formula *formula_number(Arena *arena, ComplexNumber number) {
  return make(arena, (Formula){.kind = FORMULA_NUMBER, .number = number});
}

const Formula *formula_parameter(Arena *arena, ParameterId parameter) {
  return make(arena, (Formula){.kind = FORMULA_PARAMETER, .index = parameter});
}

bool formula_is_zero(const Formula *formula) {
  return formula->kind == FORMULA_NUMBER && formula->number == 0;
}

const Formula *formula_combine(Arena *arena, const Formula *left, char symbol,
                               const Formula *right) {
  if (formula_is_zero(left) && symbol != '-' && symbol != '^')
    return symbol == '+' ? right : left;
  if (formula_is_zero(right) && symbol != '/' && symbol != '^')
    return symbol == '*' ? right : left;
  return make(arena,
              (Formula){.kind = FORMULA_ARITHMETIC, .index = symbol, .left = left, .right = right});
}

const Formula *formula_apply(Arena *arena, const char *function, const Formula *argument) {
  for (int k = 0; k < (int)(sizeof functions / sizeof *functions); k++)
    if (strcmp(function, functions[k].name) == 0)
      return formula_is_zero(argument)
                 ? formula_number(arena, functions[k].compute(0))
                 : make(arena, (Formula){.kind = FORMULA_FUNCTION, .index = k, .left = argument});
  return NULL;
}

const Formula *formula_must_be_real(Arena *arena, const Formula *formula, long double noise) {
  return make(arena, (Formula){.kind = FORMULA_REAL, .number = noise, .left = formula});
}

const Formula *formula_share(Arena *arena, const Formula *formula) {
  ParameterSet named = {0};
  formula_parameters(formula, &named);
  if (parameter_set_is_empty(&named))
    return formula_number(arena, formula_complex_value(formula, &(FormulaEvaluator){0}));
  return make(arena, (Formula){.kind = FORMULA_SHARED,
                               .left = formula,
                               .named = arena_copy(arena, &named, sizeof named)});
}

bool formula_is_a_part(const Formula *formula) {
  return formula->kind == FORMULA_FUNCTION && (functions[formula->index].compute == real_part ||
                                               functions[formula->index].compute == imaginary_part);
}

static const Formula *substitute_shared(FormulaSubstitution *substitution, const Formula *formula) {
  const uintptr_t address = (uintptr_t)formula;
  const int number =
      table_intern(substitution->scratch, &substitution->known, &address, sizeof address);
  if (number == substitution->results.count) {
    PUSH(substitution->scratch, substitution->results, NULL); // NOLINT(bugprone-sizeof-expression)
    const Formula *inner = formula_substitute(substitution, formula->left);
    substitution->results.at[number] = formula_share(substitution->kept, inner);
  }
  return substitution->results.at[number];
}

const Formula *formula_substitute(FormulaSubstitution *substitution, const Formula *formula) {
  if (formula->kind == FORMULA_PARAMETER)
    return substitution->meanings[formula->index];
  if (formula->kind == FORMULA_SHARED)
    return substitute_shared(substitution, formula);
  if (!formula->left)
    return formula;
  Formula changed = *formula;
  changed.left = formula_substitute(substitution, formula->left);
  changed.right = formula->right ? formula_substitute(substitution, formula->right) : NULL;
  return formula->kind == FORMULA_REAL && substitution->may_be_complex
             ? changed.left
             : make(substitution->kept, changed);
}

/* ---- From expressions */

typedef struct {
  Arena *arena;
  NameResolver *resolve;
  void *context;
  sk_error *error;
} FormulaMaker;

static sk_status translate(const FormulaMaker *maker, const Expression *expression,
                           const Formula **formula);

static const Formula *call_usual(Arena *arena, const char *name, const Formula *const *arguments,
                                 int count) {
  if (count == 0 && strcmp(name, "pi") == 0)
    return make(arena, (Formula){.kind = FORMULA_PI});
  if (count == 2 && strcmp(name, "pow") == 0)
    return formula_combine(arena, arguments[0], '^', arguments[1]);
  if (count == 2 && strcmp(name, "complex") == 0)
    return formula_combine(arena, arguments[0], '+',
                           formula_combine(arena, formula_number(arena, I), '*', arguments[1]));
  if (count == 1 && strcmp(name, "complex") == 0)
    return arguments[0];
  return count == 1 ? formula_apply(arena, name, arguments[0]) : NULL;
}

static sk_status translate_name(const FormulaMaker *maker, const Expression *call,
                                const Formula **formula) {
  const Formula *arguments[MAX_CALL_ARGUMENTS] = {0};
  const int count = call->operands.count;
  if (count > MAX_CALL_ARGUMENTS)
    return FAIL(maker->error, SK_ERROR_LIMIT, "%.100s has more than %d arguments", call->name,
                MAX_CALL_ARGUMENTS);
  for (int k = 0; k < count; k++)
    TRY(translate(maker, &call->operands.at[k], &arguments[k]));
  TRY(maker->resolve(maker->context, call->name, count ? arguments : NULL, count, formula,
                     maker->error));
  if (!*formula)
    *formula = call_usual(maker->arena, call->name, arguments, count);
  if (!*formula)
    return FAIL(maker->error, SK_ERROR_ARGUMENT, "the %s %.100s is unknown",
                count ? "function" : "parameter", call->name);
  return SK_OK;
}

static sk_status translate(const FormulaMaker *maker, const Expression *expression,
                           const Formula **formula) {
  Arena *arena = maker->arena;
  const ExpressionKind kind = expression->kind;
  if (kind == EXPRESSION_NAME || kind == EXPRESSION_CALL)
    return translate_name(maker, expression, formula);
  if (kind == EXPRESSION_NUMBER || kind == EXPRESSION_IMAGINARY) {
    *formula = formula_number(arena, expression->number * (kind == EXPRESSION_NUMBER ? 1 : I));
    return SK_OK;
  }
  TRY(translate(maker, &expression->operands.at[0], formula));
  if (kind == EXPRESSION_NEGATION && !formula_is_zero(*formula))
    *formula = make(arena, (Formula){.kind = FORMULA_NEGATION, .left = *formula});
  for (int k = 1; k < expression->operands.count; k++) {
    const Expression *operand = &expression->operands.at[k];
    const Formula *right;
    TRY(translate(maker, operand, &right));
    *formula = formula_combine(arena, *formula,
                               (char)(kind == EXPRESSION_POWER ? '^' : operand->symbol), right);
  }
  return SK_OK;
}

sk_status formula_of_expression(Arena *arena, const Expression *expression, NameResolver *resolve,
                                void *context, const Formula **formula, sk_error *error) {
  TRY(translate(&(FormulaMaker){arena, resolve, context, error}, expression, formula));
  if ((*formula)->depth > MAX_FORMULA_DEPTH || (*formula)->steps > MAX_FORMULA_STEPS)
    return FAIL(error, SK_ERROR_LIMIT,
                "a formula, with those that it uses, is more than %d operations deep or %d long",
                MAX_FORMULA_DEPTH, MAX_FORMULA_STEPS);
  return SK_OK;
}

/* ---- Evaluating */

static ComplexNumber combine(ComplexNumber a, int symbol, ComplexNumber b) {
  const long double x = creall(a), y = creall(b);
  const bool real = cimagl(a) == 0 && cimagl(b) == 0;
  if (symbol == '+' || symbol == '-')
    return symbol == '+' ? a + b : a - b;
  if (symbol == '*')
    return real ? x * y : a * b;
  if (symbol == '/')
    return real ? x / y : a / b;
  if (cimagl(b) != 0 || y != truncl(y) || fabsl(y) > LARGEST_WHOLE_EXPONENT)
    return real && x >= 0 ? powl(x, y) : cpowl(a + 0 * I, b);
  ComplexNumber power = 1;
  for (int times = (int)fabsl(y); times; times--)
    power = combine(power, y > 0 ? '*' : '/', a);
  return power;
}

static long double checked_real(ComplexNumber z, long double noise) {
  return fabsl(cimagl(z)) <= noise + rounding * fabsl(creall(z)) ? creall(z) : NAN;
}

static ComplexNumber shared_value(const Formula *formula, FormulaEvaluator *evaluator) {
  const size_t slot = hash_one((uintptr_t)formula) % REMEMBERED_FORMULAS;
  if (evaluator->remembered[slot] != formula) {
    evaluator->results[slot] = formula_complex_value(formula->left, evaluator);
    evaluator->remembered[slot] = formula;
  }
  return evaluator->results[slot];
}

ComplexNumber formula_complex_value(const Formula *formula, FormulaEvaluator *evaluator) {
  switch (formula->kind) {
  case FORMULA_NUMBER:
    return formula->number;
  case FORMULA_PI:
    return acosl(-1);
  case FORMULA_PARAMETER:
    return evaluator->values[formula->index]; // NOLINT(clang-analyzer-core.NullDereference)
  case FORMULA_SHARED:
    return shared_value(formula, evaluator);
  default:
    break;
  }
  const ComplexNumber z = formula_complex_value(formula->left, evaluator);
  switch (formula->kind) {
  case FORMULA_NEGATION:
    return -z;
  case FORMULA_REAL:
    return evaluator->is_lenient ? z : checked_real(z, creall(formula->number));
  case FORMULA_FUNCTION:
    /* The sum turns an imaginary part of -0 into 0, so that sqrt(-1) is i. */
    return functions[formula->index].compute(z + 0 * I);
  default:
    return combine(z, formula->index, formula_complex_value(formula->right, evaluator));
  }
}

long double formula_value(const Formula *formula, FormulaEvaluator *evaluator) {
  return checked_real(formula_complex_value(formula, evaluator), 0);
}

void formula_parameters(const Formula *formula, ParameterSet *named) {
  if (formula->kind == FORMULA_SHARED) {
    parameter_set_add_all(named, formula->named);
    return;
  }
  if (formula->kind == FORMULA_PARAMETER)
    parameter_set_add(named, formula->index);
  if (formula->left)
    formula_parameters(formula->left, named);
  if (formula->right)
    formula_parameters(formula->right, named);
}

/* ---- Printing */

static void print_operand(Text *text, const Formula *operand) {
  const bool compound = operand->kind == FORMULA_ARITHMETIC || operand->kind == FORMULA_NEGATION;
  text_add(text, "%s", compound ? "(" : "");
  formula_print(text, operand);
  text_add(text, "%s", compound ? ")" : "");
}

void formula_print(Text *text, const Formula *formula) {
  switch (formula->kind) {
  case FORMULA_NUMBER:
    text_add(text, "%lld.0L", (long long)creall(formula->number));
    break;
  case FORMULA_PI:
    text_add(text, "acosl(-1)");
    break;
  case FORMULA_PARAMETER:
    text_add(text, "value[%d]", formula->index);
    break;
  case FORMULA_NEGATION:
    text_add(text, "-");
    print_operand(text, formula->left);
    break;
  case FORMULA_FUNCTION:
    text_add(text, "%sl(", functions[formula->index].name);
    formula_print(text, formula->left);
    text_add(text, ")");
    break;
  case FORMULA_ARITHMETIC:
    print_operand(text, formula->left);
    text_add(text, " %c ", formula->index);
    print_operand(text, formula->right);
    break;
  case FORMULA_REAL:
  case FORMULA_SHARED:
    print_operand(text, formula->left);
    break;
  }
}

static void print_call(Text *text, const char *function, int argument) {
  if (strcmp(function, ".conjugate") == 0)
    text_add(text, "MODEL_NUMBER(MODEL_RE(z%d), -MODEL_IM(z%d))", argument, argument);
  else
    text_add(text, "MODEL_CALL(%s, MODEL_ARGUMENT(z%d))", function + (*function == '.'), argument);
}

static void print_real(Text *text, long double number) {
  if (isfinite(number))
    text_add(text, "%.20LeL", number);
  else
    text_add(text, "(long double)%s",
             isnan(number) ? "NAN"
             : number > 0  ? "INFINITY"
                           : "-INFINITY");
}

static void print_step(Text *text, const Formula *formula, int left, int right) {
  switch (formula->kind) {
  case FORMULA_NUMBER:
    text_add(text, "MODEL_NUMBER(");
    print_real(text, creall(formula->number));
    text_add(text, ", ");
    print_real(text, cimagl(formula->number));
    text_add(text, ")");
    break;
  case FORMULA_PI:
  case FORMULA_PARAMETER:
    formula_print(text, formula);
    break;
  case FORMULA_NEGATION:
  case FORMULA_SHARED:
    text_add(text, "%sz%d", formula->kind == FORMULA_NEGATION ? "-" : "", left);
    break;
  case FORMULA_FUNCTION:
    print_call(text, functions[formula->index].name, left);
    break;
  case FORMULA_ARITHMETIC:
    if (formula->index == '^')
      text_add(text, "MODEL_POWER(z%d, z%d)", left, right);
    else
      text_add(text, "z%d %c z%d", left, formula->index, right);
    break;
  case FORMULA_REAL:
    text_add(text, "checked_real(z%d, ", left);
    print_real(text, creall(formula->number));
    text_add(text, ")");
    break;
  }
}

int formula_print_steps(Text *text, Table *printed, const Formula *formula) {
  const int known = printed->keys.count;
  const uintptr_t address = (uintptr_t)formula;
  const int number = table_intern(text->arena, printed, &address, sizeof address);
  if (number < known)
    return number;
  const int left = formula->left ? formula_print_steps(text, printed, formula->left) : 0;
  const int right = formula->right ? formula_print_steps(text, printed, formula->right) : 0;
  text_add(text, "  const ModelNumber z%d = ", number);
  print_step(text, formula, left, right);
  text_add(text, ";\n");
  return number;
}
