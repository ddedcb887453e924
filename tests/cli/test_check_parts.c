/* check.exe's statistics have the same bits however its iterations are shared out. */
#include "cli/check/parts.c" // NOLINT(bugprone-suspicious-include): tests link only the library
#include "fixture.h"

static Part of_iteration(uint64_t iteration) {
  const double x = exp(3 * sin((double)iteration));
  const sk_statistics one = {.count = 1, .mean = x, .min = x, .max = x};
  return (Part){iteration, 1, one, one};
}

static Part shared_among(uint64_t workers, uint64_t iterations) {
  Parts all = {0};
  for (uint64_t worker = 0; worker < workers; worker++) {
    Parts own = {0};
    for (uint64_t i = iterations * worker / workers; i < iterations * (worker + 1) / workers; i++)
      parts_add(&own, of_iteration(i));
    for (int index = 0; index < own.count; index++)
      parts_add(&all, own.at[index]);
  }
  return parts_sum(&all);
}

int main(void) {
  for (uint64_t iterations = 1; iterations < 3000; iterations += 1 + iterations / 4) {
    const Part alone = shared_among(1, iterations);
    double sum = 0;
    for (uint64_t i = 0; i < iterations; i++)
      sum += of_iteration(i).values.mean;
    CHECK(alone.values.count == iterations);
    CHECK_CLOSE(alone.values.mean, sum / (double)iterations, 1e-13);
    for (uint64_t workers = 2; workers < 20; workers++) {
      const Part shared = shared_among(workers, iterations);
      CHECK(fixture_same_bits(&shared, &alone, sizeof alone));
    }
  }
}
