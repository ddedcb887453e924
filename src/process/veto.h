/* The veto that "$" asks of cross sections and events.
 *
 * p p > e+ e- $ z has no on-shell Z, so that it can be added to a sample of p p > z, z > e+ e-. A
 * vetoed s-channel propagator is zero wherever its mass is within some widths of its pole. The
 * other diagrams remain there, and far from the pole nothing changes. */
#ifndef SIGMAKIN_PROCESS_VETO_H
#define SIGMAKIN_PROCESS_VETO_H

#include "process/process.h"

enum { USUAL_BWCUTOFF = 15 }; /* MadGraph's default range of a peak, in widths */

/* All zeros stand for no veto. The struct has no padding, so it can be hashed as bytes. */
typedef struct {
  ParticleSet particles;      /* those after "$" that have a narrow peak, with antiparticles */
  int numerator, denominator; /* the widths to each side of the pole, as a fraction */
} Veto;

/* `range` is in widths, and 0 for a job that applies no veto. */
Veto veto_choose(const Process *process, const Parameters *parameters, double range);

bool process_has_veto(const Process *process);

/* Whether "$" names the propagator that the set `legs` merges into, as the particle `line`. */
bool process_vetoes(const Process *process, unsigned legs, int line);

/* Whether a particle has a peak that is worth the name. As in MadEvent, no other is vetoed or
 * listed in an event. */
bool has_narrow_peak(int particle, const Parameters *parameters);

#endif
