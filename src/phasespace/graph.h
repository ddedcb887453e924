/* Builds the graph of channels (see channels.h) from a subprocess's propagators and cuts. */
#ifndef SIGMAKIN_PHASESPACE_GRAPH_H
#define SIGMAKIN_PHASESPACE_GRAPH_H

#include "phasespace/sampler.h"
#include "support/arena.h"

/* The most Breit-Wigner peaks that one set of outgoing legs may have, and that all sets may have
 * together. A peak without a channel could be missed altogether, so the caller must refuse more. */
enum { MOST_PEAKS_OF_SET = 30, MOST_PEAKS = 220 };

/* Sets the `channels` of a sampler whose other fields are complete, and returns their table, with
 * equal probabilities and uniform grids. Returns NULL if the masses and cuts need more energy than
 * the beams have. `kinds` is NULL, or has equal numbers for legs whose exchange leaves the
 * integrand as it is. */
double *channels_build(Arena *arena, Sampler *sampler, const Pole *poles, int pole_count,
                       const int *kinds);

/* Returns how many doubles the table has. */
static inline size_t channels_numbers(Channels channels) {
  return CLASS_AT(channels, (size_t)channels.classes) + (size_t)channels.further;
}

#endif
