#include "generate/results.h"

#include <inttypes.h>
#include <math.h>

/* The unit makes the mean weight the cross section exactly. But where an interference cancels much
 * of itself, the sum of the events' signs is mostly noise, which would scale every distribution.
 * The unit then makes the mean |weight| its integral, as in MadEvent. */
static double unit_weight(const Totals *totals, const sk_collision *collision, double sigma,
                          const Share *shares) {
  const double least_remainder = 0.5;
  double absolute = 0;
  for (int k = 0; k < collision->info.processes; k++)
    absolute += collision->polarisation_factor * shares[k].absolute;
  const double events = (double)totals->events;
  const bool cancels = fabs(sigma) < least_remainder * absolute || sigma * totals->weight_sum <= 0;
  return collision->is_signed && cancels && !totals->settled
             ? absolute * (events / totals->size_sum)
             : collision->polarisation_factor * totals_unit(totals);
}

sk_status results_give(const Totals *totals, sk_collision *collision, sk_generate_job *job,
                       sk_error *error) {
  const Estimate estimate = totals_estimate(totals);
  job->sigma_pb = collision->polarisation_factor * estimate.sigma;
  job->error_pb = collision->polarisation_factor * sqrt(estimate.variance);
  job->trials = estimate.trials;
  job->matrix_elements = estimate.passed;
  Share shares[MAX_PROCESSES] = {0};
  for (int k = 0; k < collision->info.processes; k++)
    shares[k] = totals_share(totals, k);
  shares_report(collision, shares);
  job->unit_weight_pb = unit_weight(totals, collision, job->sigma_pb, shares);
  for (int k = 0; k < collision->info.processes; k++) {
    CollisionProcess *process = &collision->processes[k];
    process->info.events = totals->processes[k].events;
    process->largest_weight = fmax(totals->processes[k].largest, 1);
  }
  job->overweight_events = totals->overweight;
  job->overweight_share = totals->excess_sum / totals->size_sum;
  job->largest_weight = totals->largest;
  job->negative_events = totals->negative;
  if (!isfinite(job->unit_weight_pb) || job->unit_weight_pb <= 0)
    return FAIL(error, SK_ERROR_KINEMATICS,
                "the weights of %" PRIu64 " events, %" PRIu64 " of them negative, cannot have the "
                "cross section %g pb as their mean: ask for more, or use other parton densities",
                totals->events, totals->negative, job->sigma_pb);
  return SK_OK;
}
