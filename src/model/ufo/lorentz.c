/* The conventions are those of MadGraph, for which the models are written: P is a particle's
 * outgoing momentum, Epsilon^0123 is -1, and Sigma is (i / 4) [gamma, gamma]. */
#include "model/ufo/lorentz.h"

#include <complex.h>
#include <stdlib.h>

enum { MAX_ENDS = 2 * MAX_FIELDS + 4 * MAX_SYMBOLS };

static const long double negligible = 1e-14L;

FieldOrder field_order(Integers spins) {
  FieldOrder order = {.count = spins.count};
  for (int k = 0; k < spins.count; k++) {
    order.fermions += spins.at[k] == 2;
    order.vectors += spins.at[k] == 3;
    order.spin_two += spins.at[k] == 5;
  }
  int fermion = 0, vector = order.fermions, spin_two = vector + order.vectors;
  int scalar = spin_two + order.spin_two;
  for (int k = 0; k < spins.count; k++)
    order.of_particle[k] = spins.at[k] == 2   ? fermion++ ^ !(order.fermions % 2)
                           : spins.at[k] == 3 ? vector++
                           : spins.at[k] == 5 ? spin_two++
                                              : scalar++;
  return order;
}

static unsigned fields_of_spin_two(const FieldOrder *order) {
  return ((1U << order->spin_two) - 1) << (order->fermions + order->vectors);
}

/* ---- One product */

/* A place where a Lorentz index stands. It is on a vector, or on a slot that a vector must fill. */
typedef struct {
  int index;
  TensorVector vector, *slot;
} IndexEnd;

typedef struct {
  const FieldOrder *order;
  const SymbolProduct *source;
  /* Gamma5 and Sigma are sums of two terms. Bit k says which of them symbol k stands for. */
  unsigned choices;
  unsigned used; /* a bit for each symbol that has been translated */
  int end_count;
  IndexEnd ends[MAX_ENDS];
  TensorProduct product;
  ComplexNumber coefficient;
  sk_error *error;
} ProductTranslation;

static sk_status refuse_indices(const ProductTranslation *translation) {
  return FAIL(translation->error, SK_ERROR_ARGUMENT,
              "its indices do not join up as those of its particles' spins must");
}

static sk_status refuse_size(const ProductTranslation *translation) {
  return FAIL(translation->error, SK_ERROR_LIMIT,
              "a product has more than %d dot products, %d Epsilons, %d Dirac matrices in a row or "
              "%d indices between those",
              MAX_DOTS, MAX_EPSILONS, MAX_SLASHES, MAX_SUMMED_INDICES);
}

/* Returns the field of a positive index, or NO_FIELD. */
static int field_of(const ProductTranslation *translation, int index) {
  const FieldOrder *order = translation->order;
  return index >= 1 && index <= order->count ? order->of_particle[index - 1] : NO_FIELD;
}

static void add_end(ProductTranslation *translation, IndexEnd end) {
  translation->ends[translation->end_count++] = end;
}

static sk_status momentum_of(ProductTranslation *translation, int index, TensorVector *vector) {
  if (field_of(translation, index) == NO_FIELD)
    return refuse_indices(translation);
  *vector = (TensorVector){VECTOR_MOMENTUM, (uint8_t)field_of(translation, index)};
  translation->coefficient *= -1;
  return SK_OK;
}

/* A projector to the left of a slash is the other projector to its right. */
static sk_status add_slash(ProductTranslation *translation, DiracChain *chain,
                           TensorVector **slot) {
  if (chain->slash_count == MAX_SLASHES)
    return refuse_size(translation);
  chain->chirality = (uint8_t)chirality_opposite((Chirality)chain->chirality);
  *slot = &chain->slashes[chain->slash_count++];
  return SK_OK;
}

static sk_status add_gamma(ProductTranslation *translation, DiracChain *chain, int index) {
  IndexEnd end = {.index = index};
  TRY(add_slash(translation, chain, &end.slot));
  add_end(translation, end);
  return SK_OK;
}

