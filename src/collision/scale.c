#include "collision/scale.h"

#include "options/lookup.h"
#include "pdf/interpolate.h"
#include "pdf/pdf.h"
#include "support/bits.h"

/* In GeV: where a running alpha_s is quoted. */
static const double usual_mz = 91.1876;

/* ---- What counts as one particle */

static bool is_lepton_pair(const Process *process, unsigned legs) {
  for (unsigned rest = legs; rest; rest &= rest - 1) {
    const Particle *particle = process_particle(process, lowest_bit(rest));
    if (!spin_is_fermion(particle->spin) || particle->colours > 1)
      return false;
  }
  return bit_count(legs) == 2;
}

static sk_status add_window(Group *group, MassWindow window, sk_error *error) {
  if (group->scale.resonance_count == MOST_SCALE_RESONANCES)
    return FAIL(error, SK_ERROR_LIMIT, "'%s' has more than %d possible resonances",
                group->process.text, MOST_SCALE_RESONANCES);
  group->scale.resonances[group->scale.resonance_count++] = window;
  return SK_OK;
}

/* MadGraph's clustering also joins a parent's products, and two leptons, at any mass. */
static sk_status list_resonances(Group *group, double range, sk_error *error) {
  const Process *process = &group->process;
  for (unsigned legs = 1; legs < 1U << process->legs; legs++) {
    if ((legs & BEAM_LEGS) || bit_count(legs) < 2 ||
        particle_set_is_empty(&group->trees->lines[legs]))
      continue;
    if (process->stages[process_stage_of(process, legs, false)].legs == legs ||
        is_lepton_pair(process, legs)) {
      TRY(add_window(group, (MassWindow){legs, 0, INFINITY}, error));
      continue;
    }
    double threshold = 0;
    for (unsigned rest = legs; rest; rest &= rest - 1)
      threshold += group->mass[lowest_bit(rest)];
    for (const Pole *pole = group->poles.at; pole < group->poles.at + group->poles.count; pole++)
      if (pole->legs == legs && pole->width > 0 && pole->mass > threshold)
        TRY(add_window(group,
                       (MassWindow){legs, fmax(pole->mass - range * pole->width, 0),
                                    pole->mass + range * pole->width},
                       error));
  }
  return SK_OK;
}

/* ---- Scales */

static bool has_coloured_beam(const sk_collision *collision) {
  const Process *any = &collision->groups.at[0].process;
  return collision->pdf || process_particle(any, 0)->colours > 1 ||
         process_particle(any, 1)->colours > 1;
}

/* A transverse mass can be as small as it likes, as in neutrino scattering on a fixed target. Below
 * their grid the densities fall to zero, and below 1 GeV alpha_s runs away, so the default scale
 * stops there. The margin keeps its rounded square inside the grid. */
static double least_scale(const sk_collision *collision) {
  double least = 1;
  for (int side = 0; side < 2; side++)
    if (collision->beams[side].pdf)
      least = fmax(least, collision->beams[side].pdf->least_q * (1 + 1e-12));
  return least;
}

/* Returns the value that all events have for one scale of the rule, or 0 if they differ. */
static double common_value(const sk_collision *collision, double fixed) {
  return fixed > 0 ? fixed : collision->scale_rule.factor * collision->info.scale;
}

static sk_status check_scales(const sk_collision *collision, sk_error *error) {
  const ScaleRule *rule = &collision->scale_rule;
  for (int side = 0; side < 2; side++) {
    const Pdf *pdf = collision->beams[side].pdf;
    const double scale = common_value(collision, rule->factorisation[side]);
    if (scale > 0 && pdf && pdf->grid.extrapolator == PDF_ERROR &&
        (scale < pdf->least_q || scale > pdf->most_q))
      return FAIL(error, SK_ERROR_ARGUMENT,
                  "the scale of %.9g GeV is outside the range of %s, from %.9g to %.9g GeV", scale,
                  pdf->name, pdf->least_q, pdf->most_q);
  }
  if (collision->scale != SCALE_ET ||
      (rule->renormalisation > 0 && rule->factorisation[0] > 0 && rule->factorisation[1] > 0))
    return SK_OK;
  for (int k = 0; k < collision->groups.count; k++)
    if (collision->groups.at[k].process.legs == 3)
      return FAIL(error, SK_ERROR_ARGUMENT,
                  "scale=et is zero for '%s', whose one outgoing particle has no pT: use ht",
                  collision->groups.at[k].process.text);
  return SK_OK;
}

/* One alpha_s belongs to one scale, so the option alphas alone fixes the densities' scale too. */
static sk_status choose_scales(sk_collision *collision, const CollisionOptions *options,
                               sk_error *error) {
  const ScaleKind natural = has_coloured_beam(collision) ? SCALE_LARGEST_MT : SCALE_SQRT_S;
  const bool named = options->scale_is_given;
  const bool at_mz = !named && (options->alpha_s > 0 || options->former_defaults);
  collision->scale = named ? options->scale_kind : at_mz ? SCALE_FIXED : SCALE_CLUSTERED;
  const bool shower_follows =
      named || options->former_defaults || (!at_mz && has_coloured_beam(collision));
  collision->shower_scale = shower_follows ? collision->scale : natural;
  collision->info.scale_name = scale_name(collision->scale);
  collision->info.shower_scale_name = scale_name(collision->shower_scale);
  const ScaleRule *rule = &options->scale_rule;
  collision->scale_rule = *rule;
  collision->info.scale_factor = rule->factor;
  collision->info.renormalisation_scale = rule->renormalisation;
  for (int side = 0; side < 2; side++)
    collision->info.factorisation_scales[side] = rule->factorisation[side];
  if (collision->scale != SCALE_FIXED)
    return SK_OK;
  const Parameters *parameters = &options->plan.parameters;
  const ParameterId z_mass = collision->model->z_mass;
  if (at_mz)
    TRY(card_require(&options->plan.card, parameters, parameter_set_of(z_mass),
                     collision->info.process, error));
  collision->info.scale = at_mz ? (double)parameters->value[z_mass] : options->scale;
  return SK_OK;
}

