/* A particle that decays, with what all its decays share: the parameters at the scale of its mass,
 * and the vertices whose couplings are not zero for them. */
#ifndef SIGMAKIN_WIDTH_PARENT_H
#define SIGMAKIN_WIDTH_PARENT_H

#include "model/card.h"
#include "process/interactions.h"

/* The parameters of a job, and the card that explains any that are unknown. */
typedef struct {
  const Parameters *parameters;
  const Card *card;
  const IgnoredBlocks *ignored_blocks;
} WidthInputs;

typedef struct {
  const Model *model;
  int particle;
  double mass; /* in GeV */
  Parameters parameters;
  const Card *card;
  const IgnoredBlocks *ignored_blocks;
  const Interactions *interactions;
  const bool *is_coupled; /* for each of the model's vertices */
} Parent;

/* Its decays may have `most_products`. If `alpha_s` is 0, the parameter aS is taken as the value at
 * the Z mass, and is run to the particle's mass, as MadGraph does. Fails if that mass is unknown.
 */
sk_status parent_create(Arena *arena, WidthInputs inputs, int particle, int most_products,
                        double alpha_s, Parent **parent, sk_error *error);

/* The sum of the masses of some particles. An unknown mass counts as 0, so that a decay which may
 * be open is tried, and then refused for want of that mass. */
double parent_summed_mass(const Parent *parent, const int *particles, int count);

#endif
