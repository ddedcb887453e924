/* Gives an event's resonances their colour tags, and leaves the junctions where a shower can find
 * them.
 *
 * A resonance has the tags that its products do not close among themselves. Files do not list
 * junctions, which come from the colour tensor epsilon. A shower infers one where three tags of a
 * production or a decay have no partner there. For example, the antitriplet in
 *
 *   u (501) t (502)  >  x (anticolour 505)  >  u (503) t (504)
 *
 * is made at one junction and decays at another. If x is not listed, a shower could not tell the
 * two apart, and they are replaced by two plain lines. */
#ifndef SIGMAKIN_LHE_COLOUR_TAGS_H
#define SIGMAKIN_LHE_COLOUR_TAGS_H

#include "lhe/event.h"

/* Whether the tags of `legs` let them be the products of the particle. The event's legs must have
 * the tags of a flow, as flow_tags() numbers them. `is_parent` says that every diagram has the
 * particle, as in a decay chain. */
bool colour_tags_fit(const Event *event, unsigned legs, const Particle *particle, bool is_parent);

/* Sets the tags of the event's resonances, which may change those of its legs, and drops a
 * resonance that does not fit beside the others. `random` lies between 0 and 1. */
void colour_tags_complete(const Model *model, double random, Event *event);

#endif
