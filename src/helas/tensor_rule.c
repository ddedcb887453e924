/* Each product of the tensor is evaluated as it stands, and a summed index is run through the four
 * unit vectors. That looks wasteful, but the graph folds the unit vectors' zeros away and computes
 * equal parts once, such as a dot product that many terms have.
 *
 * A field of spin 2 is first reduced to a vector. If one of its indices is contracted with a vector
 * v, the field acts as the vector T.v at its other index. Failing that, v is run through the unit
 * vectors. A result of spin 2 is likewise built as a sum of products of two vectors. */
#include "helas/tensor_rule.h"

#include "helas/propagator.h"
#include "helas/spin_two.h"
#include "support/bits.h"

#include <string.h>

enum { VECTOR_KINDS = VECTOR_SECOND + 1 };

_Static_assert((int)MAX_SUMMED_INDICES <= MAX_FIELDS, "one array holds every kind of vector");

typedef struct {
  Wave vector;
  Complex weight;
} VectorTerm;

/* A part of the result: `direct`, plus each vector times its weight. For spin 2, that sum is
 * multiplied by the vector `partner`, which carries index `side` of the result. */
typedef struct {
  Wave direct, partner;
  int side;
  ARRAY(VectorTerm) terms;
} ResultPart;

typedef struct {
  Graph *graph;
  int result, fields;
  unsigned transverse; /* a bit for each field that is a vector with p.V = 0 */
  bool keeps_antisymmetric;
  Wave waves[VECTOR_KINDS][MAX_FIELDS]; /* spinors and scalars count as VECTOR_FIELD too */
  const Wave *operands[MAX_FIELDS];
  ARRAY(ResultPart) parts;
  ResultPart metric; /* for spin 2, a scalar that multiplies the metric */
} TensorContraction;

static const Wave *wave_of(const TensorContraction *contraction, TensorVector vector) {
  return &contraction->waves[vector.kind][vector.number];
}

/* Returns the set that has the field whose index this is. It is empty for any other vector. */
static unsigned field_set(TensorVector vector) {
  return (unsigned)(vector.kind == VECTOR_FIELD || vector.kind == VECTOR_SECOND) << vector.number;
}

static Wave unit_vector(int mu) {
  Wave unit = {0};
  unit.c[mu].re = VALUE_ONE;
  return unit;
}

/* ---- Levi-Civita symbols */

static Complex minor(Graph *graph, const Wave *a, const Wave *b, int i, int j) {
  return complex_fma(graph, complex_negate(a->c[j]), b->c[i],
                     complex_multiply(graph, a->c[i], b->c[j]));
}

/* Returns the vector whose dot product with any x is det(a, b, c, x). */
static Wave dual(Graph *graph, const Wave *a, const Wave *b, const Wave *c) {
  Wave vector = {0};
  for (int mu = 0; mu < 4; mu++) {
    const int i = mu == 0, j = 1 + (mu <= 1), k = 2 + (mu <= 2); /* the other three, ascending */
    Complex sum = complex_multiply(graph, minor(graph, a, b, i, j), c->c[k]);
    sum = complex_fma(graph, complex_negate(minor(graph, a, b, i, k)), c->c[j], sum);
    sum = complex_fma(graph, minor(graph, a, b, j, k), c->c[i], sum);
    /* The cofactor has the sign -(-1)^mu, and the metric adds one for mu > 0. */
    vector.c[mu] = mu == 2 ? sum : complex_negate(sum);
  }
  return vector;
}

/* Returns the vector whose dot product with the symbol's vector at `place` is the symbol. */
static Wave epsilon_without(const TensorContraction *contraction, const TensorVector *vectors,
                            int place) {
  const Wave *others[3];
  for (int k = 0; k < 3; k++)
    others[k] = wave_of(contraction, vectors[k + (k >= place)]);
  const Wave vector = dual(contraction->graph, others[0], others[1], others[2]);
  return wave_scale(contraction->graph, complex_real(place % 2 ? VALUE_ONE : -VALUE_ONE), &vector);
}

/* ---- Dirac chains */

/* Returns the chain's row, times its slashes before number `end`. */
static Wave row_up_to(const TensorContraction *contraction, const DiracChain *chain, int end) {
  /* The projector moves through each slash by changing to the other. */
  const Chirality own = (Chirality)chain->chirality;
  const Chirality chirality = chain->slash_count % 2 ? chirality_opposite(own) : own;
  Wave row = wave_project(chirality, contraction->waves[VECTOR_FIELD][chain->row]);
  for (int k = 0; k < end; k++)
    row = wave_slash(contraction->graph, SPIN_ROW, CHIRALITY_BOTH, &row,
                     wave_of(contraction, chain->slashes[k]), (Wave){0});
  return row;
}

