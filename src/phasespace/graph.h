/* Builds a subprocess's channels from its poles and cuts. */
#ifndef SIGMAKIN_PHASESPACE_GRAPH_H
#define SIGMAKIN_PHASESPACE_GRAPH_H

#include "phasespace/sampler.h"
#include "support/arena.h"

/* Fills in the channels of a sampler that is otherwise complete, and returns their table, with even
 * chances and grids. Returns NULL if the masses and cuts ask for more energy than the beams have.
 */
double *channels_build(Arena *arena, Sampler *sampler, const Pole *poles, int pole_count);

static inline size_t channels_numbers(Channels channels) {
  return SPLIT_AT(channels, (size_t)channels.splits);
}

#endif
