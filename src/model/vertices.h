/* The Standard Model's interactions in unitary gauge, as terms of the Lagrangian.
 *
 * A term is a coupling times a Lorentz and a colour structure of its fields. Its Feynman rule is
 * the sum over all ways to hand currents to equal fields. With D = d + i g A and plane waves of
 * incoming momentum, every coupling is real. */
#ifndef SIGMAKIN_MODEL_VERTICES_H
#define SIGMAKIN_MODEL_VERTICES_H

#include "model/factor.h"
#include "model/particles.h"
#include "support/arena.h"

enum { MAX_FIELDS = 4 };

typedef enum {
  LORENTZ_FFV,       /* row0 slash(V2) column1 */
  LORENTZ_FFV_LEFT,  /* the same, for the column's left-handed part */
  LORENTZ_FFV_RIGHT, /* and its right-handed part */
  LORENTZ_VVV,       /* (V0.V1) (p0 - p1).V2 + cyclic */
  LORENTZ_VVVV,      /* (V0.V1) (V2.V3) */
  LORENTZ_SCALARS    /* fields 0 and 1 contracted, times the others, which are scalars */
} Lorentz;

typedef enum {
  COLOUR_NONE,
  COLOUR_LINE,         /* quark 1 runs into antiquark 0 */
  COLOUR_GENERATOR,    /* the same, through gluon 2 */
  COLOUR_TRACE,        /* Tr(0 1 2), or Tr(0 1 2 3) */
  COLOUR_TRACE_CROSSED /* Tr(0 2 1 3) */
} ColourStructure;

typedef struct {
  int fields;
  int particle[MAX_FIELDS]; /* all incoming */
  Lorentz lorentz;
  ColourStructure colour;
  Factor coupling;
} Vertex;

typedef ARRAY(Vertex) Vertices;

/* Leaves out the vertices whose coupling is zero. */
Vertices vertices_list(Arena *arena, uint32_t zero_parameters);

#endif
