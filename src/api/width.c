/* Decay widths in the public interface. */
#include "api/arguments.h"
#include "plan/options.h"
#include "width/auto.h"
#include "width/job.h"

#include <math.h>

static sk_status run(const Model *model, const char *process, const char *const *list,
                     sk_width_job *job, sk_error *error) {
  Options options;
  TRY(options_parse_among(model, list, &options, error));
  return width_job_run(process, &options.ignored_blocks, &options.card, &options.parameters, job,
                       error);
}

sk_status sk_width(const char *process, const char *const *options, sk_width_job *job,
                   sk_error *error) {
  REQUIRE(process, error);
  REQUIRE(job, error);
  sk_width_job spare;
  void *known;
  TRY(job_open(JOB_LAYOUT(sk_width_job, channels), job, &spare, &known, error));
  if (!(job->accuracy >= 0 && job->accuracy < 1))
    return FAIL(error, SK_ERROR_ARGUMENT,
                "the accuracy is a relative error between 0 and 1, such as 1e-3, not %g",
                job->accuracy);
  if (!isfinite(job->alpha_s) || job->alpha_s < 0)
    return FAIL(error, SK_ERROR_ARGUMENT, "alpha_s must be a positive number, or 0, not %g",
                job->alpha_s);
  const Model *model;
  TRY(options_open_model(options, &model, error));
  const sk_status status = run(model, process, options, known, error);
  model_release(model);
  return job_close(job, known, status);
}

sk_status sk_card_compute_widths(sk_card *card, sk_error *error) {
  REQUIRE(card, error);
  return auto_widths_all(&(IgnoredBlocks){""}, card, &card->parameters, error);
}
