#include "helas/rules.h"

#include "helas/propagator.h"
#include "helas/tensor_rule.h"
#include "support/bits.h"

#include <stdlib.h>
#include <string.h>

static Rule rule_of(RuleKind kind, Chirality chirality, Spin spin, int operands) {
  return (Rule){.kind = kind, .chirality = chirality, .spin = spin, .operands = operands};
}

static Rule fermion_vector_rule(const Vertex *vertex, int result, int *field) {
  const Chirality chirality = vertex->lorentz == LORENTZ_FFV_LEFT    ? CHIRALITY_LEFT
                              : vertex->lorentz == LORENTZ_FFV_RIGHT ? CHIRALITY_RIGHT
                                                                     : CHIRALITY_BOTH;
  field[0] = result == 0 ? 1 : 0;
  field[1] = result == 2 ? 1 : 2;
  return rule_of(result == 2 ? RULE_BILINEAR : RULE_SLASH, chirality,
                 result == 0 ? SPIN_COLUMN : SPIN_ROW, 2);
}

static int list_other_fields(const Vertex *vertex, int result, int *field) {
  int operands = 0;
  for (int k = 0; k < vertex->fields; k++)
    if (k != result)
      field[operands++] = k;
  return operands;
}

/* For the structures in which fields 0 and 1 are contracted and all others are scalars. */
static Rule scalars_rule(const Vertex *vertex, int result, int *field) {
  const int operands = list_other_fields(vertex, result, field);
  const Spin spin = vertex->spin[field[0]];
  const bool contracts = result >= 2 && spin != SPIN_SCALAR;
  const Chirality chirality = vertex->lorentz == LORENTZ_FFS_LEFT    ? CHIRALITY_LEFT
                              : vertex->lorentz == LORENTZ_FFS_RIGHT ? CHIRALITY_RIGHT
                                                                     : CHIRALITY_BOTH;
  return rule_of(contracts ? RULE_CONTRACT : RULE_SCALE, chirality, spin, operands);
}

static Rule lorentz_rule(const Vertex *vertex, int result, int field[MAX_OPERANDS]) {
  switch (vertex->lorentz) {
  case LORENTZ_VVV:
    field[0] = (result + 1) % 3;
    field[1] = (result + 2) % 3;
    return rule_of(RULE_CUBIC, CHIRALITY_BOTH, SPIN_VECTOR, 2);
  case LORENTZ_VVVV:
  case LORENTZ_VVVV_02:
  case LORENTZ_VVVV_03: {
    const int partner = (int)vertex->lorentz - LORENTZ_VVVV + 1; /* that of field 0 */
    field[0] = result ^ (partner % 3 + 1);
    field[1] = field[0] ^ partner;
    field[2] = result ^ partner;
    return rule_of(RULE_QUARTIC, CHIRALITY_BOTH, SPIN_VECTOR, 3);
  }
  case LORENTZ_SCALARS:
  case LORENTZ_FFS_LEFT:
  case LORENTZ_FFS_RIGHT:
    return scalars_rule(vertex, result, field);
  case LORENTZ_TENSOR:
    return (Rule){.kind = RULE_TENSOR,
                  .operands = list_other_fields(vertex, result, field),
                  .tensor = (uint16_t)vertex->tensor,
                  .result = (uint16_t)result};
  default:
    return fermion_vector_rule(vertex, result, field);
  }
}

Rule rule_for_field(const Vertex *vertex, int result, int field[MAX_OPERANDS]) {
  Rule rule = lorentz_rule(vertex, result, field);
  rule.is_imaginary = (uint8_t)vertex->is_imaginary;
  return rule;
}

Rule rule_closing(Spin spin) {
  return rule_of(spin == SPIN_SCALAR ? RULE_SCALE : RULE_CONTRACT, CHIRALITY_BOTH,
                 spin_is_fermion(spin) ? SPIN_ROW : spin, 2);
}

int rule_symmetry(Rule rule) {
  if (rule.kind == RULE_CUBIC)
    return -1;
  if (rule.kind == RULE_COPY || rule.kind == RULE_TENSOR)
    return 0;
  return rule.spin == (rule.kind == RULE_SCALE ? SPIN_SCALAR : SPIN_VECTOR);
}

static Complex flip(Graph *graph, Complex z, int column) {
  const Value re = graph_flip(graph, z.re, column);
  return (Complex){re, graph_flip(graph, z.im, column)};
}

static Complex dot(Graph *graph, const Wave *a, const Wave *b) {
  return wave_contract(graph, SPIN_VECTOR, a, b, (Complex){0});
}

