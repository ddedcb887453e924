/* A reaction is one step of a process string, either the core or a decay. "g g > t t~, t > b w+"
 * has two. */
#ifndef SIGMAKIN_PROCESS_REACTION_H
#define SIGMAKIN_PROCESS_REACTION_H

#include "process/interactions.h"
#include "process/syntax.h"

/* Append one reaction, or reaction `number` with all its decays, to `text`, which has room for
 * PROCESS_TEXT_BYTES. They write standard names and single spaces. */
void reaction_spell(const Model *model, const Reaction *reaction, char *text);
void reaction_spell_chain(const Syntax *syntax, int number, char *text);

/* Returns the first of the model's charges that the reaction does not conserve, or -1. The reaction
 * must have no labels. */
int reaction_broken_charge(const Model *model, const Reaction *reaction);

/* Refuses a reaction that breaks a conservation law or is an impossible decay. It must have no
 * labels. */
sk_status reaction_check(const Model *model, const Reaction *reaction, sk_error *error);

/* Refuses a helicity that a particle cannot have, and what reaction_check_overlap does. The
 * reaction must have no labels. */
sk_status reaction_check_helicities(const Model *model, const Reaction *reaction, sk_error *error);

/* Refuses outgoing particles that can be identical, and whose sets of helicities overlap without
 * being equal. */
sk_status reaction_check_overlap(const Model *model, const Reaction *reaction, sk_error *error);

/* Returns the reaction's stage. The caller fills in its legs. */
Stage reaction_stage(const Model *model, const Reaction *reaction);

/* Returns a hash of the diagrams of a decay without labels. It does not depend on the order of the
 * products, nor on orders and exclusions that remove no diagram. */
uint64_t reaction_hash_diagrams(Arena *arena, const Interactions *interactions,
                                const Reaction *decay);

/* Writes the error for a process that has no diagram, and names any parameter whose value may be
 * the cause. `named` are the particles that the string names, and `labelled` those that its labels
 * stand for. */
void reaction_explain_empty(const Model *model, const char *text, const ParticleSet *named,
                            const ParticleSet *labelled, const ParameterSet *zeros,
                            sk_error *error);

/* Returns the error for a decay whose parent is not a product of the reaction that it follows. */
sk_status reaction_refuse_orphan(const Reaction *decay, sk_error *error);

#endif
