/* Fits the network of phasespace/surrogate.h to examples. The result depends only on them
 * and the seed. */
#ifndef SIGMAKIN_SURROGATE_TRAIN_H
#define SIGMAKIN_SURROGATE_TRAIN_H

#include "phasespace/surrogate.h"
#include "support/arena.h"

typedef struct {
  int legs, inputs;
  int count;
  double *input;  /* [example][input] */
  double *value;  /* what is to be guessed, which is positive */
  double *weight; /* the size of the trial's whole weight */
} Examples;

/* Writes the rows and the spread of `surrogate`, whose peaks have given the inputs. The last
 * examples serve only to measure the spread. */
void surrogate_train(Arena *arena, const Examples *examples, u64 seed, double *surrogate);

#endif
