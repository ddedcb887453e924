/* The colour flow and the resonances of an event as MadEvent draws them: from the one diagram that
 * the event is credited to. The t-channel of g g > t t~ allows one of the two flows, for example,
 * and its s-channel both. */
#ifndef SIGMAKIN_GENERATE_DIAGRAM_COLOURS_H
#define SIGMAKIN_GENERATE_DIAGRAM_COLOURS_H

#include "cluster/diagram_set.h"
#include "lhe/event.h"

/* Sets to zero the shares of the flows that the tree does not have with many colours. `tags` has
 * two for each leg of each flow. If that would leave no share, it changes none and returns false.
 */
bool diagram_keep_flows(const Model *model, const Tree *tree, int legs, const int *tags,
                        double *shares, int count);

/* Lists the tree's lines that have a bit in `lines`, for an event that has one of those flows and
 * its legs in the tree's order. `random` lies between 0 and 1. */
void diagram_list_resonances(const Model *model, const Tree *tree, unsigned lines, double random,
                             Event *event);

#endif
