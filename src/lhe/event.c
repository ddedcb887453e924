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
