/* The notation is MadGraph's. The free indices are 1 and 2, and for spin 2 the pairs (1, 51) and
 * (2, 52). Any other, such as -1 or 'mu', is summed over. P(mu, id) flows along a fermion line.
 *
 * An expression is multiplied out from the inside, and its indices are contracted as soon as they
 * meet. So P('mu', id) * P('mu', id) becomes a plain function before it is squared or divided by,
 * and the next bracket may use 'mu' again. What is left goes through lorentz.c, as the structure of
 * a vertex of two particles. */
#include "model/ufo/propagators.h"

#include "model/ufo/lorentz.h"
#include "model/ufo/parameters.h"
#include "model/ufo/products.h"
#include "support/hash.h"

#include <complex.h>
#include <math.h>
#include <stdlib.h>

enum { MOST_TERMS = 256, MOST_EXPRESSIONS = 4000, MOST_FORMULA_SIZE = 1000, LARGEST_EXPONENT = 16 };
enum { SECOND_PAIR = 50, FIRST_NAMED_INDEX = 10000, LARGEST_INDEX = 100000 };
enum { HAS_REAL = 1, HAS_IMAGINARY = 2, HAS_BOTH = 3 };

/* The momentum along the line is the outgoing one of the structure's second particle. */
enum { LINE_PARTICLE = 2 };

/* A function of p^2. It is a formula for as long as it depends only on parameters. */
typedef struct {
  const Formula *formula; /* or NULL */
  unsigned parts;         /* which parts of the formula may be non-zero */
  int size;               /* of the formula, in operations of the propagator's text */
  int operation;          /* if there is no formula */
} LineFunction;

typedef struct {
  LineFunction coefficient;
  int count;
  IndexedSymbol symbols[MAX_SYMBOLS];
} NumeratorTerm;

typedef ARRAY(NumeratorTerm) NumeratorTerms;

/* It remembers its first fault. The functions below then go on with harmless values. */
typedef struct {
  UfoTranslation *ufo;
  const UfoParticle *particle;
  const char *name;
  CustomPropagator result;
  PropagatorOperation operations[MAX_PROPAGATOR_OPERATIONS];
  bool needs_width[MAX_PROPAGATOR_OPERATIONS];      /* whether it is zero without the width */
  int inverse[MAX_PROPAGATOR_OPERATIONS];           /* 0, or the operation that is its inverse */
  LineFunction constant[MAX_PROPAGATOR_OPERATIONS]; /* the formula that it stands for, if any */
  int evaluated;                                    /* how many parts of the text */
  sk_status status;
  sk_error cause;
} PropagatorTranslation;

#define REFUSE(translation, ...)                                                                   \
  do {                                                                                             \
    if ((translation)->status == SK_OK)                                                            \
      (translation)->status = FAIL(&(translation)->cause, SK_ERROR_ARGUMENT, __VA_ARGS__);         \
  } while (0)

static void refuse_size(PropagatorTranslation *translation) {
  REFUSE(translation,
         "it is too long: a numerator may have %d structures, and all its functions %d operations",
         MAX_PROPAGATOR_TERMS, MAX_PROPAGATOR_OPERATIONS);
}

/* ---- Functions of p^2 */

static LineFunction number(const PropagatorTranslation *translation, ComplexNumber value) {
  return (LineFunction){formula_number(translation->ufo->kept, value),
                        (creall(value) != 0) * HAS_REAL | (cimagl(value) != 0) * HAS_IMAGINARY, 1,
                        0};
}

static bool is_number(LineFunction function, ComplexNumber *value) {
  ParameterSet named = {0};
  if (function.formula)
    formula_parameters(function.formula, &named);
  if (!function.formula || !parameter_set_is_empty(&named))
    return false;
  *value = formula_complex_value(function.formula, &(FormulaEvaluator){0});
  return true;
}

static bool is_zero(LineFunction function) {
  return function.formula && formula_is_zero(function.formula);
}

