/* Keeps provisional weights finite where only xqcut stands between a jet and a singularity.
 *
 * That cut needs a point's clustering, which comes in the second stage (integrate/second_stage.h).
 * No plain cut can stand in for it, since a quark that is not radiated may be as soft as it likes.
 * The sampler's weight is therefore multiplied by (k / xqcut)^2 where that is below 1, with the
 * least merging scale k of any singular limit. Since soft quarks often pass, their pT counts only
 * as k / xqcut. The second stage divides the factor out again. */
#ifndef SIGMAKIN_PHASESPACE_DAMPING_H
#define SIGMAKIN_PHASESPACE_DAMPING_H

#include "phasespace/four_vector.h"
#include "phasespace/kinematics.h"

PORTABLE int damping_has_pair(const Damping *damping, unsigned legs) {
  for (int leg = 2; leg < MAX_LEGS; leg++)
    if ((legs >> leg & 1) && (damping->partners[leg] & legs))
      return 1;
  return 0;
}

PORTABLE Lanes damping_factor(const Damping *damping, int legs, const FourVector *p) {
  const double scale2 = damping->scale * damping->scale;
  Lanes least = every_lane(scale2);
  UNROLLED for (int i = 2; i < legs; i++) {
    const Momentum a = rounded_vector(p[i]);
    const Lanes a_pt2 = a.x * a.x + a.y * a.y;
    if (damping->quarks >> i & 1)
      least = lanes_min(least, damping->scale * lanes_sqrt(a_pt2));
    else if (damping->legs >> i & 1)
      least = lanes_min(least, a_pt2);
    UNROLLED for (int j = 2; j < i; j++) {
      if (!(damping->partners[i] >> j & 1))
        continue;
      const Momentum b = rounded_vector(p[j]);
      const Lanes b_pt2 = b.x * b.x + b.y * b.y;
      const Lanes balance = lanes_sqrt(lanes_min(a_pt2, b_pt2) / positive(lanes_max(a_pt2, b_pt2)));
      least = lanes_min(least, 2 * rounded(minkowski(p[i], p[j])) * balance);
    }
  }
  return positive(least) / scale2;
}

#endif
