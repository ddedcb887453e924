/* Replaces each current that is a row spinor by its charge conjugate, which is a column.
 *
 * That takes no arithmetic, since it only reorders components and signs. But the two ends of a
 * fermion's line then obey the same rules, and so share their code. */
#ifndef SIGMAKIN_SIGMAKIN_AMPLITUDE_COLUMNS_H
#define SIGMAKIN_SIGMAKIN_AMPLITUDE_COLUMNS_H

#include "sigmakin/amplitude/dag.h"

/* Does nothing if a fermion has a polarised propagator, or one of the model's own. */
void columns_replace_rows(Dag *dag);

#endif
