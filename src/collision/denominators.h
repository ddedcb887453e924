/* Estimates of how small a subprocess's denominators get where they matter. */
#ifndef SIGMAKIN_COLLISION_DENOMINATORS_H
#define SIGMAKIN_COLLISION_DENOMINATORS_H

#include "collision/reach.h"

/* The propagator of two legs, over the square of the partons' energy. */
typedef struct {
  double size;
  /* The same over the energy times the propagator's own, to which its rounding is proportional if
   * it is formed from the difference of the legs' momenta. */
  double resolved_size;
  int leg; /* an outgoing one of the two, whose cuts would raise it */
} Denominator;

/* The least of each size; infinite if there is none. `leg` belongs to the second. */
Denominator denominators_least(Arena *scratch, const Reach *reach, const Parameters *parameters,
                               double energy);

#endif
