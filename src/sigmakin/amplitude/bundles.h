/* Bundles: a few currents of the same legs that one task computes together, because some are sums
 * of the others. The sums then need no phase of their own, and a current that only they read is
 * never stored. */
#ifndef SIGMAKIN_SIGMAKIN_AMPLITUDE_BUNDLES_H
#define SIGMAKIN_SIGMAKIN_AMPLITUDE_BUNDLES_H

#include "sigmakin/amplitude/dag.h"

/* For each current, all members of its bundle, with each sum after its operands. The list of a
 * current in no bundle is empty, or lies past the end. */
typedef ARRAY(Integers) Bundles;

/* Returns the members of the current's bundle, or else the current alone. */
Integers bundle_members(Dag *dag, const Bundles *bundles, int id);

/* Whether so many currents like `id` fit in registers, as a bundle's do that are no sums. */
bool bundle_has_room(const Dag *dag, int id, int count);

/* Makes one bundle of `members`, which hold all the members of their bundles so far. All take the
 * first one's order of legs. */
void bundle_together(Dag *dag, Bundles *bundles, Integers members);

/* Drops the currents that no amplitude uses, and renumbers the rest so that each bundle is
 * consecutive. No current can be added afterwards. */
void bundles_settle(Dag *dag, const Bundles *bundles);

/* Returns a copy of the DAG in which most sums are currents of their own, for merged shapes. A
 * bundle of several quarks is long, and has so few tasks that it leaves most of a warp idle. */
const Dag *bundles_dissolve(Arena *arena, const Dag *dag);

#endif
