/* MadEvent defines these cuts by PDG codes of its own choosing, so this file has to name them. */
#include "cuts/merging.h"

#include "support/bits.h"

#include <math.h>
#include <stdlib.h>

enum { CHARM = 4, W_BOSON = 24, LAST_EMITTED = 29, LAST_BEFORE_SUPERPARTNERS = 1000000 };

static bool is_listed(const CutLegs *legs, int leg) {
  const NamedCuts *named = legs->named;
  for (int k = 0; k < named->merged.count; k++)
    if (named->merged.code[k] == cut_legs_code(legs, leg))
      return true;
  return !named->has_merged && process_particle(legs->process, leg)->colours > 1;
}

static unsigned listed_legs(const CutLegs *legs) {
  unsigned listed = 0;
  for (unsigned rest = legs->unspared; rest; rest &= rest - 1)
    if (is_listed(legs, lowest_bit(rest)))
      listed |= 1U << lowest_bit(rest);
  return listed;
}

/* Without one of these an event passes, as that of a pair of tops does. Any b counts. */
static unsigned partons_among(const CutLegs *legs, unsigned listed) {
  return (cut_legs_in(legs, JET) & listed) | cut_legs_in(legs, BOTTOM);
}

static void require_pt(unsigned legs, double least, Cuts *cuts) {
  for (; legs; legs &= legs - 1)
    cuts->least_pt[lowest_bit(legs)] = fmax(cuts->least_pt[lowest_bit(legs)], least);
}

bool merging_add_kt(const CutLegs *legs, unsigned radiating, double least, Cuts *cuts) {
  const unsigned listed = listed_legs(legs);
  if (!partons_among(legs, listed) || bit_count(listed) < (radiating ? 1 : 2))
    return false;
  if (radiating)
    require_pt(listed, least, cuts);
  if (bit_count(listed) > 1) {
    cuts->merging.legs = listed;
    cuts->merging.radiating = radiating;
    cuts->merging.least_kt = least;
    cuts->merging.radius = cuts_modifier(legs->named, MODIFIER_KT_RADIUS);
  }
  return true;
}

/* A boson that splits is massless. A quark that emits a W had the other flavour of its doublet. */
static double mass_before(const CutLegs *legs, int radiator, int emitted) {
  static const double quark_masses[] = {0, 0, 0, 0, 1.5, 4.7, 172.5};
  const Particle *own = process_particle(legs->process, radiator);
  if (cut_legs_code(legs, emitted) == W_BOSON) {
    const size_t code =
        (size_t)abs(own->pdg + process_particle(legs->process, emitted)->pdg / W_BOSON);
    return code < sizeof quark_masses / sizeof *quark_masses ? quark_masses[code] : 0;
  }
  const bool splits = own->role == ROLE_GLUON || own->role == ROLE_PHOTON ||
                      cut_legs_code(legs, radiator) == cut_legs_code(legs, emitted);
  return splits ? 0 : legs->mass[radiator];
}

/* MadEvent takes the flavours from the first of the subprocesses that it integrates together, so a
 * massless c or b counts as a light quark. */
static void find_heavy_quarks(const CutLegs *legs, MergingCut *merging) {
  const unsigned incoming = (1U << legs->process->incoming) - 1;
  for (unsigned rest = merging->legs | incoming; rest; rest &= rest - 1) {
    const int leg = lowest_bit(rest);
    const bool is_bottom = process_particle(legs->process, leg)->role == ROLE_BOTTOM;
    if (legs->mass[leg] > 0 && (is_bottom || cut_legs_code(legs, leg) == CHARM))
      merging->heavy_quarks[is_bottom] |= 1U << leg;
  }
}

bool merging_add_lund_pt(const CutLegs *legs, unsigned radiating, double least, Cuts *cuts) {
  const unsigned listed = listed_legs(legs), partons = partons_among(legs, listed);
  if (!listed || !partons)
    return false;
  /* Two partons that are alone have no z, so only their pT is cut. */
  if (listed == legs->outgoing && partons == listed && bit_count(listed) == 2) {
    require_pt(radiating ? listed : 0, least, cuts);
    return radiating;
  }
  if (!radiating && bit_count(listed) < 3)
    return false;
  MergingCut *merging = &cuts->merging;
  merging->legs = listed;
  merging->radiating = radiating;
  merging->least_lund_pt = least;
  find_heavy_quarks(legs, merging);
  for (unsigned rest = listed; rest; rest &= rest - 1) {
    const int leg = lowest_bit(rest), code = cut_legs_code(legs, leg);
    merging->emitted |= (unsigned)(code <= LAST_EMITTED) << leg;
    merging->emitted_against_beam |= (unsigned)(code <= LAST_BEFORE_SUPERPARTNERS) << leg;
    for (unsigned others = listed & ~(1U << leg); others; others &= others - 1)
      merging->mass_before[lowest_bit(others)][leg] = mass_before(legs, lowest_bit(others), leg);
  }
  return true;
}
