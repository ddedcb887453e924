/* Propagators, in MadGraph's gauges: Feynman for massless vectors, unitary for W and Z.
 *
 * A line is packed into a wave, so that it is stored like one: the first four reals are the
 * momentum flowing in, and component 2 is 1 / (p^2 - m^2 + i m width) if it has a propagator. */
#ifndef SIGMAKIN_HELAS_PROPAGATOR_H
#define SIGMAKIN_HELAS_PROPAGATOR_H

#include "helas/wave.h"

enum { LINE_DENOMINATOR = 2 };

Wave line_momentum(const Wave *line);

/* With `near_peak`, the width is zero unless 0 < p^2 < 4 m^2. */
Wave line_with_denominator(Graph *graph, const Wave *line, Value squared_mass, Value mass_width,
                           bool near_peak);

/* Solves the field's equation of motion for `source`, but for the sign below. `constant` is a
 * fermion's mass, or for a vector the 1 / m^2 of its p p term; zero leaves that term out. */
Wave propagate(Graph *graph, Spin spin, const Wave *source, const Wave *line, Value constant);
int propagator_sign(Spin spin);

/* A photon between the current of two legs and the rest of a diagram may have the propagator
 * g - k n / k.n, for any n. The values name the side that the propagated current comes from. */
typedef enum { GAUGE_USUAL, GAUGE_AXIAL_FROM_PAIR, GAUGE_AXIAL_FROM_REST } Gauge;

/* The source times that numerator. */
Wave source_in_gauge(Graph *graph, Gauge gauge, const Wave *source, const Wave *line);

#endif
