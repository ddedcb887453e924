/* Builds the DAG of a request. The recursion makes the currents, closing turns the last vertices
 * into partial amplitudes, and then the colour matrix, the relations between currents and the
 * mirror symmetry are found. */
#ifndef SIGMAKIN_SIGMAKIN_AMPLITUDE_BUILD_H
#define SIGMAKIN_SIGMAKIN_AMPLITUDE_BUILD_H

#include "sigmakin/amplitude/dag.h"

/* `root` is one of the choices of roots.h. A process without a tree diagram gives a DAG without
 * amplitudes. */
Dag *dag_build(Arena *arena, const Request *request, int root);

/* Whether every coefficient is exact. If not, the DAG must not be used; see model/factor.h. */
bool dag_fractions_fit(const Dag *dag);

/* Returns the vertices that close the process's trees, in all colour flows and helicities together.
 * Planning takes time and memory in proportion to them, and this a small part of that. */
double dag_closing_vertices(Arena *arena, const Request *request);

#endif
