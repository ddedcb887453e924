#include "plan/rambo.h"

#include "backend/host/host.h"
#include "backend/host/vectors.h"
#include "backend/reshape.inc"
#include "rambo/setup.h"

enum { TILE_EVENTS = 32 };

/* At most TILE_EVENTS, made in one page and then laid out as `momenta` is. */
static void make_tile(const HostVectors *vectors, const RamboSetup *setup, int outgoing, u64 seed,
                      u64 first_event, u64 events, Paged momenta, double *weights) {
  double numbers[4 * RAMBO_MAX_OUTGOING * TILE_EVENTS], components[4 * MAX_LEGS * TILE_EVENTS];
  double log_weights[TILE_EVENTS];
  const Paged random = {numbers, 4 * outgoing, TILE_EVENTS, sizeof(double)};
  const Paged tile = {components, momenta.width, TILE_EVENTS, sizeof(double)};
  vectors_random(vectors, random, events, seed, first_event);
  vectors_rambo(vectors, setup, random, tile, log_weights, events);
  for (u64 event = 0; event < events; event++) {
    convert_event(momenta, event, tile, event);
    if (weights)
      weights[event] = exp(log_weights[event]);
  }
}

sk_status plan_rambo(const sk_plan *plan, double sqrts, uint64_t seed, uint64_t first_event,
                     size_t events, double *momenta, double *weights, sk_error *error) {
  const Process *process = &plan->kernel.request.process;
  RamboSetup setup;
  TRY(rambo_setup(process, &plan->parameters, sqrts, &setup, error));
  if (events == 0)
    return SK_OK;
  if (events - 1 > UINT64_MAX - first_event)
    return FAIL(error, SK_ERROR_ARGUMENT, "the events would pass the last one, 2^64 - 1");
  const Paged all = {momenta, 4 * process->legs, 1, sizeof(double)};
  const HostVectors *vectors = host_vectors(plan->kernel.arch);
#pragma omp parallel for schedule(static)                                                          \
    num_threads(host_team_for_numbers(&plan->kernel, all, events, 4))
  for (size_t first = 0; first < events; first += TILE_EVENTS)
    make_tile(vectors, &setup, process->legs - process->incoming, seed, first_event + first,
              events - first < TILE_EVENTS ? events - first : TILE_EVENTS, array_from(all, first),
              weights ? weights + first : NULL);
  return SK_OK;
}