static LineFunction of_formula(PropagatorTranslation *translation, LineFunction function) {
  ComplexNumber value;
  if (function.size > MOST_FORMULA_SIZE)
    refuse_size(translation);
  if (translation->status != SK_OK)
    return number(translation, 1);
  if (!is_number(function, &value))
    return function;
  if (!isfinite((double)cabsl(value)))
    REFUSE(translation, "it has a number that is infinite or undefined");
  return number(translation, value);
}

static LineFunction add_operation(PropagatorTranslation *translation, PropagatorOperation added) {
  const int count = translation->result.operation_count;
  for (int k = 0; k < count; k++) {
    const PropagatorOperation *known = &translation->operations[k];
    if (known->kind == added.kind && known->operand[0] == added.operand[0] &&
        known->operand[1] == added.operand[1] && known->real == added.real &&
        known->imaginary == added.imaginary)
      return (LineFunction){.operation = k};
  }
  if (count == MAX_PROPAGATOR_OPERATIONS) {
    refuse_size(translation);
    return (LineFunction){0};
  }
  translation->operations[translation->result.operation_count++] = added;
  const bool *needs = translation->needs_width;
  const int a = added.operand[0], b = added.operand[1];
  translation->needs_width[count] = added.kind == PROPAGATOR_SUM  ? needs[a] && needs[b]
                                    : added.kind > PROPAGATOR_SUM ? needs[a] || needs[b]
                                                                  : added.kind == PROPAGATOR_WIDTH;
  return (LineFunction){.operation = count};
}

/* Makes the real or the imaginary part of a formula a coupling, and returns its place. */
static int add_coupling(PropagatorTranslation *translation, LineFunction function, unsigned part) {
  Arena *arena = translation->ufo->kept;
  CustomPropagator *result = &translation->result;
  if (result->coupling_count == MAX_PROPAGATOR_COUPLINGS)
    refuse_size(translation);
  if (!(function.parts & part) || translation->status != SK_OK)
    return -1;
  const Formula *turned = formula_combine(arena, formula_number(arena, part == HAS_REAL ? 1 : -I),
                                          '*', function.formula);
  result->couplings[result->coupling_count] =
      builder_add_coupling(translation->ufo->builder, translation->name,
                           function.parts == part ? formula_must_be_real(arena, turned, 0)
                                                  : formula_apply(arena, ".real", turned));
  return result->coupling_count++;
}

static int add_constant(PropagatorTranslation *translation, LineFunction function) {
  ComplexNumber value;
  if (is_number(function, &value))
    return add_operation(
               translation,
               (PropagatorOperation){PROPAGATOR_NUMBER, {0}, creall(value), cimagl(value)})
        .operation;
  PropagatorOperation coupling = {.kind = PROPAGATOR_COUPLING};
  coupling.operand[0] = add_coupling(translation, function, HAS_REAL);
  coupling.operand[1] = add_coupling(translation, function, HAS_IMAGINARY);
  return add_operation(translation, coupling).operation;
}

static int operation_of(PropagatorTranslation *translation, LineFunction function) {
  if (!function.formula)
    return function.operation;
  const int operation = add_constant(translation, function);
  translation->constant[operation] = function;
  return operation;
}

static LineFunction function_of(const PropagatorTranslation *translation, int operation) {
  return translation->constant[operation].formula ? translation->constant[operation]
                                                  : (LineFunction){.operation = operation};
}

static LineFunction operate(PropagatorTranslation *translation, PropagatorOperationKind kind,
                            LineFunction a, LineFunction b) {
  PropagatorOperation operation = {.kind = kind};
  operation.operand[0] = operation_of(translation, a);
  operation.operand[1] = operation_of(translation, b);
  return add_operation(translation, operation);
}

static LineFunction combine(PropagatorTranslation *translation, LineFunction a, char symbol,
                            LineFunction b, unsigned parts) {
  return of_formula(translation, (LineFunction){formula_combine(translation->ufo->kept, a.formula,
                                                                symbol, b.formula),
                                                parts, a.size + b.size + 1, 0});
}

static LineFunction plus(PropagatorTranslation *translation, LineFunction a, LineFunction b) {
  if (is_zero(a) || is_zero(b))
    return is_zero(a) ? b : a;
  return a.formula && b.formula ? combine(translation, a, '+', b, a.parts | b.parts)
                                : operate(translation, PROPAGATOR_SUM, a, b);
}

