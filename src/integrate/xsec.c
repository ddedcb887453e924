#include "integrate/xsec.h"

#include "integrate/adapt.h"
#include "integrate/settings.h"
#include "integrate/shares.h"
#include "integrate/survey.h"

#include <string.h>

static sk_status integrate(Integrator *integrator, sk_collision *collision, sk_xsec_job *job,
                           sk_error *error) {
  Team team = {.ranks = job->ranks,
               .progress = job->progress,
               .context = job->context,
               .last = &(LastReport){0}};
  const Goal goal = {.accuracy = job->accuracy == 0 ? 1e-3 : job->accuracy};
  TRY(team_start(&team, error));
  const sk_generate_job settings = {.seed = job->seed, .accuracy = goal.accuracy};
  TRY(settings_compare(&team, collision, &settings, error));
  TRY(integrator_start(integrator, collision, &team, job->seed, false, error));
  TRY(adapt_channels(integrator, goal, error));
  TRY(survey_weights(integrator, goal, NULL, error));
  const Estimate estimate = integrator_estimate(integrator);
  job->sigma_pb = collision->polarisation_factor * estimate.sigma;
  job->error_pb = collision->polarisation_factor * sqrt(estimate.variance);
  job->events = estimate.trials;
  job->matrix_elements = estimate.passed;
  Share shares[MAX_PROCESSES];
  shares_estimate(integrator, shares);
  shares_report(collision, shares);
  return SK_OK;
}

sk_status xsec_run(sk_collision *collision, sk_xsec_job *job, sk_error *error) {
  collision_drop_former(collision);
  shares_report(collision, NULL);
  Integrator integrator = {0};
  const sk_status status = integrate(&integrator, collision, job, error);
  integrator_destroy(&integrator);
  return status;
}
