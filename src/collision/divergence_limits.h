/* The places in phase space where the integral of a subprocess diverges. */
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
  int beam;      /* that they come from, where that matters */
  int particle;  /* the propagator that is on its shell, for the last two kinds */
} Limit;

typedef ARRAY(Limit) Limits;

/* Whatever the cuts. */
Limits limits_find(Arena *arena, const Group *group, const Options *options);

/* Whether events that pass the cuts come arbitrarily near. For an exchange, that is known only for
 * a 2 > 2 at fixed energy; elsewhere, true means that they may. */
bool limit_is_reached(const Limit *limit, const Reach *reach, const Parameters *parameters);

/* Beyond a 2 > 2 at fixed energy, limit_is_reached says only that an exchange may be. */
bool exchange_is_certain(const Limit *limit, const Reach *reach, const Parameters *parameters);

#endif
