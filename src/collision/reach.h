/* Where the cuts and the beams' energy let a subprocess go. The bounds are safe: what they exclude
 * cannot happen. */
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

/* Legs that are held at one invariant mass; at zero they are collinear. All zeros for none. */
typedef struct {
  unsigned legs;
  double mass;
} Body;

/* The least invariant mass of `legs`, which hold the body's, if together they have no pT. */
double reach_energy(const Reach *reach, unsigned legs, Body body);

/* Whether they can be all that comes out, the other legs being soft. */
bool reach_allows(const Reach *reach, unsigned legs, Body body);

/* For beams of fixed energy, in their rest frame: a leg that recoils against `other_mass`. */
typedef struct {
  double energy, momentum;
} Recoil;

Recoil reach_recoil(const Reach *reach, int leg, double other_mass);

/* Whether it passes its own cuts at this cosine to the first beam. */
bool reach_recoil_passes(const Reach *reach, int leg, double other_mass, double cosine);

#endif