static LineFunction times(PropagatorTranslation *translation, LineFunction a, LineFunction b) {
  ComplexNumber value;
  if (is_zero(a) || (is_number(b, &value) && value == 1))
    return a;
  if (is_zero(b) || (is_number(a, &value) && value == 1))
    return b;
  if (!a.formula || !b.formula)
    return operate(translation, PROPAGATOR_PRODUCT, a, b);
  const unsigned parts = a.parts == HAS_BOTH || b.parts == HAS_BOTH ? HAS_BOTH
                         : a.parts == b.parts                       ? HAS_REAL
                                                                    : HAS_IMAGINARY;
  return combine(translation, a, '*', b, parts);
}

/* A product is inverted factor by factor, since its squared modulus could overflow a float. The
 * host then inverts the constant factors, and so can refuse a card that makes one zero. */
static LineFunction inverse(PropagatorTranslation *translation, LineFunction a) {
  if (is_zero(a) || (!a.formula && translation->needs_width[a.operation]))
    REFUSE(translation, "it divides by %s", a.formula ? "zero" : "a width, which may be zero");
  if (translation->status != SK_OK)
    return a;
  if (a.formula)
    return combine(translation, number(translation, 1), '/', a, a.parts);
  int *known = &translation->inverse[a.operation];
  const PropagatorOperation *own = &translation->operations[a.operation];
  if (!*known && own->kind == PROPAGATOR_PRODUCT) {
    const LineFunction first = inverse(translation, function_of(translation, own->operand[0]));
    const LineFunction second = inverse(translation, function_of(translation, own->operand[1]));
    *known = times(translation, first, second).operation;
  } else if (!*known) {
    *known = operate(translation, PROPAGATOR_INVERSE, a, a).operation;
  }
  return (LineFunction){.operation = *known};
}

/* ---- Terms */

static void drop_symbol(NumeratorTerm *term, int place) {
  term->symbols[place] = term->symbols[--term->count];
}

/* Returns how many of the symbol's first indices are Lorentz indices that contract_pair handles. */
static int lorentz_indices(const IndexedSymbol *symbol) {
  return symbol_is(symbol, "Metric", 2)
             ? 2
             : symbol_is(symbol, "P", 2) || symbol_is(symbol, "Gamma", 3);
}

/* Contracts index `i` of symbol `a` with index `j` of `b`, if they are equal and `a` is a metric or
 * a momentum that the other can absorb. Returns whether it did. */
static bool contract_pair(PropagatorTranslation *translation, NumeratorTerm *term, int a, int i,
                          int b, int j) {
  IndexedSymbol *own = &term->symbols[a], *other = &term->symbols[b];
  if ((a == b && i == j) || own->index[i] != other->index[j])
    return false;
  if (a == b) {
    term->coefficient = times(translation, term->coefficient, number(translation, 4));
  } else if (symbol_is(own, "Metric", 2)) {
    other->index[j] = own->index[!i];
  } else if (symbol_is(own, "P", 2) && symbol_is(other, "Gamma", 3)) {
    *other = (IndexedSymbol){"PSlash", 3, {other->index[1], other->index[2], LINE_PARTICLE}};
  } else if (symbol_is(own, "P", 2) && symbol_is(other, "P", 2)) {
    term->coefficient =
        times(translation, term->coefficient,
              add_operation(translation, (PropagatorOperation){.kind = PROPAGATOR_MOMENTUM}));
    drop_symbol(term, larger(a, b));
    a = smaller(a, b);
  } else {
    return false;
  }
  drop_symbol(term, a);
  return true;
}

static bool contract_any(PropagatorTranslation *translation, NumeratorTerm *term) {
  for (int a = 0; a < term->count; a++)
    for (int b = 0; b < term->count; b++)
      for (int i = 0; i < lorentz_indices(&term->symbols[a]); i++)
        for (int j = 0; j < lorentz_indices(&term->symbols[b]); j++)
          if (contract_pair(translation, term, a, i, b, j))
            return true;
  return false;
}

