/* The algebra of spin-2 fields, which are tensors with two upper indices.
 *
 * A Wave holds the symmetric part of such a tensor in the components 4 mu + nu with mu <= nu, and
 * the antisymmetric part in the others. Only a model's own propagator can give a field the second,
 * so it is nearly always zero, and then takes neither operations nor room in a workspace. */
#ifndef SIGMAKIN_HELAS_SPIN_TWO_H
#define SIGMAKIN_HELAS_SPIN_TWO_H

#include "helas/wave.h"

/* Returns the vector that is left when index `side`, 0 or 1, is contracted with `vector`. */
Wave spin_two_times_vector(Graph *graph, const Wave *tensor, int side, const Wave *vector);
Complex spin_two_trace(Graph *graph, const Wave *tensor);

/* Returns sum + a^mu b^nu, or with `symmetric` only the symmetric part of that product. */
Wave spin_two_add_product(Graph *graph, const Wave *a, const Wave *b, bool symmetric, Wave sum);

/* Returns sum + factor g^{mu nu}. */
Wave spin_two_add_metric(Graph *graph, Complex factor, Wave sum);

/* Returns the sum over a particle's states of epsilon (epsilon* . source). That is Fierz and
 * Pauli's numerator, or de Donder's if `inverse_squared_mass` is zero. */
Wave spin_two_sum_over_states(Graph *graph, const Wave *source, const Wave *momentum,
                              Complex inverse_squared_mass);

#endif
