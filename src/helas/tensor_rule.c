/* Each product of the tensor is evaluated as it stands, and a summed index is run through the four
 * unit vectors. That looks wasteful, but the graph folds the unit vectors' zeros away and computes
 * equal parts once, such as a dot product that many terms have. */
#include "helas/tensor_rule.h"

#include "helas/propagator.h"
#include "support/bits.h"

enum { VECTOR_KINDS = VECTOR_INDEX + 1 };

_Static_assert((int)MAX_SUMMED_INDICES <= MAX_FIELDS, "one array holds every kind of vector");

typedef struct {
  Graph *graph;
  int result;
  Wave waves[VECTOR_KINDS][MAX_FIELDS]; /* spinors and scalars count as VECTOR_FIELD too */
  /* The result so far is `total`, plus each vector times its weight. */
  Wave total;
  Complex weights[VECTOR_KINDS][MAX_FIELDS];
} TensorContraction;

static const Wave *wave_of(const TensorContraction *contraction, TensorVector vector) {
  return &contraction->waves[vector.kind][vector.number];
}

static bool is_result(const TensorContraction *contraction, TensorVector vector) {
  return vector.kind == VECTOR_FIELD && vector.number == contraction->result;
}

static Complex multiply(Graph *graph, Complex a, Complex b) {
  return complex_fma(graph, a, b, (Complex){0});
}

static Wave unit_vector(int mu) {
  Wave unit = {0};
  unit.c[mu].re = VALUE_ONE;
  return unit;
}

/* ---- Levi-Civita symbols */

static Complex minor(Graph *graph, const Wave *a, const Wave *b, int i, int j) {
  return complex_fma(graph, complex_negate(a->c[j]), b->c[i], multiply(graph, a->c[i], b->c[j]));
}

/* Returns the vector whose dot product with any x is det(a, b, c, x). */
static Wave dual(Graph *graph, const Wave *a, const Wave *b, const Wave *c) {
  Wave vector;
  for (int mu = 0; mu < 4; mu++) {
    const int i = mu == 0, j = 1 + (mu <= 1), k = 2 + (mu <= 2); /* the other three, ascending */
    Complex sum = multiply(graph, minor(graph, a, b, i, j), c->c[k]);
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
  const bool swaps = chain->chirality != CHIRALITY_BOTH && chain->slash_count % 2;
  const int chirality =
      swaps ? CHIRALITY_LEFT + CHIRALITY_RIGHT - chain->chirality : chain->chirality;
  Wave row = wave_project((Chirality)chirality, contraction->waves[VECTOR_FIELD][chain->row]);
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

static int place_of_result(const TensorContraction *contraction, const TensorVector *vectors,
                           int count) {
  for (int place = 0; place < count; place++)
    if (is_result(contraction, vectors[place]))
      return place;
  return -1;
}

/* Adds the product, with its summed indices at their present values. One of its factors holds the
 * resulting field and gives a wave, unless that field is a scalar. All others are numbers. */
static void add_product(TensorContraction *contraction, const TensorProduct *product,
                        Complex coefficient) {
  Graph *graph = contraction->graph;
  Complex number = complex_real(VALUE_ONE), *weight = NULL;
  Wave open = unit_vector(0);
  for (int k = 0; k < product->dot_count; k++) {
    const TensorVector *pair = product->dots[k];
    const int place = place_of_result(contraction, pair, 2);
    if (place >= 0)
      weight = &contraction->weights[pair[!place].kind][pair[!place].number];
    else
      number = multiply(graph, number,
                        wave_contract(graph, SPIN_VECTOR, wave_of(contraction, pair[0]),
                                      wave_of(contraction, pair[1]), (Complex){0}));
  }
  for (int k = 0; k < product->epsilon_count; k++) {
    const TensorVector *vectors = product->epsilons[k];
    const int place = place_of_result(contraction, vectors, 4);
    const Wave vector = epsilon_without(contraction, vectors, place >= 0 ? place : 3);
    if (place >= 0)
      open = vector;
    else
      number = multiply(graph, number,
                        wave_contract(graph, SPIN_VECTOR, &vector, wave_of(contraction, vectors[3]),
                                      (Complex){0}));
  }
  for (const DiracChain *chain = product->chains; chain < product->chains + product->chain_count;
       chain++) {
    const int place = place_of_result(contraction, chain->slashes, chain->slash_count);
    if (place >= 0)
      open = chain_without(contraction, chain, place);
    else if (chain->row == contraction->result)
      open = column_from(contraction, chain, 0);
    else if (chain->column == contraction->result)
      open = row_up_to(contraction, chain, chain->slash_count);
    else
      number = multiply(graph, number, chain_value(contraction, chain));
  }
  if (weight)
    *weight = complex_fma(graph, coefficient, number, *weight);
  else
    contraction->total =
        wave_fma(graph, multiply(graph, coefficient, number), &open, contraction->total);
}

/* Sums over the product's indices from number `index` on. */
static void sum_indices(TensorContraction *contraction, const TensorProduct *product, int index,
                        Complex coefficient) {
  if (index == product->index_count) {
    add_product(contraction, product, coefficient);
    return;
  }
  for (int mu = 0; mu < 4; mu++) {
    contraction->waves[VECTOR_INDEX][index] = unit_vector(mu);
    sum_indices(contraction, product, index + 1, mu ? complex_negate(coefficient) : coefficient);
  }
}

Wave tensor_rule(Graph *graph, const Tensor *tensor, int result, int count, const Wave *operands,
                 const Wave *const *lines) {
  TensorContraction contraction = {.graph = graph, .result = result};
  Wave *momenta = contraction.waves[VECTOR_MOMENTUM];
  Complex scalars = complex_real(VALUE_ONE);
  for (int k = 0; k < count; k++) {
    const int field = k + (k >= result);
    contraction.waves[VECTOR_FIELD][field] = operands[k];
    momenta[field] = line_momentum(lines[k]);
    momenta[result] = wave_fma(graph, complex_real(-VALUE_ONE), &momenta[field], momenta[result]);
    if (has_bit(tensor->scalars, field))
      scalars = multiply(graph, scalars, operands[k].c[0]);
  }
  for (const TensorTerm *term = tensor->terms; term < tensor->terms + tensor->term_count; term++) {
    const Value real = graph_constant(graph, term->real);
    sum_indices(&contraction, &term->product, 0,
                (Complex){real, graph_constant(graph, term->imaginary)});
  }
  for (int kind = VECTOR_FIELD; kind <= VECTOR_MOMENTUM; kind++)
    for (int field = 0; field <= count; field++)
      contraction.total = wave_fma(graph, contraction.weights[kind][field],
                                   &contraction.waves[kind][field], contraction.total);
  return wave_scale(graph, scalars, &contraction.total);
}
