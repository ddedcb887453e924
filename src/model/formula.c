/* A recursive-descent parser for the grammar in formula.h, and the walks over its trees. */
#include "model/formula.h"

#include "support/error.h"

#include <math.h>
#include <stdlib.h>

#define DIGITS "0123456789"
#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_" DIGITS

/* The parser and the evaluation recurse, and the length bounds their depth. */
enum { MAX_FORMULA_BYTES = 4096, MAX_DIGITS = 18 };

typedef enum {
  FORMULA_NUMBER,
  FORMULA_PI,
  FORMULA_PARAMETER,
  FORMULA_NEGATION,
  FORMULA_ROOT,
  FORMULA_ARITHMETIC
} FormulaKind;

struct Formula {
  FormulaKind kind;
  char symbol;      /* of arithmetic: + - * or / */
  long long number; /* the number itself, or a ParameterId */
  const Formula *left, *right;
};

/* ---- Parsing. Each function returns NULL at a fault, and leaves `rest` there. */

typedef struct {
  Arena *arena;
  const char *const *names;
  int count;
  const char *rest;
} FormulaParser;

static const Formula *make(const FormulaParser *parser, Formula formula) {
  return arena_copy(parser->arena, &formula, sizeof formula);
}

static bool accept(FormulaParser *parser, char symbol) {
  parser->rest += strspn(parser->rest, " ");
  const bool found = *parser->rest == symbol;
  parser->rest += found;
  return found;
}

static bool accept_name(FormulaParser *parser, const char *name) {
  const size_t length = strspn(parser->rest, NAME_CHARACTERS);
  const bool found = length == strlen(name) && strncmp(parser->rest, name, length) == 0;
  parser->rest += found ? length : 0;
  return found;
}

static const Formula *parse_sum(FormulaParser *parser);

static const Formula *parse_parentheses(FormulaParser *parser) {
  const Formula *inner = accept(parser, '(') ? parse_sum(parser) : NULL;
  return inner && accept(parser, ')') ? inner : NULL;
}

static const Formula *apply(const FormulaParser *parser, FormulaKind kind, const Formula *operand) {
  return operand ? make(parser, (Formula){.kind = kind, .left = operand}) : NULL;
}

static const Formula *parse_unary(FormulaParser *parser) {
  if (accept(parser, '-'))
    return apply(parser, FORMULA_NEGATION, parse_unary(parser));
  const size_t digits = strspn(parser->rest, DIGITS);
  if (digits && digits <= MAX_DIGITS) {
    const long long number = strtoll(parser->rest, NULL, 10);
    parser->rest += digits;
    return make(parser, (Formula){.kind = FORMULA_NUMBER, .number = number});
  }
  if (accept_name(parser, "pi"))
    return make(parser, (Formula){.kind = FORMULA_PI});
  if (accept_name(parser, "sqrt"))
    return apply(parser, FORMULA_ROOT, parse_parentheses(parser));
  for (ParameterId id = 0; id < parser->count; id++)
    if (accept_name(parser, parser->names[id]))
      return make(parser, (Formula){.kind = FORMULA_PARAMETER, .number = id});
  return parse_parentheses(parser);
}

/* Parses operands that are joined by either of two left-associative operators. */
static const Formula *parse_chain(FormulaParser *parser, const char symbols[2],
                                  const Formula *(*parse_operand)(FormulaParser *)) {
  const Formula *left = parse_operand(parser);
  while (left && (accept(parser, symbols[0]) || accept(parser, symbols[1]))) {
    const char symbol = parser->rest[-1];
    const Formula *right = parse_operand(parser);
    left = right ? make(parser, (Formula){FORMULA_ARITHMETIC, symbol, 0, left, right}) : NULL;
  }
  return left;
}

static const Formula *parse_product(FormulaParser *parser) {
  return parse_chain(parser, "*/", parse_unary);
}

static const Formula *parse_sum(FormulaParser *parser) {
  return parse_chain(parser, "+-", parse_product);
}

sk_status formula_parse(Arena *arena, const char *text, const char *const *names, int count,
                        const Formula **formula, sk_error *error) {
  if (strlen(text) > MAX_FORMULA_BYTES)
    return FAIL(error, SK_ERROR_LIMIT, "a formula is longer than %d bytes", MAX_FORMULA_BYTES);
  FormulaParser parser = {arena, names, count, text};
  *formula = parse_sum(&parser);
  if (*formula && !*parser.rest)
    return SK_OK;
  return FAIL(error, SK_ERROR_ARGUMENT, "the formula '%.400s' cannot be read from '%.40s' on", text,
              parser.rest);
}

/* ---- Evaluating and printing */

long double formula_value(const Formula *formula, const long double *values) {
  switch (formula->kind) {
  case FORMULA_NUMBER:
    return (long double)formula->number;
  case FORMULA_PI:
    return acosl(-1);
  case FORMULA_PARAMETER:
    return values[formula->number];
  case FORMULA_NEGATION:
    return -formula_value(formula->left, values);
  case FORMULA_ROOT:
    return sqrtl(formula_value(formula->left, values));
  default:
    break;
  }
  const long double a = formula_value(formula->left, values);
  const long double b = formula_value(formula->right, values);
  const char symbol = formula->symbol;
  return symbol == '+' ? a + b : symbol == '-' ? a - b : symbol == '*' ? a * b : a / b;
}

void formula_parameters(const Formula *formula, ParameterSet *named) {
  if (formula->kind == FORMULA_PARAMETER)
    parameter_set_add(named, (ParameterId)formula->number);
  if (formula->left)
    formula_parameters(formula->left, named);
  if (formula->right)
    formula_parameters(formula->right, named);
}

static void print_operand(Text *text, const Formula *operand) {
  const bool compound = operand->kind == FORMULA_ARITHMETIC || operand->kind == FORMULA_NEGATION;
  text_add(text, "%s", compound ? "(" : "");
  formula_print(text, operand);
  text_add(text, "%s", compound ? ")" : "");
}

void formula_print(Text *text, const Formula *formula) {
  switch (formula->kind) {
  case FORMULA_NUMBER:
    text_add(text, "%lld.0L", formula->number);
    break;
  case FORMULA_PI:
    text_add(text, "acosl(-1)");
    break;
  case FORMULA_PARAMETER:
    text_add(text, "value[%lld]", formula->number);
    break;
  case FORMULA_NEGATION:
    text_add(text, "-");
    print_operand(text, formula->left);
    break;
  case FORMULA_ROOT:
    text_add(text, "sqrtl(");
    formula_print(text, formula->left);
    text_add(text, ")");
    break;
  case FORMULA_ARITHMETIC:
    print_operand(text, formula->left);
    text_add(text, " %c ", formula->symbol);
    print_operand(text, formula->right);
    break;
  }
}
