/* The sampler on a CPU. host_sampler_body.h is compiled once for each width of vector, and each
 * copy is a table of functions. All widths give the same bits. */
#ifndef SIGMAKIN_PHASESPACE_BACKENDS_HOST_SAMPLER_H
#define SIGMAKIN_PHASESPACE_BACKENDS_HOST_SAMPLER_H

#include "phasespace/given.h"
#include "phasespace/surrogate.h"

#include <stdbool.h>
#include <stddef.h>

enum { MOST_LANES = 8 };

/* The numbers that BeamFactors starts with, for one point. */
enum { BEAM_NUMBERS = offsetof(BeamFactors, outside) / sizeof(Lanes) };

typedef struct {
  /* Draws `count` trials from `first` on, stores the points that pass the cuts and their trials'
   * numbers, and returns how many passed. The last point is repeated to fill its vector. `count`
   * and the page size of `points` must be multiples of the number of lanes. */
  u32 (*draw)(SamplerTables tables, Series series, u32 first, u32 count, Points points,
              u32 *trials);
  /* Stores the points of any number of listed trials, in pages of any size, and their beams'
   * factors. */
  void (*redraw)(SamplerTables tables, Series series, const u32 *trials, u32 count, Points points,
                 Paged beams);
  /* Runs path_trace on the trials of `draw`. */
  void (*trace)(SamplerTables tables, Series series, u32 first, u32 count, u32 *words);
  /* Stores the points of the cube that are in `rows`, and says which pass the cuts. All three
   * arrays must hold whole vectors. */
  void (*map)(SamplerTables tables, Cube cube, const u32 *rows, u32 count, Points points,
              bool *passes);
  /* Runs sampler_weigh on `count` stored points. */
  void (*weigh)(SamplerTables tables, Points points, PointFactors factors, u32 count);
  /* Runs surrogate_sift on `count` points. Both results must have room for whole vectors. */
  void (*sift)(SamplerTables tables, Series series, KeptPoints kept, u32 count, double *guesses,
               bool *goes_on);
  /* Applies only the pole scheme, as `weigh` does: changes the momenta into those that the kernel
   * must get, and gives the factors on its values. It first recomputes each leg's energy from
   * `mass`, so the low parts of double-double momenta may start as zeros. */
  void (*prepare)(const PoleScheme *poles, const double *mass, Paged momenta, u32 count,
                  double *factors);
} HostSampler;

extern const HostSampler host_sampler_64, host_sampler_128, host_sampler_256, host_sampler_512;

/* These work in double-double precision, so their momenta take twice the numbers; see
 * lanes/real.h. */
extern const HostSampler host_sampler_wide_64, host_sampler_wide_256;

#endif
