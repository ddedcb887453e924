/* The external legs of an event from a file, in the form that a matrix element needs. */
#ifndef SIGMAKIN_REWEIGHT_LEGS_H
#define SIGMAKIN_REWEIGHT_LEGS_H

#include "reweight/match.h"

enum { ANY_HELICITY = 9, MOST_RESONANCE_LINES = 2 * MAX_LEGS };

typedef struct {
  int particle;  /* NO_PARTICLE if the model lacks it */
  unsigned legs; /* a bit for each leg that it decays into */
  /* The uncertainty of its squared mass, estimated from how far the file's rounding leaves those
   * legs off shell. */
  double blur;
} ResonanceLine;

/* The arrays of legs are in the order of `flavours`. */
typedef struct {
  const Model *model;
  Flavours flavours;
  double momentum[MAX_LEGS][4], mass[MAX_LEGS];
  int helicity[MAX_LEGS];
  int resonance_count;
  ResonanceLine resonances[MOST_RESONANCE_LINES];
} ExternalLegs;

/* Reads an event's `count` particle lines. Refuses unknown particles, too many legs, and momenta
 * that are off shell or not conserved. */
sk_status legs_read(const Model *model, const LheParticle *lines, int count, ExternalLegs *legs,
                    sk_error *error);

/* The particles of an event that may come. */
typedef struct {
  int process;             /* its IDPRUP */
  int legs, pdg[MAX_LEGS]; /* the two incoming ones first */
} EventKind;

/* Fills in only the model and the flavours. */
sk_status legs_of_kind(const Model *model, const EventKind *kind, ExternalLegs *legs,
                       sk_error *error);

/* Boosts the momenta to the rest frame of the incoming particles, and adjusts them so that they are
 * conserved and have the masses `mass` to the last digit. Resonances keep their masses, and their
 * products keep their directions. */
sk_status legs_put_on_shell(ExternalLegs *legs, const double *mass, sk_error *error);

#endif
