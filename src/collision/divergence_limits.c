/* By power counting, a limit diverges only if every propagator that goes on shell in it is
 * massless, or is an external particle that has just radiated. */
#include "collision/divergence_limits.h"

#include "phasespace/bounds.h"
#include "phasespace/mappings.h"
#include "support/bits.h"

typedef struct {
  Arena *arena;
  const Group *group;
  const Options *options;
  unsigned all; /* a bit for each leg */
  ParticleSet massless;
  bool light[LEG_SETS]; /* whether a tree of only massless particles joins these legs into one */
  Limits limits;
} LimitSearch;

static bool is_light(const LimitSearch *search, const Fork *fork, int field) {
  return particle_set_has(&search->massless, fork->particle[field]) &&
         search->light[fork->legs[field]];
}

/* Whether the vertex has a mass dimension above four by its fields alone, as one of four fermions
 * does. It then brings more powers of the small momenta than a divergence can bear. So does the
 * emission of a graviton, at small angles. */
static bool is_suppressed(const LimitSearch *search, const Fork *fork) {
  int halves = 0, gravitons = 0, exchanged = 0;
  for (int field = 0; field < fork->fields; field++) {
    const Spin spin = search->group->process.model->particles[fork->particle[field]].spin;
    halves += 2 + spin_is_fermion(spin);
    gravitons += spin == SPIN_TWO;
    exchanged += spin == SPIN_TWO && bit_count(fork->legs[field]) > 1;
  }
  return halves > 8 || (gravitons == 1 && !exchanged);
}

static int count_light(const LimitSearch *search, const Fork *fork) {
  int count = 0;
  for (int field = 0; field < fork->fields && !is_suppressed(search, fork); field++)
    count += is_light(search, fork, field);
  return count;
}

static void find_light_sets(LimitSearch *search) {
  const Group *group = search->group;
  for (int leg = 0; leg < group->process.legs; leg++)
    search->light[1U << leg] = group->mass[leg] == 0;
  for (int depth = 2; depth < group->process.legs; depth++)
    for (int k = 0; k < group->trees->forks.count; k++) {
      const Fork *fork = &group->trees->forks.at[k];
      const int light = count_light(search, fork);
      for (int stem = 0; stem < fork->fields; stem++)
        if (particle_set_has(&search->massless, fork->particle[stem]) &&
            light - is_light(search, fork, stem) == fork->fields - 1)
          search->light[search->all & ~fork->legs[stem]] = true;
    }
}

static void add(LimitSearch *search, Limit limit) {
  for (int k = 0; k < search->limits.count; k++) {
    const Limit *known = &search->limits.at[k];
    if (known->kind == limit.kind && known->legs == limit.legs && known->beam == limit.beam &&
        known->particle == limit.particle)
      return;
  }
  PUSH(search->arena, search->limits, limit);
}

static bool has_width(const LimitSearch *search, int particle, bool spacelike) {
  return particle_width(particle, &search->options->parameters) != 0 &&
         !(spacelike && search->options->widths == WIDTHS_ZERO);
}

/* An external particle counts as stable: its width would damp the soft limit, but only by breaking
 * gauge invariance. An emission that changes its mass, as in h > z a, leaves no propagator on
 * shell. A massless scalar is taken to be singular wherever its emitter is massive, although a
 * pseudoscalar is not. */
static void add_soft_limits(LimitSearch *search, const Fork *fork) {
  for (int soft = 0; soft < fork->fields && fork->fields == 3; soft++) {
    const Spin spin = search->group->process.model->particles[fork->particle[soft]].spin;
    if (spin_is_fermion(spin) || !is_light(search, fork, soft) || (fork->legs[soft] & BEAM_LEGS))
      continue;
    const Parameters *parameters = &search->options->parameters;
    const double mass = particle_mass(fork->particle[(soft + 1) % 3], parameters);
    if (mass != particle_mass(fork->particle[(soft + 2) % 3], parameters) ||
        (spin == SPIN_SCALAR && mass == 0))
      continue;
    for (int hard = 0; hard < fork->fields; hard++)
      if (hard != soft && bit_count(fork->legs[hard]) == 1)
        add(search, (Limit){.kind = LIMIT_SOFT, .legs = fork->legs[soft]});
  }
}

