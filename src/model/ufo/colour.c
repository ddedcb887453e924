#include "model/ufo/colour.h"

#include "model/ufo/products.h"
#include "support/error.h"

#include <complex.h>

enum { N = 3, MAX_TRACES = 6, MAX_MATRICES = 3 * MAX_SYMBOLS, UNIT = 0 };

/* Indices of the file are far smaller, so these cannot clash with them. */
enum { FIRST_OWN_INDEX = -1000000 };

/* A generator with an octet index, or the unit matrix. */
typedef struct {
  int octet, left, right;
} ColourMatrix;

typedef struct {
  ComplexNumber coefficient;
  int count;
  ColourMatrix at[MAX_MATRICES];
} MatrixProduct;

typedef struct {
  Arena *arena;
  const int *colours;
  int count;
  ColourKind kind;
  ColourTerms *terms;
  sk_error *error;
} ColourReduction;

static sk_status refuse_indices(const ColourReduction *reduction) {
  return FAIL(reduction->error, SK_ERROR_ARGUMENT,
              "its indices do not join up as those of its particles' colours must");
}

static int colour_of(const ColourReduction *reduction, int index) {
  return index >= 1 && index <= reduction->count ? reduction->colours[index - 1] : 0;
}

/* ---- Products of matrices without summed octets */

static int find_by_left(const MatrixProduct *product, uint64_t used, int index) {
  for (int k = 0; k < product->count; k++)
    if (product->at[k].left == index && !(used >> k & 1))
      return k;
  return -1;
}

/* Follows the string or trace whose first left index is `start`, and links its particles. */
static sk_status follow(const ColourReduction *reduction, const MatrixProduct *product, int start,
                        uint64_t *used, ColourTerm *term) {
  int *follower = term->colour.follower;
  int first = start > 0 ? start - 1 : NO_FIELD, last = first, index = start;
  do {
    const int k = find_by_left(product, *used, index);
    if (k < 0)
      return refuse_indices(reduction);
    *used |= 1ULL << k;
    index = product->at[k].right;
    const int octet = product->at[k].octet;
    if (octet == UNIT)
      continue;
    if (colour_of(reduction, octet) != 8 || follower[octet - 1] != NO_FIELD || octet - 1 == last)
      return refuse_indices(reduction);
    *(last == NO_FIELD ? &first : &follower[last]) = octet - 1;
    last = octet - 1;
  } while (index < 0 && index != start);
  if (start > 0 ? colour_of(reduction, index) != -3 : index != start)
    return refuse_indices(reduction);
  if (last != NO_FIELD)
    follower[last] = start > 0 ? index - 1 : first;
  /* The trace of the unit matrix is N, and that of one generator 0. */
  if (start < 0 && first == last)
    term->coefficient *= first == NO_FIELD ? N : 0;
  return SK_OK;
}

static sk_status add_term(const ColourReduction *reduction, const MatrixProduct *product) {
  ColourTerm term = {product->coefficient, {.kind = reduction->kind}};
  for (int field = 0; field < MAX_FIELDS; field++)
    term.colour.follower[field] = NO_FIELD;
  uint64_t used = 0;
  for (int particle = 1; particle <= reduction->count; particle++)
    if (colour_of(reduction, particle) == 3)
      TRY(follow(reduction, product, particle, &used, &term));
  for (int k = 0; k < product->count; k++)
    if (!(used >> k & 1))
      TRY(product->at[k].left < 0 ? follow(reduction, product, product->at[k].left, &used, &term)
                                  : refuse_indices(reduction));
  for (int field = 0; field < reduction->count; field++) {
    int predecessors = 0;
    for (int other = 0; other < reduction->count; other++)
      predecessors += term.colour.follower[other] == field;
    if (predecessors != (reduction->colours[field] == 8 || reduction->colours[field] == -3))
      return refuse_indices(reduction);
  }
  for (int k = 0; k < reduction->terms->count; k++)
    if (memcmp(&reduction->terms->at[k].colour, &term.colour, sizeof term.colour) == 0) {
      reduction->terms->at[k].coefficient += term.coefficient;
      return SK_OK;
    }
  PUSH(reduction->arena, *reduction->terms, term);
  return SK_OK;
}

/* Applies T^a_ij T^a_kl = (d_il d_kj - d_ij d_kl / N) / 2 to each summed octet in turn. */
static sk_status apply_fierz(const ColourReduction *reduction, MatrixProduct product) {
  int first = 0;
  while (first < product.count && product.at[first].octet >= 0)
    first++;
  if (first == product.count)
    return add_term(reduction, &product);
  int second = first + 1;
  while (second < product.count && product.at[second].octet != product.at[first].octet)
    second++;
  if (second == product.count)
    return refuse_indices(reduction);
  product.at[first].octet = product.at[second].octet = UNIT;
  MatrixProduct crossed = product;
  crossed.at[first].right = product.at[second].right;
  crossed.at[second].right = product.at[first].right;
  crossed.coefficient /= 2;
  product.coefficient /= -2 * N;
  TRY(apply_fierz(reduction, crossed));
  return apply_fierz(reduction, product);
}

