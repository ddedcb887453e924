/* A decay with explicit particles, and the propagators and vertices that contribute to it.
 *
 * Leg 0 is the parent, and a set of products is a bit mask of legs. In t > b e+ ve, the one
 * propagator is a w+ that turns into the legs 0xc. */
#ifndef SIGMAKIN_WIDTH_DECAY_H
#define SIGMAKIN_WIDTH_DECAY_H

#include "process/process.h"
#include "width/parent.h"

typedef struct {
  unsigned legs;
  int particle; /* outgoing */
} DecayLine;

/* A vertex, as the sets of legs into which it divides its own. */
typedef struct {
  int count;
  unsigned legs[MAX_FIELDS - 1];
} DecayVertex;

typedef struct {
  Process process;
  ARRAY(DecayLine) lines;
  ARRAY(DecayVertex) vertices; /* none if no diagram contributes */
  ParticleSet idle;            /* the propagators that only diagrams with a zero coupling have */
  double width, error;         /* in GeV, once partial.h has computed them */
} Decay;

/* Finds the lines and vertices of `decay->process`. It uses `scratch` and then clears it. */
void decay_find_diagrams(Arena *arena, Arena *scratch, const Parent *parent, Decay *decay);

/* Leaves out the diagrams that have one of these particles as a propagator. */
void decay_forbid(Arena *arena, Arena *scratch, const Parent *parent, const ParticleSet *particles,
                  Decay *decay);

static inline unsigned decay_products(const Decay *decay) {
  return (1U << decay->process.legs) - 2;
}

/* The sum of the masses of a set of products, in GeV. */
double decay_least_mass(const Parent *parent, const Decay *decay, unsigned legs);

/* Whether the parent is heavy enough to make the line's particle and the other products. */
bool decay_reaches(const Parent *parent, const Decay *decay, DecayLine line);

/* Fails if the width is infinite: for a soft or collinear product, or a resonance without a width.
 */
sk_status decay_check_finite(const Parent *parent, const Decay *decay, sk_error *error);

#endif
