/* The Feynman rule of any Lorentz structure (model/tensor.h), on symbolic wavefunctions. */
#ifndef SIGMAKIN_HELAS_TENSOR_RULE_H
#define SIGMAKIN_HELAS_TENSOR_RULE_H

#include "helas/wave.h"

/* Contracts the tensor with a wavefunction on every field but `result`, and returns what is left.
 * `operands` and `lines` belong to those `count` fields, in their order. */
Wave tensor_rule(Graph *graph, const Tensor *tensor, int result, int count, const Wave *operands,
                 const Wave *const *lines);

#endif
