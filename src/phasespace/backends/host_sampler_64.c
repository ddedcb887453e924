/* One point at a time. */
#define SAMPLER_NAME host_sampler_64
#include "phasespace/backends/host_sampler_body.h"
