/* Chooses the layout of a warp, and models how shared memory serves its accesses. */
#include "sigmakin/schedule/warp_layout.h"

#include "support/bits.h"

enum { BANK_ROW_BYTES = 128, QUAD = 1 << QUAD_BITS };

WarpLayout warp_layout_create(const Request *request, const Strategy *strategy, int block_events) {
  WarpLayout warp_layout = {.events = 1, .tasks = 1, .adjacent = 1, .banks = 1};
  if (request->machine.kind != MACHINE_GPU)
    return warp_layout;
  warp_layout.events = block_events;
  warp_layout.tasks = request->machine.warp / block_events;
  if (!strategy->global_workspace) {
    warp_layout.banks = BANK_ROW_BYTES / (2 * request_current_bytes(request));
    warp_layout.adjacent = strategy->adjacent_events ? 1 : smaller(QUAD, warp_layout.tasks);
  }
  warp_layout.quad_bits = lowest_bit((unsigned)larger(warp_layout.adjacent, QUAD / block_events));
  return warp_layout;
}

bool warp_shares_loads(WarpLayout warp_layout, const int *places, int stride, int tasks) {
  for (int bit = 0; bit < warp_layout.quad_bits; bit++) {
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
AccessGroup warp_access_group(WarpLayout warp_layout, bool shared, bool single) {
  const int threads = warp_layout.banks << shared << single;
  const int events = smaller(warp_layout.events, threads / warp_layout.adjacent);
  return (AccessGroup){smaller(warp_layout.tasks, threads / events),
                       larger(1, warp_layout.banks / events)};
}
