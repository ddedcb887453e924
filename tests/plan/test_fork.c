/* Plans on the host work in both processes after a fork. A hang ends with SIGALRM. */
#include "fixture.h"

#include <omp.h>
#include <sys/wait.h>
#include <unistd.h>

/* Enough events that RAMBO and the kernel each take a team of threads. */
enum { EVENTS = 20000, SECONDS = 60 };

static sk_error error;

static sk_plan *new_plan(void) {
  return fixture_plan("g g > t t~", OPTIONS("backend=cpu"));
}

static double *evaluate(sk_plan *plan) {
  double *momenta = fixture_momenta(plan, EVENTS), *values = fixture_numbers(EVENTS);
  CHECK_OK(sk_evaluate(plan, EVENTS, momenta, values, &error));
  free(momenta);
  return values;
}

static void check_values(sk_plan *plan, const double *expected) {
  double *values = evaluate(plan);
  CHECK(fixture_same_bits(values, expected, EVENTS * sizeof *values));
  free(values);
}

static void check_descendants(sk_plan *inherited, const double *expected, int generations) {
  const pid_t child = fork();
  CHECK(child >= 0);
  alarm(SECONDS);
  check_values(inherited, expected);
  if (child == 0) {
    sk_plan *own = new_plan();
    check_values(own, expected);
    sk_plan_destroy(own);
    if (generations > 1)
      check_descendants(inherited, expected, generations - 1);
    _exit(EXIT_SUCCESS);
  }
  alarm(0);
  int status;
  CHECK(waitpid(child, &status, 0) == child);
  CHECK_MESSAGE(status == 0, "the child ended with wait status %d", status);
}

int main(void) {
  omp_set_num_threads(2);
  sk_plan *plan = new_plan();
  double *expected = evaluate(plan);
  check_descendants(plan, expected, 2);
  free(expected);
  sk_plan_destroy(plan);
  return 0;
}