static bool is_diagonal(const IndexedSymbol *symbol) {
  return symbol_is(symbol, "ProjM", 2) || symbol_is(symbol, "ProjP", 2) ||
         symbol_is(symbol, "Gamma5", 2) || symbol_is(symbol, "Identity", 2);
}

static bool is_dirac_matrix(const IndexedSymbol *symbol) {
  return is_diagonal(symbol) || symbol_is(symbol, "Gamma", 3) || symbol_is(symbol, "PSlash", 3) ||
         symbol_is(symbol, "Sigma", 4);
}

static sk_status append_matrix(ProductTranslation *translation, DiracChain *chain, int number) {
  const IndexedSymbol *symbol = translation->source->symbols[number];
  const bool second = has_bit(translation->choices, number);
  if (symbol_is(symbol, "Gamma", 3))
    return add_gamma(translation, chain, symbol->index[0]);
  if (symbol_is(symbol, "PSlash", 3)) {
    TensorVector *slot = NULL;
    TRY(add_slash(translation, chain, &slot));
    return momentum_of(translation, symbol->index[2], slot);
  }
  translation->coefficient *= second ? -1 : 1;
  if (symbol_is(symbol, "Sigma", 4)) {
    translation->coefficient *= I / 4;
    TRY(add_gamma(translation, chain, symbol->index[second]));
    return add_gamma(translation, chain, symbol->index[!second]);
  }
  if (symbol_is(symbol, "Identity", 2))
    return SK_OK;
  const Chirality chirality =
      second || symbol_is(symbol, "ProjM", 2) ? CHIRALITY_LEFT : CHIRALITY_RIGHT;
  if (chain->chirality != CHIRALITY_BOTH && chain->chirality != chirality)
    translation->coefficient = 0;
  chain->chirality = (uint8_t)chirality;
  return SK_OK;
}

/* Finds the unused matrix whose left spinor index is `*index`, and moves on to its right one. A
 * diagonal matrix may be written either way round. Returns -1 if there is none. */
static int take_matrix(ProductTranslation *translation, int *index) {
  for (int k = 0; k < translation->source->count; k++) {
    const IndexedSymbol *symbol = translation->source->symbols[k];
    if (has_bit(translation->used, k) || !is_dirac_matrix(symbol))
      continue;
    /* The spinor indices come last, except that PSlash ends with its particle. */
    const int first = symbol_is(symbol, "PSlash", 3) ? 0 : symbol->count - 2;
    const int left = symbol->index[first], right = symbol->index[first + 1];
    if (left != *index && (right != *index || !is_diagonal(symbol)))
      continue;
    *index = left == *index ? right : left;
    translation->used |= 1U << k;
    return k;
  }
  return -1;
}

/* Follows the matrices from each row to its column. With four fermions, MadGraph adds the sign of
 * the permutation in which the columns come, so the models leave it out. */
static sk_status add_chains(ProductTranslation *translation) {
  const FieldOrder *order = translation->order;
  unsigned columns = 0;
  for (int particle = 1; particle <= order->count; particle++) {
    const int row = field_of(translation, particle);
    if (row >= order->fermions || row % 2)
      continue;
    DiracChain *chain = &translation->product.chains[translation->product.chain_count++];
    int index = particle;
    do {
      const int matrix = take_matrix(translation, &index);
      if (matrix < 0)
        return refuse_indices(translation);
      TRY(append_matrix(translation, chain, matrix));
    } while (index < 0);
    const int column = field_of(translation, index);
    if (column == NO_FIELD || column >= order->fermions || !(column % 2) ||
        has_bit(columns, column))
      return refuse_indices(translation);
    chain->row = (uint8_t)row;
    chain->column = (uint8_t)column;
    translation->coefficient *= bit_count(columns >> column) % 2 ? -1 : 1;
    columns |= 1U << column;
  }
  return SK_OK;
}