/* Returns the chain's slashes from number `first` on, times its column. */
static Wave column_from(const TensorContraction *contraction, const DiracChain *chain, int first) {
  Wave column =
      wave_project((Chirality)chain->chirality, contraction->waves[VECTOR_FIELD][chain->column]);
  for (int k = chain->slash_count - 1; k >= first; k--)
    column = wave_slash(contraction->graph, SPIN_COLUMN, CHIRALITY_BOTH, &column,
                        wave_of(contraction, chain->slashes[k]), (Wave){0});
  return column;
}

/* Returns the vector whose dot product with the chain's slashed vector at `place` is the chain. */
static Wave chain_without(const TensorContraction *contraction, const DiracChain *chain,
                          int place) {
  const Wave row = row_up_to(contraction, chain, place);
  const Wave column = column_from(contraction, chain, place + 1);
  return wave_bilinear(contraction->graph, CHIRALITY_BOTH, &row, &column);
}

static Complex chain_value(const TensorContraction *contraction, const DiracChain *chain) {
  /* With a summed index, one vector current serves for all four of its values. */
  for (int place = 0; place < chain->slash_count; place++)
    if (chain->slashes[place].kind == VECTOR_INDEX) {
      const Wave current = chain_without(contraction, chain, place);
      return wave_contract(contraction->graph, SPIN_VECTOR, &current,
                           wave_of(contraction, chain->slashes[place]), (Complex){0});
    }
  const Wave row = row_up_to(contraction, chain, chain->slash_count / 2);
  const Wave column = column_from(contraction, chain, chain->slash_count / 2);
  return wave_contract(contraction->graph, SPIN_ROW, &row, &column, (Complex){0});
}

/* ---- Products */

/* What is left to do of a product. */
typedef struct {
  const TensorProduct *product;
  Complex coefficient;
  unsigned dots;      /* a bit for each dot product that has not been used up */
  unsigned unreduced; /* a bit for each operand of spin 2 that is not yet a vector */
  TensorVector open;  /* the index of the result that stays free */
  ResultPart *part;
} OpenProduct;

static int place_of_result(const OpenProduct *rest, const TensorVector *vectors, int count) {
  for (int place = 0; place < count; place++)
    if (vectors[place].kind == rest->open.kind && vectors[place].number == rest->open.number)
      return place;
  return -1;
}

static Complex *weight_of(Graph *graph, ResultPart *part, const Wave *vector) {
  int k = 0;
  while (k < part->terms.count && memcmp(&part->terms.at[k].vector, vector, sizeof *vector) != 0)
    k++;
  if (k == part->terms.count)
    PUSH(graph->arena, part->terms, (VectorTerm){.vector = *vector});
  return &part->terms.at[k].weight;
}

/* A transverse vector sees only the other fields' momenta. So in a vertex of three fields, its dot
 * products with those two are opposite, and one serves for both. */
static Complex dot_value(const TensorContraction *contraction, TensorVector a, TensorVector b) {
  if (a.kind == VECTOR_MOMENTUM && b.kind == VECTOR_FIELD)
    return dot_value(contraction, b, a);
  const bool simplifies = a.kind == VECTOR_FIELD && b.kind == VECTOR_MOMENTUM &&
                          has_bit(contraction->transverse, a.number);
  if (simplifies && b.number == a.number)
    return (Complex){0};
  if (simplifies && b.number == contraction->result && contraction->fields == 3) {
    b.number = (uint8_t)(3 - a.number - b.number);
    return complex_negate(dot_value(contraction, a, b));
  }
  return wave_contract(contraction->graph, SPIN_VECTOR, wave_of(contraction, a),
                       wave_of(contraction, b), (Complex){0});
}

/* Adds the product, with its summed indices at their present values. One of its factors holds the
 * resulting field and gives a wave, unless that field is a scalar. All others are numbers. */
