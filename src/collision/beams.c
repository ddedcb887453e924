#include "collision/beams.h"

#include "pdf/pdf.h"
#include "support/bits.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* In GeV. Above the second, a nucleon's mass changes s by less than 1e-4. */
static const double nucleon_mass = 0.938272, slow_hadron = 50;

/* ---- What each beam is */

/* The particles that one side of a process may have. */
typedef struct {
  int side;
  const char *name;
  const Particle *first;
  int count, coloured;
  bool is_antiproton; /* by its label */
  bool has_one_helicity;
} Incoming;

static Incoming describe_incoming(const Model *model, const Reaction *core, int side) {
  const Label *label = core->label[side];
  const ParticleSet choices = syntax_choices(core, side);
  const Particle *first = &model->particles[particle_set_first(&choices)];
  Incoming incoming = {.side = side,
                       .name = label ? label->name : first->name,
                       .first = first,
                       .is_antiproton = label && strcasecmp(label->name, "p~") == 0,
                       .has_one_helicity = bit_count(core->helicities[side]) == 1};
  for (int id = -1; particle_set_next(&choices, &id); incoming.count++)
    incoming.coloured += model->particles[id].colours > 1;
  return incoming;
}

/* Whether the density that the options name for this beam has the incoming particle. */
static bool density_has(const BeamRequest *request, const Pdf *pdf, const Incoming *incoming) {
  const bool photon = incoming->first->role == ROLE_PHOTON;
  switch (request->density[incoming->side]) {
  case DENSITY_GRID:
    return incoming->coloured || (photon && pdf_has(pdf, incoming->first->pdg));
  case DENSITY_LEPTON:
    return incoming->count == 1 && code_is_lepton_beam(incoming->first->pdg);
  case DENSITY_LEPTON_PHOTON:
    return incoming->count == 1 && photon;
  default:
    return false;
  }
}

static sk_status refuse_particle(const BeamRequest *request, const Incoming *incoming,
                                 const char *density, sk_error *error) {
  const bool wants_photons = incoming->first->role == ROLE_PHOTON && density_is_none(density);
  return FAIL(error, SK_ERROR_ARGUMENT,
              "beam %d cannot be %s with the density %s and bring an incoming '%s': "
              "change the option beam-particles or pdf%s, or a run card's lpp%d",
              incoming->side + 1, request->particle[incoming->side], density, incoming->name,
              wants_photons ? ", such as to iww" : "", incoming->side + 1);
}

/* `code` is 0 if the options name no particle. The set's own hadron then takes the proton's place.
 */
static sk_status make_hadron(const BeamRequest *request, const Incoming *incoming, int code,
                             Beam *beam, sk_error *error) {
  const int own = beam->pdf->particle;
  if (code_is_lepton_beam(code) || (incoming->is_antiproton && code > 0))
    return refuse_particle(request, incoming, beam->pdf->name, error);
  if (code && !code_is_nucleon(code)) {
    beam->hadron = code == own ? 1 : -1;
    beam->pdg = code;
    return SK_OK;
  }
  if (!code) {
    beam->hadron = incoming->is_antiproton ? -1 : 1;
    beam->pdg = beam->hadron * own;
    return SK_OK;
  }
  if (!code_is_nucleon(own))
    return FAIL(error, SK_ERROR_ARGUMENT,
                "the beam %s needs the densities of a nucleon, and %s describes the particle %d",
                request->particle[incoming->side], beam->pdf->name, own);
  beam->hadron = (code < 0) == (own < 0) ? 1 : -1;
  beam->swaps_isospin = beam_species(own) != beam_species(code);
  beam->pdg = code;
  return SK_OK;
}

static sk_status make_photon_source(const Incoming *incoming, int code, Beam *beam,
                                    sk_error *error) {
  const bool is_proton = beam_species(code) == BEAM_PROTON;
  if (!code_is_lepton_beam(code) && !is_proton)
    return FAIL(error, SK_ERROR_ARGUMENT,
                "iww needs the electron, muon or proton that radiates the photon of beam %d, as in "
                "beam-particles=e+,e-",
                incoming->side + 1);
  beam->density = is_proton ? DENSITY_PROTON_PHOTON : DENSITY_LEPTON_PHOTON;
  beam->pdg = code;
  return SK_OK;
}

/* A density that is named once for both beams serves those that it can. One that is named for a
 * beam must serve it. */
