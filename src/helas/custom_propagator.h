/* The arithmetic of a propagator that a model defines itself (model/custom_propagator.h).
 *
 * Its line (propagator.h) holds the inverse denominator in the usual place, and after that the
 * coefficient of each term of the numerator. So no function of p^2 is computed for each state. */
#ifndef SIGMAKIN_HELAS_CUSTOM_PROPAGATOR_H
#define SIGMAKIN_HELAS_CUSTOM_PROPAGATOR_H

#include "helas/propagator.h"

/* The values of what a propagator's functions use, other than the momentum. */
typedef struct {
  Value couplings[MAX_PROPAGATOR_COUPLINGS];
  Value width;
  Value peak; /* 0, or the m^2 for which the width counts only in events with 0 < p^2 < 4 m^2 */
} PropagatorValues;

/* Takes the place of line_with_denominator. */
Wave custom_line(Graph *graph, const CustomPropagator *propagator, const Wave *line,
                 const PropagatorValues *values);

/* Takes the place of source_in_gauge and propagate. */
Wave custom_propagate(Graph *graph, const CustomPropagator *propagator, Spin spin, Gauge gauge,
                      const Wave *source, const Wave *line);

#endif
