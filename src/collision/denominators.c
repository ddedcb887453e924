/* Three or more legs can come close to a pole only if two of them do, so pairs suffice. A pair
 * whose denominator can vanish is passed over: the cross section is finite, so its peak is not
 * reached. */
#include "collision/denominators.h"

#include "phasespace/mappings.h"
#include "support/bits.h"

typedef struct {
  const Reach *reach;
  const Parameters *parameters;
  double energy;
  /* By set of legs and particle: the least mass of the outgoing legs behind that line at which its
   * diagrams are still large. A pair of neutrinos can be massless, but comes from a Z, so has MZ.
   */
  double (*scale)[MAX_PARTICLES];
} DenominatorEstimator;

static void find_scales(const DenominatorEstimator *estimator) {
  const Group *group = estimator->reach->group;
  const unsigned all = (1U << group->process.legs) - 1;
  for (unsigned legs = 1; legs <= all; legs++)
    for (int particle = 0; particle < group->process.model->particle_count; particle++)
      estimator->scale[legs][particle] = bit_count(legs) > 1 ? INFINITY
                                         : legs & BEAM_LEGS  ? 0
                                                             : group->mass[lowest_bit(legs)];
  const Fork *forks = group->trees->forks.at;
  for (int depth = 2; depth < group->process.legs; depth++)
    for (const Fork *fork = forks; fork < forks + group->trees->forks.count; fork++)
      for (int stem = 0; stem < fork->fields; stem++) {
        double sum = 0;
        for (int field = 0; field < fork->fields; field++)
          if (field != stem)
            sum += estimator->scale[fork->legs[field]][fork->particle[field]];
        const int particle = group->process.model->particles[fork->particle[stem]].antiparticle;
        double *scale = &estimator->scale[all & ~fork->legs[stem]][particle];
        *scale = fmin(*scale, fmax(sum, particle_mass(particle, estimator->parameters)));
      }
}

/* The least pT that a leg's cuts leave it. For a cut on its rapidity, this assumes that it has a
 * beam's whole energy, as a scattered beam particle nearly does. */
static double least_pt(const DenominatorEstimator *estimator, int leg) {
  const Reach *reach = estimator->reach;
  const Beam *beams = reach->collision->beams;
  const double energy = fmin(estimator->energy / 2, fmin(beams[0].energy, beams[1].energy));
  const double rapidity = reach->cuts->most_rapidity[leg], mass = reach->group->mass[leg];
  const double transverse = rapidity > 0 ? energy / cosh(rapidity) : 0;
  return fmax(reach->cuts->least_pt[leg], sqrt(fmax(squared(transverse) - squared(mass), 0)));
}

/* For a massless leg along a massive one that has emitted it, 2 p.k is m^2 times their energies'
 * ratio. A leg that no cut keeps from being soft has a finite cross section there. */
static double least_after_emission(const DenominatorEstimator *estimator, double mass, int leg) {
  const Cuts *cuts = estimator->reach->cuts;
  double soft = cuts->least_pt[leg];
  for (int other = 2; other < estimator->reach->group->process.legs; other++)
    soft = fmax(soft, squared(cuts->least_mass[leg][other]) / (2 * estimator->energy));
  return squared(mass) * (soft > 0 ? fmin(soft / estimator->energy, 1) : 1);
}

static Denominator of_exchange(const DenominatorEstimator *estimator, int beam, int leg,
                               int particle) {
  const Reach *reach = estimator->reach;
  const double *mass = reach->group->mass, s = squared(estimator->energy);
  const unsigned others = reach->outgoing & ~(1U << leg);
  const double exchanged = particle_mass(particle, estimator->parameters);
  const double scale =
      estimator->scale[others | 1U << (1 - beam)]
                      [estimator->parameters->model->particles[particle].antiparticle];
  const double rest = fmin(fmax(scale, reach->least_mass[others]), estimator->energy - mass[leg]);
  const Scattering forward = scattering(entering(s, squared(mass[beam]), squared(mass[1 - beam])),
                                        squared(mass[leg]), squared(rest), true);
  double size = fabs(squared(exchanged) - forward.t_most);
  if (mass[leg] == 0 && exchanged == mass[beam])
    size = fmin(size, least_after_emission(estimator, exchanged, leg));
  size = fmax(size, squared(least_pt(estimator, leg)));
  if (bit_count(others) == 1)
    size = fmax(size, squared(least_pt(estimator, lowest_bit(others))));
  const double fraction = fabs(squared(rest) - squared(mass[1 - beam])) / s;
  const bool soft = exchanged == 0 && mass[leg] == mass[beam];
  return (Denominator){size / s, size / s / (soft ? fmax(fraction, sqrt(size / s)) : 1), leg};
}

static Denominator of_decay(const DenominatorEstimator *estimator, int first, int second,
                            int particle) {
  const Reach *reach = estimator->reach;
  const double *mass = reach->group->mass, s = squared(estimator->energy);
  const double parent = particle_mass(particle, estimator->parameters);
  const int lighter = mass[first] < mass[second] ? first : second;
  double size = squared(reach->least_mass[1U << first | 1U << second]) - squared(parent);
  if (mass[lighter] == 0 && mass[first + second - lighter] == parent)
    size = fmax(size, least_after_emission(estimator, parent, lighter));
  return (Denominator){size / s, size / s, lighter};
}

Denominator denominators_least(Arena *scratch, const Reach *reach, const Parameters *parameters,
                               double energy) {
  const Group *group = reach->group;
  const DenominatorEstimator estimator = {
      reach, parameters, energy,
      arena_allocate(scratch, sizeof *estimator.scale << group->process.legs)};
  find_scales(&estimator);
  Denominator least = {INFINITY, INFINITY, 0};
  for (int second = 2; second < group->process.legs && group->process.legs > 3; second++)
    for (int first = 0; first < second; first++) {
      const unsigned pair = 1U << first | 1U << second;
      for (int line = -1;
           pair != reach->outgoing && particle_set_next(&group->trees->lines[pair], &line);) {
        const Denominator own = first < 2 ? of_exchange(&estimator, first, second, line)
                                          : of_decay(&estimator, first, second, line);
        if (!(own.size > 0))
          continue;
        least.size = fmin(least.size, own.size);
        least.leg = own.resolved_size < least.resolved_size ? own.leg : least.leg;
        least.resolved_size = fmin(least.resolved_size, own.resolved_size);
      }
    }
  return least;
}
