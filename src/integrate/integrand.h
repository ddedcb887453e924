/* A group of subprocesses as a function of numbered trials. */
#ifndef SIGMAKIN_INTEGRATE_INTEGRAND_H
#define SIGMAKIN_INTEGRATE_INTEGRAND_H

#include "collision/collision.h"
#include "phasespace/sampler.h"

typedef struct {
  const Group *group;
  Sampler sampler;
  double *channels; /* NULL if the beams' energy does not suffice */
  const double *pdf;
  LuminosityTerm *terms; /* one for each of the group's subprocesses */
} Integrand;

void integrand_build(Arena *arena, const sk_collision *collision, const Group *group,
                     Integrand *integrand);

static inline SamplerTables integrand_tables(const Integrand *integrand) {
  return (SamplerTables){&integrand->sampler, integrand->channels, integrand->pdf};
}

/* Of the group's first subprocess. */
static inline const char *integrand_name(const Integrand *integrand) {
  return integrand->group->plans[0]->info.process;
}

#endif
