/* Arrays of events in the AOSOA layout (array of structures of arrays).
 *
 * Events are grouped in pages. Within a page, each number of an event lies next to the same number
 * of the other events, so that one vector load or one warp reads them together. Number i of event e
 * is at index (e / page * width + i) * page + e % page. For example, with pages of two events a and
 * b, a momentum is stored as Ea Eb xa xb ya yb za zb. Pages of one event give AOS, and a single
 * page gives SOA. */
#ifndef SIGMAKIN_LANES_LAYOUT_H
#define SIGMAKIN_LANES_LAYOUT_H

#include "lanes/portable.h"

typedef struct {
  void *data;
  int width;      /* numbers in an event */
  int page;       /* events in a page, a power of two */
  int real_bytes; /* 8 or 4 */
} Paged;

PORTABLE u64 round_up_to_page(u64 events, int page) {
  return (events + (u64)(page - 1)) & ~(u64)(page - 1);
}

/* Returns the page size for SOA: the least power of two that holds all the events, of which there
 * may be up to 2^30. */
PORTABLE int page_for_all(u64 events) {
  int page = 1;
  for (int shift = 16; shift; shift /= 2)
    page <<= (u64)page << shift < events ? shift : 0;
  return (u64)page < events ? 2 * page : page;
}

PORTABLE u64 paged_index(Paged array, u64 event, int number) {
  const u64 lane = event & (u64)(array.page - 1);
  return (event - lane) * (u64)array.width + (u64)number * (u64)array.page + lane;
}

PORTABLE double paged_load(Paged array, u64 event, int number) {
  const u64 index = paged_index(array, event, number);
  if (array.real_bytes == 4)
    return ((const float *)array.data)[index];
  return ((const double *)array.data)[index];
}

PORTABLE void paged_store(Paged array, u64 event, int number, double value) {
  const u64 index = paged_index(array, event, number);
  if (array.real_bytes == 4)
    ((float *)array.data)[index] = (float)value;
  else
    ((double *)array.data)[index] = value;
}

/* These two access one number of the LANES events from `event` on, which must lie in one page. */
PORTABLE Lanes load_lanes(Paged array, u64 event, int number) {
  const u64 index = paged_index(array, event, number);
  if (array.real_bytes == 4)
    return CONVERT_LANES(*(const FloatLanes *)((const float *)array.data + index), Lanes);
  return *(const Lanes *)((const double *)array.data + index);
}

PORTABLE void store_lanes(Paged array, u64 event, int number, Lanes value) {
  const u64 index = paged_index(array, event, number);
  if (array.real_bytes == 4)
    *(FloatLanes *)((float *)array.data + index) = CONVERT_LANES(value, FloatLanes);
  else
    *(Lanes *)((double *)array.data + index) = value;
}

#endif
