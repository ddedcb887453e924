#include "model/particles.h"

#define NONE PARAMETER_NONE
#define BOSON(name, pdg, anti, spin, colours, charge, mass, width)                                 \
  { name, pdg, anti, spin, colours, charge, FAMILY_NONE, mass, width, NONE }
/* A fermion and its antiparticle, as the pair'th pair after the bosons. */
#define FERMION(pair, name, anti_name, pdg, colours, charge, family, ...)                          \
  {name,   pdg,        PARTICLE_FIRST_DOUBLET + 2 * (pair) + 1, SPIN_COLUMN, colours, charge,      \
   family, __VA_ARGS__},                                                                           \
  {                                                                                                \
    anti_name, -(pdg), PARTICLE_FIRST_DOUBLET + 2 * (pair), SPIN_ROW, colours, -(charge), family,  \
        __VA_ARGS__                                                                                \
  }

const Particle particles[PARTICLE_COUNT] = {
    BOSON("g", 21, PARTICLE_GLUON, SPIN_VECTOR, 8, 0, NONE, NONE),
    BOSON("a", 22, PARTICLE_PHOTON, SPIN_VECTOR, 1, 0, NONE, NONE),
    BOSON("z", 23, PARTICLE_Z, SPIN_VECTOR, 1, 0, PARAMETER_MZ, PARAMETER_WZ),
    BOSON("w+", 24, PARTICLE_W_MINUS, SPIN_VECTOR, 1, 3, PARAMETER_MW, PARAMETER_WW),
    BOSON("w-", -24, PARTICLE_W_PLUS, SPIN_VECTOR, 1, -3, PARAMETER_MW, PARAMETER_WW),
    BOSON("h", 25, PARTICLE_HIGGS, SPIN_SCALAR, 1, 0, PARAMETER_MH, PARAMETER_WH),
    FERMION(0, "u", "u~", 2, 3, 2, FAMILY_QUARK, NONE, NONE, NONE),
    FERMION(1, "d", "d~", 1, 3, -1, FAMILY_QUARK, NONE, NONE, NONE),
    FERMION(2, "c", "c~", 4, 3, 2, FAMILY_QUARK, PARAMETER_MC, NONE, PARAMETER_YMC),
    FERMION(3, "s", "s~", 3, 3, -1, FAMILY_QUARK, NONE, NONE, NONE),
    FERMION(4, "t", "t~", 6, 3, 2, FAMILY_QUARK, PARAMETER_MT, PARAMETER_WT, PARAMETER_YMT),
    FERMION(5, "b", "b~", 5, 3, -1, FAMILY_QUARK, PARAMETER_MB, NONE, PARAMETER_YMB),
    FERMION(6, "ve", "ve~", 12, 1, 0, FAMILY_ELECTRON, NONE, NONE, NONE),
    FERMION(7, "e-", "e+", 11, 1, -3, FAMILY_ELECTRON, PARAMETER_ME, NONE, PARAMETER_YME),
    FERMION(8, "vm", "vm~", 14, 1, 0, FAMILY_MUON, NONE, NONE, NONE),
    FERMION(9, "mu-", "mu+", 13, 1, -3, FAMILY_MUON, PARAMETER_MM, NONE, PARAMETER_YMM),
    FERMION(10, "vt", "vt~", 16, 1, 0, FAMILY_TAU, NONE, NONE, NONE),
    FERMION(11, "ta-", "ta+", 15, 1, -3, FAMILY_TAU, PARAMETER_MTA, PARAMETER_WTAU,
            PARAMETER_YMTAU),
};

int particle_of_pdg(int pdg) {
  for (int id = 0; id < PARTICLE_COUNT; id++)
    if (particles[id].pdg == pdg)
      return id;
  return NO_PARTICLE;
}

double particle_mass(int particle, const Parameters *parameters) {
  const ParameterId mass = particles[particle].mass;
  return mass == NONE ? 0 : (double)parameters->value[mass];
}

double particle_width(int particle, const Parameters *parameters) {
  const ParameterId width = particles[particle].width;
  const bool none = width == NONE || particle_mass(particle, parameters) == 0;
  return none ? 0 : (double)parameters->value[width];
}
