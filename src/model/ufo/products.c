#include "model/ufo/products.h"

#include "support/error.h"

#include <ctype.h>
#include <math.h>

enum { LARGEST_INDEX = 100000 };

static sk_status know_no_names(void *context, const char *name, const Formula *const *arguments,
                               int count, const Formula **formula, sk_error *error) {
  (void)context, (void)name, (void)arguments, (void)count, (void)error;
  *formula = NULL;
  return SK_OK;
}

/* Returns whether the expression is a plain number, such as cmath.sqrt(2) / 2. */
static bool is_number(Arena *arena, const Expression *expression, ComplexNumber *number) {
  const Formula *formula;
  if (formula_of_expression(arena, expression, know_no_names, NULL, &formula, &(sk_error){0}) !=
      SK_OK)
    return false;
  *number = formula_complex_value(formula, &(FormulaEvaluator){0});
  return isfinite((double)(long double)(*number * 0));
}

static bool is_whole(Arena *arena, const Expression *expression, int *whole) {
  ComplexNumber number;
  if (!is_number(arena, expression, &number) || fabsl((long double)number) > LARGEST_INDEX)
    return false;
  *whole = (int)(long double)number;
  return number == *whole;
}

static sk_status refuse_size(sk_error *error) {
  return FAIL(error, SK_ERROR_LIMIT, "it has more than %d products, or one of more than %d symbols",
              MAX_PRODUCTS, MAX_SYMBOLS);
}

static void scale(SymbolProducts products, ComplexNumber factor) {
  for (int k = 0; k < products.count; k++)
    products.at[k].coefficient *= factor;
}

static sk_status multiply(Arena *arena, SymbolProducts *left, SymbolProducts right,
                          sk_error *error) {
  if ((long long)left->count * right.count > MAX_PRODUCTS)
    return refuse_size(error);
  if (right.count == 1 && !right.at->count) {
    scale(*left, right.at->coefficient);
    return SK_OK;
  }
  SymbolProducts all = {0};
  for (int a = 0; a < left->count; a++)
    for (int b = 0; b < right.count; b++) {
      SymbolProduct product = left->at[a];
      if (product.count + right.at[b].count > MAX_SYMBOLS)
        return refuse_size(error);
      product.coefficient *= right.at[b].coefficient;
      for (int k = 0; k < right.at[b].count; k++)
        product.symbols[product.count++] = right.at[b].symbols[k];
      PUSH(arena, all, product);
    }
  *left = all;
  return SK_OK;
}

static sk_status expand(Arena *arena, const Expression *expression, SymbolProducts *products,
                        sk_error *error);

static sk_status expand_symbol(Arena *arena, const Expression *call, SymbolProducts *products,
                               sk_error *error) {
  IndexedSymbol symbol = {.name = call->name, .count = call->operands.count};
  bool has_indices = symbol.count > 0 && symbol.count <= MAX_SYMBOL_INDICES;
  for (int k = 0; k < symbol.count && has_indices; k++)
    has_indices = is_whole(arena, &call->operands.at[k], &symbol.index[k]) && symbol.index[k];
  if (!has_indices)
    return FAIL(error, SK_ERROR_ARGUMENT, "%.100s is no tensor, and form factors are not supported",
                call->name);
  PUSH(arena, *products, (SymbolProduct){1, 1, {arena_copy(arena, &symbol, sizeof symbol)}});
  return SK_OK;
}

static sk_status expand_power(Arena *arena, const Expression *power, SymbolProducts *products,
                              sk_error *error) {
  int exponent;
  if (!is_whole(arena, &power->operands.at[1], &exponent) || exponent < 1 || exponent > MAX_SYMBOLS)
    return FAIL(error, SK_ERROR_ARGUMENT, "a tensor's power must be a small positive whole number");
  TRY(expand(arena, &power->operands.at[0], products, error));
  SymbolProducts base = *products;
  base.at = arena_copy(arena, base.at, sizeof *base.at * (size_t)base.count);
  while (--exponent)
    TRY(multiply(arena, products, base, error));
  return SK_OK;
}

static sk_status apply(Arena *arena, const Expression *operand, SymbolProducts *products,
                       sk_error *error) {
  ComplexNumber divisor;
  if (operand->symbol == '/') {
    if (!is_number(arena, operand, &divisor) || divisor == 0)
      return FAIL(error, SK_ERROR_ARGUMENT,
                  "it divides by what is no number, and form factors are not supported");
    scale(*products, 1 / divisor);
    return SK_OK;
  }
  SymbolProducts right;
  TRY(expand(arena, operand, &right, error));
  if (operand->symbol == '*')
    return multiply(arena, products, right, error);
  if (products->count + right.count > MAX_PRODUCTS)
    return refuse_size(error);
  scale(right, operand->symbol == '-' ? -1 : 1);
  for (int k = 0; k < right.count; k++)
    PUSH(arena, *products, right.at[k]);
  return SK_OK;
}

static sk_status expand(Arena *arena, const Expression *expression, SymbolProducts *products,
                        sk_error *error) {
  *products = (SymbolProducts){0};
  const ExpressionKind kind = expression->kind;
  ComplexNumber number;
  if (kind != EXPRESSION_CHAIN && is_number(arena, expression, &number)) {
    PUSH(arena, *products, (SymbolProduct){.coefficient = number});
    return SK_OK;
  }
  if (kind == EXPRESSION_NUMBER || kind == EXPRESSION_IMAGINARY)
    return FAIL(error, SK_ERROR_ARGUMENT, "it has a number that is too large");
  if (kind == EXPRESSION_NAME || kind == EXPRESSION_CALL)
    return expand_symbol(arena, expression, products, error);
  if (kind == EXPRESSION_POWER)
    return expand_power(arena, expression, products, error);
  TRY(expand(arena, &expression->operands.at[0], products, error));
  if (kind == EXPRESSION_NEGATION)
    scale(*products, -1);
  for (int k = 1; k < expression->operands.count; k++)
    TRY(apply(arena, &expression->operands.at[k], products, error));
  return SK_OK;
}

const char *with_numbered_indices(Arena *arena, const char *text, int first) {
  Text copy = {.arena = arena};
  Table names = {0};
  text_add(&copy, "%s", "");
  for (const char *c = text; *c; c++) {
    size_t length = 0;
    while ((*c == '\'' || *c == '"') &&
           (isalnum((unsigned char)c[length + 1]) || c[length + 1] == '_'))
      length++;
    if (length && c[length + 1] == *c) {
      text_add(&copy, " %d ", first + table_intern(arena, &names, c + 1, length));
      c += length + 1;
    } else {
      text_add(&copy, "%c", *c);
    }
  }
  return copy.data;
}

sk_status products_expand(Arena *arena, const char *text, SymbolProducts *products,
                          sk_error *error) {
  Expression expression;
  TRY(expression_parse(arena, with_numbered_indices(arena, text, -LARGEST_INDEX), &expression,
                       error));
  return expand(arena, &expression, products, error);
}
