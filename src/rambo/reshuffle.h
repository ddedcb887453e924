/* Momentum reshuffling, which puts legs on their mass shells and gives them a chosen total
 * momentum. It mends momenta that were rounded, as in an event file, or that were made for other
 * masses.
 *
 * As in RAMBO's step from massless to massive legs, one factor scales all three-momenta in their
 * rest frame. A resonance keeps its invariant mass: it is scaled as one particle, and its decay
 * products are then reshuffled to its new momentum. */
#ifndef SIGMAKIN_RAMBO_RESHUFFLE_H
#define SIGMAKIN_RAMBO_RESHUFFLE_H

/* An event to reshuffle. Here and below, a set of legs has a bit for each. */
typedef struct {
  double (*momentum)[4];      /* [leg][E px py pz] */
  const double *mass;         /* [leg]: the mass that each is to have */
  const unsigned *resonances; /* the sets of legs whose invariant masses are to stay */
  int resonance_count;
} Kinematics;

static inline double space_squared(const double *p) {
  return p[1] * p[1] + p[2] * p[2] + p[3] * p[3];
}

static inline double mass_squared(const double *p) {
  return p[0] * p[0] - space_squared(p);
}

void momenta_add_up(const double (*momentum)[4], unsigned set, double *sum);

/* Boosts the legs of `set` to the frame in which the momentum `frame` is at rest. */
void momenta_enter_rest_frame(double (*momentum)[4], unsigned set, const double *frame);

/* Gives the legs of `set` their masses and the total momentum `sum`, and returns the factor by
 * which it scaled their three-momenta. If the masses need more energy than `sum` has, it returns
 * NaN and leaves the momenta unusable. */
double reshuffle(const Kinematics *event, unsigned set, const double *sum);

#endif
