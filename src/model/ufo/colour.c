#include "model/ufo/colour.h"

#include "colour/flow.h"
#include "model/ufo/products.h"
#include "support/error.h"

#include <complex.h>
#include <stdlib.h>

/* Each summed octet or sextet doubles the work, and so does each f or d. A product may have this
 * many tensors that only join three triplets or sextets, and as many others. */
enum { MAX_TENSORS = 6, MAX_INDICES = 3 * 2 * MAX_TENSORS };

_Static_assert(FLOW_LEGS + MAX_INDICES + 2 * MAX_TENSORS <= MAX_PAIRS,
               "a network has room for every index and junction");

typedef enum {
  TENSOR_F,
  TENSOR_D,
  TENSOR_GENERATOR,
  TENSOR_IDENTITY,
  TENSOR_CLEBSCH,
  TENSOR_EPSILON
} ColourTensorKind;

/* Each index has the colour of an outgoing particle that could stand there. */
typedef struct {
  const char *name;
  ColourTensorKind kind;
  int count, colours[3];
  int nodes[3]; /* in the network */
} ColourTensor;

static const ColourTensor known_tensors[] = {{"f", TENSOR_F, 3, {8, 8, 8}, {0}},
                                             {"d", TENSOR_D, 3, {8, 8, 8}, {0}},
                                             {"T", TENSOR_GENERATOR, 3, {8, 3, -3}, {0}},
                                             {"T6", TENSOR_GENERATOR, 3, {8, 6, -6}, {0}},
                                             {"Identity", TENSOR_IDENTITY, 2, {3, -3}, {0}},
                                             {"K6", TENSOR_CLEBSCH, 3, {6, -3, -3}, {0}},
                                             {"K6Bar", TENSOR_CLEBSCH, 3, {-6, 3, 3}, {0}},
                                             {"Epsilon", TENSOR_EPSILON, 3, {3, 3, 3}, {0}},
                                             {"EpsilonBar", TENSOR_EPSILON, 3, {-3, -3, -3}, {0}}};

/* An index that has occurred once, and the colour and node that its next occurrence must have. */
typedef struct {
  int index, colour, node;
} OpenIndex;

typedef struct {
  Arena *arena;
  const int *colours;
  int count;
  ColourTerms *terms;
  WeightedFlows flows; /* room to work in */
  sk_error *error;
  /* The rest is for one product. */
  ColourKind kind;
  int tensor_count, open_count;
  ColourTensor tensors[MAX_SYMBOLS];
  OpenIndex open[MAX_FIELDS + MAX_INDICES];
} ColourReduction;

static sk_status refuse_indices(const ColourReduction *reduction) {
  return FAIL(reduction->error, SK_ERROR_ARGUMENT,
              "its indices do not join up as those of its particles' colours must");
}

static int conjugate_colour(int colour) {
  return colour == 8 ? colour : -colour;
}

/* ---- Tensors and their indices */

static OpenIndex *find_open(ColourReduction *reduction, int index) {
  for (int k = 0; k < reduction->open_count; k++)
    if (reduction->open[k].index == index)
      return &reduction->open[k];
  return NULL;
}

/* An identity has the colours of what it joins. K6 and Epsilon are real, so they too take those,
 * whether or not the file has the right one of their two names. */
static void adapt_colours(ColourReduction *reduction, const IndexedSymbol *symbol,
                          ColourTensor *tensor) {
  for (int k = 0; k < tensor->count; k++) {
    const OpenIndex *open = find_open(reduction, symbol->index[k]);
    if (!open || !open->colour)
      continue;
    if (tensor->kind == TENSOR_IDENTITY) {
      tensor->colours[k] = open->colour;
      tensor->colours[!k] = conjugate_colour(open->colour);
    } else if (tensor->kind >= TENSOR_CLEBSCH && open->colour == -tensor->colours[k]) {
      for (int other = 0; other < tensor->count; other++)
        tensor->colours[other] *= -1;
    }
    return;
  }
}

