/* The particles that accelerators collide and that can have a density of partons. They need not be
 * particles of a model, and keep their physical masses where a card makes them massless. */
#ifndef SIGMAKIN_MODEL_BEAMS_PARTICLES_H
#define SIGMAKIN_MODEL_BEAMS_PARTICLES_H

typedef enum { BEAM_OTHER, BEAM_ELECTRON, BEAM_MUON, BEAM_PROTON, BEAM_NEUTRON } BeamSpecies;

/* A particle and its antiparticle are of one species. */
BeamSpecies beam_species(int pdg);

/* Returns the PDG code of a name such as "p~" or "mu+", in any letter case, or 0. */
int beam_particle_named(const char *name);

/* Returns the mass in GeV as MadEvent's densities round it, and 0 for BEAM_OTHER. */
double beam_species_mass(BeamSpecies species);

/* Swaps the codes of the u and the d quark, or of their antiquarks, and keeps any other. */
int isospin_partner(int pdg);

#endif
