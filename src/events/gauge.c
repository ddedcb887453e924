/* The cancellation needs one width on both sides of the photon's vertex. An external leg has none,
 * and a timelike propagator always has its own. */
#include "events/gauge.h"

#include "support/bits.h"

/* In widths: below this pT, the cross section is off by more than about 0.5%. */
static const double harmful_pt = 2;

/* The least pT that the cuts leave a beam which goes on after it has emitted a photon. */
static double least_photon_pt(const sk_collision *collision, const Group *group) {
  double least = INFINITY;
  for (int side = 0; side < 2; side++)
    for (int leg = 2; leg < group->process.legs; leg++) {
      if (particles[group->process.particle[leg]].family == FAMILY_NONE ||
          !has_bit(group->trees->lines[1U << side | 1U << leg], PARTICLE_PHOTON))
        continue;
      const Beam *beam = &collision->beams[side];
      const double rapidity = group->cuts.most_rapidity[leg];
      const double by_angle = rapidity > 0 && !beam->hadron ? beam->energy / cosh(rapidity) : 0;
      least = fmin(least, fmax(group->cuts.least_pt[leg], by_angle));
    }
  return least;
}

/* Each has a bit for each particle, and one for its antiparticle. */
typedef struct {
  unsigned external, timelike, spacelike;
} Lines;

static Lines sort_lines(const Group *group) {
  const int count = group->process.legs;
  Lines lines = {0};
  for (unsigned legs = 1; legs < 1U << count; legs++) {
    unsigned own = group->trees->lines[legs];
    for (unsigned rest = own; rest; rest &= rest - 1)
      own |= 1U << particles[lowest_bit(rest)].antiparticle;
    if (bit_count(legs) == 1 || bit_count(legs) >= count - 1)
      lines.external |= own;
    else if (bit_count(legs & BEAM_LEGS) == 1)
      lines.spacelike |= own;
    else
      lines.timelike |= own;
  }
  return lines;
}

static void check_group(sk_collision *collision, const Options *options, const Group *group) {
  const double pt = least_photon_pt(collision, group);
  const Lines lines = sort_lines(group);
  const unsigned unlike =
      options->zero_spacelike_widths ? lines.timelike & ~lines.external : lines.external;
  for (unsigned rest = lines.spacelike & unlike; rest; rest &= rest - 1) {
    const Particle *particle = &particles[lowest_bit(rest)];
    if (particle->charge > 0 &&
        pt < harmful_pt * particle_width(lowest_bit(rest), &options->parameters))
      collision_warn(collision,
                     "a beam can emit an almost real photon, for which %s breaks gauge invariance "
                     "and can raise the cross section many times: use spacelike-widths %s",
                     parameter_name(particle->width),
                     options->zero_spacelike_widths ? "kept" : "zero");
  }
}

void gauge_check(sk_collision *collision, const Options *options) {
  for (int k = 0; k < collision->groups.count; k++)
    check_group(collision, options, &collision->groups.at[k]);
}
