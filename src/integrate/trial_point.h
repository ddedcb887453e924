/* One trial, drawn again from its number on the host. That gives the very same momenta, whichever
 * back end weighed it. */
#ifndef SIGMAKIN_INTEGRATE_TRIAL_POINT_H
#define SIGMAKIN_INTEGRATE_TRIAL_POINT_H

#include "integrate/integrand.h"
#include "lhe/event.h"

/* Separate sets of random numbers decide whether a trial is kept, which flavours, helicities and
 * colours its event gets, how a round's events are shuffled, which trials reach the second stage,
 * which diagram each is credited to, and which power of alpha_s. */
enum {
  USE_KEEPING = USE_EVENT,
  USE_CHOICES,
  USE_ORDER,
  USE_SURVIVAL,
  USE_DIAGRAM,
  USE_STRONG_POWER
};
enum { CHOICE_FLAVOURS, CHOICE_HELICITIES, CHOICE_FLOW, CHOICE_RESONANCES, CHOICES };

typedef struct {
  Momentum p[MAX_LEGS]; /* in the rest frame of legs 0 and 1 */
  double frame[FRAME_NUMBERS];
  BeamFactors beams; /* at the sampler's own scales */
} TrialPoint;

enum { MOST_REDRAWN = 64 };

/* The trials must have passed the cuts. `for_kernel` has pages of one event, and receives the
 * momenta that the kernel must get. */
void trials_redraw(const Integrand *integrand, Series series, const u32 *trials, u32 count,
                   Paged for_kernel, TrialPoint *points);

/* Draws a subprocess by the size of its parton densities. Where those differ in sign, the weight
 * must make up for that: `luminosity` is what then takes the place of their sum. */
const Subprocess *trial_choose_flavours(const Integrand *integrand, const TrialPoint *point,
                                        const BeamFactors *beams, double uniform,
                                        double *luminosity, double *sum);

/* Describes a weight that has one density for each beam, and all powers of alpha_s at one scale.
 * The densities go by leg. */
void trial_plain_scales(const Integrand *integrand, const Subprocess *subprocess,
                        const BeamFactors *beams, int strong_power, EventScales *scales);

#endif