static void add_exchanges(LimitSearch *search, unsigned legs, int beam) {
  const Group *group = search->group;
  if (search->light[legs | 1U << beam])
    add(search, (Limit){.kind = LIMIT_BEAM, .legs = legs, .beam = beam});
  const ParticleSet *lines = &group->trees->lines[legs | 1U << beam];
  bool long_range = false;
  for (int line = -1; particle_set_next(lines, &line);) {
    const Particle *particle = &group->process.model->particles[line];
    long_range |= !spin_is_fermion(particle->spin) && particle_set_has(&search->massless, line);
  }
  const unsigned others = search->all & ~BEAM_LEGS & ~legs;
  const bool elastic = group->process.legs == 4 &&
                       group->mass[lowest_bit(legs)] == group->mass[0] &&
                       group->mass[lowest_bit(others)] == group->mass[1];
  if (elastic && beam == 0 && group->mass[0] + group->mass[1] > 0 && long_range)
    add(search, (Limit){.kind = LIMIT_FORWARD, .legs = legs});
  for (int line = -1; particle_set_next(lines, &line);)
    if (group->mass[beam] > 0 && !has_width(search, line, true))
      add(search, (Limit){LIMIT_EXCHANGE, legs, beam, line});
}

Limits limits_find(Arena *arena, const Group *group, const Options *options) {
  LimitSearch search = {
      .arena = arena, .group = group, .options = options, .all = (1U << group->process.legs) - 1};
  const Model *model = group->process.model;
  for (int id = 0; id < model->particle_count; id++)
    if (particle_mass(id, &options->parameters) == 0)
      particle_set_add(&search.massless, id);
  find_light_sets(&search);
  const unsigned outgoing = search.all & ~BEAM_LEGS;
  for (int k = 0; k < group->trees->forks.count; k++) {
    const Fork *fork = &group->trees->forks.at[k];
    add_soft_limits(&search, fork);
    if (count_light(&search, fork) == fork->fields)
      add(&search, (Limit){.kind = LIMIT_NO_ENERGY, .legs = outgoing});
  }
  for (unsigned legs = 1; legs <= outgoing; legs++) {
    if (legs & BEAM_LEGS)
      continue;
    for (int beam = 0; beam < 2 && legs != outgoing; beam++)
      add_exchanges(&search, legs, beam);
    if (bit_count(legs) < 2)
      continue;
    if (search.light[legs])
      add(&search, (Limit){.kind = LIMIT_COLLINEAR, .legs = legs});
    for (int line = -1; particle_set_next(&group->trees->lines[legs], &line);)
      if (!particle_set_has(&search.massless, line) && !has_width(&search, line, false))
        add(&search, (Limit){LIMIT_ON_SHELL, legs, 0, model->particles[line].antiparticle});
  }
  return search.limits;
}

/* ---- Cuts */

static bool any_cut(const double *cuts, unsigned legs) {
  for (; legs; legs &= legs - 1)
    if (cuts[lowest_bit(legs)] > 0)
      return true;
  return false;
}

static bool any_pair_cut(const double (*cuts)[MAX_LEGS], unsigned legs, unsigned partners) {
  for (; legs; legs &= legs - 1)
    if (any_cut(cuts[lowest_bit(legs)], partners))
      return true;
  return false;
}

/* Whether a limit is safe because the `legs` in it are isolated from each other. A cone that allows
 * the same energy at any distance does not do that. */
static bool are_isolated(const Isolation *isolation, unsigned legs) {
  const unsigned photons = isolation->photons & legs;
  const unsigned partners = (isolation->partners[0] | isolation->partners[1]) & legs;
  return photons && partners && bit_count(photons | partners) > 1 &&
         (isolation->power > 0 || isolation->fraction == 0);
}

