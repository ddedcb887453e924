#include "beams/beam.h"

#include "pdf/extrapolate.h"
#include "pdf/pdf.h"

bool code_is_lepton_beam(int pdg) {
  return beam_species(pdg) == BEAM_ELECTRON || beam_species(pdg) == BEAM_MUON;
}

bool code_is_nucleon(int pdg) {
  return beam_species(pdg) == BEAM_PROTON || beam_species(pdg) == BEAM_NEUTRON;
}

bool beam_is_soft(const Beam *beam) {
  return beam->density != DENSITY_NONE && beam->density != DENSITY_LEPTON;
}

double beam_mass(const Beam *beam) {
  if (beam->density == DENSITY_NONE || beam->density == DENSITY_GRID)
    return 0;
  return beam_species_mass(beam_species(beam->pdg));
}

int beam_parton_code(const Beam *beam, const Model *model, int pdg) {
  const int conjugated = beam->hadron < 0 ? model_particle_of_pdg(model, -pdg) : NO_PARTICLE;
  const int code = conjugated == NO_PARTICLE ? pdg : model->particles[conjugated].pdg;
  return beam->swaps_isospin ? isospin_partner(code) : code;
}

double beam_xf(const Beam *beam, const Model *model, int pdg, double x, double scale) {
  if (beam->density != DENSITY_GRID)
    return spectrum_xf(beam->density, beam_mass(beam), x, scale * scale);
  const int code = beam_parton_code(beam, model, pdg);
  double xf;
  pdf_densities(&beam->pdf->grid, beam->pdf->table, x, scale * scale, &code, 1, &xf);
  return xf;
}