/* ---- Symbols */

static void add_trace(MatrixProduct *product, const int *octets, int count, bool reversed) {
  const int base = FIRST_OWN_INDEX - product->count;
  for (int k = 0; k < count; k++)
    product->at[product->count++] =
        (ColourMatrix){octets[reversed ? count - 1 - k : k], base - k, base - (k + 1) % count};
}

/* Writes the symbols from number `next` on as matrices, with each trace of an f or a d in turn. */
static sk_status add_symbols(const ColourReduction *reduction, const SymbolProduct *source,
                             int next, MatrixProduct product) {
  if (next == source->count)
    return apply_fierz(reduction, product);
  const IndexedSymbol *symbol = source->symbols[next];
  const int *index = symbol->index;
  const int first = colour_of(reduction, index[0]), second = colour_of(reduction, index[1]);
  const bool is_f = symbol_is(symbol, "f", 3);
  if (is_f || symbol_is(symbol, "d", 3)) {
    MatrixProduct reversed = product;
    add_trace(&reversed, index, 3, true);
    reversed.coefficient *= is_f ? 2 * I : 2;
    TRY(add_symbols(reduction, source, next + 1, reversed));
    add_trace(&product, index, 3, false);
    product.coefficient *= is_f ? -2 * I : 2;
  } else if (symbol_is(symbol, "T", 3)) {
    product.at[product.count++] = (ColourMatrix){index[0], index[1], index[2]};
  } else if (symbol_is(symbol, "Identity", 2) && (first == 8 || second == 8)) {
    add_trace(&product, index, 2, false);
    product.coefficient *= 2;
  } else if (symbol_is(symbol, "Identity", 2)) {
    const bool swapped = first == -3 || second == 3;
    product.at[product.count++] = (ColourMatrix){UNIT, index[swapped], index[!swapped]};
  } else {
    return FAIL(reduction->error, SK_ERROR_ARGUMENT, "the colour tensor %.100s is not supported",
                symbol->name);
  }
  return add_symbols(reduction, source, next + 1, product);
}

/* Whether a product of structure constants joins them all to each other. */
static bool is_connected(const SymbolProduct *product) {
  unsigned reached = 1;
  for (int round = 1; round < product->count; round++)
    for (int a = 0; a < product->count; a++)
      for (int b = 0; b < product->count && has_bit(reached, a); b++)
        for (int k = 0; k < 9; k++)
          reached |=
              (unsigned)(product->symbols[a]->index[k / 3] == product->symbols[b]->index[k % 3])
              << b;
  return bit_count(reached) == product->count;
}

static ColourKind kind_of(const ColourReduction *reduction, const SymbolProduct *product) {
  int octets = 0, structure_constants = 0;
  for (int field = 0; field < reduction->count; field++)
    octets += reduction->colours[field] == 8;
  for (int k = 0; k < product->count; k++)
    structure_constants += symbol_is(product->symbols[k], "f", 3);
  if (product->count == 1 && octets == 2 && symbol_is(product->symbols[0], "Identity", 2))
    return COLOUR_OCTET_PAIR;
  if (!product->count || structure_constants < product->count)
    return COLOUR_GENERAL;
  return product->count == octets - 2 && is_connected(product) ? COLOUR_CHAIN : COLOUR_COMMUTATOR;
}

sk_status ufo_colour(Arena *arena, const char *text, const int *colours, int count,
                     ColourTerms *terms, sk_error *error) {
  *terms = (ColourTerms){0};
  ColourReduction reduction = {arena, colours, count, COLOUR_GENERAL, terms, error};
  SymbolProducts products;
  TRY(products_expand(arena, text, &products, error));
  if (products.count > MAX_SYMBOLS)
    return FAIL(error, SK_ERROR_LIMIT, "it has more than %d terms", MAX_SYMBOLS);
  for (const SymbolProduct *p = products.at; p < products.at + products.count; p++) {
    if (p->count > MAX_TRACES)
      return FAIL(error, SK_ERROR_LIMIT, "a product has more than %d colour tensors", MAX_TRACES);
    reduction.kind = kind_of(&reduction, p);
    TRY(add_symbols(&reduction, p, 0, (MatrixProduct){.coefficient = p->coefficient}));
  }
  int kept = 0;
  for (int k = 0; k < terms->count; k++)
    if (cabsl(terms->at[k].coefficient) > 1e-14L)
      terms->at[kept++] = terms->at[k];
  terms->count = kept;
  return SK_OK;
}
