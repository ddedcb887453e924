/* The functions of vectors.h for one vector width. The including file defines LANES, LANES_TARGET,
 * and VECTORS_NAME, the name of the resulting table. */
#include "backend/host/vectors.h"
#include "lanes/philox.h"

#define FOR_TARGET static __attribute__((target(LANES_TARGET)))

/* Makes gcc interleave the instructions of independent vectors, which saves a sixth of RAMBO's
 * time. fp-contract is repeated, since some versions forget the command line's flags in a function
 * with this attribute. */
#ifdef __clang__
#define INTERLEAVED
#else
#define INTERLEAVED __attribute__((optimize("schedule-insns", "sched-pressure", "fp-contract=off")))
#endif

/* The same array, with its precision as a constant that the compiler can fold. */
PORTABLE Paged with_real_bytes(Paged array, int real_bytes) {
  array.real_bytes = real_bytes;
  return array;
}

FOR_TARGET u64 draw_random(Paged random, u64 events, u64 seed, u64 first_event) {
  const u64 whole = random.page < LANES ? 0 : events - events % LANES;
  for (u64 event = 0; event < whole; event += LANES)
    philox_event(with_real_bytes(random, 8), event, seed, first_event + event);
  return whole;
}

FOR_TARGET INTERLEAVED u64 run_rambo(const RamboSetup *setup, Paged random, Paged momenta,
                                     double *log_weights, u64 events) {
  const u64 whole =
      random.page < LANES || momenta.page < LANES ? 0 : events - events % GROUP_EVENTS;
  for (u64 event = 0; event < whole; event += GROUP_EVENTS)
    rambo_event(setup, with_real_bytes(random, 8), momenta, log_weights, event);
  return whole;
}

/* Every vector width keeps this many partial sums, so that all widths round alike. */
enum { SUMS = 8, SUM_VECTORS = SUMS / LANES };

/* Like tally_numbers, for a multiple of SUMS numbers that are assumed to be finite. If one is not,
 * `squared_deviations` is not finite either, and the caller falls back on tally_numbers. */
PORTABLE Tally tally_finite(Paged numbers, u64 first, u64 end) {
  const double origin = paged_load(numbers, first, 0);
  Lanes sums[SUM_VECTORS] = {{0}}, squares[SUM_VECTORS] = {{0}};
  Lanes least = every_lane(origin), most = least;
  LaneMask zeros = {0};
  for (u64 event = first; event < end; event += SUMS) {
    Lanes low = {0}, high = {0};
    UNROLLED_ON_HOST_TOO for (int v = 0; v < SUM_VECTORS; v++) {
      const Lanes x = load_lanes(numbers, event + (u64)v * LANES, 0);
      sums[v] += x - origin;
      squares[v] += (x - origin) * (x - origin);
      zeros -= x == 0;
      low = v == 0 ? x : lanes_choose(x < low, x, low);
      high = v == 0 ? x : lanes_choose(x > high, x, high);
    }
    least = lanes_choose(low < least, low, least);
    most = lanes_choose(high > most, high, most);
  }
  Tally tally = {.count = end - first, .min = origin, .max = origin};
  for (int lane = 0; lane < LANES; lane++) {
    tally.zeros += (u64)zeros[lane];
    tally.min = least[lane] < tally.min ? least[lane] : tally.min;
    tally.max = most[lane] > tally.max ? most[lane] : tally.max;
  }
  double sum = 0, square = 0;
  for (int k = 0; k < SUMS; k++) {
    sum += sums[k / LANES][k % LANES];
    square += squares[k / LANES][k % LANES];
  }
  const double offset = sum / (double)tally.count;
  tally.mean = origin + offset;
  tally.squared_deviations = square - sum * offset;
  return tally;
}

FOR_TARGET Tally run_tally(Paged numbers, u64 first, u64 end) {
  numbers.width = numbers.page = 1;
  const u64 whole = end - (end - first) % SUMS;
  if (whole > first) {
    const Tally tally = tally_finite(numbers, first, whole);
    if (isfinite(tally.squared_deviations))
      return tally_merge(tally, tally_numbers(numbers, whole, end, 1));
  }
  return tally_numbers(numbers, first, end, 1);
}

const HostVectors VECTORS_NAME = {draw_random, run_rambo, run_tally};