static sk_status find_tensors(ColourReduction *reduction, const SymbolProduct *product) {
  const ColourTensor *end = known_tensors + sizeof known_tensors / sizeof *known_tensors;
  int counts[2] = {0};
  reduction->tensor_count = product->count;
  for (int k = 0; k < product->count; k++) {
    const ColourTensor *known = known_tensors;
    while (known < end && !symbol_is(product->symbols[k], known->name, known->count))
      known++;
    if (known == end)
      return FAIL(reduction->error, SK_ERROR_ARGUMENT, "the colour tensor %.100s is not supported",
                  product->symbols[k]->name);
    if (++counts[known->kind >= TENSOR_CLEBSCH] > MAX_TENSORS)
      return FAIL(reduction->error, SK_ERROR_LIMIT, "a product has more than %d of %s", MAX_TENSORS,
                  known->kind >= TENSOR_CLEBSCH ? "K6, Epsilon and their conjugates"
                                                : "Identity, T, T6, f and d");
    reduction->tensors[k] = *known;
  }
  return SK_OK;
}

/* Finds the node of one occurrence of an index. An index that is complete gets the colour 0. */
static sk_status join_index(ColourReduction *reduction, Network *network, int index, int colour,
                            int *node) {
  OpenIndex *open = find_open(reduction, index);
  if (open && open->colour == colour) {
    *node = open->node;
    open->colour = 0;
    return SK_OK;
  }
  if (open || index > 0)
    return refuse_indices(reduction);
  *node = network_add_pair(network);
  network_sum_over(network, *node, abs(colour));
  reduction->open[reduction->open_count++] =
      (OpenIndex){index, conjugate_colour(colour), node_partner(*node)};
  return SK_OK;
}

/* Each coloured particle must occur once, and each summed index twice, with conjugate colours. */
static sk_status join_indices(ColourReduction *reduction, const SymbolProduct *product,
                              Network *network) {
  reduction->open_count = 0;
  for (int field = 0; field < reduction->count; field++)
    if (reduction->colours[field] != 1)
      reduction->open[reduction->open_count++] =
          (OpenIndex){field + 1, reduction->colours[field], node_of_leg(field)};
  /* Identities go last, so that the others have told the colours of their indices. */
  for (int identities = 0; identities < 2; identities++)
    for (int t = 0; t < product->count; t++) {
      ColourTensor *tensor = &reduction->tensors[t];
      if ((tensor->kind == TENSOR_IDENTITY) != identities)
        continue;
      adapt_colours(reduction, product->symbols[t], tensor);
      for (int k = 0; k < tensor->count; k++)
        TRY(join_index(reduction, network, product->symbols[t]->index[k], tensor->colours[k],
                       &tensor->nodes[k]));
    }
  for (int k = 0; k < reduction->open_count; k++)
    if (reduction->open[k].colour)
      return refuse_indices(reduction);
  return SK_OK;
}

/* ---- The network of a product */

static void add_string(Network *network, int from, int to) {
  network_link(network, node_partner(from), to);
}

static void add_trace(Network *network, const ColourTensor *tensor, bool reversed) {
  for (int k = 0; k < tensor->count; k++) {
    const int own = tensor->nodes[k], next = tensor->nodes[(k + 1) % tensor->count];
    add_string(network, reversed ? next : own, reversed ? own : next);
  }
}

/* Adds any tensor but f and d, and returns its factor. Strings run from colour to anticolour. A
 * sextet's two strings are made symmetric where it is summed over, so one order is enough here. */
