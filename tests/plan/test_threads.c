/* Threads that share a plan, or make plans at once. */
#include "fixture.h"
#include "job_checks.h"

#include <pthread.h>

#define PROCESS "g g > t t~"

enum { THREADS = 4 };

static _Thread_local sk_error error;

static void threads_share_a_plan_from_its_first_use(void) {
  check_threads(PROCESS, OPTIONS("backend=ref"));
  check_threads(PROCESS, OPTIONS("schedule=staged"));
}

static void *make_and_use_a_plan(void *value) {
  sk_plan *plan = fixture_plan("e+ e- > mu+ mu-", NULL);
  double momenta[16];
  CHECK_OK(sk_rambo(plan, 1500, 1, 0, 1, momenta, NULL, &error));
  CHECK_OK(sk_evaluate(plan, 1, momenta, value, &error));
  sk_plan_destroy(plan);
  return NULL;
}

static void threads_make_plans_at_once(void) {
  pthread_t threads[THREADS];
  double values[THREADS];
  for (int k = 0; k < THREADS; k++)
    CHECK(pthread_create(&threads[k], NULL, make_and_use_a_plan, &values[k]) == 0);
  for (int k = 0; k < THREADS; k++) {
    CHECK(pthread_join(threads[k], NULL) == 0);
    CHECK(values[k] > 0 && values[k] == values[0]);
  }
}

static void the_callers_openmp_threads_share_a_plan(void) {
  const size_t part = 20000, events = THREADS * part;
  sk_plan *plan = fixture_plan(PROCESS, OPTIONS("schedule=staged"));
  double *momenta = fixture_numbers(16 * events);
  double *values = fixture_numbers(events), *expected = fixture_numbers(events);
#pragma omp parallel for num_threads(THREADS)
  for (size_t first = 0; first < events; first += part) {
    CHECK_OK(sk_rambo(plan, 1500, 1, first, part, momenta + 16 * first, NULL, &error));
    CHECK_OK(sk_evaluate(plan, part, momenta + 16 * first, values + first, &error));
  }
  CHECK_OK(sk_evaluate(plan, events, momenta, expected, &error));
  CHECK(values[events - 1] > 0 && fixture_same_bits(values, expected, events * sizeof *values));
  free(momenta);
  free(values);
  free(expected);
  sk_plan_destroy(plan);
}

int main(void) {
  fixture_cache("empty");
  RUN(threads_share_a_plan_from_its_first_use);
  RUN(threads_make_plans_at_once);
  RUN(the_callers_openmp_threads_share_a_plan);
  return 0;
}
