/* An integrand: a group of subprocesses that share |M|^2, with the sampler and the tables that turn
 * a trial's number into a point and its weight. */
#ifndef SIGMAKIN_INTEGRATE_INTEGRAND_H
#define SIGMAKIN_INTEGRATE_INTEGRAND_H

#include "collision/collision.h"
#include "phasespace/surrogate.h"

typedef struct {
  const Group *group;
  Sampler sampler;
  double *channels; /* the table of channels; NULL if the beams have too little energy */
  const double *pdf;
  LuminosityTerm *terms; /* one for each of the group's subprocesses */
} Integrand;

void integrand_build(Arena *arena, const sk_collision *collision, const Group *group,
                     Integrand *integrand);

static inline SamplerTables integrand_tables(const Integrand *integrand) {
  return (SamplerTables){&integrand->sampler, integrand->channels, integrand->pdf};
}

/* The numbers of its surrogate, which it uses if their threshold is not 0. */
static inline double *integrand_surrogate(const Integrand *integrand) {
  return (double *)surrogate_in(integrand_tables(integrand));
}

static inline bool integrand_is_sifted(const Integrand *integrand) {
  return integrand->channels && integrand_surrogate(integrand)[SURROGATE_THRESHOLD] > 0;
}

/* Whether it sifts points before they are weighed. */
static inline bool integrand_sifts_early(const Integrand *integrand) {
  return integrand_is_sifted(integrand) && integrand_surrogate(integrand)[SURROGATE_IS_WHOLE] > 0;
}

/* Returns the name of the group's first subprocess, for messages. */
static inline const char *integrand_name(const Integrand *integrand) {
  return integrand->group->plans[0]->info.process;
}

#endif
