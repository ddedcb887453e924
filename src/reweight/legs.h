/* An event of a file, as a matrix element needs it. */
#ifndef SIGMAKIN_REWEIGHT_LEGS_H
#define SIGMAKIN_REWEIGHT_LEGS_H

#include "reweight/match.h"

enum { ANY_HELICITY = 9, MOST_RESONANCE_LINES = 2 * MAX_LEGS };

typedef struct {
  int particle;  /* NO_PARTICLE if the model lacks it */
  unsigned legs; /* a bit for each that comes from it */
  double blur;   /* of its squared mass: how far the file's digits leave those legs off shell */
} ResonanceLine;

/* The arrays of legs are in the order of `flavours`. */
typedef struct {
  const Model *model;
  Flavours flavours;
  double momentum[MAX_LEGS][4], mass[MAX_LEGS];
  int helicity[MAX_LEGS];
  int resonance_count;
  ResonanceLine resonances[MOST_RESONANCE_LINES];
} Legs;

/* Refuses unknown particles, too many, and momenta that are off shell or not conserved. */
sk_status legs_read(const Model *model, const LheParticle *lines, int count, Legs *legs, sk_error *error);

/* Takes the momenta to the incoming particles' rest frame, where they are conserved and have
 * `mass` to the last digit. Resonances keep their masses, and their products their directions. */
sk_status legs_settle(Legs *legs, const double *mass, sk_error *error);

#endif
