/* A hash of the cuts that the tables by leg and by pair do not show. Subprocesses that differ only
 * in those must not share a group, or all would get the cuts of the first. */
#ifndef SIGMAKIN_CUTS_FINGERPRINT_H
#define SIGMAKIN_CUTS_FINGERPRINT_H

#include "phasespace/kinematics.h"

#include <stdint.h>

/* Both arrays are indexed by a set of legs. A set enters the hash only by its mark, which is the
 * sum of its legs', and each cut's part is also added to `seen` for its set. Without such cuts the
 * hash is 0. */
uint64_t cuts_fingerprint(const Cuts *cuts, const uint64_t *marks, uint64_t *seen);

#endif
