/* MadGraph's multiparticle labels, such as p for any parton. syntax.h reads new ones. */
#ifndef SIGMAKIN_PROCESS_LABELS_H
#define SIGMAKIN_PROCESS_LABELS_H

#include "process/stage.h"

#define LABEL_OF_ALL "all"

enum { MAX_LABELS = 64, LABEL_NAME_BYTES = 32 };

typedef struct {
  char name[LABEL_NAME_BYTES];
  ParticleSet particles;
  /* The parts of a definition with "|", as in "v = a | z", which differ from a plain list only as
   * required s-channels. Without "|" there are none. */
  int alternative_count;
  ParticleSet alternatives[MAX_ALTERNATIVES];
} Label;

typedef struct {
  int count;
  Label at[MAX_LABELS];
} Labels;

/* Returns the labels that the model defines, and "all" for every particle. Those of partons, such
 * as p and j, also hold b and b~ if the b mass is among the `zeros`. */
Labels labels_default(const Model *model, const ParameterSet *zeros);

/* Returns the label of that name, in any letter case, or NULL. */
const Label *labels_find(const Labels *labels, const char *name, size_t length);

/* Adds a label, or replaces the one of that name. */
sk_status labels_add(Labels *labels, const Label *label, sk_error *error);

#endif