/* All terms without a symbol are kept as one. */
static void add_term(PropagatorTranslation *translation, NumeratorTerms *sum, NumeratorTerm term) {
  while (contract_any(translation, &term))
    continue;
  for (int k = 0; k < sum->count && !term.count; k++)
    if (!sum->at[k].count) {
      sum->at[k].coefficient = plus(translation, sum->at[k].coefficient, term.coefficient);
      return;
    }
  if (sum->count == MOST_TERMS)
    refuse_size(translation);
  if (translation->status == SK_OK)
    PUSH(translation->ufo->brief, *sum, term);
}

static NumeratorTerms plain(PropagatorTranslation *translation, LineFunction function) {
  NumeratorTerms terms = {0};
  add_term(translation, &terms, (NumeratorTerm){.coefficient = function});
  return terms;
}

static NumeratorTerms multiply(PropagatorTranslation *translation, NumeratorTerms left,
                               NumeratorTerms right) {
  NumeratorTerms all = {0};
  for (int a = 0; a < left.count; a++)
    for (int b = 0; b < right.count && translation->status == SK_OK; b++) {
      NumeratorTerm term = left.at[a];
      if (term.count + right.at[b].count > MAX_SYMBOLS)
        refuse_size(translation);
      for (int k = 0; k < right.at[b].count && term.count < MAX_SYMBOLS; k++)
        term.symbols[term.count++] = right.at[b].symbols[k];
      term.coefficient = times(translation, term.coefficient, right.at[b].coefficient);
      add_term(translation, &all, term);
    }
  return all;
}

static LineFunction as_function(PropagatorTranslation *translation, NumeratorTerms terms) {
  if (terms.count == 1 && !terms.at->count)
    return terms.at->coefficient;
  REFUSE(translation, "a denominator or an argument has indices that are left over");
  return number(translation, 1);
}

/* ---- Expressions */

static NumeratorTerms evaluate(PropagatorTranslation *translation, const Expression *expression);

static bool is_call(const Expression *call, const char *name, int count) {
  return call->kind == EXPRESSION_CALL && call->operands.count == count &&
         strcmp(call->name, name) == 0;
}

/* Whether it is a call of `name`, whose last argument is id. */
static bool is_of_line(const Expression *call, const char *name, int count) {
  const Expression *last = is_call(call, name, count) ? &call->operands.at[count - 1] : NULL;
  return last && last->kind == EXPRESSION_NAME && strcmp(last->name, "id") == 0;
}

/* Replaces Mass(id) and OverMass2(id) by their values in terms of the mass parameter. */
static void insert_masses(PropagatorTranslation *translation, Expression *expression) {
  const UfoTranslation *ufo = translation->ufo;
  const int place = translation->particle->mass;
  const bool is_mass = is_of_line(expression, "Mass", 1);
  if (!is_mass && !is_of_line(expression, "OverMass2", 1)) {
    for (int k = 0; k < expression->operands.count; k++)
      insert_masses(translation, &expression->operands.at[k]);
  } else if (place < 0 || formula_is_zero(ufo->values[place].formula)) {
    *expression = (Expression){.kind = EXPRESSION_NUMBER, .symbol = expression->symbol};
  } else {
    *expression = (Expression){.kind = EXPRESSION_POWER, .symbol = expression->symbol};
    PUSH(ufo->brief, expression->operands,
         (Expression){.kind = EXPRESSION_NAME, .name = ufo->objects.parameters.at[place].name});
    PUSH(ufo->brief, expression->operands,
         (Expression){.kind = EXPRESSION_NUMBER, .number = is_mass ? 1 : -2});
  }
}

static bool depends_on_line(const Expression *expression) {
  bool depends = expression->kind == EXPRESSION_NAME && strcmp(expression->name, "id") == 0;
  for (int k = 0; k < expression->operands.count && !depends; k++)
    depends = depends_on_line(&expression->operands.at[k]);
  return depends;
}

