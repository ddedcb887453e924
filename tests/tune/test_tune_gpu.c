/* On a GPU, every candidate of a short search runs and agrees, and so does the stored winner. */
#include "fixture.h"

static sk_error error;

static bool refuse_problems(const sk_trial *trial, void *context) {
  (void)context;
  CHECK_MESSAGE(!trial->problem, "%s: %s", trial->settings, trial->problem);
  return true;
}

static void check_tuning(const char *process, const char *backend, const char *precision) {
  sk_tune_job job = {.size = sizeof job, .candidates = 5, .progress = refuse_problems};
  CHECK_OK(sk_tune(process, OPTIONS(backend, precision), &job, &error));
  CHECK(job.tried > 0);
  sk_plan *tuned = fixture_plan(process, OPTIONS(backend, precision));
  sk_plan *exact = fixture_plan(process, OPTIONS("backend=ref"));
  CHECK(strcmp(sk_plan_describe(tuned)->tuning, job.file) == 0);
  double *momenta = fixture_momenta(exact, 1), value, expected;
  CHECK_OK(sk_evaluate(tuned, 1, momenta, &value, &error));
  CHECK_OK(sk_evaluate(exact, 1, momenta, &expected, &error));
  CHECK_CLOSE(value, expected, strcmp(precision, "precision=double") == 0 ? 1e-10 : 2e-3);
  free(momenta);
  sk_plan_destroy(tuned);
  sk_plan_destroy(exact);
}

int main(void) {
  const char *backend = fixture_gpu_backend();
  CHECK(setenv("SIGMAKIN_TUNINGS", fixture_path("tunings").text, 1) == 0);
  check_tuning("e+ e- > mu+ mu-", backend, "precision=float");
  check_tuning("g g > t t~ g", backend, "precision=double");
  return 0;
}