static int add_plain_tensor(Network *network, const ColourTensor *tensor) {
  const int *node = tensor->nodes, first = tensor->colours[0];
  if (tensor->kind == TENSOR_EPSILON) {
    int ends[3];
    for (int k = 0; k < 3; k++)
      ends[k] = first > 0 ? node_partner(node[k]) : node[k];
    network_add_junction(network, ends, first < 0);
    return 1;
  }
  if (tensor->kind == TENSOR_CLEBSCH) {
    for (int k = 1; k <= 2; k++) {
      const int sextet = k == 1 ? node[0] : node_partner(node[0]);
      add_string(network, first > 0 ? sextet : node[k], first > 0 ? node[k] : sextet);
    }
    return 1;
  }
  if (tensor->kind == TENSOR_IDENTITY && first == 8) {
    add_trace(network, tensor, false);
    return 2;
  }
  const bool is_generator = tensor->kind == TENSOR_GENERATOR;
  const int from = node[is_generator ? 1 : first < 0], to = node[is_generator ? 2 : first > 0];
  add_string(network, from, is_generator ? node[0] : to);
  if (is_generator)
    add_string(network, node[0], to);
  if (abs(tensor->colours[1]) != 6)
    return 1;
  add_string(network, node_partner(from), node_partner(to));
  return is_generator ? 2 : 1;
}

static void add_term(ColourReduction *reduction, ColourTerm term) {
  for (int k = 0; k < reduction->terms->count; k++)
    if (memcmp(&reduction->terms->at[k].colour, &term.colour, sizeof term.colour) == 0) {
      reduction->terms->at[k].coefficient += term.coefficient;
      return;
    }
  PUSH(reduction->arena, *reduction->terms, term);
}

/* Adds the tensors from number `next` on, with each trace of an f or a d in turn. */
static void add_tensors(ColourReduction *reduction, int next, Network network,
                        ComplexNumber coefficient) {
  for (; next < reduction->tensor_count; next++) {
    const ColourTensor *tensor = &reduction->tensors[next];
    if (tensor->kind > TENSOR_D) {
      coefficient *= add_plain_tensor(&network, tensor);
      continue;
    }
    Network reversed = network;
    add_trace(&reversed, tensor, true);
    add_tensors(reduction, next + 1, reversed,
                coefficient * (tensor->kind == TENSOR_F ? 2 * I : 2));
    add_trace(&network, tensor, false);
    coefficient *= tensor->kind == TENSOR_F ? -2 * I : 2;
  }
  reduction->flows.count = 0;
  network_reduce(reduction->arena, &network, &reduction->flows);
  for (int k = 0; k < reduction->flows.count; k++) {
    const WeightedFlow *own = &reduction->flows.at[k];
    const long double weight = (long double)own->numerator / (long double)own->denominator;
    add_term(reduction, (ColourTerm){coefficient * weight, {reduction->kind, own->flow}});
  }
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
  ColourReduction reduction = {
      .arena = arena, .colours = colours, .count = count, .terms = terms, .error = error};
  SymbolProducts products;
  TRY(products_expand(arena, text, &products, error));
  if (products.count > MAX_SYMBOLS)
    return FAIL(error, SK_ERROR_LIMIT, "it has more than %d terms", MAX_SYMBOLS);
  for (const SymbolProduct *p = products.at; p < products.at + products.count; p++) {
    Network network = network_create();
    TRY(find_tensors(&reduction, p));
    TRY(join_indices(&reduction, p, &network));
    reduction.kind = kind_of(&reduction, p);
    add_tensors(&reduction, 0, network, p->coefficient);
  }
  int kept = 0;
  for (int k = 0; k < terms->count; k++)
    if (cabsl(terms->at[k].coefficient) > 1e-14L)
      terms->at[kept++] = terms->at[k];
  terms->count = kept;
  return SK_OK;
}

ColourTerm colour_term_renamed(ColourTerm term, const int *name, int count) {
  signed char names[MAX_LEGS] = {0};
  for (int field = 0; field < count; field++)
    names[field] = (signed char)name[field];
  ColourTerm renamed = term;
  renamed.coefficient *= flow_rename(&term.colour.flow, names, false, &renamed.colour.flow);
  return renamed;
}
