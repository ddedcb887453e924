/* Which parts of phase space a subprocess can reach with its cuts and the beams' energy. The checks
 * for thresholds, divergences and narrow peaks ask this before any event exists. Each bound errs on
 * the side of allowing too much, so what it excludes truly cannot happen. */
#ifndef SIGMAKIN_COLLISION_REACH_H
#define SIGMAKIN_COLLISION_REACH_H

#include "collision/collision.h"

typedef struct {
  const sk_collision *collision;
  const Group *group;
  const Cuts *cuts;
  unsigned outgoing;
  double least_mass[LEG_SETS]; /* of each set of outgoing legs */
} Reach;

/* For a group that has its process and masses. */
Reach reach_find(const sk_collision *collision, const Group *group, const Cuts *cuts);

/* A condition that some outgoing legs have a given invariant mass, as on a resonance's peak. A
 * mass of zero makes them collinear. All zeros stand for no condition. */
typedef struct {
  unsigned legs;
  double mass;
} MassCondition;

/* The least energy that `legs` need in a frame where their pT adds up to zero, given the cuts and
 * the condition, whose legs must be among them. */
double reach_energy(const Reach *reach, unsigned legs, MassCondition condition);

/* Whether an event can pass the cuts and meet the condition with only `legs` coming out, and all
 * other outgoing legs infinitely soft. */
bool reach_allows(const Reach *reach, unsigned legs, MassCondition condition);

/* For beams of fixed energy, in their rest frame: a leg that recoils against `other_mass`. */
typedef struct {
  double energy, momentum;
} Recoil;

Recoil reach_recoil(const Reach *reach, int leg, double other_mass);

/* Whether that leg passes its cuts on pT and rapidity at this cosine to the first beam. */
bool reach_recoil_passes(const Reach *reach, int leg, double other_mass, double cosine);

#endif
