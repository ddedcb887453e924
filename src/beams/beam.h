/* One beam of a collision: its particle, and where its partons come from. */
#ifndef SIGMAKIN_BEAMS_BEAM_H
#define SIGMAKIN_BEAMS_BEAM_H

#include "model/beams/particles.h"
#include "model/model.h"
#include "pdf/spectra.h"

#include <stddef.h>

typedef struct Pdf Pdf;

typedef struct {
  double energy; /* for a hadron, that of a massless one with the same E + |p| */
  int pdg;       /* as an event file states it */
  DensityKind density;
  double polarisation; /* per cent */
  /* The rest is zero unless the density is a grid. */
  const Pdf *pdf;
  size_t table_offset; /* of the set's table within that of the collision's first set */
  int hadron;          /* 1 for the set's own hadron, and -1 for its antiparticle */
  bool swaps_isospin;  /* a neutron takes its u from a proton's d, and the reverse */
} Beam;

bool code_is_lepton_beam(int pdg);
bool code_is_nucleon(int pdg);

/* Whether its partons mostly have a small share of its energy. */
bool beam_is_soft(const Beam *beam);

/* Returns the mass in GeV on which a density in closed form depends, and 0 for any other. */
double beam_mass(const Beam *beam);

/* Returns the PDG code under which the beam's set has the density of the incoming particle `pdg`.
 */
int beam_parton_code(const Beam *beam, const Model *model, int pdg);

/* Returns x f(x) of the incoming particle `pdg` at a scale in GeV, as the sampler computes it. That
 * is 1 for a beam without a density. */
double beam_xf(const Beam *beam, const Model *model, int pdg, double x, double scale);

#endif
