/* The weights of trials, from the sampler and a plan's kernel, on the host or on GPUs. */
#ifndef SIGMAKIN_INTEGRATE_WEIGHER_H
#define SIGMAKIN_INTEGRATE_WEIGHER_H

#include "integrate/integrand.h"

/* By trial. They last until the thread's next run. */
typedef struct {
  double *weight;         /* pb; 0 for a trial that fails the cuts */
  unsigned char *outside; /* 1 if it lies outside the grid of the parton densities */
  u32 passed;
} Weights;

/* `count` is a multiple of MOST_LANES, up to the kind's most_trials. */
typedef struct {
  Series series; /* its group is the integrand's number */
  u32 first, count;
} Trials;

typedef struct WeigherKind WeigherKind;

/* Its owner fills all but the state. The collision's kernels must be loaded. */
typedef struct {
  const WeigherKind *kind;
  const sk_collision *collision;
  const Integrand *integrands; /* one for each group */
  int threads;
  void *state;
} Weigher;

struct WeigherKind {
  u32 most_trials;
  u32 least_trials;      /* that are worth a task of their own */
  int most_round_events; /* enough that each group's trials are worth a run */
  sk_status (*start)(Weigher *weigher, sk_error *error);
  /* NULL, or to be called once an integrand's channels have changed, and not during a run. */
  sk_status (*update)(Weigher *weigher, int integrand, sk_error *error);
  /* For all threads at once. */
  sk_status (*run)(const Weigher *weigher, int thread, Trials trials, Weights *weights,
                   sk_error *error);
  /* Safe after a failed start. */
  void (*stop)(Weigher *weigher);
};

extern const WeigherKind host_weigher, gpu_weigher;

/* The plan that a thread uses. */
static inline sk_plan *weigher_plan(const Weigher *weigher, int thread, int integrand) {
  return weigher->integrands[integrand].group->plans[thread % weigher->collision->devices];
}

/* A job for the kernel, with one number a point in `alpha_s` and `values`. */
static inline Job weigher_job(Paged momenta, double *alpha_s, double *values, u32 points) {
  return (Job){.events = points,
               .array = {[JOB_MOMENTA] = momenta,
                         [JOB_ALPHA_S] = {alpha_s, 1, 1, 8},
                         [JOB_VALUES] = {values, 1, 1, 8},
                         [JOB_HELICITIES] = {0, 1, 1, 8},
                         [JOB_FLOWS] = {0, 1, 1, 8}}};
}

#endif
