/* Squared orders and polarised legs select a part of |M|^2, which may be zero for all momenta even
 * though there are diagrams. In u u~ > t t~ QCD^2==2, for example, the gluon's and the Z's colours
 * do not interfere. */
#ifndef SIGMAKIN_SIGMAKIN_INSTANCES_SELECTION_H
#define SIGMAKIN_SIGMAKIN_INSTANCES_SELECTION_H

#include "sigmakin/instances/instances.h"

bool selection_is_empty(const Instances *instances);

/* Refuses a selection that is empty, that the request's precision cannot be used for, or that
 * polarises a propagator of the model's own. */
sk_status selection_check(const Instances *instances, sk_error *error);

#endif
