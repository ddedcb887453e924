/* Events in the caller's memory, in the public interface. */
#include "api/arguments.h"
#include "plan/evaluate.h"
#include "plan/momenta.h"
#include "plan/rambo.h"

sk_status sk_evaluate_job(sk_plan *plan, const sk_job *job, sk_error *error) {
  REQUIRE(plan, error);
  REQUIRE(job, error);
  sk_job spare;
  void *known;
  TRY(job_open(JOB_LAYOUT(sk_job, stream), (void *)job, &spare, &known, error));
  job = known;
  TRY(place_check(plan, job->place, job->stream, error));
  if ((unsigned)job->layout > SK_AOSOA)
    return FAIL(error, SK_ERROR_ARGUMENT, "%d is not an sk_layout", (int)job->layout);
  if (job->events == 0)
    return SK_OK;
  REQUIRE(job->momenta, error);
  REQUIRE(job->values, error);
  return plan_evaluate(plan, job, error);
}

sk_status sk_evaluate(sk_plan *plan, size_t events, const double *momenta, double *values,
                      sk_error *error) {
  REQUIRE(plan, error);
  if (events == 0)
    return SK_OK;
  REQUIRE(momenta, error);
  REQUIRE(values, error);
  return plan_evaluate(plan, &(sk_job){.events = events, .momenta = momenta, .values = values},
                       error);
}

sk_status sk_rambo(const sk_plan *plan, double sqrts, uint64_t seed, uint64_t first_event,
                   size_t events, double *momenta, double *weights, sk_error *error) {
  REQUIRE(plan, error);
  if (events)
    REQUIRE(momenta, error);
  return plan_rambo(plan, sqrts, seed, first_event, events, momenta, weights, error);
}

sk_status sk_check_momenta(const sk_plan *plan, const double *momenta, sk_error *error) {
  REQUIRE(plan, error);
  REQUIRE(momenta, error);
  return momenta_check(plan, momenta, error);
}

sk_status sk_put_on_shell(const sk_plan *plan, double *momenta, sk_error *error) {
  REQUIRE(plan, error);
  REQUIRE(momenta, error);
  return momenta_put_on_shell(plan, momenta, error);
}
