#include "systematics/strong_power.h"

#include "plan/evaluate.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* About what a factor of two on the scale does to alpha_s. */
static const double step = 1.1;

/* `alpha_s` is scratch space. */
static sk_status evaluate_with(sk_plan *plan, const sk_job *job, double factor, double *alpha_s,
                               double *values, sk_error *error) {
  for (size_t k = 0; k < job->events; k++)
    alpha_s[k] = factor * ((const double *)job->alpha_s)[k];
  const sk_job varied = {
      .events = job->events, .momenta = job->momenta, .alpha_s = alpha_s, .values = values};
  return plan_evaluate(plan, &varied, error);
}

sk_status strong_slopes_find(sk_plan *plan, const sk_job *job, double *slopes, sk_error *error) {
  const size_t count = job->events;
  memset(slopes, 0, count * sizeof *slopes);
  if (!job->alpha_s)
    return SK_OK;
  double *alpha_s = calloc(2 * count, sizeof *alpha_s);
  if (!alpha_s)
    return FAIL(error, SK_ERROR_MEMORY, "out of memory");
  double *lower = alpha_s + count;
  sk_status status = evaluate_with(plan, job, 1 / step, alpha_s, lower, error);
  if (status == SK_OK)
    status = evaluate_with(plan, job, step, alpha_s, slopes, error);
  for (size_t k = 0; k < count; k++)
    slopes[k] = log(fabs(slopes[k] / lower[k])) / (2 * log(step));
  free(alpha_s);
  return status;
}

/* Near a zero of an interference the slope has no bound, but no vertex has more than two powers of
 * g_s for each leg that it adds. A slope that is whole but for rounding errors needs no draw. */
int strong_power_draw(double slope, double uniform) {
  const double rounding = 1e-3, bounded = fmin(fmax(slope, 0), 2 * MAX_LEGS);
  const double nearest = round(bounded);
  return (int)(fabs(bounded - nearest) < rounding ? nearest : floor(bounded + uniform));
}
