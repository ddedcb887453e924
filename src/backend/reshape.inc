/* Between the caller's arrays and a kernel's, an event at a time, on the host or on a GPU. */
#include "lanes/layout.h"

PORTABLE void convert_event(Paged to, u64 slot, Paged from, u64 event) {
  for (int number = 0; number < to.width; number++)
    paged_store(to, slot, number, paged_load(from, event, number));
}

/* Fills an event of `shares` from the breakdown's entries from `first` on, scaled to add up to
 * `total`. Entries that are all zero give zeros. */
PORTABLE void share_event(Paged shares, Paged breakdown, int first, u64 event, double total) {
  if (!shares.data)
    return;
  double sum = 0;
  for (int k = 0; k < shares.width; k++)
    sum += paged_load(breakdown, event, first + k);
  for (int k = 0; k < shares.width; k++)
    paged_store(shares, event, k,
                sum == 0 ? 0 : paged_load(breakdown, event, first + k) / sum * total);
}

PORTABLE void share_breakdown(Paged helicities, Paged flows, Paged breakdown, Paged values,
                              u64 event) {
  share_event(helicities, breakdown, 0, event, paged_load(values, event, 0));
  share_event(flows, breakdown, helicities.width, event, 1);
}