/* ---- alpha_s */

static bool needs_alpha_s(const sk_collision *collision) {
  for (int k = 0; k < collision->groups.count; k++)
    if (trees_are_strong(collision->groups.at[k].trees))
      return true;
  return false;
}

static sk_status read_card_alpha_s(const sk_collision *collision, const CollisionOptions *options,
                                   double *alpha_s, sk_error *error) {
  *alpha_s = (double)options->plan.parameters.value[collision->model->alpha_s];
  return card_require(&options->plan.card, &options->plan.parameters,
                      parameter_set_of(collision->model->alpha_s), collision->info.process, error);
}

static sk_status take_card_alpha_s(sk_collision *collision, const CollisionOptions *options,
                                   sk_error *error) {
  if (collision->pdf && needs_alpha_s(collision))
    return FAIL(error, SK_ERROR_ARGUMENT,
                "%s does not give alpha_s, which '%s' needs: give the set's value at MZ with the "
                "option alphas-mz, and it will run",
                collision->pdf->name, collision->info.process);
  const ScaleRule *rule = &options->scale_rule;
  if ((options->scale_is_given || rule->renormalisation > 0 || rule->factor != 1) &&
      needs_alpha_s(collision))
    collision_warn(collision, "without parton densities, alpha_s is the card's at every scale: "
                              "the option alphas-running or alphas-mz makes it run");
  return read_card_alpha_s(collision, options, &collision->info.alpha_s, error);
}

static sk_status take_card_as_start(sk_collision *collision, const CollisionOptions *options,
                                    sk_error *error) {
  TRY(read_card_alpha_s(collision, options, &collision->info.alpha_s_mz, error));
  const double limit = option_row(IN_COLLISION, OPTION_ALPHAS_MZ)->limit;
  if (collision->info.alpha_s_mz > limit)
    return FAIL(error, SK_ERROR_ARGUMENT,
                "the card's alpha_s of %g is too large to run from MZ: the limit is %g",
                collision->info.alpha_s_mz, limit);
  return SK_OK;
}

static sk_status choose_alpha_s(sk_collision *collision, CollisionOptions *options,
                                sk_error *error) {
  sk_collision_info *info = &collision->info;
  info->alpha_s_mz = options->alpha_s_mz;
  if (options->alpha_s_runs && !collision->pdf && options->alpha_s == 0 && info->alpha_s_mz == 0)
    TRY(take_card_as_start(collision, options, error));
  if (info->alpha_s_mz > 0)
    TRY(pdf_set_running(&collision->tables, info->alpha_s_mz, error));
  const Pdf *tables = collision->tables;
  double alpha_s;
  if (options->alpha_s > 0) {
    alpha_s = info->alpha_s = options->alpha_s;
  } else if (tables && tables->has_alpha_s) {
    collision->alpha_s_runs = true;
    /* Where it runs, each event has its own, and only the header shows this one. */
    const double fixed = common_value(collision, collision->scale_rule.renormalisation);
    const double at = fixed > 0 ? fixed : usual_mz;
    alpha_s = pdf_alpha_s(&tables->grid, tables->table, at * at);
    info->alpha_s = fixed > 0 ? alpha_s : 0;
  } else {
    TRY(take_card_alpha_s(collision, options, error));
    alpha_s = info->alpha_s;
  }
  return parameters_set(&options->plan.parameters,
                        parameter_name(collision->model, collision->model->alpha_s), alpha_s,
                        error);
}

double collision_alpha_s(const sk_collision *collision, double scale) {
  const Pdf *tables = collision->tables;
  return collision->alpha_s_runs ? pdf_alpha_s(&tables->grid, tables->table, scale * scale)
                                 : collision->info.alpha_s;
}

static void settle_clustering(sk_collision *collision, const CollisionOptions *options) {
  ClusterSettings *settings = &collision->clustering;
  settings->jet_flavours = cuts_jet_flavour(&options->cuts, &options->plan.parameters);
  settings->resonance_range = cuts_resonance_range(&options->cuts);
  settings->least_scale = least_scale(collision);
  settings->has_fixed_energy = !collision_energy_varies(collision);
  settings->alpha_s_runs =
      options->alpha_s == 0 && collision->tables && collision->tables->has_alpha_s;
}

sk_status scale_choose(sk_collision *collision, CollisionOptions *options, sk_error *error) {
  TRY(choose_scales(collision, options, error));
  TRY(check_scales(collision, error));
  for (int k = 0; k < collision->groups.count; k++) {
    collision->groups.at[k].scale.fixed = collision->info.scale;
    collision->groups.at[k].scale.least = least_scale(collision);
    TRY(list_resonances(&collision->groups.at[k], cuts_resonance_range(&options->cuts), error));
  }
  TRY(choose_alpha_s(collision, options, error));
  settle_clustering(collision, options);
  return SK_OK;
}
