/* Multiplies out a Lorentz structure or a colour factor, such as "Gamma(3,2,-1)*(ProjM(-1,1) -
 * 2*ProjP(-1,1))", into a sum of products of symbols with indices. */
#ifndef SIGMAKIN_MODEL_UFO_PRODUCTS_H
#define SIGMAKIN_MODEL_UFO_PRODUCTS_H

#include "model/formula.h"

enum { MAX_SYMBOLS = 16, MAX_SYMBOL_INDICES = 4, MAX_PRODUCTS = 20000 };

/* A positive index is a particle of the vertex, counted from 1. A negative one is summed over. */
typedef struct {
  const char *name;
  int count;
  int index[MAX_SYMBOL_INDICES];
} IndexedSymbol;

typedef struct {
  ComplexNumber coefficient;
  int count;
  const IndexedSymbol *symbols[MAX_SYMBOLS];
} SymbolProduct;

typedef ARRAY(SymbolProduct) SymbolProducts;

sk_status products_expand(Arena *arena, const char *text, SymbolProducts *products,
                          sk_error *error);

static inline bool symbol_is(const IndexedSymbol *symbol, const char *name, int count) {
  return symbol->count == count && strcmp(symbol->name, name) == 0;
}

/* Returns the text with a number from `first` on in place of each quoted name of an index, as in
 * Gamma(3, 2, 's1'). */
const char *with_numbered_indices(Arena *arena, const char *text, int first);

#endif
