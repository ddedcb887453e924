/* The sampler without vectors, one point at a time. Only this one can use RAMBO. */
#define SAMPLER_NAME host_sampler_64
#include "phasespace/backends/host_sampler_body.h"
