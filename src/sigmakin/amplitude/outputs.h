/* The layout of the breakdown, which is the array of an event's outputs other than |M|^2. It has an
 * entry for each helicity combination, with the last leg's helicity changing fastest, and then one
 * for each colour flow. For g g > t t~, entries 0 to 15 are helicities and 16 and 17 are flows. An
 * output that is not requested has no entries. Single diagrams take the place of the flows. */
#ifndef SIGMAKIN_SIGMAKIN_AMPLITUDE_OUTPUTS_H
#define SIGMAKIN_SIGMAKIN_AMPLITUDE_OUTPUTS_H

#include "sigmakin/amplitude/states.h"

/* Whether it has the square of each of the DAG's flows. */
static inline bool breakdown_has_squares(const Dag *dag) {
  return request_gives(dag->request, OUTPUT_FLOWS) || dag_has_diagrams(dag);
}

/* These return the index of an entry, and the number of entries. */
int breakdown_of_states(const Dag *dag, States states);
int breakdown_of_flow(const Dag *dag, int flow);
int breakdown_count(const Dag *dag);

#endif
