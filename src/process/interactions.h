/* An index of a model's vertices. It answers the question that trees.c asks at every step: given
 * two or more particles, which further particle completes a vertex? */
#ifndef SIGMAKIN_PROCESS_INTERACTIONS_H
#define SIGMAKIN_PROCESS_INTERACTIONS_H

#include "model/model.h"

/* All terms of the Lagrangian that have the same particles and coupling orders. */
typedef struct {
  ARRAY(const Vertex *) terms; /* in the model's order */
  uint64_t couplings;          /* a hash of the terms, without the names of the particles */
} Interaction;

/* The last particle of an interaction whose others are given. */
typedef struct {
  int particle;
  const Interaction *interaction;
} Completion;

/* A node of a trie over particles. It stands for the interactions that contain the particles on the
 * path to it. After u and u~, for example, the completions of three fields are g, a and z. */
typedef struct Prefix Prefix;
struct Prefix {
  ParticleSet followers;         /* the particles that can come next, if more than one is missing */
  Prefix **next;                 /* the node after each of them, by particle */
  ARRAY(Completion) completions; /* if only one is missing, sorted by particle */
};

typedef struct {
  const Model *model;
  ParameterSet zeros;
  Prefix by_fields[MAX_FIELDS + 1]; /* a trie for each number of fields */
} Interactions;

/* Leaves out the vertices whose coupling vanishes when the parameters in `zeros` are zero, and
 * those that do not fit in a process of `legs` legs. */
const Interactions *interactions_create(Arena *arena, const Model *model, const ParameterSet *zeros,
                                        int legs);

#endif
