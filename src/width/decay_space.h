/* Multichannel phase space for a particle that decays at rest.
 *
 * A point is built by two-body splits. Each set of products chooses among the splits that its
 * vertices suggest, and draws the parts' masses from a mixture of a flat distribution and one for
 * each propagator. For h > e+ e- mu+ mu-, the set of all four splits into the two pairs, either of
 * which may be drawn first and so be the one on the Z's peak.
 *
 * All is in long double, so that even the peak of a tau is resolved. The collisions' sampler in
 * src/phasespace is not used, since it needs beams and compiled kernels. */
#ifndef SIGMAKIN_WIDTH_DECAY_SPACE_H
#define SIGMAKIN_WIDTH_DECAY_SPACE_H

#include "width/decay.h"

enum { MOST_DECAY_PRODUCTS = 7 };
enum { SPLIT_NUMBERS = 4, MOST_DECAY_NUMBERS = SPLIT_NUMBERS * (MOST_DECAY_PRODUCTS - 1) };

typedef struct DecaySpace DecaySpace;

typedef struct {
  long double momenta[MAX_LEGS][4];
  long double weight; /* its mean is the Lorentz-invariant phase space; 0 for a point to skip */
  int choice_count, choices[3 * (MAX_LEGS - 2)];
} DecayPoint;

DecaySpace *decay_space_create(Arena *arena, const Parent *parent, const Decay *decay);

/* Maps SPLIT_NUMBERS numbers in (0, 1) for each product but one to a point. */
void decay_space_draw(const DecaySpace *space, const double *numbers, DecayPoint *point);

/* Credits the choices that made a point with its weighted integrand. */
void decay_space_tally(DecaySpace *space, const DecayPoint *point, double value);

/* Makes each choice as likely as its share of the tallies, and then clears those. */
void decay_space_adapt(DecaySpace *space);

/* The momentum of either product of a two-body decay, from the three masses. */
long double two_body_momentum(long double mass, long double first, long double second);

#endif
