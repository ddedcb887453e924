#include "cuts/implied.h"

#include "phasespace/bounds.h"
#include "support/bits.h"

static void raise_pt(Cuts *cuts, unsigned set, double least) {
  for (; set; set &= set - 1)
    cuts->least_pt[lowest_bit(set)] = fmax(cuts->least_pt[lowest_bit(set)], least);
}

/* `product` is a lower bound on 2 p_i.p_j. */
static void raise_mass(const CutLegs *legs, int i, int j, double product, Cuts *cuts) {
  const double least = sqrt(squared(legs->mass[i]) + squared(legs->mass[j]) + product);
  cuts->least_mass[i][j] = cuts->least_mass[j][i] = fmax(cuts->least_mass[i][j], least);
}

/* ---- Ranges */

static void imply_pt(const CutLegs *legs, const CutRange *range, Cuts *cuts) {
  const int count = bit_count(range->legs);
  const unsigned others = legs->outgoing & ~range->legs;
  const bool is_ht = range->observed == OBSERVE_HT,
             is_ranked = range->observed == OBSERVE_RANKED_PT;
  if (range->is_alternative || !(is_ht || is_ranked || range->observed == OBSERVE_PT))
    return;
  if (bit_count(legs->outgoing) == 2) /* they have the same pT */
    raise_pt(cuts, legs->outgoing, is_ht ? range->least / range->rank : range->least);
  else if (count == 1 || (is_ranked && range->rank == count))
    raise_pt(cuts, range->legs, range->least);
  else if (range->observed == OBSERVE_PT && bit_count(others) == 1)
    raise_pt(cuts, others, range->least);
}

/* If there are only two jets, the cuts on the hardest two are cuts on that pair. */
static void imply_gap(const CutLegs *legs, const CutRange *range, Cuts *cuts) {
  if ((range->observed != OBSERVE_RAPIDITY_GAP && range->observed != OBSERVE_TAG_RAPIDITY) ||
      bit_count(range->legs) != 2)
    return;
  const int i = lowest_bit(range->legs), j = lowest_bit(range->legs & (range->legs - 1));
  const double gap = range->observed == OBSERVE_RAPIDITY_GAP ? range->least : 2 * range->least;
  cuts->least_distance[i][j] = cuts->least_distance[j][i] = fmax(cuts->least_distance[i][j], gap);
  const double pts = cuts->least_pt[i] * cuts->least_pt[j];
  if (pts > 0)
    raise_mass(legs, i, j, 2 * pts * (cosh(gap) - 1), cuts);
}

static bool ranges_can_be_met(const CutLegs *legs, const Cuts *cuts) {
  for (const CutRange *range = cuts->ranges; range < cuts->ranges + cuts->range_count; range++) {
    double least = range->least, most = range->most;
    if (bit_count(range->legs) == 1) {
      const int leg = lowest_bit(range->legs);
      if (range->observed == OBSERVE_PT)
        least = fmax(least, cuts->least_pt[leg]);
      if (range->observed == OBSERVE_RAPIDITY && cuts->most_rapidity[leg] > 0)
        most = fmin(most, cuts->most_rapidity[leg]);
    }
    if (least >= most && !range->is_alternative)
      return false;
  }
  const double no_masses[1 << MAX_LEGS] = {0};
  return energy_for_pt_ranges(cuts, no_masses, legs->outgoing) < INFINITY;
}

/* ---- Merging scales */

/* In the kT algorithm, a pair is lightest if both legs have the least pT, and differ only in
 * azimuth. In Durham's, 2 p.p exceeds kT^2 for massless legs, and half of that for any. */
static void imply_kt(const CutLegs *legs, int i, int j, Cuts *cuts) {
  const MergingCut *merging = &cuts->merging;
  const double *mass = legs->mass, kt2 = squared(merging->least_kt);
  const double chord = 2 * sin(fmin(merging->radius, PI) / 2);
  if (merging->radiating)
    raise_mass(legs, i, j, 2 * mass[i] * mass[j] + kt2 * chord * chord, cuts);
  else
    raise_mass(legs, i, j, mass[i] + mass[j] > 0 ? kt2 / 2 : kt2, cuts);
}

/* For a massless leg that can be emitted. As z (1 - z) is at most 1 / 4, Q^2 - m^2 must be four
 * times the cut's square, wherever the emission is possible. It always is if the recoiler is
 * outgoing and has the radiator's mass. With an incoming recoiler it is impossible only if Q^2
 * exceeds the mean of the two legs' virtualities from that beam, each of which is above the cut's
 * square. */
static void imply_lund_pt(const CutLegs *legs, int radiator, int leg, Cuts *cuts) {
  const MergingCut *merging = &cuts->merging;
  const double *mass = legs->mass, pt2 = squared(merging->least_lund_pt);
  if (mass[leg] > 0 || !has_bit(merging->emitted, leg) ||
      merging->mass_before[radiator][leg] != mass[radiator])
    return;
  for (unsigned rest = merging->legs & ~(1U << leg | 1U << radiator); rest; rest &= rest - 1)
    if (mass[lowest_bit(rest)] == mass[radiator])
      raise_mass(legs, radiator, leg, 4 * pt2, cuts);
  if (merging->radiating && mass[radiator] == 0 && has_bit(merging->emitted, radiator) &&
      legs->mass[0] + legs->mass[1] == 0)
    raise_mass(legs, radiator, leg, pt2, cuts);
}

/* The smaller of a massless leg's two initial Lund pT^2 is 2 pT^2 / (1 + |cos|) if the beams are
 * massless. A light beam's mass raises it by less than m^2, and a heavy one gives no bound. */
static double pt_of_initial_emission(const CutLegs *legs, const MergingCut *merging) {
  const double heaviest = fmax(legs->mass[0], legs->mass[1]);
  const bool has_threshold =
      (merging->heavy_quarks[0] | merging->heavy_quarks[1]) & ~legs->outgoing;
  if (has_threshold || heaviest > 0.1 * merging->least_lund_pt)
    return 0;
  return sqrt(squared(merging->least_lund_pt) / 2 - squared(heaviest));
}

static void imply_merging(const CutLegs *legs, Cuts *cuts) {
  const MergingCut *merging = &cuts->merging;
  for (unsigned rest = merging->legs; rest; rest &= rest - 1) {
    const int leg = lowest_bit(rest);
    if (merging->radiating && legs->mass[leg] == 0 && has_bit(merging->emitted, leg))
      raise_pt(cuts, 1U << leg, pt_of_initial_emission(legs, merging));
    for (unsigned others = merging->legs & ~(1U << leg); others; others &= others - 1) {
      if (merging->least_kt > 0)
        imply_kt(legs, leg, lowest_bit(others), cuts);
      if (merging->least_lund_pt > 0)
        imply_lund_pt(legs, lowest_bit(others), leg, cuts);
    }
  }
}

void cuts_add_implied(const CutLegs *legs, Cuts *cuts) {
  imply_merging(legs, cuts);
  for (int k = 0; k < cuts->range_count; k++)
    imply_pt(legs, &cuts->ranges[k], cuts);
  for (int k = 0; k < cuts->range_count; k++)
    imply_gap(legs, &cuts->ranges[k], cuts);
  if (!ranges_can_be_met(legs, cuts)) {
    cuts->rejects_all = true;
    cuts->range_count = 0; /* so that every bound on the energy stays finite */
  }
}
