/* The Feynman rule of any Lorentz structure (model/tensor.h), on symbolic wavefunctions. */
#ifndef SIGMAKIN_HELAS_TENSOR_RULE_H
#define SIGMAKIN_HELAS_TENSOR_RULE_H

#include "helas/wave.h"

typedef struct {
  int result, count;
  /* These belong to the `count` fields other than `result`, in their order. */
  const Wave *waves;
  const Wave *const *lines;
  const Complex *factors;   /* NULL, or a further factor for each term of the tensor */
  bool transverse[2];       /* whether the first two are known to be vectors with p.V = 0 */
  bool keeps_antisymmetric; /* otherwise a result of spin 2 has only its symmetric part */
} TensorOperands;

/* Contracts the tensor with a wavefunction on every field but one, and returns what is left. */
Wave tensor_rule(Graph *graph, const Tensor *tensor, const TensorOperands *operands);

#endif
