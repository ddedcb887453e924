#include "collision/merged_limits.h"

#include "phasespace/damping.h"
#include "support/bits.h"

#include <stdlib.h>

static bool are_jets(const Group *group, unsigned legs, const CollisionOptions *options) {
  const int heaviest = cuts_jet_flavour(&options->cuts, &options->plan.parameters);
  for (; legs; legs &= legs - 1) {
    const Particle *particle = process_particle(&group->process, lowest_bit(legs));
    if (particle->role != ROLE_GLUON && (particle->colours != 3 || abs(particle->pdg) > heaviest))
      return false;
  }
  return true;
}

/* Whether a massless line with, or else without, colour goes on its shell in the limit. */
static bool has_line(const Group *group, const Limit *limit, bool coloured,
                     const CollisionOptions *options) {
  if (limit->kind == LIMIT_SOFT && bit_count(limit->legs) == 1)
    return coloured;
  const unsigned beam = limit->kind == LIMIT_BEAM ? 1U << limit->beam : 0;
  for (int line = -1; particle_set_next(&group->trees->lines[limit->legs | beam], &line);)
    if (particle_mass(line, &options->plan.parameters) == 0 &&
        (group->process.model->particles[line].colours > 1) == coloured)
      return true;
  return false;
}

static bool is_radiation(const Group *group, const Limit *limit, const CollisionOptions *options) {
  return (limit->kind == LIMIT_SOFT || limit->kind == LIMIT_BEAM ||
          limit->kind == LIMIT_COLLINEAR) &&
         are_jets(group, limit->legs, options) && has_line(group, limit, true, options);
}

/* A limit of more legs always holds one of a single leg or of a pair. */
Damping damping_find(const Group *group, Limits limits, const CollisionOptions *options) {
  Damping damping = {0};
  if (options->clustering.xqcut == 0 || options->clustering.xqcut_sets_cuts)
    return damping;
  for (int k = 0; k < limits.count; k++) {
    const Limit *limit = &limits.at[k];
    const bool is_pair = limit->kind == LIMIT_COLLINEAR && bit_count(limit->legs) == 2;
    if ((!is_pair && bit_count(limit->legs) > 1) || !is_radiation(group, limit, options))
      continue;
    damping.scale = options->clustering.xqcut;
    if (is_pair)
      damping.partners[lowest_bit(limit->legs & (limit->legs - 1))] |= limit->legs & -limit->legs;
    else
      damping.legs |= limit->legs;
  }
  for (unsigned rest = damping.legs; rest; rest &= rest - 1)
    if (process_particle(&group->process, lowest_bit(rest))->colours == 3)
      damping.quarks |= rest & -rest;
  return damping;
}

bool limit_is_merged_away(const Group *group, const Limit *limit, const CollisionOptions *options) {
  const bool is_damped = damping_has_pair(&group->damping, limit->legs) ||
                         (limit->kind != LIMIT_COLLINEAR && (group->damping.legs & limit->legs));
  return is_damped && is_radiation(group, limit, options) &&
         !has_line(group, limit, false, options);
}
