/* A weigher computes the weights of trials, by running the sampler and then the kernel of |M|^2.
 * There is one kind for the host and one for GPUs, behind one table of functions. */
#ifndef SIGMAKIN_INTEGRATE_WEIGHER_H
#define SIGMAKIN_INTEGRATE_WEIGHER_H

#include "integrate/integrand.h"
#include "phasespace/backends/gpu_sampler.h"
#include "phasespace/backends/host_sampler.h"

/* The results, indexed by trial from the first one asked for. They stay valid until the same
 * thread's next run. */
typedef struct {
  double *weight;       /* pb; 0 for a trial that fails the cuts, or that does not go on */
  double *guess;        /* NULL unless a surrogate has sifted them; see phasespace/surrogate.h */
  unsigned char *marks; /* TRIAL_OUTSIDE, of the densities' grid, only if it goes on */
  u32 passed;
} Weights;

/* Consecutive trials of one series. `count` is a multiple of MOST_LANES, and at most the weigher's
 * most_trials. */
typedef struct {
  Series series; /* its group is the integrand's number */
  u32 first, count;
} Trials;

typedef struct WeigherKind WeigherKind;

/* The owner sets every field but `state`, and then calls `start`. The collision's kernels must
 * already be loaded. */
typedef struct {
  const WeigherKind *kind;
  const sk_collision *collision;
  const Integrand *integrands; /* one for each group */
  int threads;
  void *state;
} Weigher;

struct WeigherKind {
  /* The most trials in one run, and the fewest that are worth a task of their own. */
  u32 most_trials;
  u32 least_trials;
  /* The most events in one round of event generation: enough that every group has trials to fill a
   * run. */
  int most_round_events;
  /* Roughly how many trials take as long as the second stage of one (second_stage.h). */
  double survivor_cost;
  /* Roughly how many operations of |M|^2 take as long as training a surrogate on one example. */
  double training_cost;
  int trainers; /* so many groups are assumed to train at once for that price */
  sk_status (*start)(Weigher *weigher, sk_error *error);
  /* Call this, unless it is NULL, after an integrand's channels have changed. No run may be in
   * progress. */
  sk_status (*update)(Weigher *weigher, int integrand, sk_error *error);
  /* Threads may call this concurrently, each with its own number. */
  sk_status (*run)(const Weigher *weigher, int thread, Trials trials, Weights *weights,
                   sk_error *error);
  /* Gives a thread host memory for the arrays of weigher_evaluate, until it asks again. */
  sk_status (*lend)(const Weigher *weigher, int thread, size_t bytes, void **memory,
                    sk_error *error);
  /* This may be called even if `start` failed. */
  void (*stop)(Weigher *weigher);
};

extern const WeigherKind host_weigher, gpu_weigher;

/* Returns the sampler that suits an integrand's kernel on the host. */
const HostSampler *host_sampler_for(const Integrand *integrand);

/* For a GPU's weigher: an integrand's tables on the first device, and what the code for the
 * integrands with so many legs needs. */
SamplerTables gpu_weigher_tables(const Weigher *weigher, int integrand);
SamplerNeeds gpu_weigher_needs(const Weigher *weigher, int legs);

/* plan_evaluate for a thread that has weighed some trials, and a job with host arrays. On a GPU
 * that takes the thread's stream, since the default one would wait for all other threads. */
sk_status weigher_evaluate(const Weigher *weigher, int thread, sk_plan *plan, sk_job job,
                           sk_error *error);

/* Returns the plan with which a thread evaluates an integrand. Threads are dealt out to the devices
 * in turn. */
static inline sk_plan *weigher_plan(const Weigher *weigher, int thread, int integrand) {
  return weigher->integrands[integrand].group->plans[thread % weigher->collision->devices];
}

/* Returns the kernel's job for some points. `alpha_s` and `values` have one number for each. */
static inline Job weigher_job(Paged momenta, double *alpha_s, double *values, u32 points) {
  return (Job){.events = points,
               .array = {[JOB_MOMENTA] = momenta,
                         [JOB_ALPHA_S] = {alpha_s, 1, 1, 8},
                         [JOB_VALUES] = {values, 1, 1, 8},
                         [JOB_HELICITIES] = {0, 1, 1, 8},
                         [JOB_FLOWS] = {0, 1, 1, 8}}};
}

#endif
