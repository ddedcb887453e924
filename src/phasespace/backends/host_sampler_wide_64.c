/* The sampler with double-double momenta, one point at a time. */
#define DOUBLE_DOUBLE
#define SAMPLER_NAME host_sampler_wide_64
#include "phasespace/backends/host_sampler_body.h"
