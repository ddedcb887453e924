/* The singular limits of a subprocess: the places in phase space where its integral diverges, such
 * as a soft gluon or two collinear quarks. */
#ifndef SIGMAKIN_COLLISION_DIVERGENCE_LIMITS_H
#define SIGMAKIN_COLLISION_DIVERGENCE_LIMITS_H

#include "collision/reach.h"

typedef enum {
  LIMIT_SOFT,      /* a gluon or photon, or all that it splits into */
  LIMIT_COLLINEAR, /* massless legs with each other */
  LIMIT_BEAM,      /* massless legs with a massless beam */
  LIMIT_FORWARD,   /* Rutherford scattering of a massive particle */
  LIMIT_NO_ENERGY, /* the partons' s goes to zero */
  LIMIT_ON_SHELL,  /* an s-channel without a width */
  LIMIT_EXCHANGE   /* a t-channel without a width, from the decay of a beam */
} LimitKind;

typedef struct {
  LimitKind kind;
  unsigned legs; /* outgoing ones */
  int beam;      /* that they are emitted from, for LIMIT_BEAM and LIMIT_EXCHANGE */
  int particle;  /* the propagator that is on its shell, for the last two kinds */
} Limit;

typedef ARRAY(Limit) Limits;

/* All of the group's limits, also those that its cuts exclude. */
Limits limits_find(Arena *arena, const Group *group, const Options *options);

/* Whether events that pass the cuts come arbitrarily near. For an exchange, that is known only for
 * a 2 > 2 at fixed energy; elsewhere, true means that they may. */
bool limit_is_reached(const Limit *limit, const Reach *reach, const Parameters *parameters);

/* For a LIMIT_EXCHANGE that may be reached: whether it surely is. */
bool exchange_is_certain(const Limit *limit, const Reach *reach, const Parameters *parameters);

#endif
