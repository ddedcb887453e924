/* The count, mean, variance and range of an array of numbers, as partial results that can be
 * merged. The host and GPUs both compile this file. */
#ifndef SIGMAKIN_BACKEND_TALLY_H
#define SIGMAKIN_BACKEND_TALLY_H

#include "lanes/layout.h"

/* The fields of sk_statistics, whose header device code cannot include. `abnormal` counts NaNs and
 * infinities. A zeroed Tally is empty. */
typedef struct {
  u64 count, abnormal, zeros;
  double mean, min, max, squared_deviations;
} Tally;

/* Tallies the numbers at first, first + stride, ... below end. The sums are taken relative to the
 * first finite number, so that a small spread about a large mean is not lost to cancellation. */
PORTABLE Tally tally_numbers(Paged numbers, u64 first, u64 end, u64 stride) {
  Tally tally = {0, 0, 0, 0, 0, 0, 0};
  double origin = 0, sum = 0, squares = 0;
  for (u64 event = first; event < end; event += stride) {
    const double x = paged_load(numbers, event, 0);
    if (!isfinite(x)) {
      tally.abnormal++;
      continue;
    }
    if (tally.count++ == 0)
      origin = tally.min = tally.max = x;
    tally.zeros += x == 0;
    tally.min = x < tally.min ? x : tally.min;
    tally.max = x > tally.max ? x : tally.max;
    sum += x - origin;
    squares += (x - origin) * (x - origin);
  }
  if (tally.count > 0) {
    const double offset = sum / (double)tally.count;
    tally.mean = origin + offset;
    tally.squared_deviations = squares - sum * offset;
  }
  return tally;
}

/* The pairwise update of Chan, Golub and LeVeque. */
PORTABLE Tally tally_merge(Tally a, Tally b) {
  a.abnormal += b.abnormal;
  if (b.count == 0)
    return a;
  if (a.count == 0) {
    b.abnormal = a.abnormal;
    return b;
  }
  const double gap = b.mean - a.mean, share = (double)b.count / (double)(a.count + b.count);
  a.squared_deviations += b.squared_deviations + gap * gap * (double)a.count * share;
  a.mean += gap * share;
  a.count += b.count;
  a.zeros += b.zeros;
  a.min = b.min < a.min ? b.min : a.min;
  a.max = b.max > a.max ? b.max : a.max;
  return a;
}

#endif
