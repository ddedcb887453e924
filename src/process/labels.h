/* MadGraph's multiparticle labels, such as p for any parton. syntax.h reads new ones. */
#ifndef SIGMAKIN_PROCESS_LABELS_H
#define SIGMAKIN_PROCESS_LABELS_H

#include "model/model.h"

enum { MAX_LABELS = 64, LABEL_NAME_BYTES = 32 };

typedef struct {
  char name[LABEL_NAME_BYTES];
  ParticleSet particles;
} Label;

typedef struct {
  int count;
  Label at[MAX_LABELS];
} Labels;

/* Returns the labels that the model defines. Those of partons, such as p and j, also hold b and b~
 * if the b mass is among the `zeros`. */
Labels labels_default(const Model *model, const ParameterSet *zeros);

/* Adds a label, or replaces the one of that name. */
sk_status labels_add(Labels *labels, const Label *label, sk_error *error);

#endif
