#include "collision/widths.h"

#include "phasespace/pole_scheme.h"
#include "support/bits.h"
#include "support/text.h"

/* What any group does. The sets are of the widths. */
typedef struct {
  ParameterSet kept, dropped, factored;
  bool axial_photons, chains_on_poles;
} WidthTreatment;

static void add_group(WidthTreatment *treatment, const Group *group, const Parameters *parameters) {
  Widths widths;
  widths_of_trees(WIDTHS_AUTO, &group->process, group->trees, parameters, &widths);
  treatment->axial_photons |= widths.axial_photons;
  treatment->chains_on_poles |= group->pole_scheme.body_count > 0;
  const int count = group->process.legs;
  for (unsigned legs = 1; legs < 1U << count; legs++)
    for (int particle = -1; particle_set_next(&group->trees->lines[legs], &particle);) {
      const ParameterId width = parameters->model->particles[particle].width;
      if (bit_count(legs) < 2 || bit_count(legs) > count - 2 ||
          particle_width(particle, parameters) == 0)
        continue;
      if (!widths_keep(&widths, &group->process, legs, particle))
        parameter_set_add(&treatment->dropped, width);
      else if (group->pole_scheme.factored_count && particle_is_broad(parameters->model, particle))
        parameter_set_add(&treatment->factored, width);
      else
        parameter_set_add(&treatment->kept, width);
      if (widths.near_peaks)
        parameter_set_add(&treatment->dropped, width);
    }
}

static const char *describe(sk_collision *collision, const WidthTreatment *treatment) {
  const Model *model = collision->model;
  Text text = {.arena = &collision->arena};
  ParameterSet all = treatment->kept;
  parameter_set_add_all(&all, &treatment->dropped);
  parameter_set_add_all(&all, &treatment->factored);
  for (ParameterId width = -1; parameter_set_next(&all, &width);) {
    text_add(&text, "%s%s %s", text.length ? ", " : "", parameter_name(model, width),
             parameter_set_has(&treatment->factored, width)  ? FACTORED_WORD
             : !parameter_set_has(&treatment->kept, width)   ? "zero"
             : parameter_set_has(&treatment->dropped, width) ? "only where resonant"
                                                             : "kept");
  }
  if (treatment->axial_photons)
    text_add(&text, "; photons in axial gauge");
  if (treatment->chains_on_poles)
    text_add(&text, "; pole approximation far from the peaks and at high energy");
  for (int k = 0; k < collision->info.processes; k++)
    if (collision->processes[k].widths != WIDTHS_AUTO)
      text_add(&text, "%s" OWN_WIDTH_RULE, text.length ? "; " : "", k + 1);
  return text.length ? text.data : "";
}

/* Whether auto drops the width of a new particle that lies just below the threshold of its
 * products, as a mediator of twice the dark matter's mass does. Its peak then reaches into phase
 * space. A product of the particle's own mass has merely radiated, and needs no width. */
static bool drops_near_peak(const Group *group, const Parameters *parameters) {
  const double widths_away = 15;
  Widths widths;
  widths_of_trees(WIDTHS_AUTO, &group->process, group->trees, parameters, &widths);
  for (unsigned legs = 1; legs < 1U << group->process.legs; legs++) {
    if ((legs & BEAM_LEGS) || bit_count(legs) < 2)
      continue;
    for (int particle = -1; particle_set_next(&group->trees->lines[legs], &particle);) {
      const double mass = particle_mass(particle, parameters);
      double threshold = 0;
      bool radiates = false;
      for (unsigned rest = legs; rest; rest &= rest - 1) {
        threshold += group->mass[lowest_bit(rest)];
        radiates |= group->mass[lowest_bit(rest)] == mass;
      }
      if (!radiates && !particle_is_broad(parameters->model, particle) &&
          !widths_keep(&widths, &group->process, legs, particle) &&
          fabs(threshold - mass) < widths_away * particle_width(particle, parameters))
        return true;
    }
  }
  return false;
}

/* A leg has a real mass, and its propagators and couplings a complex one. That breaks the gauge
 * invariance for which the scheme was chosen, unless the width is as small as the Higgs boson's. */
sk_status widths_check_complex_masses(const sk_collision *collision, const Options *options,
                                      sk_error *error) {
  const double harmless = 1e-4;
  const Model *model = collision->model;
  if (!model_has_complex_masses(model) || options->widths_are_given)
    return SK_OK;
  for (int k = 0; k < collision->groups.count; k++) {
    const Group *group = &collision->groups.at[k];
    for (int leg = 0; leg < group->process.legs; leg++) {
      const int id = group->process.particle[leg];
      if (particle_width(id, &options->parameters) > harmless * group->mass[leg])
        return FAIL(error, SK_ERROR_ARGUMENT,
                    "the complex-mass scheme is gauge invariant only with stable legs, and '%s' "
                    "has %s: name its decay products, or set %s=0; spacelike-widths=kept accepts "
                    "the violation, as MadGraph does",
                    group->process.text, model->particles[id].name,
                    parameter_name(model, model->particles[id].width));
    }
  }
  return SK_OK;
}

sk_status widths_check_auto(const sk_collision *collision, Options *options, sk_error *error) {
  if (options->widths != WIDTHS_AUTO || collision->model->is_default)
    return SK_OK;
  for (int k = 0; k < collision->groups.count; k++) {
    if (!drops_near_peak(&collision->groups.at[k], &options->parameters))
      continue;
    if (options->widths_are_given)
      return FAIL(error, SK_ERROR_ARGUMENT,
                  "'%s' has a resonance just below the threshold of its products, whose width "
                  "spacelike-widths=auto would drop: use zero or kept",
                  collision->groups.at[k].process.text);
    options->widths = WIDTHS_ZERO;
  }
  return SK_OK;
}

void widths_settle(sk_collision *collision, const Options *options) {
  collision->info.widths = "";
  WidthRule rule = collision->processes[0].widths;
  for (int k = 1; k < collision->info.processes; k++)
    rule = collision->processes[k].widths == WIDTHS_AUTO ? WIDTHS_AUTO : rule;
  collision->info.spacelike_widths = widths_name(rule);
  if (rule != WIDTHS_AUTO)
    return;
  /* A float cannot resolve the narrowed peaks. */
  const bool may_factor = !collision_energy_varies(collision) &&
                          pole_scheme_factors_at(collision->sqrts) &&
                          options->precision != PRECISION_FLOAT;
  WidthTreatment treatment = {0};
  for (int k = 0; k < collision->groups.count; k++) {
    Group *group = &collision->groups.at[k];
    if (collision->processes[group->owner].widths != WIDTHS_AUTO)
      continue;
    pole_scheme_find(&group->process, group->trees, &options->parameters, may_factor,
                     &group->pole_scheme);
    add_group(&treatment, group, &options->parameters);
  }
  collision->info.widths = describe(collision, &treatment);
}