/* Adds the ends of the fields of spin 1 and 2, the momenta and the Epsilons. */
static sk_status add_other_ends(ProductTranslation *translation) {
  const FieldOrder *order = translation->order;
  for (int particle = 1; particle <= order->count; particle++) {
    const int field = field_of(translation, particle);
    if (field >= order->fermions && field < order->fermions + order->vectors)
      add_end(translation, (IndexEnd){particle, {VECTOR_FIELD, (uint8_t)field}, NULL});
    for (int side = 0; side < 2 && has_bit(fields_of_spin_two(order), field); side++)
      add_end(translation, (IndexEnd){particle + (side + 1) * SPIN_TWO_INDEX,
                                      {side ? VECTOR_SECOND : VECTOR_FIELD, (uint8_t)field},
                                      NULL});
  }
  for (int k = 0; k < translation->source->count; k++) {
    const IndexedSymbol *symbol = translation->source->symbols[k];
    TensorProduct *product = &translation->product;
    if (symbol_is(symbol, "P", 2)) {
      IndexEnd end = {.index = symbol->index[0]};
      TRY(momentum_of(translation, symbol->index[1], &end.vector));
      add_end(translation, end);
    } else if (symbol_is(symbol, "Epsilon", 4)) {
      if (product->epsilon_count == MAX_EPSILONS)
        return refuse_size(translation);
      for (int place = 0; place < 4; place++)
        add_end(translation, (IndexEnd){.index = symbol->index[place],
                                        .slot = &product->epsilons[product->epsilon_count][place]});
      product->epsilon_count++;
    } else if (!has_bit(translation->used, k) && !symbol_is(symbol, "Metric", 2)) {
      return is_dirac_matrix(symbol) ? refuse_indices(translation)
                                     : FAIL(translation->error, SK_ERROR_ARGUMENT,
                                            "%.100s is not supported", symbol->name);
    }
  }
  return SK_OK;
}

/* Returns the end that is joined to end number `first`, through any metrics, or -1. */
static int find_partner(ProductTranslation *translation, int first) {
  for (int index = translation->ends[first].index;;) {
    for (int k = first + 1; k < translation->end_count; k++)
      if (translation->ends[k].index == index)
        return k;
    int k = 0;
    const IndexedSymbol *const *symbols = translation->source->symbols;
    while (k < translation->source->count &&
           (has_bit(translation->used, k) || !symbol_is(symbols[k], "Metric", 2) ||
            (symbols[k]->index[0] != index && symbols[k]->index[1] != index)))
      k++;
    if (k == translation->source->count)
      return -1;
    translation->used |= 1U << k;
    index = symbols[k]->index[symbols[k]->index[0] == index];
  }
}

static int compare_vectors(const void *a, const void *b) {
  return memcmp(a, b, sizeof(TensorVector));
}

static int compare_dots(const void *a, const void *b) {
  return memcmp(a, b, 2 * sizeof(TensorVector));
}

static sk_status join(ProductTranslation *translation, IndexEnd a, IndexEnd b) {
  TensorProduct *product = &translation->product;
  if (a.slot && b.slot) {
    if (product->index_count == MAX_SUMMED_INDICES)
      return refuse_size(translation);
    *a.slot = *b.slot = (TensorVector){VECTOR_INDEX, product->index_count++};
  } else if (a.slot || b.slot) {
    *(a.slot ? a.slot : b.slot) = a.slot ? b.vector : a.vector;
  } else {
    if (product->dot_count == MAX_DOTS)
      return refuse_size(translation);
    TensorVector *pair = product->dots[product->dot_count++];
    pair[0] = a.vector;
    pair[1] = b.vector;
    qsort(pair, 2, sizeof *pair, compare_vectors);
  }
  return SK_OK;
}