/* Returns sum + coefficient * z, with the term's run-time sign. */
static Complex add_weighted(Graph *graph, const RuleTerm *term, Value coefficient, Complex z,
                            Complex sum) {
  return complex_fma(graph, complex_real(coefficient), flip(graph, z, term->flip), sum);
}

static void add_vector(Graph *graph, RuleSum *sum, const RuleTerm *term, Value coefficient,
                       Complex z, const Wave *vector) {
  int k = 0;
  while (k < sum->waiting.count && sum->waiting.at[k].vector != vector)
    k++;
  if (k == sum->waiting.count)
    PUSH(graph->arena, sum->waiting, (WeightedVector){.vector = vector});
  sum->waiting.at[k].weight = add_weighted(graph, term, coefficient, z, sum->waiting.at[k].weight);
}

static void add_cubic(Graph *graph, RuleSum *sum, const RuleTerm *term) {
  const Wave momentum[2] = {line_momentum(term->line[0]), line_momentum(term->line[1])};
  const Wave difference = wave_fma(graph, complex_real(-VALUE_ONE), &momentum[1], momentum[0]);
  const Complex both = dot(graph, term->operand[0], term->operand[1]);
  const Complex weight = add_weighted(graph, term, term->coefficient, both, (Complex){0});
  sum->direct = wave_fma(graph, weight, &difference, sum->direct);
  const Value twice = graph_multiply(graph, graph_constant(graph, 2), term->coefficient);
  for (int k = 0; k < 2; k++) {
    const int sign = k ? -1 : 1;
    const Wave *other = term->operand[1 - k];
    add_vector(graph, sum, term, sign * twice, dot(graph, &momentum[1 - k], term->operand[k]),
               other);
    if (!term->transverse[k])
      add_vector(graph, sum, term, sign * term->coefficient,
                 dot(graph, &momentum[k], term->operand[k]), other);
  }
}

/* Adds a term of one of the rules that are a plain product of a and b, so that either operand can
 * take the sign. */
static void add_product(Graph *graph, RuleSum *sum, const RuleTerm *term) {
  const Rule rule = term->rule;
  Wave in[2] = {*term->operand[0], *term->operand[1]};
  Complex factor = complex_real(term->coefficient);
  if (rule.operands == 3)
    factor = add_weighted(graph, term, term->coefficient, term->operand[2]->c[0], (Complex){0});
  const int components = rule.spin == SPIN_TWO ? WAVE_COMPONENTS : 4;
  for (int i = 0; i < components && rule.operands < 3; i++)
    in[term->carrier].c[i] = flip(graph, in[term->carrier].c[i], term->flip);
  const bool only_a_sign = abs(factor.re) == VALUE_ONE && !factor.im;
  if (rule.kind == RULE_CONTRACT && !only_a_sign) {
    const Complex product = wave_contract(graph, rule.spin, &in[0], &in[1], (Complex){0});
    sum->direct.c[0] = complex_fma(graph, factor, product, sum->direct.c[0]);
    return;
  }
  const bool has_spinors = rule.kind == RULE_SLASH || rule.kind == RULE_BILINEAR;
  const int scaled =
      !has_spinors || bit_count(wave_pattern(in[1])) <= bit_count(wave_pattern(in[0]));
  in[scaled] = wave_scale(graph, factor, &in[scaled]);
  if (rule.kind == RULE_BILINEAR && rule.spin == SPIN_COLUMN)
    in[0] = wave_conjugate(SPIN_COLUMN, &in[0]);
  if (rule.kind == RULE_BILINEAR)
    sum->bilinears = wave_add_bilinear(graph, rule.chirality, &in[0], &in[1], sum->bilinears);
  else if (rule.kind == RULE_CONTRACT)
    sum->direct.c[0] = wave_contract(graph, rule.spin, &in[0], &in[1], sum->direct.c[0]);
  else if (rule.kind == RULE_SLASH)
    sum->direct = wave_slash(graph, rule.spin, rule.chirality, &in[0], &in[1], sum->direct);
  else
    sum->direct = wave_fma(graph, in[1].c[0], &in[0], sum->direct);
}

static Wave conjugate_if_marked(Rule rule, int bit, const Wave *wave) {
  return has_bit(rule.conjugated_rows, bit)      ? wave_conjugate(SPIN_ROW, wave)
         : has_bit(rule.conjugated_columns, bit) ? wave_conjugate(SPIN_COLUMN, wave)
                                                 : *wave;
}

