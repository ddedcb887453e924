/* Between the caller's arrays and a kernel's, an event at a time, on the host or on a GPU. */
#include "lanes/layout.h"

PORTABLE void convert_event(Paged to, u64 slot, Paged from, u64 event) {
  for (int number = 0; number < to.width; number++)
    paged_store(to, slot, number, paged_load(from, event, number));
}

/* Fills an event of `shares` from the details that start at `first`, scaled to add up to `total`.
 * Details that are all zero give zeros. */
PORTABLE void share_event(Paged shares, Paged details, int first, u64 event, double total) {
  if (!shares.data)
    return;
  double sum = 0;
  for (int k = 0; k < shares.width; k++)
    sum += paged_load(details, event, first + k);
  for (int k = 0; k < shares.width; k++)
    paged_store(shares, event, k,
                sum == 0 ? 0 : paged_load(details, event, first + k) / sum * total);
}

PORTABLE void share_details(Paged helicities, Paged flows, Paged details, Paged values, u64 event) {
  share_event(helicities, details, 0, event, paged_load(values, event, 0));
  share_event(flows, details, helicities.width, event, 1);
}
