/* Which propagators and vertices a process's diagrams have, found without listing the diagrams.
 * Every leg counts as incoming, and a set of legs has a bit for each. */
#ifndef SIGMAKIN_PROCESS_TREES_H
#define SIGMAKIN_PROCESS_TREES_H

#include "model/vertices.h"
#include "process/process.h"

enum { LEG_SETS = 1 << MAX_LEGS, BOSONS = PARTICLE_FIRST_DOUBLET };

/* All terms of the Lagrangian that have the same particles. */
typedef struct {
  int strong_order;
  uint64_t couplings; /* a hash of the terms, without the names of the particles */
} Interaction;

typedef struct {
  uint32_t zero_parameters;
  ARRAY(Interaction) list;
  /* For each order of the particles, a place in the list plus 1, or 0. */
  unsigned char of_three[PARTICLE_COUNT][PARTICLE_COUNT][PARTICLE_COUNT];
  unsigned char of_four[BOSONS][BOSONS][BOSONS][BOSONS];
} Interactions;

const Interactions *interactions_create(Arena *arena, uint32_t zero_parameters);

/* A vertex. Through each field, a particle comes in from a set of legs. The set of field 0 holds
 * the root, which is the last incoming leg. */
typedef struct {
  int fields;
  unsigned legs[MAX_FIELDS];
  int particle[MAX_FIELDS];
  const Interaction *interaction;
} Fork;

typedef struct {
  ARRAY(Fork) forks;        /* none without a diagram; each is after those farther from the root */
  unsigned lines[LEG_SETS]; /* a bit for each particle that comes from the set */
  unsigned strong_orders[MAX_STAGES]; /* a bit for each power of g_s that the stage has */
} Trees;

const Trees *trees_find(Arena *arena, const Interactions *interactions, const Process *process);

#endif
