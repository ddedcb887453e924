/* The sampler in a CPU's vectors. Every width gives the same bits. */
#ifndef SIGMAKIN_PHASESPACE_BACKENDS_HOST_SAMPLER_H
#define SIGMAKIN_PHASESPACE_BACKENDS_HOST_SAMPLER_H

#include "phasespace/sampler.h"

enum { MOST_LANES = 8 };

typedef struct {
  /* Stores those of `count` trials from `first` on that pass the cuts, and returns how many. The
   * last is repeated to the end of its vector. `count` is a multiple of its lanes, and a page of
   * the points holds whole vectors. */
  u32 (*draw)(SamplerTables tables, Series series, u32 first, u32 count, Points points,
              u32 *trials);
  void (*weigh)(SamplerTables tables, Points points, Factors factors, u32 count);
  /* What `weigh` does to the momenta for the kernel, with the factors on its values. The legs'
   * energies are first made anew from `mass`, so that any low parts may start as zeros. */
  void (*prepare)(const PoleScheme *poles, const double *mass, Paged momenta, u32 count,
                  double *factors);
} HostSampler;

extern const HostSampler host_sampler_64, host_sampler_128, host_sampler_256, host_sampler_512;

/* Their momenta have twice the numbers; see lanes/real.h. */
extern const HostSampler host_sampler_wide_64, host_sampler_wide_256;

#endif
