/* A recursive-descent parser for the grammar in expression.h. Each function returns false at a
 * fault, and leaves `rest` there. */
#include "model/expression.h"

#include "support/error.h"

#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"
#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_" DIGITS

typedef struct {
  Arena *arena;
  const char *rest;
  int nesting;
} ExpressionParser;

static void skip_blanks(ExpressionParser *parser) {
  parser->rest += strspn(parser->rest, " \t\r\n");
}

static bool accept(ExpressionParser *parser, const char *word) {
  skip_blanks(parser);
  const bool found = strncmp(parser->rest, word, strlen(word)) == 0;
  parser->rest += found ? strlen(word) : 0;
  return found;
}

/* Copies the name that starts `skipped` characters on, together with those characters. */
static const char *take_name(ExpressionParser *parser, size_t skipped) {
  const size_t length = skipped + strspn(parser->rest + skipped, NAME_CHARACTERS);
  char *name = memcpy(arena_allocate(parser->arena, length + 1), parser->rest, length);
  parser->rest += length;
  return name;
}

/* Makes `expression` the first operand of a new one. */
static void wrap(ExpressionParser *parser, Expression *expression, Expression outer) {
  PUSH(parser->arena, outer.operands, *expression);
  *expression = outer;
}

static bool parse_sum(ExpressionParser *parser, Expression *expression);

static bool parse_number(ExpressionParser *parser, Expression *expression) {
  char *end;
  *expression = (Expression){.kind = EXPRESSION_NUMBER, .number = strtold(parser->rest, &end)};
  /* strtold would also take hexadecimal numbers. */
  if (end == parser->rest || end > parser->rest + strspn(parser->rest, DIGITS ".eE+-"))
    return false;
  if (*end == 'j' || *end == 'J') {
    expression->kind = EXPRESSION_IMAGINARY;
    end++;
  }
  parser->rest = end;
  return true;
}

static bool parse_name(ExpressionParser *parser, Expression *expression) {
  if (!accept(parser, "cmath."))
    accept(parser, "math.");
  *expression = (Expression){.kind = EXPRESSION_NAME, .name = take_name(parser, 0)};
  if (!*expression->name || !accept(parser, "("))
    return *expression->name != '\0';
  expression->kind = EXPRESSION_CALL;
  do {
    Expression argument;
    if (!parse_sum(parser, &argument))
      return false;
    PUSH(parser->arena, expression->operands, argument);
  } while (accept(parser, ","));
  return accept(parser, ")");
}

static bool parse_primary(ExpressionParser *parser, Expression *expression) {
  const bool parsed = accept(parser, "(") ? parse_sum(parser, expression) && accept(parser, ")")
                      : strspn(parser->rest, DIGITS ".") ? parse_number(parser, expression)
                                                         : parse_name(parser, expression);
  for (int nesting = parser->nesting; parsed && *parser->rest == '.'; nesting++) {
    wrap(parser, expression, (Expression){.kind = EXPRESSION_CALL, .name = take_name(parser, 1)});
    if (nesting == MAX_EXPRESSION_NESTING || (accept(parser, "(") && !accept(parser, ")")))
      return false;
  }
  return parsed;
}

static bool parse_unary(ExpressionParser *parser, Expression *expression) {
  if (++parser->nesting > MAX_EXPRESSION_NESTING)
    return false;
  const bool negated = accept(parser, "-"), is_signed = negated || accept(parser, "+");
  if (!(is_signed ? parse_unary : parse_primary)(parser, expression))
    return false;
  if (negated)
    wrap(parser, expression, (Expression){.kind = EXPRESSION_NEGATION});
  if (!is_signed && accept(parser, "**")) {
    Expression exponent;
    if (!parse_unary(parser, &exponent))
      return false;
    wrap(parser, expression, (Expression){.kind = EXPRESSION_POWER});
    PUSH(parser->arena, expression->operands, exponent);
  }
  parser->nesting--;
  return true;
}

static bool parse_chain(ExpressionParser *parser, const char *first, const char *second,
                        bool (*parse_operand)(ExpressionParser *, Expression *),
                        Expression *expression) {
  if (!parse_operand(parser, expression))
    return false;
  for (int count = 0; accept(parser, first) || accept(parser, second); count++) {
    const char symbol = parser->rest[-1];
    Expression operand;
    if (!parse_operand(parser, &operand))
      return false;
    if (!count)
      wrap(parser, expression, (Expression){.kind = EXPRESSION_CHAIN});
    operand.symbol = symbol;
    PUSH(parser->arena, expression->operands, operand);
  }
  return true;
}

static bool parse_product(ExpressionParser *parser, Expression *expression) {
  return parse_chain(parser, "*", "/", parse_unary, expression);
}

static bool parse_sum(ExpressionParser *parser, Expression *expression) {
  return parse_chain(parser, "+", "-", parse_product, expression);
}

sk_status expression_parse(Arena *arena, const char *text, Expression *expression,
                           sk_error *error) {
  ExpressionParser parser = {arena, text, 0};
  if (parse_sum(&parser, expression) && !*parser.rest)
    return SK_OK;
  if (parser.nesting > MAX_EXPRESSION_NESTING)
    return FAIL(error, SK_ERROR_LIMIT, "a formula is nested more than %d deep",
                MAX_EXPRESSION_NESTING);
  return FAIL(error, SK_ERROR_ARGUMENT, "the formula '%.200s' cannot be read from '%.40s' on", text,
              parser.rest);
}
