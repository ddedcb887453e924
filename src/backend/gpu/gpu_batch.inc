/* The helper kernels: random numbers, RAMBO, statistics and changes of layout, with a thread for
 * each event. compile.c defines LEGS, OUTGOING, REAL_BYTES, PAGE_EVENTS and BLOCK_THREADS. */
#include "backend/physical.inc"
#include "backend/reshape.inc"
#include "backend/tally.h"
#include "lanes/philox.h"
#include "rambo/rambo.h"
#include "rambo/xorwow.h"

#define KERNEL extern "C" __global__ void __launch_bounds__(BLOCK_THREADS)

PORTABLE u64 grid_thread(void) {
  return (u64)blockIdx.x * BLOCK_THREADS + threadIdx.x;
}

PORTABLE u64 grid_threads(void) {
  return (u64)gridDim.x * BLOCK_THREADS;
}

KERNEL sigmakin_random(double *numbers, u64 events, u64 seed, u64 first_event) {
  const Paged random = {numbers, 4 * OUTGOING, PAGE_EVENTS, 8};
  for (u64 event = grid_thread(); event < events; event += grid_threads())
    philox_event(random, event, seed, first_event + event);
}

KERNEL sigmakin_xorwow(double *numbers, u64 events, const XorwowStates states) {
  const Paged random = {numbers, 4 * OUTGOING, PAGE_EVENTS, 8};
  for (u64 event = grid_thread(); event < events; event += grid_threads())
    xorwow_event(random, event, states);
}

KERNEL sigmakin_rambo(const RamboSetup setup, double *numbers, void *components,
                      double *log_weights, u64 events) {
  const Paged random = {numbers, 4 * OUTGOING, PAGE_EVENTS, 8};
  const Paged momenta = {components, 4 * LEGS, PAGE_EVENTS, REAL_BYTES};
  for (u64 event = grid_thread(); event < events; event += grid_threads())
    rambo_event(&setup, random, momenta, log_weights, event);
}

/* The random numbers stay in registers, which saves half of the traffic with memory. */
KERNEL sigmakin_draw_rambo(const RamboSetup setup, void *components, double *log_weights,
                           u64 events, u64 seed, u64 first_event) {
  const Paged all = {components, 4 * LEGS, PAGE_EVENTS, REAL_BYTES};
  for (u64 event = grid_thread(); event < events; event += grid_threads()) {
    double numbers[4 * OUTGOING];
    const Paged random = {numbers, 4 * OUTGOING, 1, 8};
    Paged momenta = all;
    momenta.data = (char *)components + paged_index(all, event, 0) * REAL_BYTES;
    philox_event(random, 0, seed, first_event + event);
    rambo_event(&setup, random, momenta, log_weights + event, 0);
  }
}

KERNEL sigmakin_convert(const Paged to, const Paged from, u64 events) {
  for (u64 event = grid_thread(); event < events; event += grid_threads())
    convert_event(to, event, from, event);
}

KERNEL sigmakin_normalise(const Paged helicities, const Paged flows, const Paged breakdown,
                          const Paged values, u64 events) {
  for (u64 event = grid_thread(); event < events; event += grid_threads())
    normalise_breakdown(helicities, flows, breakdown, values, event);
}

KERNEL sigmakin_inspect(const EventRule rule, const Paged momenta, const Paged alpha_s, u64 events,
                        u64 *first_fault) {
  for (u64 event = grid_thread(); event < events; event += grid_threads())
    if (!event_is_physical(&rule, momenta, alpha_s, event))
      atomicMin(first_fault, event);
}

/* Reduces to one tally a block. The order of merging is fixed, so the result is reproducible. */
KERNEL sigmakin_tally(void *data, int real_bytes, u64 events, Tally *block_tallies) {
  __shared__ Tally tallies[BLOCK_THREADS];
  const Paged numbers = {data, 1, 1, real_bytes};
  tallies[threadIdx.x] = tally_numbers(numbers, grid_thread(), events, grid_threads());
  for (unsigned half = BLOCK_THREADS / 2; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half)
      tallies[threadIdx.x] = tally_merge(tallies[threadIdx.x], tallies[threadIdx.x + half]);
  }
  if (threadIdx.x == 0)
    block_tallies[blockIdx.x] = tallies[0];
}
