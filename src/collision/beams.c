#include "collision/beams.h"

#include "pdf/pdf.h"
#include "support/bits.h"

#include <stdlib.h>
#include <strings.h>

enum { PROTON_CODE = 2212, NEUTRON_CODE = 2112 };

/* In GeV. Above the second, a nucleon's mass changes s by less than 1e-4. */
static const double nucleon_mass = 0.938272, slow_hadron = 50;

/* What one side of a process asks of its beam. */
typedef struct {
  int hadron;   /* as in a Beam */
  int particle; /* for a fixed energy; else NO_PARTICLE */
  double polarisation_factor;
} BeamKind;

static sk_status choose_kind(sk_collision *collision, const Reaction *core, int side,
                             BeamKind *kind, sk_error *error) {
  const Particle *particles = collision->model->particles;
  const Label *label = core->label[side];
  const ParticleSet choices = syntax_choices(core, side);
  const Pdf *pdf = collision->pdf;
  int count = 0, coloured = 0;
  for (int id = -1; particle_set_next(&choices, &id); count++)
    coloured += particles[id].colours > 1;
  if (count > 1 && !coloured)
    return FAIL(error, SK_ERROR_PROCESS, "'%s' cannot be a beam: name one particle", label->name);
  if (count > 1 && !pdf)
    return FAIL(error, SK_ERROR_ARGUMENT,
                "an incoming '%s' needs parton densities: name a set with the option pdf, or name "
                "the partons for beams of fixed energy",
                label->name);
  const int first = particle_set_first(&choices);
  const bool photon = particles[first].role == ROLE_PHOTON;
  if (pdf && (coloured || (photon && pdf_has(pdf, particles[first].pdg)))) {
    *kind = (BeamKind){label && strcasecmp(label->name, "p~") == 0 ? -1 : 1, NO_PARTICLE, 1};
    return SK_OK;
  }
  if (pdf && photon)
    collision_warn(collision, "%s has no photon, so the incoming one is a beam of fixed energy",
                   pdf->name);
  /* A neutrino has one helicity, and the matrix element's average counts two. */
  const bool doubles =
      particles[first].role == ROLE_NEUTRINO && bit_count(core->helicities[side]) != 1;
  *kind = (BeamKind){0, first, doubles ? 2 : 1};
  return SK_OK;
}

static const char *kind_name(const Model *model, BeamKind kind) {
  return kind.hadron > 0   ? "a proton"
         : kind.hadron < 0 ? "an antiproton"
                           : model->particles[kind.particle].name;
}

static sk_status choose_common_kind(sk_collision *collision, const ProcessList *list, int side,
                                    BeamKind *common, sk_error *error) {
  TRY(choose_kind(collision, list->processes.at[0].syntax.reactions, side, common, error));
  for (int k = 1; k < list->processes.count; k++) {
    BeamKind own;
    TRY(choose_kind(collision, list->processes.at[k].syntax.reactions, side, &own, error));
    const char *first = collision->processes[0].info.process;
    const char *second = collision->processes[k].info.process;
    if (own.hadron != common->hadron || own.particle != common->particle)
      return FAIL(error, SK_ERROR_PROCESS,
                  "the processes of one job need the same beams, but beam %d is %s in '%s' and %s "
                  "in '%s'",
                  side + 1, kind_name(list->model, *common), first, kind_name(list->model, own),
                  second);
    if (own.polarisation_factor != common->polarisation_factor)
      return FAIL(error, SK_ERROR_PROCESS,
                  "'%s' and '%s' must both state the neutrino's helicity, or both leave it out",
                  first, second);
  }
  return SK_OK;
}

/* A parton takes its share of the hadron's E + |p|, and the sampler's hadrons are massless. So one
 * at rest has half its mass as its energy there, and may also be given so. */
static sk_status take_as_massless(sk_collision *collision, int side, sk_error *error) {
  double *energy = &collision->beams[side].energy;
  const int code = abs(collision->pdf->particle);
  const double within = 0.01, ratio = *energy / nucleon_mass;
  if (*energy >= slow_hadron || fabs(2 * ratio - 1) < within)
    return SK_OK;
  if (code != PROTON_CODE && code != NEUTRON_CODE) {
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
    if (sqrts == 0 && collision->pdf && collision->beams[side].hadron && !options->former_defaults)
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

sk_status beams_choose(sk_collision *collision, const ProcessList *list,
                       const CollisionOptions *options, sk_error *error) {
  for (int k = 0; k < list->processes.count; k++)
    if (list->processes.at[k].syntax.reactions[0].incoming != 2)
      return FAIL(error, SK_ERROR_PROCESS,
                  "'%s' is a decay, and a cross section needs two incoming particles",
                  collision->processes[k].info.process);
  if (options->pdf)
    TRY(pdf_open(options->pdf, &collision->pdf, error));
  if (collision->pdf && options->former_defaults)
    collision->pdf->grid.extrapolator = PDF_NEAREST;
  collision->tables = collision->pdf;
  collision->polarisation_factor = 1;
  collision->info.pdf = collision->pdf ? collision->pdf->name : "";
  if (collision->pdf && collision->pdf->particle != PROTON_CODE)
    collision_warn(collision,
                   "%s describes the hadron with PDG code %d, which takes the proton's place",
                   collision->pdf->name, collision->pdf->particle);
  double mass[2] = {0};
  for (int side = 0; side < 2; side++) {
    BeamKind kind;
    TRY(choose_common_kind(collision, list, side, &kind, error));
    collision->beams[side].hadron = kind.hadron;
    collision->polarisation_factor *= kind.polarisation_factor;
    if (kind.hadron)
      continue;
    const int particle = kind.particle;
    TRY(card_require(&options->plan.card, &options->plan.parameters,
                     parameter_set_of(collision->model->particles[particle].mass),
                     collision->info.process, error));
    mass[side] = particle_mass(particle, &options->plan.parameters);
  }
  if (collision->pdf && !collision->beams[0].hadron && !collision->beams[1].hadron)
    return FAIL(
        error, SK_ERROR_ARGUMENT,
        "no incoming particle of '%s' is a parton of %s: leave out the option pdf for beams "
        "of fixed energy",
        collision->info.process, collision->pdf->name);
  return choose_energies(collision, mass, options, error);
}

sk_status beams_check(const sk_collision *collision, const Process *process, sk_error *error) {
  if (process->legs == 3 && !collision->pdf)
    return FAIL(
        error, SK_ERROR_PROCESS,
        "'%s' has one outgoing particle, which needs a hadron beam: give its decay products",
        process->text);
  for (int side = 0; side < 2; side++) {
    const int hadron = collision->beams[side].hadron;
    const int id = process->particle[side];
    const Particle *particles = collision->model->particles;
    const Particle *parton = &particles[hadron < 0 ? particles[id].antiparticle : id];
    if (hadron && !pdf_has(collision->pdf, parton->pdg))
      return FAIL(error, SK_ERROR_ARGUMENT, "%s has no density of %s, which '%s' needs",
                  collision->pdf->name, parton->name, process->text);
  }
  return SK_OK;
}