static bool range_excludes(const CutRange *range, const Limit *limit,
                           const Parameters *parameters) {
  const unsigned shared = range->legs & limit->legs;
  switch (range->observed) {
  case OBSERVE_ENERGY:
    return limit->kind == LIMIT_SOFT && shared && range->least > 0;
  case OBSERVE_DISTANCE: /* a leg along a beam is infinitely far from any that is not */
    return limit->kind == LIMIT_BEAM && bit_count(shared) == 1;
  case OBSERVE_VETOED_MASS:
    return limit->kind == LIMIT_ON_SHELL && range->legs == limit->legs &&
           particle_mass(limit->particle, parameters) > range->least &&
           particle_mass(limit->particle, parameters) < range->most;
  default:
    return false;
  }
}

static bool further_cuts_exclude(const Limit *limit, const Reach *reach,
                                 const Parameters *parameters) {
  const Cuts *cuts = reach->cuts;
  for (int k = 0; k < cuts->range_count; k++)
    if (range_excludes(&cuts->ranges[k], limit, parameters))
      return true;
  const unsigned others = reach->outgoing & ~limit->legs;
  switch (limit->kind) {
  case LIMIT_COLLINEAR:
    return reach->least_mass[limit->legs] > 0 || are_isolated(&cuts->isolation, limit->legs);
  case LIMIT_BEAM:
    return reach->least_mass[limit->legs] > 0 ||
           energy_for_pt_ranges(cuts, reach->least_mass, others) == INFINITY;
  case LIMIT_FORWARD:
    return energy_for_pt_ranges(cuts, reach->least_mass, 0) == INFINITY;
  default:
    return false;
  }
}

static bool soft_is_reached(const Reach *reach, unsigned legs) {
  const Cuts *cuts = reach->cuts;
  for (unsigned rest = legs; rest; rest &= rest - 1)
    for (int partner = 2; partner < reach->group->process.legs; partner++)
      if (cuts->least_mass[lowest_bit(rest)][partner] > reach->group->mass[partner])
        return false;
  return !any_cut(cuts->least_pt, legs) &&
         reach_allows(reach, reach->outgoing & ~legs, (MassCondition){0});
}

/* A cut on their distance does not keep two legs from the beam: they can lose their pT together. */
static bool beam_is_reached(const Reach *reach, unsigned legs, int beam) {
  const Cuts *cuts = reach->cuts;
  const unsigned others = reach->outgoing & ~legs;
  if (any_cut(cuts->least_pt, legs) || any_cut(cuts->most_rapidity, legs) ||
      any_pair_cut(cuts->least_mass, legs, legs))
    return false;
  if (bit_count(others) > 1)
    return reach_energy(reach, others, (MassCondition){0}) < reach->collision->sqrts;
  const int recoil = lowest_bit(others);
  if (!collision_energy_varies(reach->collision))
    return reach_recoil_passes(reach, recoil, 0, beam ? 1 : -1);
  return cuts->least_pt[recoil] == 0 &&
         (cuts->most_rapidity[recoil] == 0 || reach->group->mass[recoil] > 0);
}

/* Whether both outgoing legs of a 2 > 2 at fixed energy pass the cuts at this angle of `leg`. */
static bool angle_passes(const Reach *reach, int leg, double cosine) {
  const int other = lowest_bit(reach->outgoing & ~(1U << leg));
  return reach_recoil_passes(reach, leg, reach->group->mass[other], cosine) &&
         reach_recoil_passes(reach, other, reach->group->mass[leg], -cosine);
}

/* Whether the scattering angle can go to zero. `leg` is the first beam's particle after it. With a
 * hadron beam, a parton can also be too soft to deflect the other particle. */
static bool forward_is_reached(const Reach *reach, int leg) {
  if (!collision_energy_varies(reach->collision))
    return angle_passes(reach, leg, 1);
  for (int side = 0; side < 2; side++) {
    const Beam *beam = &reach->collision->beams[side];
    const int own = side ? lowest_bit(reach->outgoing & ~(1U << leg)) : leg;
    const double most = reach->cuts->most_rapidity[own];
    if (beam->density == DENSITY_NONE && most > 0 &&
        beam->energy > reach->group->mass[own] * cosh(most))
      return false;
  }
  return !any_cut(reach->cuts->least_pt, reach->outgoing);
}