static LineFunction constant(PropagatorTranslation *translation, const Expression *expression) {
  UfoTranslation *ufo = translation->ufo;
  LineFunction function = {.parts = HAS_BOTH, .size = 1};
  if (translation->status == SK_OK)
    translation->status =
        ufo_formula_of_expression(ufo, expression, &function.formula, &translation->cause);
  for (int k = 0; k < ufo->objects.parameters.count && expression->kind == EXPRESSION_NAME; k++)
    if (strcmp(ufo->objects.parameters.at[k].name, expression->name) == 0)
      function.parts = ufo->objects.parameters.at[k].is_complex ? HAS_BOTH : HAS_REAL;
  return of_formula(translation, function);
}

/* Returns an index as lorentz.c needs it. There, a row of a Dirac matrix is particle 2. */
static int index_of(PropagatorTranslation *translation, const Expression *expression) {
  ComplexNumber value = 0;
  if (!is_number(constant(translation, expression), &value) || !(cabsl(value) < LARGEST_INDEX) ||
      value != (int)creall(value)) {
    REFUSE(translation, "an index must be a whole number, or a name in quotes");
    return -1;
  }
  const int index = (int)creall(value), spin = translation->particle->spin;
  const int particle = spin == 5 && index > SECOND_PAIR ? index - SECOND_PAIR : index;
  if (spin == 1 || particle < 1 || particle > 2)
    return index < 0 ? index : -LARGEST_INDEX - index;
  return spin == 2   ? 3 - particle
         : spin == 3 ? particle
                     : particle + (index == particle ? 1 : 2) * SPIN_TWO_INDEX;
}

static bool has_momentum(const Expression *call) {
  return is_of_line(call, "P", 2) || is_of_line(call, "PSlash", 3);
}

static bool is_tensor_symbol(const Expression *call) {
  static const struct {
    const char *name;
    int count;
  } symbols[] = {{"Metric", 2}, {"Epsilon", 4}, {"Identity", 2}, {"Gamma", 3},
                 {"Gamma5", 2}, {"ProjM", 2},   {"ProjP", 2},    {"Sigma", 4}};
  for (size_t k = 0; k < sizeof symbols / sizeof *symbols; k++)
    if (is_call(call, symbols[k].name, symbols[k].count))
      return true;
  return has_momentum(call);
}

static NumeratorTerms evaluate_symbol(PropagatorTranslation *translation, const Expression *call) {
  NumeratorTerm term = {number(translation, 1), 1, {{call->name, call->operands.count, {0}}}};
  for (int k = 0; k < call->operands.count; k++)
    term.symbols->index[k] = k == call->operands.count - 1 && has_momentum(call)
                                 ? LINE_PARTICLE
                                 : index_of(translation, &call->operands.at[k]);
  NumeratorTerms terms = {0};
  add_term(translation, &terms, term);
  return terms;
}

static LineFunction argument(PropagatorTranslation *translation, const Expression *call, int k) {
  return as_function(translation, evaluate(translation, &call->operands.at[k]));
}

/* Evaluates a function whose argument depends on the momentum or the width. */
static LineFunction evaluate_function(PropagatorTranslation *translation, const Expression *call) {
  if (is_of_line(call, "Width", 1))
    return translation->particle->width < 0
               ? number(translation, 0)
               : add_operation(translation, (PropagatorOperation){.kind = PROPAGATOR_WIDTH});
  const bool is_root = is_call(call, "sqrt", 1), is_real = is_call(call, "re", 1);
  const bool is_conjugate = is_call(call, "complexconjugate", 1);
  const bool is_complex = is_call(call, "complex", 2);
  if (!is_root && !is_real && !is_conjugate && !is_complex && !is_call(call, "im", 1)) {
    REFUSE(translation, "%.100s is not supported with the momentum or the width as an argument",
           call->name);
    return number(translation, 1);
  }
  LineFunction z = argument(translation, call, 0);
  if (is_complex)
    return plus(translation, z,
                times(translation, number(translation, I), argument(translation, call, 1)));
  if (is_root || is_conjugate)
    return operate(translation, is_root ? PROPAGATOR_ROOT : PROPAGATOR_CONJUGATE, z, z);
  z = times(translation, number(translation, is_real ? 0.5L : -0.5L * I), z);
  return plus(translation, z, operate(translation, PROPAGATOR_CONJUGATE, z, z));
}

