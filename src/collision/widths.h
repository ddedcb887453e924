/* How a collision treats each unstable particle's width. */
#ifndef SIGMAKIN_COLLISION_WIDTHS_H
#define SIGMAKIN_COLLISION_WIDTHS_H

#include "collision/collision.h"

/* Gives each group its pole scheme, and describes the treatment in the collision's info. */
void widths_settle(sk_collision *collision, const Options *options);

/* Replaces the default rule auto with MadGraph's where it would drop a width that matters, and
 * fails if the user has asked for auto there. */
sk_status widths_check_auto(const sk_collision *collision, Options *options, sk_error *error);

/* Refuses a leg with a width in the complex-mass scheme, unless the widths' rule is stated. */
sk_status widths_check_complex_masses(const sk_collision *collision, const Options *options,
                                      sk_error *error);

#endif
