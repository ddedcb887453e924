/* Resuming a checkpoint of version 1. Its run had other defaults than today's, and its command need
 * not have named them, so the rest of its events come from a collision that has those defaults. */
#ifndef SIGMAKIN_GENERATE_FORMER_H
#define SIGMAKIN_GENERATE_FORMER_H

#include "collision/collision.h"

/* Makes `collision->former`. */
sk_status former_create(sk_collision *collision, sk_error *error);

/* Gives `collision` the warnings of its former one, and one that says how the two differ. */
void former_report(sk_collision *collision);

#endif
