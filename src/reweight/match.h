/* The ways in which an event's legs can be those of a banner's process. */
#ifndef SIGMAKIN_REWEIGHT_MATCH_H
#define SIGMAKIN_REWEIGHT_MATCH_H

#include "lhe/read_banner.h"

/* An event's external particles. Both the incoming and the outgoing ones are sorted. No padding. */
typedef struct {
  int legs, incoming;
  int particle[MAX_LEGS];
} Flavours;

/* The core process, or one decay. */
typedef struct {
  const Reaction *reaction; /* for its orders and exclusions */
  int owner;                /* NO_REACTION for the core */
  int parent;
  unsigned legs; /* the outgoing ones that come from it */
} Branch;

typedef struct {
  const ProcessLine *line;
  int count;
  Branch branches[MAX_STAGES]; /* the core first */
  int branch_of[MAX_LEGS];     /* of each outgoing leg */
} Way;

typedef ARRAY(Way) Ways;

/* Which first two generations have the same matrix elements. */
typedef struct {
  bool quarks, leptons;
} Twins;

typedef struct {
  char text[PROCESS_TEXT_BYTES];
  int leg[MAX_LEGS]; /* the place in Flavours of each of its legs */
} SpeltWay;

/* Takes the lines with the event's process number, or all if none of those fits. Without lines,
 * there is one way. Fails only if there are too many. */
sk_status ways_find(Arena *arena, const Model *model, const Banner *banner, const Flavours *flavours, int process,
                    Ways *ways, sk_error *error);

/* The same process string for all ways that share a matrix element. */
SpeltWay way_spell(const Model *model, const Way *way, const Flavours *flavours, Twins twins);

#endif
