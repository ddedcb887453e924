#include "collision/resolution.h"

#include "collision/denominators.h"
#include "cuts/classes.h"
#include "support/bits.h"

#include <float.h>

/* Of the squared energy: the least denominator that double resolves to 1e-4, and double-double too
 * when it forms it from a difference of momenta. */
static const double least_in_double = 1e-12, least_in_double_double = 1e-28;

/* The part of a longitudinal boson's amplitude that double still has after the cancellations. */
static const double least_remainder = 1e-14;

/* Partons have more than so many times the least energy too seldom to matter. */
static const double parton_reach = 30;

double resolution_blur(const Options *options, double energy) {
  const double epsilon = options->precision == PRECISION_FLOAT ? FLT_EPSILON : DBL_EPSILON;
  return 2 * epsilon * energy * energy;
}

/* In the partons' rest frame. Those of hadrons have little more energy than they need. */
static double typical_energy(const Reach *reach, MassCondition condition) {
  if (condition.legs == reach->outgoing)
    return condition.mass;
  if (!beam_is_soft(&reach->collision->beams[0]) && !beam_is_soft(&reach->collision->beams[1]))
    return fmax(reach->collision->sqrts / 2, condition.mass);
  double energy = reach_energy(reach, reach->outgoing, condition);
  const Group *group = reach->group;
  /* Cards switch a particle off by giving it a mass such as 1e9 GeV. */
  const double decoupled = fmax(reach->collision->sqrts, 1000);
  for (int k = 0; k < group->poles.count; k++)
    if (!(group->poles.at[k].legs & BEAM_LEGS) && group->poles.at[k].mass < decoupled)
      energy = fmax(energy, group->poles.at[k].mass);
  return energy;
}

typedef struct {
  sk_collision *collision;
  CollisionOptions *options;
  Reach reach;
} PeakCheck;

static sk_status check_peak(const PeakCheck *check, unsigned legs, int particle, sk_error *error) {
  const Options *options = &check->options->plan;
  const Reach *reach = &check->reach;
  const double mass = particle_mass(particle, &options->parameters);
  const double width = particle_width(particle, &options->parameters);
  const MassCondition condition = {legs, mass};
  if (!(width > 0 && reach->least_mass[legs] < mass) ||
      !reach_allows(reach, reach->outgoing, condition))
    return SK_OK;
  const char *name = parameter_name(options->parameters.model,
                                    options->parameters.model->particles[particle].width);
  /* The sampler draws a squared mass as a double, whatever the precision. */
  if (width < 2 * DBL_EPSILON * mass)
    return FAIL(error, SK_ERROR_KINEMATICS,
                "%s = %g GeV gives a peak that is lost in rounding: use a larger width, and scale "
                "the branching ratio back",
                name, width);
  const double energy = typical_energy(reach, condition);
  if (mass * width < least_in_double * energy * energy)
    check->options->double_double = true;
  else if (mass * width < resolution_blur(options, energy))
    return FAIL(error, SK_ERROR_KINEMATICS,
                "%s = %g GeV gives a peak that is lost in float's rounding at this energy: use a "
                "wider precision, such as float-currents",
                name, width);
  return SK_OK;
}

static sk_status check_peaks(const PeakCheck *check, sk_error *error) {
  const Trees *trees = check->reach.group->trees;
  for (unsigned legs = 1; legs <= check->reach.outgoing; legs++)
    if (!(legs & BEAM_LEGS) && bit_count(legs) > 1)
      for (int line = -1; particle_set_next(&trees->lines[legs], &line);)
        TRY(check_peak(check, legs, line, error));
  return SK_OK;
}

/* A lepton beam can give up all its energy to a parton, but two partons seldom have much. */
static double highest_energy(const Reach *reach) {
  const sk_collision *collision = reach->collision;
  if (!beam_is_soft(&collision->beams[0]) || !beam_is_soft(&collision->beams[1]))
    return collision->sqrts;
  return fmin(collision->sqrts, parton_reach * typical_energy(reach, (MassCondition){0}));
}

/* Each longitudinal W or Z brings a factor E / M, which cancels between diagrams. A massive
 * particle of spin 2 brings two. */
static double remainder_of_cancellations(const Group *group, double energy) {
  double remainder = 1;
  for (int leg = 0; leg < group->process.legs; leg++) {
    const Spin spin = process_particle(&group->process, leg)->spin;
    if ((spin == SPIN_VECTOR || spin == SPIN_TWO) && group->mass[leg] > 0)
      remainder *= pow(fmin(2 * group->mass[leg] / energy, 1), spin == SPIN_TWO ? 2 : 1);
  }
  return remainder;
}

static sk_status check_denominators(const PeakCheck *check, sk_error *error) {
  const Group *group = check->reach.group;
  const Parameters *parameters = &check->options->plan.parameters;
  const double energy = highest_energy(&check->reach);
  Arena scratch = {.exhausted = check->collision->arena.exhausted};
  const Denominator least = denominators_least(&scratch, &check->reach, parameters, energy);
  arena_clear(&scratch);
  check->options->double_double |=
      least.size < least_in_double || remainder_of_cancellations(group, energy) < least_remainder;
  if (least.resolved_size >= least_in_double_double)
    return SK_OK;
  const char *cut =
      cut_on_pt(&check->options->cuts, group->process.particle[least.leg], parameters);
  const double enough = pow(10, 1 + ceil(log10(sqrt(least_in_double_double) * energy)));
  return FAIL(error, SK_ERROR_KINEMATICS,
              "'%s' has a peak at small angles of %s that is too narrow to compute at this energy, "
              "about %.0e of s: it needs %s%s, such as %g GeV",
              group->process.text, process_leg_name(&group->process, least.leg), least.size,
              cut ? "the cut " : "a cut on the pT of another particle", cut ? cut : "", enough);
}

sk_status resolution_choose(sk_collision *collision, CollisionOptions *options, sk_error *error) {
  if (options->former_defaults)
    return SK_OK;
  for (int k = 0; k < collision->groups.count; k++) {
    const Group *group = &collision->groups.at[k];
    const PeakCheck check = {collision, options, reach_find(collision, group, &group->cuts)};
    TRY(check_peaks(&check, error));
    TRY(check_denominators(&check, error));
  }
  if (!options->double_double)
    return SK_OK;
  if (options->rambo)
    return FAIL(
        error, SK_ERROR_ARGUMENT,
        "phase-space=rambo cannot serve '%s' in double-double precision, which is for peaks "
        "that flat phase space never meets",
        collision->info.process);
  if (options->plan.backend->count)
    collision_warn(collision,
                   "'%s' needs double-double precision, and so runs on the CPU, not on %s",
                   collision->info.process, options->plan.backend->name);
  options_use_double_double(&options->plan);
  options->all_devices = false;
  return SK_OK;
}