/* Adds a term whose rule is not plain. The coefficient comes last, so that the real and the
 * imaginary part of a complex coupling share all other arithmetic. */
static void add_general(Graph *graph, RuleSum *sum, const RuleTerm *term) {
  const Rule rule = term->rule;
  RuleTerm bare = *term;
  Wave operands[MAX_OPERANDS] = {0};
  for (int k = 0; k < rule.operands; k++) {
    operands[k] = conjugate_if_marked(rule, k, term->operand[k]);
    bare.operand[k] = &operands[k];
  }
  const bool has_slash = rule.kind == RULE_SLASH || rule.kind == RULE_BILINEAR;
  if (!has_slash)
    operands[0] = wave_project(rule.chirality, operands[0]);
  RuleSum own = {0};
  if (rule.kind == RULE_TENSOR) {
    own.direct =
        tensor_rule(graph, &term->tensors[rule.tensor],
                    &(TensorOperands){.result = rule.result,
                                      .count = rule.operands,
                                      .waves = operands,
                                      .lines = term->line,
                                      .transverse = {term->transverse[0], term->transverse[1]},
                                      .keeps_antisymmetric = rule.keeps_antisymmetric});
  } else {
    bare.rule =
        rule_of(rule.kind, has_slash ? rule.chirality : CHIRALITY_BOTH, rule.spin, rule.operands);
    bare.coefficient = VALUE_ONE;
    bare.flip = NO_COLUMN;
    rule_add(graph, &own, &bare);
  }
  const Wave total = rule_total(graph, &own),
             result = conjugate_if_marked(rule, MAX_OPERANDS, &total);
  const Value size = graph_flip(graph, term->coefficient, term->flip);
  const Complex coefficient = rule.is_imaginary ? (Complex){0, size} : complex_real(size);
  sum->direct = wave_fma(graph, coefficient, &result, sum->direct);
}

/* A scalar takes the weight itself, and so shares that step among the states of the other. */
static Complex with_pending(Graph *graph, const RuleSum *sum) {
  const WeightedProduct *product = &sum->pending;
  if (complex_is_zero(product->weight))
    return sum->direct.c[0];
  if (product->spin == SPIN_SCALAR)
    return complex_fma(graph, complex_multiply(graph, product->weight, product->a.c[0]),
                       product->b.c[0], sum->direct.c[0]);
  return complex_fma(graph, product->weight,
                     wave_contract(graph, product->spin, &product->a, &product->b, (Complex){0}),
                     sum->direct.c[0]);
}

/* The terms stay in their order, since amplitudes that start alike share their partial sums. */
static void settle_pending(Graph *graph, RuleSum *sum) {
  sum->direct.c[0] = with_pending(graph, sum);
  sum->pending.weight = (Complex){0};
}

void rule_add_product(Graph *graph, RuleSum *sum, const WeightedProduct *product,
                      Value coefficient) {
  if (memcmp(&sum->pending, product, offsetof(WeightedProduct, weight)) != 0)
    settle_pending(graph, sum);
  const Complex weight =
      complex_fma(graph, complex_real(coefficient), product->weight, sum->pending.weight);
  sum->pending = *product;
  sum->pending.weight = weight;
}

void rule_add(Graph *graph, RuleSum *sum, const RuleTerm *term) {
  settle_pending(graph, sum);
  if (!rule_is_plain(term->rule))
    add_general(graph, sum, term);
  else if (term->rule.kind == RULE_CUBIC)
    add_cubic(graph, sum, term);
  else if (term->rule.kind == RULE_QUARTIC)
    add_vector(graph, sum, term, term->coefficient, dot(graph, term->operand[0], term->operand[1]),
               term->operand[2]);
  else if (term->rule.kind == RULE_COPY)
    for (int i = 0; i < WAVE_COMPONENTS; i++)
      sum->direct.c[i] =
          add_weighted(graph, term, term->coefficient, term->operand[0]->c[i], sum->direct.c[i]);
  else
    add_product(graph, sum, term);
}

Wave rule_total(Graph *graph, const RuleSum *sum) {
  Wave total = sum->direct;
  total.c[0] = with_pending(graph, sum);
  const Wave bilinears = wave_of_light_cone(graph, sum->bilinears);
  total = wave_fma(graph, complex_real(VALUE_ONE), &bilinears, total);
  for (int k = 0; k < sum->waiting.count; k++)
    total = wave_fma(graph, sum->waiting.at[k].weight, sum->waiting.at[k].vector, total);
  return total;
}
