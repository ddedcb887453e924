/* Sums the momenta of an event's legs. */
#include "lhe/event.h"

#include "support/bits.h"

#include <math.h>

double event_sum(const Event *event, unsigned legs, double momentum[4]) {
  for (int k = 0; k < 4; k++) {
    momentum[k] = 0;
    for (int leg = 0; leg < event->leg_count; leg++)
      momentum[k] += has_bit(legs, leg) ? event->legs[leg].momentum[k] : 0;
  }
  const double square = (momentum[0] - momentum[3]) * (momentum[0] + momentum[3]) -
                        momentum[1] * momentum[1] - momentum[2] * momentum[2];
  return square > 0 ? sqrt(square) : 0;
}

/* The mother is the innermost resonance that decays into all of `legs`, among the event's first
 * `resonances`, or else both beams. */
static ParticleLine with_mothers(const Event *event, EventLeg leg, int status, unsigned legs,
                                 int resonances) {
  for (int k = resonances - 1; k >= 0; k--)
    if ((event->resonances[k].legs & legs) == legs)
      return (ParticleLine){leg, status, {3 + k, 3 + k}};
  return (ParticleLine){leg, status, {1, 2}};
}

ParticleLine event_line(const Event *event, int line) {
  if (line < 2)
    return (ParticleLine){event->legs[line], STATUS_INCOMING, {0, 0}};
  const int leg = line - event->resonance_count;
  if (leg >= 2)
    return with_mothers(event, event->legs[leg], STATUS_OUTGOING, 1U << leg,
                        event->resonance_count);
  const Resonance *resonance = &event->resonances[line - 2];
  EventLeg sum = {.pdg = resonance->pdg,
                  .helicity = UNKNOWN_SPIN,
                  .tags = {resonance->tags[0], resonance->tags[1]}};
  sum.mass = event_sum(event, resonance->legs, sum.momentum);
  return with_mothers(event, sum, STATUS_RESONANCE, resonance->legs, line - 2);
}
