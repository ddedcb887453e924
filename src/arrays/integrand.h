/* What stands behind sk_integrand: a collision's integrator, kept alive so that the caller can have
 * it weigh points of the unit cube, or sum the flavours at given momenta (see phasespace/given.h).
 */
#ifndef SIGMAKIN_ARRAYS_INTEGRAND_H
#define SIGMAKIN_ARRAYS_INTEGRAND_H

#include "arrays/assignments.h"

typedef struct {
  void *module, *find_outside, *map, *weigh, *assign, *add;
} GivenCode;

struct sk_integrand {
  Arena arena;
  Integrator integrator;
  LastReport last;
  sk_integrand_info info;
  ARRAY(CubeSlice) slices;
  Assignments assignments[MAX_PROCESSES];
  GivenCode code[MAX_LEGS + 1]; /* on a GPU, by the number of legs */
};

sk_status integrand_create(sk_collision *collision, const sk_integrand_job *job,
                           sk_integrand **integrand, sk_error *error);
void integrand_destroy(sk_integrand *integrand);

sk_status integrand_map(const sk_integrand *integrand, const sk_map_job *job, sk_error *error);
sk_status integrand_sum(const sk_integrand *integrand, const sk_sum_job *job, sk_error *error);

#endif