static bool exchange_is_reached(const Reach *reach, const Limit *limit, double exchanged) {
  const double *mass = reach->group->mass;
  const int beam = limit->beam, leg = lowest_bit(limit->legs);
  const unsigned others = reach->outgoing & ~limit->legs;
  if (mass[beam] <= reach->least_mass[limit->legs] + exchanged ||
      (bit_count(others) == 1 && reach->least_mass[others] <= mass[1 - beam] + exchanged))
    return false;
  for (unsigned rest = limit->legs; rest; rest &= rest - 1)
    if (reach->cuts->least_pt[lowest_bit(rest)] >= mass[beam] / 2)
      return false;
  if (collision_energy_varies(reach->collision) || reach->group->process.legs > 4)
    return true;
  const Recoil in = reach_recoil(reach, beam, mass[1 - beam]);
  const Recoil out = reach_recoil(reach, leg, reach->least_mass[others]);
  const double cosine = (exchanged * exchanged - mass[beam] * mass[beam] - mass[leg] * mass[leg] +
                         2 * in.energy * out.energy) /
                        (2 * in.momentum * out.momentum);
  return fabs(cosine) <= 1 && angle_passes(reach, leg, beam ? -cosine : cosine);
}

/* It is certain if the beam decays to the exchanged particle and one leg, no cut is in the way, and
 * the energy suffices for t to reach the exchanged particle's squared mass. */
bool exchange_is_certain(const Limit *limit, const Reach *reach, const Parameters *parameters) {
  const Group *group = reach->group;
  if (collision_energy_varies(reach->collision) || bit_count(limit->legs) > 1)
    return false;
  if (group->process.legs == 4)
    return true;
  const int leg = lowest_bit(limit->legs), beam = limit->beam;
  const unsigned others = reach->outgoing & ~limit->legs;
  if (reach->cuts->least_pt[leg] > 0 || any_cut(reach->cuts->most_rapidity, reach->outgoing) ||
      reach->cuts->has_further)
    return false;
  const double sqrts = reach->collision->sqrts;
  const double least = fmax(reach_energy(reach, others, (MassCondition){0}), group->mass[1 - beam]);
  enum { STEPS = 100 };
  for (int step = 0; step < STEPS; step++) {
    const double rest = least + (sqrts - group->mass[leg] - least) * step / STEPS;
    const Scattering forward = scattering(
        entering(squared(sqrts), squared(group->mass[beam]), squared(group->mass[1 - beam])),
        squared(group->mass[leg]), squared(rest), true);
    if (forward.t_most > squared(particle_mass(limit->particle, parameters)))
      return true;
  }
  return false;
}

bool limit_is_reached(const Limit *limit, const Reach *reach, const Parameters *parameters) {
  const Cuts *cuts = reach->cuts;
  const unsigned legs = limit->legs;
  if (further_cuts_exclude(limit, reach, parameters))
    return false;
  switch (limit->kind) {
  case LIMIT_SOFT:
    return soft_is_reached(reach, legs);
  case LIMIT_COLLINEAR:
    return !any_pair_cut(cuts->least_distance, legs, legs) &&
           !any_pair_cut(cuts->least_mass, legs, legs) &&
           reach_allows(reach, reach->outgoing, (MassCondition){legs, 0});
  case LIMIT_BEAM:
    return beam_is_reached(reach, legs, limit->beam);
  case LIMIT_FORWARD:
    return forward_is_reached(reach, lowest_bit(legs));
  case LIMIT_NO_ENERGY:
    return collision_energy_varies(reach->collision) &&
           reach_energy(reach, legs, (MassCondition){0}) == 0;
  case LIMIT_ON_SHELL: {
    const MassCondition condition = {legs, particle_mass(limit->particle, parameters)};
    return reach->least_mass[legs] < condition.mass &&
           reach_allows(reach, reach->outgoing, condition);
  }
  default:
    return exchange_is_reached(reach, limit, particle_mass(limit->particle, parameters));
  }
}
