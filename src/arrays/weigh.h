/* The work behind integrand_map and integrand_sum, on the host and on a GPU. */
#ifndef SIGMAKIN_ARRAYS_WEIGH_H
#define SIGMAKIN_ARRAYS_WEIGH_H

#include "arrays/integrand.h"

/* The first events with these faults. They start past the last event. */
typedef struct {
  u64 outside, not_finite;
} Faults;

/* The part of a job from event `first` on. */
static inline Cube cube_from(const sk_integrand *integrand, const sk_map_job *job, u64 first) {
  const sk_integrand_info *info = &integrand->info;
  return (Cube){job->points + first * (u64)info->dimensions,
                info->dimensions,
                info->choices,
                info->legs,
                job->weights + first,
                job->momenta + first * 4 * (u64)info->legs,
                job->groups + first};
}

static inline Kernel *kernel_of(const sk_integrand *integrand, int group) {
  return &weigher_plan(&integrand->integrator.weigher, 0, group)->kernel;
}

sk_status map_on_host(const sk_integrand *integrand, const sk_map_job *job, Faults *faults,
                      sk_error *error);
sk_status sum_on_host(const sk_integrand *integrand, const sk_sum_job *job, sk_error *error);

sk_status start_on_gpu(sk_integrand *integrand, sk_error *error);
void stop_on_gpu(sk_integrand *integrand);
sk_status map_on_gpu(const sk_integrand *integrand, const sk_map_job *job, Faults *faults,
                     sk_error *error);
sk_status sum_on_gpu(const sk_integrand *integrand, const sk_sum_job *job, sk_error *error);

#endif
