/* The share of each of a collision's processes in its cross section. */
#ifndef SIGMAKIN_INTEGRATE_SHARES_H
#define SIGMAKIN_INTEGRATE_SHARES_H

#include "integrate/integrator.h"

/* In pb. `absolute` is the integral of |weight|, which exceeds `sigma` where weights are negative.
 */
typedef struct {
  double sigma, variance, absolute;
} Share;

/* Adds the sums of one of the process's integrands. */
void share_add(Share *share, const WeightSums *sums);

/* Fills in a share for each process, from the integrator's present sums. */
void shares_estimate(const Integrator *integrator, Share *shares);

/* Makes the shares the results that sk_collision_process gives. NULL clears those. */
void shares_report(sk_collision *collision, const Share *shares);

#endif
