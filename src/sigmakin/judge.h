/* The kernel that judges whether float currents were good enough for an event.
 *
 * Rounding gives each term of a current an error in proportion to the term's own size, however much
 * the terms cancel. So this kernel repeats the recursion with squared sizes in place of
 * wavefunctions, and adds the terms in quadrature. The result S is the |M|^2 that the event would
 * have if nothing cancelled, and the relative error of the true one is about epsilon sqrt(S /
 * |M|^2). An event is computed again in double unless S / |M|^2 is below a fixed limit.
 *
 * The sizes do not depend on states, and all colour orders of a current share one. So the judge
 * takes a few operations for each fork of the trees. */
#ifndef SIGMAKIN_SIGMAKIN_JUDGE_H
#define SIGMAKIN_SIGMAKIN_JUDGE_H

#include "sigmakin/schedule/schedule.h"

/* Whether the judge knows the size of every vertex and propagator, and would pass most events. */
bool judge_knows(const Dag *dag);

/* Returns a fused schedule, whose result is the least |M|^2 that can be trusted. */
Schedule *judge_schedule(Arena *arena, Arena *scratch, const Instances *instances,
                         const Strategy *strategy);

#endif
