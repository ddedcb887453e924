/* Estimates how small the denominators of a subprocess's propagators get in the regions that
 * contribute to its cross section. resolution.h chooses the precision from that. */
#ifndef SIGMAKIN_COLLISION_DENOMINATORS_H
#define SIGMAKIN_COLLISION_DENOMINATORS_H

#include "collision/reach.h"

/* The propagator of two legs, over the square of the partons' energy. */
typedef struct {
  double size;
  /* The same denominator over the partons' energy times the propagator's energy. If it is computed
   * from the difference of the two legs' momenta, its rounding error scales with that product. */
  double resolved_size;
  int leg; /* an outgoing one of the two, whose cuts would raise it */
} Denominator;

/* The least `size` and the least `resolved_size` of all pairs of legs, or infinity if no pair has
 * a propagator. `leg` belongs to the pair with the least `resolved_size`. */
Denominator denominators_least(Arena *scratch, const Reach *reach, const Parameters *parameters,
                               double energy);

#endif
