/* The cuts on the merging scale of CKKW-L, as MadEvent defines them: the kT measure, and the
 * evolution variable of Pythia's shower (Sjostrand and Skands, hep-ph/0408302), here called the
 * Lund pT. Every way in which a shower could have made one of the legs must reach the cut. */
#ifndef SIGMAKIN_PHASESPACE_MERGING_CUTS_H
#define SIGMAKIN_PHASESPACE_MERGING_CUTS_H

#include "phasespace/cut_point.h"

/* Between beams of fixed energy this is Durham's measure, and otherwise that of the kT algorithm.
 * The latter's distance to the beams is a leg's pT, which is among the usual cuts. */
PORTABLE Lanes squared_kt(const MergingCut *cut, const CutPoint *point, int i, int j) {
  if (cut->radiating)
    return squared(lanes_min(point->pt[i], point->pt[j]) / cut->radius) *
           squared_distance(point, i, j);
  const Momentum a = point->p[i], b = point->p[j];
  const Lanes cosine =
      (a.x * b.x + a.y * b.y + a.z * b.z) / positive(momentum_size(a) * momentum_size(b));
  return 2 * squared(lanes_min(a.e, b.e)) * (1 - cosine);
}

PORTABLE LaneMask passes_kt(const MergingCut *cut, const CutPoint *point) {
  LaneMask passes = every_lane(1) > 0;
  EACH_LEG(i, cut->legs) {
    EACH_LEG(j, cut->legs & ((1U << i) - 1)) {
      passes &= squared_kt(cut, point, i, j) >= cut->least_kt * cut->least_kt;
    }
  }
  return passes;
}

/* An emission from an incoming leg has pT^2 = (1 - z) Q^2, where z is the share of s that it
 * leaves. One that would need a negative Q^2 cannot have happened, and so passes. */
PORTABLE LaneMask initial_emission_passes(const MergingCut *cut, const CutPoint *point, int beam,
                                          int leg) {
  const double own = point->mass[leg] * point->mass[leg];
  const Lanes energy = point->p[0].e + point->p[1].e;
  const Lanes loss = (2 * point->p[leg].e * energy - own) / (energy * energy);
  const Lanes virtuality = twice_product(point, beam, leg) - own;
  Lanes pt2 = loss * virtuality;
  /* Near a heavy quark's threshold, its mass is added. MadEvent has masses of its own for this, and
   * compares the pT with twice their square. */
  for (int quark = 0; quark < 2; quark++) {
    const double m2 = quark ? 4.7 * 4.7 : 1.5 * 1.5;
    if (cut->heavy_quarks[quark] & (1U << beam | 1U << leg))
      pt2 = lanes_choose(pt2 <= 4 * m2 * m2, loss * (virtuality + m2), pt2);
  }
  return (virtuality < 0) | (pt2 >= cut->least_lund_pt * cut->least_lund_pt);
}

/* An emission from an outgoing leg has pT^2 = z (1 - z) (Q^2 - m^2), where z is the radiator's
 * share of the energy in the dipole's rest frame. One that no dipole can have made passes. Those
 * conditions are written in products of momenta, so that rounding cannot let a collinear pair
 * through. */
PORTABLE LaneMask final_emission_passes(const MergingCut *cut, const CutPoint *point, int radiator,
                                        int leg, int recoiler) {
  const double *mass = point->mass;
  const double m2_radiator = mass[radiator] * mass[radiator], m2_leg = mass[leg] * mass[leg];
  const double m2_recoiler = recoiler < 2 ? 0 : mass[recoiler] * mass[recoiler];
  const double m2_before = cut->mass_before[radiator][leg] * cut->mass_before[radiator][leg];
  const Lanes pair = twice_product(point, radiator, leg), q2 = pair + (m2_radiator + m2_leg);
  Lanes with_radiator = twice_product(point, radiator, recoiler);
  Lanes with_leg = twice_product(point, leg, recoiler);
  Lanes kept = every_lane(1); /* the share of its momentum that an incoming recoiler had before */
  if (recoiler < 2)
    kept -= 2 * (q2 - m2_before) / (with_radiator + with_leg);
  with_radiator *= kept;
  with_leg *= kept;
  const Lanes share =
      (2 * m2_radiator + pair + with_radiator) / (2 * q2 + with_radiator + with_leg);
  const Lanes span = lanes_sqrt(lanes_max(pair * pair - 4 * m2_radiator * m2_leg, every_lane(0)));
  const Lanes z = (share * q2 - (m2_radiator + 0.5 * (pair - span))) / positive(span);
  const LaneMask is_impossible = (kept < 0) | (with_leg + (m2_leg + m2_recoiler) < m2_radiator) |
                                 (q2 < m2_recoiler) | (z < 0) | (z > 1);
  return is_impossible |
         (z * (1 - z) * (q2 - m2_before) >= cut->least_lund_pt * cut->least_lund_pt);
}

PORTABLE LaneMask passes_lund_pt(const MergingCut *cut, const CutPoint *point) {
  LaneMask passes = every_lane(1) > 0;
  EACH_LEG(leg, cut->legs) {
    const unsigned others = cut->legs & ~(1U << leg);
    const int is_emitted = cut->emitted >> leg & 1;
    for (int beam = 0; beam < 2 && cut->radiating && is_emitted; beam++)
      passes &= initial_emission_passes(cut, point, beam, leg);
    const unsigned recoilers =
        (is_emitted ? others : 0) | (cut->emitted_against_beam >> leg & 1 ? cut->radiating : 0);
    EACH_LEG(radiator, others) {
      EACH_LEG(recoiler, recoilers & ~(1U << radiator)) {
        passes &= final_emission_passes(cut, point, radiator, leg, recoiler);
      }
    }
  }
  return passes;
}

#endif