/* Whether no Lorentz index stands more than twice, which would leave open what is contracted. */
static bool has_clear_indices(const ProductTranslation *translation) {
  int indices[MAX_ENDS + 2 * MAX_SYMBOLS], count = 0;
  for (int k = 0; k < translation->end_count; k++)
    indices[count++] = translation->ends[k].index;
  for (int k = 0; k < translation->source->count; k++)
    for (int side = 0; side < 2 && symbol_is(translation->source->symbols[k], "Metric", 2); side++)
      indices[count++] = translation->source->symbols[k]->index[side];
  for (int k = 0; k < count; k++) {
    int times = 0;
    for (int other = 0; other < count; other++)
      times += indices[other] == indices[k];
    if (times != 2)
      return false;
  }
  return true;
}

static sk_status translate_product(ProductTranslation *translation) {
  TRY(add_chains(translation));
  TRY(add_other_ends(translation));
  if (!has_clear_indices(translation))
    return refuse_indices(translation);
  for (int first = 0; first < translation->end_count; first++) {
    if (!translation->ends[first].index)
      continue;
    const int second = find_partner(translation, first);
    if (second < 0)
      return refuse_indices(translation);
    translation->ends[second].index = 0;
    TRY(join(translation, translation->ends[first], translation->ends[second]));
  }
  for (int k = 0; k < translation->source->count; k++)
    if (!has_bit(translation->used, k) && symbol_is(translation->source->symbols[k], "Metric", 2))
      return refuse_indices(translation);
  TensorProduct *product = &translation->product;
  qsort(product->dots, product->dot_count, sizeof *product->dots, compare_dots);
  return SK_OK;
}

/* ---- The sum of the products */

typedef struct {
  Table products;
  ARRAY(ComplexNumber) coefficients;
} ProductSum;

static sk_status add_product(Arena *arena, const FieldOrder *order, const SymbolProduct *source,
                             ProductSum *sum, sk_error *error) {
  unsigned sums = 0;
  for (int k = 0; k < source->count; k++)
    if (symbol_is(source->symbols[k], "Gamma5", 2) || symbol_is(source->symbols[k], "Sigma", 4))
      sums |= 1U << k;
  if (bit_count(sums) > MAX_SLASHES)
    return FAIL(error, SK_ERROR_LIMIT, "a product has more than %d of Gamma5 and Sigma",
                MAX_SLASHES);
  unsigned choices = 0;
  do {
    ProductTranslation translation = {.order = order,
                                      .source = source,
                                      .choices = choices,
                                      .coefficient = source->coefficient,
                                      .error = error};
    TRY(translate_product(&translation));
    const int number =
        table_intern(arena, &sum->products, &translation.product, sizeof translation.product);
    if (number == sum->coefficients.count)
      PUSH(arena, sum->coefficients, 0);
    sum->coefficients.at[number] += translation.coefficient;
    choices = (choices - sums) & sums;
  } while (choices);
  return SK_OK;
}

sk_status ufo_tensor(Arena *arena, const FieldOrder *order, SymbolProducts products, Tensor *tensor,
                     sk_error *error) {
  ProductSum sum = {0};
  for (int k = 0; k < products.count; k++)
    TRY(add_product(arena, order, &products.at[k], &sum, error));
  ARRAY(TensorTerm) terms = {0};
  for (int k = 0; k < sum.coefficients.count; k++) {
    const ComplexNumber factor = sum.coefficients.at[k];
    const TensorProduct *product = sum.products.keys.at[k].data;
    if (cabsl(factor) > negligible)
      PUSH(arena, terms, (TensorTerm){creall(factor), cimagl(factor), *product});
  }
  const int with_spin = order->fermions + order->vectors + order->spin_two;
  *tensor = (Tensor){terms.count, terms.at, (1U << order->count) - (1U << with_spin),
                     fields_of_spin_two(order)};
  return SK_OK;
}

/* ---- Fast forms */

