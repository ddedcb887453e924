/* The Standard Model's particles, under MadGraph's names. */
#ifndef SIGMAKIN_MODEL_PARTICLES_H
#define SIGMAKIN_MODEL_PARTICLES_H

#include "model/parameters.h"

/* An incoming fermion is a column spinor, and an incoming antifermion a row. */
typedef enum { SPIN_SCALAR, SPIN_VECTOR, SPIN_COLUMN, SPIN_ROW } Spin;

typedef enum { FAMILY_NONE, FAMILY_QUARK, FAMILY_ELECTRON, FAMILY_MUON, FAMILY_TAU } Family;

typedef struct {
  const char *name;
  int pdg;
  int antiparticle;
  Spin spin;
  int colours; /* 1, 3 or 8 */
  int charge;  /* in thirds */
  Family family;
  ParameterId mass, width, yukawa_mass;
} Particle;

/* After the bosons come the six weak doublets: upper, its antiparticle, lower, its antiparticle. */
enum {
  NO_PARTICLE = -1,
  PARTICLE_GLUON,
  PARTICLE_PHOTON,
  PARTICLE_Z,
  PARTICLE_W_PLUS,
  PARTICLE_W_MINUS,
  PARTICLE_HIGGS,
  PARTICLE_FIRST_DOUBLET,
  PARTICLES_IN_DOUBLET = 4,
  PARTICLE_COUNT = PARTICLE_FIRST_DOUBLET + 6 * PARTICLES_IN_DOUBLET
};

extern const Particle particles[PARTICLE_COUNT];

/* NO_PARTICLE if the model has none with this code. */
int particle_of_pdg(int pdg);

/* In GeV. A massless particle has no width. */
double particle_mass(int particle, const Parameters *parameters);
double particle_width(int particle, const Parameters *parameters);

static inline bool spin_is_fermion(Spin spin) {
  return spin == SPIN_COLUMN || spin == SPIN_ROW;
}

#endif
