/* Generates unweighted events in numbered rounds.
 *
 * A generator first adapts the channels and surveys the weights, which fixes a ceiling for each
 * group of subprocesses. A round then draws a fixed number of trials, keeps each with a probability
 * proportional to its weight, and shuffles the events. So each round is a fair sample by itself.
 *
 * A round depends only on the collision, the request and its own number. Round 7, for example, is
 * the same whichever thread or rank makes it, and whether or not the run was stopped after round 6.
 * That is what lets a run resume from its checkpoint. */
#ifndef SIGMAKIN_GENERATE_GENERATOR_H
#define SIGMAKIN_GENERATE_GENERATOR_H

#include "generate/files/round.h"
#include "system/team.h"

typedef struct {
  uint64_t seed;
  uint64_t events; /* in the whole run; this sets the effort and the size of a round */
  double accuracy; /* 0, or the relative error that the survey must reach */
} GeneratorRequest;

typedef struct Generator Generator;

/* Compiles the kernels, adapts the channels and surveys the weights. The team must outlive the
 * generator. */
sk_status generator_create(sk_collision *collision, const Team *team, GeneratorRequest request,
                           Generator **generator, sk_error *error);
void generator_destroy(Generator *generator);

/* Gives the survey as a round without events. Its estimate is statistically independent of the
 * other rounds. */
void generator_survey(const Generator *generator, Round *survey);

typedef struct {
  /* NULL, or runs on the thread that has made a round, and replaces it by other bytes from malloc.
   */
  sk_status (*pack)(void *context, int thread, Bytes *round, sk_error *error);
  /* Gets the rounds, or their bytes, in their order and on every rank. */
  sk_status (*take)(void *context, Bytes round, sk_error *error);
  void *context;
} RoundSink;

/* Makes the rounds `first`, `first` + 1 and so on: one for each of the team's workers, or several
 * if they are quick. It makes fewer if those should give the `missing` events, but at least one. */
sk_status generator_run(Generator *generator, uint64_t first, uint64_t missing, RoundSink sink,
                        sk_error *error);

#endif
