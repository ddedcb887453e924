/* One step of a process string: the core, or a decay. */
#ifndef SIGMAKIN_PROCESS_REACTION_H
#define SIGMAKIN_PROCESS_REACTION_H

#include "process/syntax.h"

/* These append to `text`, which has PROCESS_TEXT_BYTES, with standard names and single spaces. */
void reaction_spell(const Model *model, const Reaction *reaction, char *text);
void reaction_spell_chain(const Syntax *syntax, int number, char *text);

/* For one without labels: the first of the model's charges that it does not conserve, or -1. */
int reaction_broken_charge(const Model *model, const Reaction *reaction);

/* Refuses one without labels that breaks a conservation law, or is no possible decay. */
sk_status reaction_check(const Model *model, const Reaction *reaction, sk_error *error);

/* All but the stage's legs. */
Stage reaction_stage(const Model *model, const Reaction *reaction);

/* Says that a process has no diagram, and names any zero of the card that may be the cause.
 * `named` and `labelled` are the particles that it has by name, and through labels. */
void reaction_explain_empty(const Model *model, const char *text, const ParticleSet *named,
                            const ParticleSet *labelled, const ParameterSet *zeros, sk_error *error);

/* Fails for a decay of a particle that its owner does not make. */
sk_status reaction_refuse_orphan(const Reaction *decay, sk_error *error);

#endif