static sk_status choose_density(sk_collision *collision, const BeamRequest *request,
                                const Incoming *incoming, Beam *beam, sk_error *error) {
  const int side = incoming->side;
  int code;
  TRY(beam_request_code(request, collision->model, side, &code, error));
  const DensityKind named = request->density[side];
  const Pdf *pdf = side && collision->other_pdf ? collision->other_pdf : collision->pdf;
  /* Such a particle has no density of any kind, and so collides itself. */
  const bool is_own = request->particle[side] && beam_species(code) == BEAM_OTHER &&
                      !(pdf && code && abs(code) == abs(pdf->particle));
  const bool serves = !is_own && density_has(request, pdf, incoming);
  *beam = (Beam){.density = serves ? named : DENSITY_NONE, .pdg = incoming->first->pdg};
  if (beam->density == DENSITY_GRID) {
    beam->pdf = pdf;
    return make_hadron(request, incoming, code, beam, error);
  }
  if (beam->density == DENSITY_LEPTON_PHOTON)
    return make_photon_source(incoming, code, beam, error);
  if (is_own && named != DENSITY_NONE && (request->has_two_densities || incoming->count > 1))
    return refuse_particle(request, incoming, request->name[side], error);
  if (incoming->count > 1)
    return FAIL(error, SK_ERROR_ARGUMENT,
                "an incoming '%s' needs parton densities: name a set with the option pdf, or name "
                "the partons for beams of fixed energy",
                incoming->name);
  if (!serves && named != DENSITY_NONE && request->has_two_densities)
    return FAIL(error, SK_ERROR_ARGUMENT,
                "%s has no density of %s, which beam %d needs: give that beam another, or none",
                request->name[side], incoming->name, side + 1);
  if (code && code != beam->pdg)
    return refuse_particle(request, incoming, serves ? request->name[side] : NO_DENSITY_NAME,
                           error);
  if (named == DENSITY_GRID && !is_own && incoming->first->role == ROLE_PHOTON)
    collision_warn(collision, "%s has no photon, so the incoming one is a beam of fixed energy",
                   pdf->name);
  return SK_OK;
}

static sk_status check_polarisation(const Incoming *incoming, const Beam *beam, sk_error *error) {
  if (beam->polarisation == 0)
    return SK_OK;
  if (beam_is_soft(beam))
    return FAIL(error, SK_ERROR_ARGUMENT,
                "beam %d cannot be polarised, as the density of its '%s' has no helicities",
                incoming->side + 1, incoming->name);
  if (particle_has_helicity(incoming->first, 0) || !particle_has_helicity(incoming->first, 1))
    return FAIL(error, SK_ERROR_ARGUMENT,
                "beam %d cannot be polarised, as '%s' is neither a fermion nor a massless vector "
                "boson",
                incoming->side + 1, incoming->name);
  if (incoming->has_one_helicity)
    return FAIL(error, SK_ERROR_ARGUMENT,
                "the process fixes the helicity of %s, so the polarisation of beam %d must be 0",
                incoming->name, incoming->side + 1);
  return SK_OK;
}

/* What one side of a process asks of its beam. */
typedef struct {
  Beam beam;
  const Particle *particle; /* the one that collides, unless the beam is a hadron */
  double polarisation_factor;
} BeamKind;

static sk_status choose_kind(sk_collision *collision, const BeamRequest *request,
                             const Reaction *core, int side, BeamKind *kind, sk_error *error) {
  const Incoming incoming = describe_incoming(collision->model, core, side);
  if (incoming.count > 1 && !incoming.coloured)
    return FAIL(error, SK_ERROR_PROCESS, "'%s' cannot be a beam: name one particle", incoming.name);
  TRY(choose_density(collision, request, &incoming, &kind->beam, error));
  kind->beam.polarisation = request->polarisation[side];
  kind->particle = kind->beam.hadron ? NULL : incoming.first;
  /* A neutrino has one helicity, and the matrix element's average counts two. */
  const bool doubles = kind->particle && kind->particle->role == ROLE_NEUTRINO &&
                       !incoming.has_one_helicity && kind->beam.polarisation == 0;
  kind->polarisation_factor = doubles ? 2 : 1;
  return check_polarisation(&incoming, &kind->beam, error);
}