static void add_product(const TensorContraction *contraction, const OpenProduct *rest) {
  const TensorProduct *product = rest->product;
  Graph *graph = contraction->graph;
  Complex number = complex_real(VALUE_ONE), *weight = NULL;
  Wave open = unit_vector(0);
  for (unsigned dots = rest->dots; dots; dots &= dots - 1) {
    const TensorVector *pair = product->dots[lowest_bit(dots)];
    const int place = place_of_result(rest, pair, 2);
    if (place >= 0)
      weight = weight_of(graph, rest->part, wave_of(contraction, pair[!place]));
    else
      number = complex_multiply(graph, number, dot_value(contraction, pair[0], pair[1]));
  }
  for (int k = 0; k < product->epsilon_count; k++) {
    const TensorVector *vectors = product->epsilons[k];
    const int place = place_of_result(rest, vectors, 4);
    const Wave vector = epsilon_without(contraction, vectors, place >= 0 ? place : 3);
    if (place >= 0)
      open = vector;
    else
      number = complex_multiply(graph, number,
                                wave_contract(graph, SPIN_VECTOR, &vector,
                                              wave_of(contraction, vectors[3]), (Complex){0}));
  }
  for (const DiracChain *chain = product->chains; chain < product->chains + product->chain_count;
       chain++) {
    const int place = place_of_result(rest, chain->slashes, chain->slash_count);
    if (place >= 0)
      open = chain_without(contraction, chain, place);
    else if (chain->row == contraction->result)
      open = column_from(contraction, chain, 0);
    else if (chain->column == contraction->result)
      open = row_up_to(contraction, chain, chain->slash_count);
    else
      number = complex_multiply(graph, number, chain_value(contraction, chain));
  }
  if (weight)
    *weight = complex_fma(graph, rest->coefficient, number, *weight);
  else
    rest->part->direct = wave_fma(graph, complex_multiply(graph, rest->coefficient, number), &open,
                                  rest->part->direct);
}

/* Returns the product with the sign that the metric gives to component `mu` of a summed index. */
static OpenProduct lowered(OpenProduct rest, int mu) {
  rest.coefficient = mu ? complex_negate(rest.coefficient) : rest.coefficient;
  return rest;
}

/* Sums over the product's indices from number `index` on. */
static void sum_indices(TensorContraction *contraction, OpenProduct rest, int index) {
  if (index == rest.product->index_count) {
    add_product(contraction, &rest);
    return;
  }
  for (int mu = 0; mu < 4; mu++) {
    contraction->waves[VECTOR_INDEX][index] = unit_vector(mu);
    sum_indices(contraction, lowered(rest, mu), index + 1);
  }
}

/* ---- Spin 2 */

static TensorVector other_index(TensorVector index) {
  return (TensorVector){index.kind == VECTOR_FIELD ? VECTOR_SECOND : VECTOR_FIELD, index.number};
}

/* A dot product of an index of a spin-2 field. */
typedef struct {
  TensorVector index, partner;
} IndexDot;

/* Uses up a dot product that joins an index of one of `fields` to the same field, or to a vector
 * that belongs to none of `unknown`. The lowest partner is taken, so that the mirror images T(a, b)
 * and T(b, a) of a symmetric vertex share their arithmetic. Returns false if there is none. */
static bool take_dot(OpenProduct *rest, unsigned fields, unsigned unknown, IndexDot *taken) {
  int best = -1;
  for (unsigned dots = rest->dots; dots; dots &= dots - 1)
    for (int place = 0; place < 2; place++) {
      const TensorVector *pair = rest->product->dots[lowest_bit(dots)];
      const unsigned own = field_set(pair[place]), other = field_set(pair[!place]);
      if (!(own & fields) || (other != own && other & unknown) ||
          (best >= 0 && memcmp(&pair[!place], &taken->partner, sizeof *pair) >= 0))
        continue;
      best = lowest_bit(dots);
      *taken = (IndexDot){pair[place], pair[!place]};
    }
  rest->dots &= best < 0 ? ~0U : ~(1U << best);
  return best >= 0;
}

static bool is_trace(IndexDot dot) {
  return field_set(dot.index) == field_set(dot.partner);
}

/* Adds the product to the part of the result that has the vector `partner` at `index`. */
static void add_with_partner(TensorContraction *contraction, OpenProduct rest, TensorVector index,
                             const Wave *partner) {
  const int side = contraction->keeps_antisymmetric && index.kind == VECTOR_SECOND;
  int k = 0;
  while (k < contraction->parts.count &&
         (contraction->parts.at[k].side != side ||
          memcmp(&contraction->parts.at[k].partner, partner, sizeof *partner) != 0))
    k++;
  if (k == contraction->parts.count)
    PUSH(contraction->graph->arena, contraction->parts,
         (ResultPart){.partner = *partner, .side = side});
  rest.part = &contraction->parts.at[k];
  rest.open = other_index(index);
  sum_indices(contraction, rest, 0);
}

static void reduce_result(TensorContraction *contraction, OpenProduct rest) {
  IndexDot dot;
  if (!take_dot(&rest, 1U << contraction->result, 0, &dot)) {
    Wave *unit = &contraction->waves[VECTOR_SECOND][contraction->result];
    for (int mu = 0; mu < 4; mu++) {
      *unit = unit_vector(mu);
      add_with_partner(contraction, lowered(rest, mu), other_index(rest.open), unit);
    }
  } else if (is_trace(dot)) {
    rest.part = &contraction->metric;
    sum_indices(contraction, rest, 0);
  } else {
    add_with_partner(contraction, rest, dot.index, wave_of(contraction, dot.partner));
  }
}

