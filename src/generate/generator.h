/* Unweighted events, in numbered rounds. Each round is a fair sample by itself, in random order,
 * and depends only on the collision, the request and its number. */
#ifndef SIGMAKIN_GENERATE_GENERATOR_H
#define SIGMAKIN_GENERATE_GENERATOR_H

#include "collision/collision.h"
#include "integrate/weight_sums.h"
#include "lhe/event.h"
#include "system/team.h"

typedef struct {
  Estimate estimate; /* those of one generator have equal weight in their mean */
  uint64_t count;
  Event events[];
} Round;

typedef struct {
  uint64_t seed;
  uint64_t events; /* that are wanted in all, which sets the effort and the size of a round */
  double accuracy; /* 0, or the relative error that the survey must reach */
} GeneratorRequest;

typedef struct Generator Generator;

/* Compiles, adapts and surveys the weights. The team must outlive the generator. */
sk_status generator_create(sk_collision *collision, const Team *team, GeneratorRequest request,
                           Generator **generator, sk_error *error);
void generator_destroy(Generator *generator);

/* Independent of the rounds. */
Estimate generator_survey(const Generator *generator);

typedef sk_status RoundTaker(void *context, const Round *round, sk_error *error);

/* Makes rounds `first`, `first` + 1, ... and hands them over in that order on every rank: at least
 * one, and as many as the team makes at once, but not many more than `missing` events need. */
sk_status generator_run(Generator *generator, uint64_t first, uint64_t missing, RoundTaker *take,
                        void *context, sk_error *error);

#endif
