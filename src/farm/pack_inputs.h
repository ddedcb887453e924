/* Puts the files that a collision reads into a pack: its model, cards and parton densities. */
#ifndef SIGMAKIN_FARM_PACK_INPUTS_H
#define SIGMAKIN_FARM_PACK_INPUTS_H

#include "farm/staging.h"

/* The folder in which the nodes look for sets of densities by their IDs. */
#define PACKED_DENSITIES "densities"

/* Turns a collision's options into the flags with which `sigmakin generate` makes the same events
 * from the packed files, on a CPU. */
sk_status pack_inputs(const Staging *staging, const char *const *options, Words *flags,
                      sk_error *error);

#endif