/* Contracts an index of an operand with a vector, and puts what is left at its other index. */
static void contract_index(TensorContraction *contraction, TensorVector index, const Wave *vector) {
  contraction->waves[other_index(index).kind][index.number] = spin_two_times_vector(
      contraction->graph, contraction->operands[index.number], index.kind == VECTOR_SECOND, vector);
}

static void reduce_operands(TensorContraction *contraction, OpenProduct rest) {
  Graph *graph = contraction->graph;
  IndexDot dot;
  while (take_dot(&rest, rest.unreduced, rest.unreduced | 1U << contraction->result, &dot)) {
    rest.unreduced &= ~field_set(dot.index);
    if (is_trace(dot))
      rest.coefficient = complex_multiply(
          graph, rest.coefficient, spin_two_trace(graph, contraction->operands[dot.index.number]));
    else
      contract_index(contraction, dot.index, wave_of(contraction, dot.partner));
  }
  if (!rest.unreduced) {
    if (rest.part)
      sum_indices(contraction, rest, 0);
    else
      reduce_result(contraction, rest);
    return;
  }
  const TensorVector index = {VECTOR_SECOND, (uint8_t)lowest_bit(rest.unreduced)};
  rest.unreduced &= ~field_set(index);
  for (int mu = 0; mu < 4; mu++) {
    contraction->waves[VECTOR_SECOND][index.number] = unit_vector(mu);
    contract_index(contraction, index, wave_of(contraction, index));
    reduce_operands(contraction, lowered(rest, mu));
  }
}

/* ---- The sum of the products */

static Wave part_total(Graph *graph, const ResultPart *part) {
  Wave total = part->direct;
  for (int k = 0; k < part->terms.count; k++)
    total = wave_fma(graph, part->terms.at[k].weight, &part->terms.at[k].vector, total);
  return total;
}

static Wave spin_two_total(const TensorContraction *contraction) {
  Graph *graph = contraction->graph;
  Wave total = spin_two_add_metric(graph, contraction->metric.direct.c[0], (Wave){0});
  for (int k = 0; k < contraction->parts.count; k++) {
    const ResultPart *part = &contraction->parts.at[k];
    const Wave own = part_total(graph, part);
    total = contraction->keeps_antisymmetric && !part->side
                ? spin_two_add_product(graph, &part->partner, &own, false, total)
                : spin_two_add_product(graph, &own, &part->partner,
                                       !contraction->keeps_antisymmetric, total);
  }
  return total;
}

Wave tensor_rule(Graph *graph, const Tensor *tensor, const TensorOperands *operands) {
  const int result = operands->result;
  TensorContraction contraction = {.graph = graph,
                                   .result = result,
                                   .fields = operands->count + 1,
                                   .keeps_antisymmetric = operands->keeps_antisymmetric};
  Wave *momenta = contraction.waves[VECTOR_MOMENTUM];
  Complex scalars = complex_real(VALUE_ONE);
  for (int k = 0; k < operands->count; k++) {
    const int field = k + (k >= result);
    contraction.operands[field] = &operands->waves[k];
    contraction.transverse |= (unsigned)(k < 2 && operands->transverse[k]) << field;
    contraction.waves[VECTOR_FIELD][field] = operands->waves[k];
    momenta[field] = line_momentum(operands->lines[k]);
    momenta[result] = wave_fma(graph, complex_real(-VALUE_ONE), &momenta[field], momenta[result]);
    if (has_bit(tensor->scalars, field))
      scalars = complex_multiply(graph, scalars, operands->waves[k].c[0]);
  }
  const bool has_spin_two = has_bit(tensor->spin_two, result);
  /* The fields and momenta come first, so that all tensors add them up in one order and can share
   * the partial sums. */
  ResultPart whole = {0};
  for (int kind = VECTOR_FIELD; kind <= VECTOR_MOMENTUM; kind++)
    for (int field = 0; field <= operands->count; field++)
      weight_of(graph, &whole, &contraction.waves[kind][field]);
  for (int k = 0; k < tensor->term_count; k++) {
    const TensorTerm *term = &tensor->terms[k];
    const Value real = graph_constant(graph, term->real);
    const Complex number = {real, graph_constant(graph, term->imaginary)};
    reduce_operands(
        &contraction,
        (OpenProduct){.product = &term->product,
                      .coefficient = operands->factors
                                         ? complex_multiply(graph, number, operands->factors[k])
                                         : number,
                      .dots = (1U << term->product.dot_count) - 1,
                      .unreduced = tensor->spin_two & ~(1U << result),
                      .open = {VECTOR_FIELD, (uint8_t)result},
                      .part = has_spin_two ? NULL : &whole});
  }
  const Wave total = has_spin_two ? spin_two_total(&contraction) : part_total(graph, &whole);
  return wave_scale(graph, scalars, &total);
}
