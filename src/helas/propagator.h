/* Propagators, in MadGraph's gauges: Feynman gauge for massless vectors, unitary gauge for W
 * and Z, and those of spin_two.h for spin 2.
 *
 * A "line" is the part of a propagator that no spin state changes: its momentum and denominator. It
 * is packed into a Wave, so that a kernel can store and load it like a wavefunction. The first four
 * reals are the momentum, which is the sum over the line's legs, all taken as incoming. Component 2
 * is 1 / (p^2 - m^2 + i m width), unless the line is that of a single leg. */
#ifndef SIGMAKIN_HELAS_PROPAGATOR_H
#define SIGMAKIN_HELAS_PROPAGATOR_H

#include "helas/wave.h"

enum { LINE_DENOMINATOR = 2 };

/* Unpacks a line's momentum as a real vector. */
Wave line_momentum(const Wave *line);

typedef struct {
  Value squared_mass, mass_width; /* m^2, and m times the width */
  bool near_peak;                 /* the width counts only in events with 0 < p^2 < 4 m^2 */
  bool shares_square; /* other lines have the same p^2, so the mass is subtracted last */
} Denominator;

/* Returns the line with its denominator filled in. */
Wave line_with_denominator(Graph *graph, const Wave *line, Denominator denominator);

/* Returns the line with a factor of 0 for its denominator in events where the root of p^2 is within
 * `range` of the mass. */
Wave line_with_veto(Graph *graph, const Wave *line, Value mass, Value range);

/* Returns `width` in events with 0 < p^2 < 4 m^2, and otherwise zero. `off_shell` is p^2 - m^2. */
Value only_near_peak(Graph *graph, Value width, Value squared_mass, Value off_shell);

/* Returns the propagator times `source`, which is a sum of vertices. The caller must still multiply
 * by propagator_sign, which costs nothing in its exact coefficients. `constant` is a fermion's
 * mass, or the 1 / m^2 of a boson's terms with p p. If it is zero, those are left out. */
Wave propagate(Graph *graph, Spin spin, const Wave *source, const Wave *line, Complex constant);
int propagator_sign(Spin spin);

/* If a photon joins a pair of legs, such as an electron before and after it radiates, to the rest
 * of a diagram, its numerator may be the axial g - k n / k.n, for any vector n. That is not
 * symmetric, so the two axial values say which side's current is being propagated. process/widths.h
 * says when the axial gauge is used. */
typedef enum { GAUGE_USUAL, GAUGE_AXIAL_FROM_PAIR, GAUGE_AXIAL_FROM_REST } Gauge;

/* Returns the source, multiplied by the numerator of the gauge. */
Wave source_in_gauge(Graph *graph, Gauge gauge, const Wave *source, const Wave *line);

#endif
