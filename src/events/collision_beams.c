#include "events/collision_beams.h"

#include "pdf/interpolate.h"
#include "pdf/pdf.h"
#include "support/bits.h"

#include <string.h>

enum { PROTON_CODE = 2212 };

/* In GeV. Below the second, a proton's mass changes s by more than 0.2%. */
static const double usual_mz = 91.1876, slow_hadron = 10;

static sk_status choose_kind(sk_collision *collision, const Reaction *core, int side,
                             sk_error *error) {
  const Label *label = core->label[side];
  const Particle *particle = &particles[lowest_bit(syntax_choices(core, side))];
  const Pdf *pdf = collision->pdf;
  if (label && particle->colours == 1)
    return FAIL(error, SK_ERROR_PROCESS, "'%s' cannot be a beam: name one particle", label->name);
  if (label && !pdf)
    return FAIL(error, SK_ERROR_ARGUMENT,
                "an incoming '%s' needs parton densities: name a set with the option pdf, or name "
                "the partons for beams of fixed energy",
                label->name);
  const bool photon = particle == &particles[PARTICLE_PHOTON];
  if (pdf && (particle->colours > 1 || (photon && pdf_has(pdf, particle->pdg))))
    collision->beams[side].hadron = label && strcmp(label->name, "p~") == 0 ? -1 : 1;
  else if (pdf && photon)
    collision_warn(collision, "%s has no photon, so the incoming one is a beam of fixed energy",
                   pdf->name);
  if (particle->family != FAMILY_NONE && !particle->charge)
    collision_warn(collision,
                   "the incoming %s is averaged over two helicities, as in MadGraph: a real beam "
                   "has only one, and twice the cross section",
                   particle->name);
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
    const double energy =
        sqrts > 0 ? (sqrts + (own - other) * (own + other) / sqrts) / 2 : options->beams[side];
    if (energy < own)
      return FAIL(error, SK_ERROR_KINEMATICS,
                  "the energy of beam %d, %.9g GeV, is below its particle's mass of %.9g GeV",
                  side + 1, energy, own);
    collision->info.beams[side] = collision->beams[side].energy = energy;
    products[0] *= energy;
    products[1] *= sqrt((energy - own) * (energy + own));
  }
  collision->sqrts =
      sqrts > 0 ? sqrts
                : sqrt(mass[0] * mass[0] + mass[1] * mass[1] + 2 * (products[0] + products[1]));
  if (collision->info.beams[0] == mass[0] && collision->info.beams[1] == mass[1])
    return FAIL(error, SK_ERROR_KINEMATICS, "both beams are at rest");
  for (int side = 0; side < 2 && sqrts == 0; side++)
    if (collision->beams[side].hadron && collision->beams[side].energy < slow_hadron)
      collision_warn(collision,
                     "the hadron of %.9g GeV is taken as massless, so sqrt(s) is %.4g GeV; for a "
                     "fixed target, its energy should be half its mass",
                     collision->beams[side].energy, collision->sqrts);
  return SK_OK;
}

sk_status beams_choose(sk_collision *collision, const Reaction *core,
                       const CollisionOptions *options, sk_error *error) {
  if (core->incoming != 2)
    return FAIL(error, SK_ERROR_PROCESS,
                "'%s' is a decay, and a cross section needs two incoming particles",
                collision->info.process);
  if (options->pdf)
    TRY(pdf_open(options->pdf, &collision->pdf, error));
  collision->info.pdf = collision->pdf ? collision->pdf->name : "";
  if (collision->pdf && collision->pdf->particle != PROTON_CODE)
    collision_warn(collision,
                   "%s describes the hadron with PDG code %d, which takes the proton's place",
                   collision->pdf->name, collision->pdf->particle);
  double mass[2] = {0};
  for (int side = 0; side < 2; side++) {
    TRY(choose_kind(collision, core, side, error));
    if (collision->beams[side].hadron)
      continue;
    const int particle = core->particle[side];
    if (particles[particle].mass != PARAMETER_NONE)
      TRY(card_require(&options->plan.card, &options->plan.parameters,
                       UINT64_C(1) << particles[particle].mass, collision->info.process, error));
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
    const Particle *parton = &particles[hadron < 0 ? particles[id].antiparticle : id];
    if (hadron && !pdf_has(collision->pdf, parton->pdg))
      return FAIL(error, SK_ERROR_ARGUMENT, "%s has no density of %s, which '%s' needs",
                  collision->pdf->name, parton->name, process->text);
  }
  return SK_OK;
}

static bool needs_alpha_s(const sk_collision *collision) {
  for (int k = 0; k < collision->groups.count; k++)
    for (int stage = 0; stage < MAX_STAGES; stage++)
      if (collision->groups.at[k].trees->strong_orders[stage] > 1)
        return true;
  return false;
}

sk_status beams_choose_scale(sk_collision *collision, CollisionOptions *options, sk_error *error) {
  const Pdf *pdf = collision->pdf;
  Parameters *parameters = &options->plan.parameters;
  const bool from_set = pdf && pdf->has_alpha_s && options->alpha_s == 0;
  const bool from_card = !from_set && options->alpha_s == 0;
  if (pdf && from_card && needs_alpha_s(collision))
    return FAIL(
        error, SK_ERROR_ARGUMENT,
        "%s does not give alpha_s, which '%s' needs: give the value that belongs to the set "
        "with the option alphas",
        pdf->name, collision->info.process);
  const bool at_mz = !options->dynamic_scale && options->scale == 0;
  if (from_card && !at_mz && needs_alpha_s(collision))
    collision_warn(collision, "without parton densities, alpha_s is the card's at every scale: "
                              "the option alphas gives another");
  TRY(card_require(&options->plan.card, parameters,
                   (uint64_t)from_card << PARAMETER_AS | (uint64_t)at_mz << PARAMETER_MZ,
                   collision->info.process, error));
  const double scale = options->dynamic_scale ? 0
                       : at_mz                ? (double)parameters->value[PARAMETER_MZ]
                                              : options->scale;
  if (pdf && scale > 0 && (scale < pdf->least_q || scale > pdf->most_q))
    return FAIL(error, SK_ERROR_ARGUMENT,
                "the scale of %.9g GeV is outside the range of %s, from %.9g to %.9g GeV", scale,
                pdf->name, pdf->least_q, pdf->most_q);
  double alpha_s = from_card ? (double)parameters->value[PARAMETER_AS] : options->alpha_s;
  if (from_set) { /* where it runs, each event has its own, and only the header shows this one */
    const double at = scale > 0 ? scale : usual_mz;
    alpha_s = pdf_alpha_s(&pdf->grid, pdf->table, at * at);
  }
  collision->info.scale = scale;
  collision->info.alpha_s = from_set && options->dynamic_scale ? 0 : alpha_s;
  return parameters_set(parameters, "aS", alpha_s, error);
}
