#include "model/particles.h"

#define NONE PARAMETER_NONE
#define BOSON(name, anti, spin, colours, charge, mass, width)                                      \
  { name, anti, spin, colours, charge, FAMILY_NONE, mass, width, NONE }
/* A fermion and its antiparticle, as the pair'th pair after the bosons. */
#define FERMION(pair, name, anti_name, colours, charge, family, ...)                               \
  {name,       PARTICLE_FIRST_DOUBLET + 2 * (pair) + 1, SPIN_COLUMN, colours, charge, family,      \
   __VA_ARGS__},                                                                                   \
  {                                                                                                \
    anti_name, PARTICLE_FIRST_DOUBLET + 2 * (pair), SPIN_ROW, colours, -(charge), family,          \
        __VA_ARGS__                                                                                \
  }

const Particle particles[PARTICLE_COUNT] = {
    BOSON("g", PARTICLE_GLUON, SPIN_VECTOR, 8, 0, NONE, NONE),
    BOSON("a", PARTICLE_PHOTON, SPIN_VECTOR, 1, 0, NONE, NONE),
    BOSON("z", PARTICLE_Z, SPIN_VECTOR, 1, 0, PARAMETER_MZ, PARAMETER_WZ),
    BOSON("w+", PARTICLE_W_MINUS, SPIN_VECTOR, 1, 3, PARAMETER_MW, PARAMETER_WW),
    BOSON("w-", PARTICLE_W_PLUS, SPIN_VECTOR, 1, -3, PARAMETER_MW, PARAMETER_WW),
    BOSON("h", PARTICLE_HIGGS, SPIN_SCALAR, 1, 0, PARAMETER_MH, PARAMETER_WH),
    FERMION(0, "u", "u~", 3, 2, FAMILY_QUARK, NONE, NONE, NONE),
    FERMION(1, "d", "d~", 3, -1, FAMILY_QUARK, NONE, NONE, NONE),
    FERMION(2, "c", "c~", 3, 2, FAMILY_QUARK, PARAMETER_MC, NONE, PARAMETER_YMC),
    FERMION(3, "s", "s~", 3, -1, FAMILY_QUARK, NONE, NONE, NONE),
    FERMION(4, "t", "t~", 3, 2, FAMILY_QUARK, PARAMETER_MT, PARAMETER_WT, PARAMETER_YMT),
    FERMION(5, "b", "b~", 3, -1, FAMILY_QUARK, PARAMETER_MB, NONE, PARAMETER_YMB),
    FERMION(6, "ve", "ve~", 1, 0, FAMILY_ELECTRON, NONE, NONE, NONE),
    FERMION(7, "e-", "e+", 1, -3, FAMILY_ELECTRON, PARAMETER_ME, NONE, PARAMETER_YME),
    FERMION(8, "vm", "vm~", 1, 0, FAMILY_MUON, NONE, NONE, NONE),
    FERMION(9, "mu-", "mu+", 1, -3, FAMILY_MUON, PARAMETER_MM, NONE, PARAMETER_YMM),
    FERMION(10, "vt", "vt~", 1, 0, FAMILY_TAU, NONE, NONE, NONE),
    FERMION(11, "ta-", "ta+", 1, -3, FAMILY_TAU, PARAMETER_MTA, PARAMETER_WTAU, PARAMETER_YMTAU),
};
