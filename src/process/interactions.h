/* A model's vertices, sorted by the particles that meet in them, for growing trees. */
#ifndef SIGMAKIN_PROCESS_INTERACTIONS_H
#define SIGMAKIN_PROCESS_INTERACTIONS_H

#include "model/model.h"

/* All terms of the Lagrangian that have the same particles and coupling orders. */
typedef struct {
  ARRAY(const Vertex *) terms; /* in the model's order */
  Orders orders;
  uint64_t couplings; /* a hash of the terms, without the names of the particles */
} Interaction;

/* The last particle of an interaction whose others are given. */
typedef struct {
  int particle;
  const Interaction *interaction;
} Completion;

/* A node of a trie: the interactions that begin with some particles, in any order of their fields.
 * After u and u~, for example, the completions are g, a and z. */
typedef struct Prefix Prefix;
struct Prefix {
  ParticleSet followers;         /* the particles that can come next, if more than one is missing */
  Prefix **next;                 /* by particle, for those */
  ARRAY(Completion) completions; /* if one is missing; by ascending particle */
};

typedef struct {
  const Model *model;
  ParameterSet zeros;
  Prefix by_fields[MAX_FIELDS + 1]; /* a trie for each number of fields */
} Interactions;

/* Leaves out the vertices whose coupling vanishes with the `zeros`. */
const Interactions *interactions_create(Arena *arena, const Model *model, const ParameterSet *zeros);

#endif
