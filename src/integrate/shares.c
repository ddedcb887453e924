/* Sums the integrands' estimates by process. Each integrand belongs to one, so the shares are
 * statistically independent. */
#include "integrate/shares.h"

void share_add(Share *share, const WeightSums *sums) {
  Estimate estimate = {share->sigma, share->variance, 0, 0};
  estimate_add(&estimate, sums);
  *share =
      (Share){estimate.sigma, estimate.variance, share->absolute + weight_sums_mean_size(sums)};
}

void shares_estimate(const Integrator *integrator, Share *shares) {
  const sk_collision *collision = integrator->collision;
  memset(shares, 0, (size_t)collision->info.processes * sizeof *shares);
  for (int k = 0; k < integrator->count; k++)
    share_add(&shares[collision->groups.at[k].owner], &integrator->sums[k]);
}

void shares_report(sk_collision *collision, const Share *shares) {
  for (int k = 0; k < collision->info.processes; k++) {
    sk_process_info *info = &collision->processes[k].info;
    const Share share = shares ? shares[k] : (Share){0};
    info->sigma_pb = collision->polarisation_factor * share.sigma;
    info->error_pb = collision->polarisation_factor * sqrt(share.variance);
    info->events = 0;
  }
}
