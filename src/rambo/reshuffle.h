/* Momentum reshuffling: puts legs on their mass shells and gives them a chosen total. As in RAMBO's
 * step from massless to massive legs, one factor scales all three-momenta in their rest frame. */
#ifndef SIGMAKIN_RAMBO_RESHUFFLE_H
#define SIGMAKIN_RAMBO_RESHUFFLE_H

/* A set of legs has a bit for each. */
typedef struct {
  double (*momentum)[4];      /* [leg][E px py pz] */
  const double *mass;         /* [leg]: what each leg is to have */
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

/* Gives the legs of `set` their masses and the total `sum`, and returns the factor that it took.
 * Returns NaN, with the momenta spoilt, if the masses need more energy than `sum` has. */
double reshuffle(const Kinematics *event, unsigned set, const double *sum);

#endif
