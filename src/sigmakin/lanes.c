#include "sigmakin/lanes.h"

#include "support/bits.h"

enum { BANK_ROW_BYTES = 128, QUAD = 1 << QUAD_BITS };

Lanes lanes_create(const Request *request, const Strategy *strategy, int block_events) {
  Lanes lanes = {.events = 1, .tasks = 1, .adjacent = 1, .banks = 1};
  if (request->machine.kind != MACHINE_GPU)
    return lanes;
  lanes.events = block_events;
  lanes.tasks = request->machine.warp / block_events;
  if (!strategy->global_workspace) {
    lanes.banks = BANK_ROW_BYTES / (2 * request_current_bytes(request));
    lanes.adjacent = strategy->adjacent_events ? 1 : smaller(QUAD, lanes.tasks);
  }
  lanes.quad_bits = lowest_bit((unsigned)larger(lanes.adjacent, QUAD / block_events));
  return lanes;
}

bool lanes_share(Lanes lanes, const int *places, int stride, int tasks) {
  for (int bit = 0; bit < lanes.quad_bits; bit++) {
    int task = 0;
    while (task < tasks &&
           places[(ptrdiff_t)task * stride] == places[(ptrdiff_t)(task & ~(1 << bit)) * stride])
      task++;
    if (task == tasks)
      return true;
  }
  return false;
}

/* The events of a group start in banks that are evenly spaced. */
Group lanes_group(Lanes lanes, bool shared, bool single) {
  const int threads = lanes.banks << shared << single;
  const int events = smaller(lanes.events, threads / lanes.adjacent);
  return (Group){smaller(lanes.tasks, threads / events), larger(1, lanes.banks / events)};
}
