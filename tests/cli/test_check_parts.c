/* check.exe's statistics have the same bits however its iterations are shared out. */
#include "cli/check/subtrees.c" // NOLINT(bugprone-suspicious-include): tests link only the library
#include "fixture.h"

static Subtree of_iteration(uint64_t iteration) {
  const double x = exp(3 * sin((double)iteration));
  const sk_statistics one = {.count = 1, .mean = x, .min = x, .max = x};
  return (Subtree){iteration, 1, one, one};
}

static Subtree shared_among(uint64_t workers, uint64_t iterations) {
  Subtrees all = {0};
  for (uint64_t worker = 0; worker < workers; worker++) {
    Subtrees own = {0};
    for (uint64_t i = iterations * worker / workers; i < iterations * (worker + 1) / workers; i++)
      subtrees_add(&own, of_iteration(i));
    for (int index = 0; index < own.count; index++)
      subtrees_add(&all, own.at[index]);
  }
  return subtrees_sum(&all);
}

int main(void) {
  for (uint64_t iterations = 1; iterations < 3000; iterations += 1 + iterations / 4) {
    const Subtree alone = shared_among(1, iterations);
    double sum = 0;
    for (uint64_t i = 0; i < iterations; i++)
      sum += of_iteration(i).values.mean;
    CHECK(alone.values.count == iterations);
    CHECK_CLOSE(alone.values.mean, sum / (double)iterations, 1e-13);
    for (uint64_t workers = 2; workers < 20; workers++) {
      const Subtree shared = shared_among(workers, iterations);
      CHECK(fixture_same_bits(&shared, &alone, sizeof alone));
    }
  }
}
