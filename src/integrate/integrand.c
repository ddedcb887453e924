#include "integrate/integrand.h"

#include "pdf/pdf.h"
#include "phasespace/graph.h"

#include <string.h>

/* A lepton's losses are drawn as for a scale of the beams' whole energy. The floor keeps the map
 * finite where that energy is near the lepton's mass. */
static BeamDensity density_of(const Beam *beam, double s) {
  BeamDensity density = {.kind = beam->density, .mass = beam_mass(beam), .exponent = 1};
  if (beam->density == DENSITY_LEPTON)
    density.exponent = fmax(lepton_beta(density.mass, s), 0.005);
  if (beam->pdf) {
    density.grid = beam->pdf->grid;
    density.offset = beam->table_offset;
  }
  return density;
}

static bool densities_differ(const BeamDensity *beams) {
  return beams[0].kind != beams[1].kind || beams[0].mass != beams[1].mass ||
         beams[0].offset != beams[1].offset;
}

/* Partons take their share of a beam as if all were massless. */
static void set_beams(Sampler *sampler, const Beam *beams) {
  sampler->density_count = (beams[0].density != DENSITY_NONE) + (beams[1].density != DENSITY_NONE);
  double forward[2], backward[2]; /* each beam's E + |p| and E - |p| */
  for (int k = 0; k < 2; k++) {
    const double mass = sampler->density_count ? 0 : sampler->mass[k], energy = beams[k].energy;
    forward[k] = energy + sqrt((energy - mass) * (energy + mass));
    backward[k] = mass * mass / forward[k];
  }
  const double plus = forward[0] + backward[1], minus = forward[1] + backward[0];
  sampler->s = plus * minus;
  sampler->boost[0] = 0.5 * portable_log(plus / minus);
  sampler->boost[1] = -sampler->boost[0];
  for (int k = 0; k < 2; k++)
    sampler->beams[k] = density_of(&beams[k], sampler->s);
}

static unsigned char parton_index(Partons *partons, int pdg) {
  int index = 0;
  while (index < partons->count && partons->pdg[index] != pdg)
    index++;
  if (index == partons->count)
    partons->pdg[partons->count++] = pdg;
  return (unsigned char)index;
}

static LuminosityTerm add_subprocess(Sampler *sampler, const sk_collision *collision,
                                     const Subprocess *subprocess) {
  LuminosityTerm term = {.swapped = subprocess->swapped, .weight = subprocess->weight};
  for (int leg = 0; leg < 2; leg++) {
    const Beam *beam = &collision->beams[leg ^ subprocess->swapped];
    const int pdg = collision->model->particles[subprocess->particle[leg]].pdg;
    const int code = beam->pdf ? beam_parton_code(beam, collision->model, pdg) : 0;
    term.parton[leg] = parton_index(&sampler->partons[leg], code);
  }
  sampler->mixes_densities |= subprocess->swapped && densities_differ(sampler->beams);
  LuminosityTerm *same = sampler->terms;
  const LuminosityTerm *end = sampler->terms + sampler->term_count;
  while (same < end && (same->swapped != term.swapped || same->parton[0] != term.parton[0] ||
                        same->parton[1] != term.parton[1]))
    same++;
  if (same < end)
    same->weight += term.weight;
  else
    sampler->terms[sampler->term_count++] = term;
  return term;
}

void integrand_build(Arena *arena, const sk_collision *collision, const Group *group,
                     Integrand *integrand) {
  Sampler *sampler = &integrand->sampler;
  integrand->group = group;
  sampler->legs = group->plans[0]->info.legs;
  sampler->rambo = collision->rambo;
  memcpy(sampler->mass, group->mass, sizeof sampler->mass);
  sampler->double_double = group->plans[0]->backend->double_double;
  sampler->cuts = group->cuts;
  sampler->damping = group->damping;
  sampler->poles = group->pole_scheme;
  sampler->scale = collision->scale;
  sampler->shower_scale = collision->shower_scale;
  sampler->scale_inputs = group->scale;
  sampler->scale_rule = collision->scale_rule;
  sampler->alpha_s = collision->info.alpha_s;
  set_beams(sampler, collision->beams);
  if (collision->tables) {
    sampler->pdf = collision->tables->grid;
    integrand->pdf = collision->tables->table;
  }
  integrand->terms = NEW(arena, LuminosityTerm, group->subprocesses.count);
  for (int k = 0; k < group->subprocesses.count; k++)
    integrand->terms[k] = add_subprocess(sampler, collision, &group->subprocesses.at[k]);
  int kinds[MAX_LEGS] = {0};
  for (int leg = 2; leg < sampler->legs; leg++)
    kinds[leg] = group->process.particle[leg] +
                 MAX_PARTICLES * process_stage_of(&group->process, 1U << leg, false);
  integrand->channels = channels_build(arena, sampler, group->poles.at, group->poles.count, kinds);
}