static const char *kind_name(const BeamKind *kind) {
  return kind->particle          ? kind->particle->name
         : kind->beam.hadron > 0 ? "a proton"
                                 : "an antiproton";
}

static sk_status choose_common_kind(sk_collision *collision, const BeamRequest *request,
                                    const ProcessList *list, int side, BeamKind *common,
                                    sk_error *error) {
  TRY(choose_kind(collision, request, list->processes.at[0].syntax.reactions, side, common, error));
  for (int k = 1; k < list->processes.count; k++) {
    BeamKind own;
    TRY(choose_kind(collision, request, list->processes.at[k].syntax.reactions, side, &own, error));
    const char *first = collision->processes[0].info.process;
    const char *second = collision->processes[k].info.process;
    if (own.beam.hadron != common->beam.hadron || own.particle != common->particle)
      return FAIL(error, SK_ERROR_PROCESS,
                  "the processes of one job need the same beams, but beam %d is %s in '%s' and %s "
                  "in '%s'",
                  side + 1, kind_name(common), first, kind_name(&own), second);
    if (own.polarisation_factor != common->polarisation_factor)
      return FAIL(error, SK_ERROR_PROCESS,
                  "'%s' and '%s' must both state the neutrino's helicity, or both leave it out",
                  first, second);
  }
  return SK_OK;
}

/* ---- Energies */

/* A parton takes its share of the hadron's E + |p|, and the sampler's hadrons are massless. So one
 * at rest has half its mass as its energy there, and may also be given so. */
static sk_status take_as_massless(sk_collision *collision, int side, sk_error *error) {
  double *energy = &collision->beams[side].energy;
  const double within = 0.01, ratio = *energy / nucleon_mass;
  if (*energy >= slow_hadron || fabs(2 * ratio - 1) < within)
    return SK_OK;
  if (!code_is_nucleon(collision->beams[side].pdg)) {
    collision_warn(collision,
                   "the hadron of %.9g GeV is taken as massless, as its mass is not known: for a "
                   "fixed target, its energy should be half its mass",
                   *energy);
    return SK_OK;
  }
  if (ratio < 1 - within)
    return FAIL(error, SK_ERROR_KINEMATICS,
                "the energy of beam %d, %.9g GeV, is below the nucleon's mass: a fixed target has "
                "%.3f GeV",
                side + 1, *energy, nucleon_mass);
  const double momentum = ratio < 1 + within ? 0 : nucleon_mass * sqrt(ratio * ratio - 1);
  *energy = (*energy + momentum) / 2;
  return SK_OK;
}

static sk_status choose_energies(sk_collision *collision, const double *mass,
                                 const CollisionOptions *options, sk_error *error) {
  const double sqrts = options->sqrts;
  if (sqrts > 0 && sqrts <= mass[0] + mass[1])
    return FAIL(error, SK_ERROR_KINEMATICS,
                "sqrts = %.9g GeV is below threshold: the beams' masses add up to %.9g GeV", sqrts,
                mass[0] + mass[1]);
  double products[2] = {1, 1}; /* of the energies, and of the momenta */
  for (int side = 0; side < 2; side++) {
    const double own = mass[side], other = mass[1 - side];
    double energy =
        sqrts > 0 ? (sqrts + (own - other) * (own + other) / sqrts) / 2 : options->beams[side];
    if (energy < own)
      return FAIL(error, SK_ERROR_KINEMATICS,
                  "the energy of beam %d, %.9g GeV, is below its particle's mass of %.9g GeV",
                  side + 1, energy, own);
    collision->info.beams[side] = collision->beams[side].energy = energy;
    if (sqrts == 0 && collision->beams[side].hadron && !options->former_defaults)
      TRY(take_as_massless(collision, side, error));
    energy = collision->beams[side].energy;
    products[0] *= energy;
    products[1] *= sqrt((energy - own) * (energy + own));
  }
  collision->sqrts =
      sqrts > 0 ? sqrts
                : sqrt(mass[0] * mass[0] + mass[1] * mass[1] + 2 * (products[0] + products[1]));
  if (collision->info.beams[0] == mass[0] && collision->info.beams[1] == mass[1])
    return FAIL(error, SK_ERROR_KINEMATICS, "both beams are at rest");
  return SK_OK;
}

/* ---- The whole */

