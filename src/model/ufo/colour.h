/* Reduces a vertex's colour factor to a sum of flows (model/colour_flow.h), for SU(3).
 *
 *   f(a,b,c) = -2 i (Tr(a b c) - Tr(c b a))      d(a,b,c) = 2 (Tr(a b c) + Tr(c b a))
 *   T6(a,m,n) = 2 K6(m,i,j) T(a,j,k) K6Bar(n,k,i)
 *
 * K6 only names the two triplet indices of a sextet, and Epsilon is a junction. colour/network.h
 * removes the indices that are summed over. */
#ifndef SIGMAKIN_MODEL_UFO_COLOUR_H
#define SIGMAKIN_MODEL_UFO_COLOUR_H

#include "model/model.h"

typedef struct {
  ComplexNumber coefficient;
  VertexColour colour; /* its fields are the UFO vertex's particles, counted from 0 */
} ColourTerm;

typedef ARRAY(ColourTerm) ColourTerms;

/* `colours` has 1, 3, -3, 6, -6 or 8 for each of the vertex's `count` particles, which are
 * outgoing. */
sk_status ufo_colour(Arena *arena, const char *text, const int *colours, int count,
                     ColourTerms *terms, sk_error *error);

/* Returns the term with each of its `count` fields k renamed to name[k]. */
ColourTerm colour_term_renamed(ColourTerm term, const int *name, int count);

#endif
