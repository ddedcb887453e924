/* A collision's numbers in the caller's arrays, in the public interface. */
#include "api/arguments.h"
#include "arrays/integrand.h"
#include "arrays/sample.h"

sk_status sk_integrand_create(sk_collision *collision, const sk_integrand_job *job,
                              sk_integrand **integrand, sk_error *error) {
  REQUIRE(integrand, error);
  *integrand = NULL;
  REQUIRE(collision, error);
  REQUIRE(job, error);
  sk_integrand_job spare;
  void *known;
  TRY(job_open(JOB_LAYOUT(sk_integrand_job, context), (void *)job, &spare, &known, error));
  TRY(accuracy_check(job->accuracy, error));
  return integrand_create(collision, known, integrand, error);
}

void sk_integrand_destroy(sk_integrand *integrand) {
  integrand_destroy(integrand);
}

const sk_integrand_info *sk_integrand_describe(const sk_integrand *integrand) {
  return integrand ? &integrand->info : NULL;
}

sk_status sk_integrand_map(const sk_integrand *integrand, const sk_map_job *job, sk_error *error) {
  REQUIRE(integrand, error);
  REQUIRE(job, error);
  sk_map_job spare;
  void *known;
  TRY(job_open(JOB_LAYOUT(sk_map_job, groups), (void *)job, &spare, &known, error));
  TRY(place_check(first_plan(integrand->integrator.collision), job->place, job->stream, error));
  if (job->events == 0)
    return SK_OK;
  REQUIRE(job->points, error);
  REQUIRE(job->weights, error);
  REQUIRE(job->momenta, error);
  REQUIRE(job->groups, error);
  return integrand_map(integrand, known, error);
}

sk_status sk_flavour_sum(const sk_integrand *integrand, const sk_sum_job *job, sk_error *error) {
  REQUIRE(integrand, error);
  REQUIRE(job, error);
  sk_sum_job spare;
  void *known;
  TRY(job_open(JOB_LAYOUT(sk_sum_job, values), (void *)job, &spare, &known, error));
  TRY(place_check(first_plan(integrand->integrator.collision), job->place, job->stream, error));
  if (job->events) {
    REQUIRE(job->momenta, error);
    REQUIRE(job->values, error);
  }
  return integrand_sum(integrand, known, error);
}

sk_status sk_sample_create(sk_collision *collision, const sk_generate_job *job, sk_sample **sample,
                           sk_error *error) {
  REQUIRE(sample, error);
  *sample = NULL;
  REQUIRE(collision, error);
  REQUIRE(job, error);
  sk_generate_job spare;
  void *known;
  TRY(job_open(JOB_LAYOUT(sk_generate_job, resumed_events), (void *)job, &spare, &known, error));
  TRY(accuracy_check(job->accuracy, error));
  if (job->events == 0)
    return FAIL(error, SK_ERROR_ARGUMENT, "the job must ask for at least one event");
  if (job->output || job->plot)
    return FAIL(error, SK_ERROR_ARGUMENT, "a sample writes no file, but the job names one");
  return sample_create(collision, known, sample, error);
}

void sk_sample_destroy(sk_sample *sample) {
  sample_destroy(sample);
}

const sk_sample_info *sk_sample_describe(const sk_sample *sample) {
  return sample ? &sample->info : NULL;
}

sk_status sk_sample_next(sk_sample *sample, const sk_block_job *job, sk_error *error) {
  REQUIRE(sample, error);
  REQUIRE(job, error);
  sk_block_job spare;
  void *known;
  TRY(job_open(JOB_LAYOUT(sk_block_job, variations), (void *)job, &spare, &known, error));
  if (job->events > sample->info.events_left)
    return FAIL(error, SK_ERROR_ARGUMENT,
                "the job asks for %zu events, and the sample has %llu left", job->events,
                (u64)sample->info.events_left);
  return sample_next(sample, known, error);
}
