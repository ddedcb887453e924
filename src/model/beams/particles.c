#include "model/beams/particles.h"

#include <stdlib.h>
#include <strings.h>

static const struct {
  const char *name, *antiparticle;
  int pdg;
  double mass;
} species_table[] = {[BEAM_ELECTRON] = {"e-", "e+", 11, 0.511e-3},
                     [BEAM_MUON] = {"mu-", "mu+", 13, 0.105658},
                     [BEAM_PROTON] = {"p", "p~", 2212, 0.938},
                     [BEAM_NEUTRON] = {"n", "n~", 2112, 0.940}};

BeamSpecies beam_species(int pdg) {
  for (BeamSpecies species = BEAM_ELECTRON; species <= BEAM_NEUTRON; species++)
    if (abs(pdg) == species_table[species].pdg)
      return species;
  return BEAM_OTHER;
}

int beam_particle_named(const char *name) {
  for (BeamSpecies species = BEAM_ELECTRON; species <= BEAM_NEUTRON; species++) {
    if (strcasecmp(name, species_table[species].name) == 0)
      return species_table[species].pdg;
    if (strcasecmp(name, species_table[species].antiparticle) == 0)
      return -species_table[species].pdg;
  }
  return 0;
}

double beam_species_mass(BeamSpecies species) {
  return species_table[species].mass;
}

int isospin_partner(int pdg) {
  enum { DOWN = 1, UP = 2 };
  if (abs(pdg) != DOWN && abs(pdg) != UP)
    return pdg;
  return (pdg < 0 ? -1 : 1) * (DOWN + UP) - pdg;
}
