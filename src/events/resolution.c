#include "events/resolution.h"

#include "events/cuts_reach.h"
#include "support/bits.h"

#include <float.h>

double resolution_blur(const Options *options, double energy) {
  const double epsilon = options->precision == PRECISION_FLOAT ? FLT_EPSILON : DBL_EPSILON;
  return 2 * epsilon * energy * energy;
}

/* In the partons' rest frame. Those of hadrons have little more energy than they need. */
static double typical_energy(const Reach *reach, Body body) {
  if (body.legs == reach->outgoing)
    return body.mass;
  if (!reach->collision->pdf)
    return fmax(reach->collision->sqrts / 2, body.mass);
  double energy = reach_energy(reach, reach->outgoing, body);
  const Group *group = reach->group;
  for (int k = 0; k < group->poles.count; k++)
    if (!(group->poles.at[k].legs & BEAM_LEGS))
      energy = fmax(energy, group->poles.at[k].mass);
  return energy;
}

static sk_status check_peak(sk_collision *collision, const Options *options, const Reach *reach,
                            unsigned legs, int particle, sk_error *error) {
  const double mass = particle_mass(particle, &options->parameters);
  const double width = particle_width(particle, &options->parameters);
  const Body body = {legs, mass};
  if (!(width > 0 && reach->least_mass[legs] < mass) || !reach_allows(reach, reach->outgoing, body))
    return SK_OK;
  const char *name = parameter_name(particles[particle].width);
  const char *remedy = options->precision == PRECISION_FLOAT
                           ? "use a wider precision"
                           : "use a larger width, and scale the branching ratio back";
  if (mass * width < resolution_blur(options, mass))
    return FAIL(error, SK_ERROR_KINEMATICS, "%s = %g GeV gives a peak that is lost in rounding: %s",
                name, width, remedy);
  if (mass * width < resolution_blur(options, typical_energy(reach, body)))
    collision_warn(collision,
                   "%s = %g GeV gives a peak that rounding blurs at this energy, which can bias "
                   "the result: %s",
                   name, width, remedy);
  return SK_OK;
}

sk_status resolution_check(sk_collision *collision, const Options *options, sk_error *error) {
  for (int k = 0; k < collision->groups.count; k++) {
    const Group *group = &collision->groups.at[k];
    const Reach reach = reach_find(collision, group, &group->cuts);
    for (unsigned legs = 1; legs <= reach.outgoing; legs++)
      if (!(legs & BEAM_LEGS) && bit_count(legs) > 1)
        for (unsigned rest = group->trees->lines[legs]; rest; rest &= rest - 1)
          TRY(check_peak(collision, options, &reach, legs, lowest_bit(rest), error));
  }
  return SK_OK;
}
