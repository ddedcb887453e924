#include "cuts/classes.h"

#include "support/bits.h"

#include <stdlib.h>

/* In GeV: above the first, ptheavy acts on a particle; above the second, the cuts on its class
 * skip it. */
static const double heavy_mass = 10, uncut_mass = 20;

static unsigned class_of(const Particle *particle, int jet_flavour) {
  /* maxjetflavor is itself a PDG code, and can make even the top a jet. */
  if (particle->colours > 1 && abs(particle->pdg) <= jet_flavour)
    return JET;
  switch (particle->role) {
  case ROLE_GLUON:
    return JET;
  case ROLE_LIGHT_QUARK:
  case ROLE_BOTTOM:
    return BOTTOM;
  case ROLE_PHOTON:
    return PHOTON;
  case ROLE_CHARGED_LEPTON:
    return LEPTON;
  case ROLE_NEUTRINO:
    return NEUTRINO;
  default:
    return 0;
  }
}

CutLegs cut_legs_find(const NamedCuts *named, const Process *process,
                      const Parameters *parameters) {
  CutLegs legs = {.named = named, .process = process};
  legs.unspared = legs.outgoing = (1U << process->legs) - (1U << process->incoming);
  for (int stage = CORE_STAGE + 1; stage < process->stage_count && named->spares_decays; stage++)
    legs.unspared &= ~process->stages[stage].legs;
  const int jet_flavour = cuts_jet_flavour(named, parameters);
  for (int leg = 0; leg < process->legs; leg++) {
    legs.mass[leg] = particle_mass(process->particle[leg], parameters);
    if (has_bit(legs.outgoing, leg))
      legs.classes[leg] = class_of(process_particle(process, leg), jet_flavour) |
                          (legs.mass[leg] > heavy_mass ? HEAVY : 0);
    if (has_bit(legs.unspared, leg) && legs.mass[leg] <= uncut_mass)
      legs.light |= 1U << leg;
  }
  return legs;
}

unsigned cut_legs_in(const CutLegs *legs, unsigned classes) {
  unsigned set = 0;
  for (int leg = 0; leg < legs->process->legs; leg++)
    if (legs->classes[leg] & classes)
      set |= 1U << leg;
  return set;
}

int cut_legs_code(const CutLegs *legs, int leg) {
  return abs(process_particle(legs->process, leg)->pdg);
}

const char *cut_on_pt(const NamedCuts *named, int particle, const Parameters *parameters) {
  const unsigned own =
      class_of(&parameters->model->particles[particle], cuts_jet_flavour(named, parameters));
  for (const CutRule *rule = cut_rules; rule < cut_rules + USUAL_CUTS; rule++)
    if (rule->quantity == CUT_PT && rule->first == own)
      return rule->name;
  return NULL;
}
