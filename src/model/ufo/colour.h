/* Reduces a vertex's colour factor to strings and traces of generators, for SU(3).
 *
 *   f(a,b,c) = -2 i (Tr(a b c) - Tr(c b a))      d(a,b,c) = 2 (Tr(a b c) + Tr(c b a))
 *
 * and the Fierz identity removes the octet indices that are summed over. */
#ifndef SIGMAKIN_MODEL_UFO_COLOUR_H
#define SIGMAKIN_MODEL_UFO_COLOUR_H

#include "model/model.h"

typedef struct {
  ComplexNumber coefficient;
  VertexColour colour; /* its fields are the UFO vertex's particles, counted from 0 */
} ColourTerm;

typedef ARRAY(ColourTerm) ColourTerms;

/* `colours` has 1, 3, -3 or 8 for each of the vertex's `count` particles, which are outgoing. */
sk_status ufo_colour(Arena *arena, const char *text, const int *colours, int count,
                     ColourTerms *terms, sk_error *error);

#endif