static sk_status open_sets(sk_collision *collision, const CollisionOptions *options,
                           sk_error *error) {
  const BeamRequest *request = &options->beam_request;
  for (int side = 0; side < 2; side++) {
    if (request->density[side] != DENSITY_GRID ||
        (collision->pdf && strcmp(request->name[0], request->name[1]) == 0))
      continue;
    Pdf **pdf = collision->pdf ? &collision->other_pdf : &collision->pdf;
    TRY(pdf_open(request->name[side], pdf, error));
    collision->tables = collision->pdf;
    if (options->former_defaults)
      (*pdf)->grid.extrapolator = PDF_NEAREST;
  }
  return SK_OK;
}

static void describe_beams(sk_collision *collision, const BeamRequest *request) {
  const char *names[2];
  for (int side = 0; side < 2; side++) {
    const Beam *beam = &collision->beams[side];
    collision->info.beam_particles[side] = beam->pdg;
    collision->info.polarisation[side] = beam->polarisation;
    names[side] = beam->pdf ? beam->pdf->name : request->name[side];
    if (beam->pdf && beam->pdf->particle != beam_particle_named("p") && !request->particle[side])
      collision_warn(collision,
                     "%s describes the hadron with PDG code %d, which takes the proton's place",
                     beam->pdf->name, beam->pdf->particle);
  }
  Text text = {.arena = &collision->arena};
  if (!collision_energy_varies(collision))
    text_add(&text, "%s", "");
  else if (request->has_two_densities && strcmp(names[0], names[1]) != 0)
    text_add(&text, "%s,%s", names[0], names[1]);
  else
    text_add(&text, "%s", names[collision->beams[0].density == DENSITY_NONE]);
  collision->info.pdf = text.data;
}

sk_status beams_choose(sk_collision *collision, const ProcessList *list,
                       const CollisionOptions *options, sk_error *error) {
  for (int k = 0; k < list->processes.count; k++)
    if (list->processes.at[k].syntax.reactions[0].incoming != 2)
      return FAIL(error, SK_ERROR_PROCESS,
                  "'%s' is a decay, and a cross section needs two incoming particles",
                  collision->processes[k].info.process);
  const BeamRequest *request = &options->beam_request;
  TRY(open_sets(collision, options, error));
  collision->polarisation_factor = 1;
  double mass[2] = {0};
  for (int side = 0; side < 2; side++) {
    BeamKind kind = {0};
    TRY(choose_common_kind(collision, request, list, side, &kind, error));
    collision->beams[side] = kind.beam;
    collision->polarisation_factor *= kind.polarisation_factor;
    if (kind.beam.density != DENSITY_NONE)
      continue;
    TRY(card_require(&options->plan.card, &options->plan.parameters,
                     parameter_set_of(kind.particle->mass), collision->info.process, error));
    mass[side] = particle_mass((int)(kind.particle - collision->model->particles),
                               &options->plan.parameters);
  }
  if (request->density[0] != DENSITY_NONE && !collision_energy_varies(collision))
    return FAIL(
        error, SK_ERROR_ARGUMENT,
        "no incoming particle of '%s' is a parton of %s: leave out the option pdf for beams "
        "of fixed energy",
        collision->info.process, collision->pdf ? collision->pdf->name : request->name[0]);
  if (collision->other_pdf)
    TRY(pdf_append_table(collision->pdf, collision->other_pdf, &collision->beams[1].table_offset,
                         error));
  describe_beams(collision, request);
  return choose_energies(collision, mass, options, error);
}

sk_status beams_check(const sk_collision *collision, const Process *process, sk_error *error) {
  if (process->legs == 3 && !collision_energy_varies(collision))
    return FAIL(
        error, SK_ERROR_PROCESS,
        "'%s' has one outgoing particle, which needs a hadron beam: give its decay products",
        process->text);
  for (int side = 0; side < 2; side++) {
    const Beam *beam = &collision->beams[side];
    if (!beam->pdf)
      continue;
    const int code = beam_parton_code(beam, collision->model, process_particle(process, side)->pdg);
    const int parton = model_particle_of_pdg(collision->model, code);
    if (!pdf_has(beam->pdf, code))
      return FAIL(
          error, SK_ERROR_ARGUMENT, "%s has no density of %s, which '%s' needs", beam->pdf->name,
          parton == NO_PARTICLE ? "an isospin partner" : collision->model->particles[parton].name,
          process->text);
  }
  return SK_OK;
}
