/* The jobs of the public interface: tuning, cross sections, events and reweighting. */
#include "api/arguments.h"
#include "collision/create.h"
#include "generate/generate.h"
#include "integrate/xsec.h"
#include "reweight/reweight.h"
#include "tune/tune.h"

sk_status sk_tune(const char *process, const char *const *options, sk_tune_job *job,
                  sk_error *error) {
  REQUIRE(process, error);
  REQUIRE(job, error);
  sk_tune_job spare;
  void *known;
  TRY(job_open(JOB_LAYOUT(sk_tune_job, file), job, &spare, &known, error));
  if (!isfinite(job->seconds) || job->seconds < 0 || job->candidates < 0)
    return FAIL(error, SK_ERROR_ARGUMENT,
                "the job's seconds and candidates must be finite and not negative");
  const Model *model;
  TRY(options_open_model(options, &model, error));
  Options parsed;
  sk_status status = options_parse_for(process, model, options, &parsed, error);
  if (status == SK_OK)
    status = job_close(job, known, tune_run(process, &parsed, (TrialHooks){0}, known, error));
  model_release(model);
  return status;
}

/* ---- Collisions */

sk_status sk_collision_create(const char *process, const char *const *options,
                              sk_collision **collision, sk_error *error) {
  REQUIRE(collision, error);
  *collision = NULL;
  REQUIRE(process, error);
  const Model *model;
  TRY(options_open_model(options, &model, error));
  const sk_status status = collision_create(model, process, options, false, collision, error);
  model_release(model);
  return status;
}

void sk_collision_destroy(sk_collision *collision) {
  collision_destroy(collision);
}

const sk_collision_info *sk_collision_describe(const sk_collision *collision) {
  if (!collision)
    return NULL;
  return collision->former ? &collision->former->info : &collision->info;
}

const sk_process_info *sk_collision_process(const sk_collision *collision, int index) {
  if (!collision || index < 0 || index >= collision->info.processes)
    return NULL;
  return &(collision->former ? collision->former : collision)->processes[index].info;
}

const sk_uncertainty *sk_collision_uncertainty(const sk_collision *collision, int index) {
  const bool listed = collision && index >= 0 && index < collision->uncertainties.count;
  return listed ? &collision->uncertainties.at[index] : NULL;
}

const char *sk_collision_warning(const sk_collision *collision, int index) {
  const bool listed = collision && index >= 0 && index < collision->warning_count;
  return listed ? collision->warnings[index] : NULL;
}

sk_status sk_xsec(sk_collision *collision, sk_xsec_job *job, sk_error *error) {
  REQUIRE(collision, error);
  REQUIRE(job, error);
  sk_xsec_job spare;
  void *known;
  TRY(job_open(JOB_LAYOUT(sk_xsec_job, matrix_elements), job, &spare, &known, error));
  TRY(accuracy_check(job->accuracy, error));
  return job_close(job, known, xsec_run(collision, known, error));
}

static sk_status check_generation(const sk_generate_job *job, sk_error *error) {
  if (job->events == 0)
    return FAIL(error, SK_ERROR_ARGUMENT, "the job must ask for at least one event");
  if (!job->output)
    return FAIL(error, SK_ERROR_ARGUMENT, "the job names no output file");
  if (!isfinite(job->accuracy) || job->accuracy < 0)
    return FAIL(error, SK_ERROR_ARGUMENT, "the accuracy must be a positive number, not %g",
                job->accuracy);
  return SK_OK;
}

sk_status sk_generate(sk_collision *collision, sk_generate_job *job, sk_error *error) {
  REQUIRE(collision, error);
  REQUIRE(job, error);
  sk_generate_job spare;
  void *known;
  TRY(job_open(JOB_LAYOUT(sk_generate_job, resumed_events), job, &spare, &known, error));
  TRY(check_generation(known, error));
  return job_close(job, known, generate_run(collision, known, error));
}

/* ---- Reweighting */

sk_status sk_reweight(const char *input, const char *output, const char *const *options,
                      sk_reweight_job *job, sk_error *error) {
  REQUIRE(input, error);
  REQUIRE(output, error);
  REQUIRE(job, error);
  sk_reweight_job spare;
  void *known;
  TRY(job_open(JOB_LAYOUT(sk_reweight_job, spacelike_widths), job, &spare, &known, error));
  if (!((sk_reweight_job *)known)->reweight_card)
    REQUIRE(job->cards, error);
  const Model *model;
  TRY(options_open_model(options, &model, error));
  const sk_status status = reweight_run(model, input, output, options, known, error);
  model_release(model);
  return job_close(job, known, status);
}
