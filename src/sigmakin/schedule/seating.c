/* Chooses the layout of a warp, and models how shared memory serves its accesses. */
#include "sigmakin/schedule/seating.h"

#include "support/bits.h"

enum { BANK_ROW_BYTES = 128, QUAD = 1 << QUAD_BITS };

Seating seating_create(const Request *request, const Strategy *strategy, int block_events) {
  Seating seating = {.events = 1, .tasks = 1, .adjacent = 1, .banks = 1};
  if (request->machine.kind != MACHINE_GPU)
    return seating;
  seating.events = block_events;
  seating.tasks = request->machine.warp / block_events;
  if (!strategy->global_workspace) {
    seating.banks = BANK_ROW_BYTES / (2 * request_current_bytes(request));
    seating.adjacent = strategy->adjacent_events ? 1 : smaller(QUAD, seating.tasks);
  }
  seating.quad_bits = lowest_bit((unsigned)larger(seating.adjacent, QUAD / block_events));
  return seating;
}

bool warp_shares_loads(Seating seating, const int *places, int stride, int tasks) {
  for (int bit = 0; bit < seating.quad_bits; bit++) {
    int task = 0;
    while (task < tasks &&
           places[(ptrdiff_t)task * stride] == places[(ptrdiff_t)(task & ~(1 << bit)) * stride])
      task++;
    if (task == tasks)
      return true;
  }
  return false;
}

/* The workspaces of a group's events start in evenly spaced banks, so each event has banks / events
 * of them to itself. */
AccessGroup warp_access_group(Seating seating, bool shared, bool single) {
  const int threads = seating.banks << shared << single;
  const int events = smaller(seating.events, threads / seating.adjacent);
  return (AccessGroup){smaller(seating.tasks, threads / events), larger(1, seating.banks / events)};
}
