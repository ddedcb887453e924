/* Converts one event between the caller's arrays and a kernel's. The host and GPUs both compile
 * it. */
#include "lanes/layout.h"

PORTABLE void convert_event(Paged to, u64 slot, Paged from, u64 event) {
  for (int number = 0; number < to.width; number++)
    paged_store(to, slot, number, paged_load(from, event, number));
}

/* Copies the event's breakdown from entry `first` on to `shares`, scaled so that they add up to
 * `total`. If those entries add up to zero, the shares are zero. */
PORTABLE void normalise_entries(Paged shares, Paged breakdown, int first, u64 event, double total) {
  if (!shares.data)
    return;
  double sum = 0;
  for (int k = 0; k < shares.width; k++)
    sum += paged_load(breakdown, event, first + k);
  for (int k = 0; k < shares.width; k++)
    paged_store(shares, event, k,
                sum == 0 ? 0 : paged_load(breakdown, event, first + k) / sum * total);
}

/* The helicities' shares add up to |M|^2, and the colour flows' to 1. */
PORTABLE void normalise_breakdown(Paged helicities, Paged flows, Paged breakdown, Paged values,
                                  u64 event) {
  normalise_entries(helicities, breakdown, 0, event, paged_load(values, event, 0));
  normalise_entries(flows, breakdown, helicities.width, event, 1);
}