static NumeratorTerms evaluate_power(PropagatorTranslation *translation, const Expression *power) {
  NumeratorTerms base = evaluate(translation, &power->operands.at[0]);
  const LineFunction exponent = argument(translation, power, 1);
  ComplexNumber value = 0;
  const bool is_small = is_number(exponent, &value) && cabsl(value) <= LARGEST_EXPONENT;
  int halves = is_small ? (int)(2 * creall(value)) : 0;
  if (exponent.formula && base.count == 1 && !base.at->count && base.at->coefficient.formula &&
      (!is_small || halves != 2 * value || halves % 2))
    return plain(translation, combine(translation, base.at->coefficient, '^', exponent, HAS_BOTH));
  if (!is_small || halves != 2 * value)
    REFUSE(translation, "a power of the momentum must be a multiple of 1/2, and at most %d",
           LARGEST_EXPONENT);
  if (halves % 2) {
    const LineFunction z = as_function(translation, base);
    base = plain(translation, operate(translation, PROPAGATOR_ROOT, z, z));
    halves *= 2;
  }
  NumeratorTerms product = plain(translation, number(translation, 1));
  for (int k = 0; k < abs(halves / 2); k++)
    product = multiply(translation, product, base);
  return halves < 0 ? plain(translation, inverse(translation, as_function(translation, product)))
                    : product;
}

static NumeratorTerms negated(PropagatorTranslation *translation, NumeratorTerms terms) {
  return multiply(translation, terms, plain(translation, number(translation, -1)));
}

static NumeratorTerms evaluate_chain(PropagatorTranslation *translation, const Expression *chain) {
  NumeratorTerms terms = evaluate(translation, &chain->operands.at[0]);
  for (int k = 1; k < chain->operands.count && translation->status == SK_OK; k++) {
    const char symbol = chain->operands.at[k].symbol;
    NumeratorTerms next = evaluate(translation, &chain->operands.at[k]);
    if (symbol == '/')
      next = plain(translation, inverse(translation, as_function(translation, next)));
    if (symbol == '-')
      next = negated(translation, next);
    if (symbol == '*' || symbol == '/')
      terms = multiply(translation, terms, next);
    else
      for (int t = 0; t < next.count; t++)
        add_term(translation, &terms, next.at[t]);
  }
  return terms;
}

static NumeratorTerms evaluate(PropagatorTranslation *translation, const Expression *expression) {
  if (++translation->evaluated > MOST_EXPRESSIONS)
    refuse_size(translation);
  if (translation->status != SK_OK)
    return (NumeratorTerms){0};
  if (expression->kind == EXPRESSION_CHAIN)
    return evaluate_chain(translation, expression);
  if (expression->kind == EXPRESSION_POWER)
    return evaluate_power(translation, expression);
  if (expression->kind == EXPRESSION_NEGATION)
    return negated(translation, evaluate(translation, expression->operands.at));
  if (is_tensor_symbol(expression))
    return evaluate_symbol(translation, expression);
  return plain(translation, expression->kind == EXPRESSION_CALL && depends_on_line(expression)
                                ? evaluate_function(translation, expression)
                                : constant(translation, expression));
}

static NumeratorTerms evaluate_text(PropagatorTranslation *translation, const char *text) {
  Arena *arena = translation->ufo->brief;
  Expression expression;
  if (translation->status == SK_OK)
    translation->status =
        expression_parse(arena, with_numbered_indices(arena, text, FIRST_NAMED_INDEX), &expression,
                         &translation->cause);
  if (translation->status != SK_OK)
    return (NumeratorTerms){0};
  insert_masses(translation, &expression);
  return evaluate(translation, &expression);
}

/* ---- The propagator */