/* Adds the product to `parts` if it is one of their forms, other than the three-vector vertex. */
static bool add_as_form(const FieldOrder *order, const TensorProduct *product, ComplexNumber factor,
                        LorentzParts *parts) {
  if (product->epsilon_count || 2 * product->dot_count != (order->fermions ? 0 : order->vectors) ||
      order->count > 4 || order->spin_two)
    return false;
  if (order->fermions) {
    const DiracChain *chain = product->chains;
    if (order->count != 3 || chain->slash_count != order->vectors)
      return false;
    parts->coefficient[FORM_LEFT] += chain->chirality == CHIRALITY_RIGHT ? 0 : factor;
    parts->coefficient[FORM_RIGHT] += chain->chirality == CHIRALITY_LEFT ? 0 : factor;
  } else {
    parts->coefficient[order->vectors == 4 ? FORM_VVVV + product->dots[0][1].number - 1
                                           : FORM_SCALARS] += factor;
  }
  return true;
}

/* Returns the sign that the product has in LORENTZ_VVV, or 0 if it is none of its six terms. */
static int sign_in_cubic(const TensorProduct *product) {
  if (product->dot_count != 2 || product->epsilon_count)
    return 0;
  const TensorVector *mixed = product->dots[product->dots[0][1].kind == VECTOR_FIELD];
  if (mixed[0].kind != VECTOR_FIELD || mixed[1].kind != VECTOR_MOMENTUM)
    return 0;
  const int step = (mixed[1].number + 3 - mixed[0].number) % 3;
  return step == 2 ? -1 : step;
}

static bool add_as_cubic(const FieldOrder *order, const TensorTerm *terms, int count,
                         LorentzParts *parts) {
  if (order->count != 3 || order->vectors != 3 || count != 6)
    return false;
  const ComplexNumber common =
      sign_in_cubic(&terms->product) * (terms->real + I * terms->imaginary);
  for (const TensorTerm *term = terms; term < terms + count; term++)
    if (cabsl(sign_in_cubic(&term->product) * common - (term->real + I * term->imaginary)) >
        negligible)
      return false;
  parts->coefficient[FORM_VVV] = common;
  return true;
}

static sk_status translate(UfoTranslation *ufo, Arena *arena, const UfoLorentz *lorentz,
                           LorentzParts *parts, sk_error *error) {
  const FieldOrder order = field_order(lorentz->spins);
  if (order.fermions % 2)
    return FAIL(error, SK_ERROR_ARGUMENT, "it has an odd number of fermions");
  SymbolProducts products;
  TRY(products_expand(arena, lorentz->structure, &products, error));
  Tensor tensor;
  TRY(ufo_tensor(arena, &order, products, &tensor, error));
  ARRAY(TensorTerm) rest = {0};
  for (int k = 0; k < tensor.term_count; k++) {
    const TensorTerm *term = &tensor.terms[k];
    if (!add_as_form(&order, &term->product, term->real + I * term->imaginary, parts))
      PUSH(arena, rest, *term);
  }
  if (!rest.count || add_as_cubic(&order, rest.at, rest.count, parts))
    return SK_OK;
  if (ufo->builder->tensors.count == UINT16_MAX)
    return FAIL(error, SK_ERROR_LIMIT, "the model has more than %d Lorentz structures", UINT16_MAX);
  tensor.term_count = rest.count;
  tensor.terms = arena_copy(ufo->kept, rest.at, sizeof *rest.at * (size_t)rest.count);
  parts->tensor = builder_add_tensor(ufo->builder, tensor);
  parts->coefficient[FORM_TENSOR] = 1;
  return SK_OK;
}

sk_status ufo_lorentz(UfoTranslation *ufo, const UfoLorentz *lorentz, LorentzParts *parts,
                      sk_error *error) {
  *parts = (LorentzParts){0};
  if (lorentz->origin.fault)
    return FAIL(error, SK_ERROR_ARGUMENT, "%s", lorentz->origin.fault);
  if (lorentz->has_form_factors)
    return FAIL(error, SK_ERROR_ARGUMENT, "form factors are not supported");
  const sk_status status = translate(ufo, ufo->brief, lorentz, parts, error);
  arena_clear(ufo->brief);
  return status;
}
