/* RAMBO into the caller's arrays. */
#include "api/plan.h"
#include "backend/host.h"
#include "rambo/philox.h"
#include "rambo/setup.h"

sk_status sk_rambo(const sk_plan *plan, double sqrts, uint64_t seed, uint64_t first_event,
                   size_t events, double *momenta, double *weights, sk_error *error) {
  REQUIRE(plan, error);
  const Process *process = &plan->kernel.request.process;
  RamboSetup setup;
  TRY(rambo_setup(process, &plan->parameters, sqrts, &setup, error));
  if (events == 0)
    return SK_OK;
  REQUIRE(momenta, error);
  if (events - 1 > UINT64_MAX - first_event)
    return FAIL(error, SK_ERROR_ARGUMENT, "the events would pass the last one, 2^64 - 1");
  const Paged all = {momenta, 4 * process->legs, 1, sizeof(double)};
#pragma omp parallel for schedule(static)                                                          \
    num_threads(host_team_for_numbers(&plan->kernel, all, events, 20))
  for (size_t event = 0; event < events; event++) {
    double numbers[4 * RAMBO_MAX_OUTGOING], log_weight;
    const Paged random = {numbers, 4 * (process->legs - process->incoming), 1, sizeof(double)};
    philox_event(random, 0, seed, first_event + event);
    rambo_event(&setup, random, array_from(all, event), &log_weight, 0);
    if (weights)
      weights[event] = exp(log_weight);
  }
  return SK_OK;
}