/* Adds up the coefficients of equal structures, however they are written. */
static void translate_numerator(PropagatorTranslation *translation, NumeratorTerms terms) {
  int spins[] = {translation->particle->spin, translation->particle->spin};
  const FieldOrder order = field_order((Integers){spins, 2, 2});
  Tensor *numerator = &translation->result.numerator;
  TensorTerm *structures = NEW(translation->ufo->kept, TensorTerm, MAX_PROPAGATOR_TERMS);
  LineFunction sums[MAX_PROPAGATOR_TERMS] = {0};
  int count = 0;
  for (int k = 0; k < terms.count && translation->status == SK_OK; k++) {
    SymbolProduct product = {.coefficient = 1, .count = terms.at[k].count};
    for (int i = 0; i < product.count; i++)
      product.symbols[i] = &terms.at[k].symbols[i];
    if (is_zero(terms.at[k].coefficient))
      continue;
    translation->status =
        ufo_tensor(translation->ufo->brief, &order, (SymbolProducts){&product, 1, 1}, numerator,
                   &translation->cause);
    for (int t = 0; t < numerator->term_count && translation->status == SK_OK; t++) {
      const TensorTerm *term = &numerator->terms[t];
      int place = 0;
      while (place < count &&
             memcmp(&structures[place].product, &term->product, sizeof term->product) != 0)
        place++;
      if (place == MAX_PROPAGATOR_TERMS) {
        refuse_size(translation);
        return;
      }
      structures[place] = (TensorTerm){1, 0, term->product};
      const LineFunction own = times(translation, terms.at[k].coefficient,
                                     number(translation, term->real + I * term->imaginary));
      sums[place] = place < count ? plus(translation, sums[place], own) : own;
      count += place == count;
    }
  }
  numerator->terms = structures;
  numerator->term_count = count;
  for (int k = 0; k < count; k++)
    translation->result.coefficient[k] = operation_of(translation, sums[k]);
}

static uint64_t find_digest(const CustomPropagator *propagator) {
  uint64_t hash = hash_bytes((uint64_t)propagator->inverse_denominator, propagator->coefficient,
                             sizeof propagator->coefficient);
  hash = hash_bytes(hash, propagator->couplings, sizeof propagator->couplings);
  for (int k = 0; k < propagator->numerator.term_count; k++)
    hash = hash_bytes(hash, &propagator->numerator.terms[k].product, sizeof(TensorProduct));
  for (int k = 0; k < propagator->operation_count; k++) {
    const PropagatorOperation *own = &propagator->operations[k];
    const double numbers[] = {own->kind, own->operand[0], own->operand[1], (double)own->real,
                              (double)own->imaginary};
    hash = hash_bytes(hash, numbers, sizeof numbers);
  }
  return hash;
}

const char *ufo_propagator(UfoTranslation *ufo, const UfoParticle *particle,
                           const CustomPropagator **propagator) {
  /* The particle points to the very string of its propagator's name, which others may repeat. */
  const UfoPropagator *declared = ufo->objects.propagators.at;
  while (declared->name != particle->propagator)
    declared++;
  if (declared->origin.fault)
    return ufo_fault(ufo, declared->origin, declared->name, "%s", declared->origin.fault);
  PropagatorTranslation *translation = NEW(ufo->brief, PropagatorTranslation, 1);
  translation->ufo = ufo;
  translation->particle = particle;
  translation->name =
      ufo_harmless_name(ufo, *declared->name ? declared->name : "_", "", MAX_NAME_BYTES);
  CustomPropagator *result = &translation->result;
  const LineFunction denominator =
      as_function(translation, evaluate_text(translation, declared->denominator));
  result->inverse_denominator = operation_of(translation, inverse(translation, denominator));
  translate_numerator(translation, evaluate_text(translation, declared->numerator));
  const char *fault = NULL;
  if (translation->status == SK_OK) {
    result->operations = arena_copy(ufo->kept, translation->operations,
                                    sizeof(PropagatorOperation) * (size_t)result->operation_count);
    result->digest = find_digest(result);
    *propagator = arena_copy(ufo->kept, result, sizeof *result);
  } else {
    fault = ufo_fault(ufo, declared->origin, declared->name, "as the propagator of %.100s: %s",
                      particle->name, translation->cause.message);
  }
  arena_clear(ufo->brief);
  return fault;
}
