#include "reweight/amplitude.h"

#include "phasespace/backends/host_sampler.h"
#include "phasespace/pole_scheme.h"
#include "plan/evaluate.h"
#include "process/card_check.h"
#include "process/reaction.h"
#include "support/bits.h"

#include <string.h>

enum { HELICITY_BITS = 2, MOST_COMBINATIONS = 6561 /* 3 for each leg */ };

_Static_assert(MAX_LEGS == 8, "MOST_COMBINATIONS follows from it");

static const Interactions *find_interactions(Theories *theories, const Parameters *parameters) {
  const ParameterSet zeros = parameters_zeros(parameters);
  for (int k = 0; k < theories->interactions.count; k++)
    if (parameter_set_equal(&theories->interactions.at[k]->zeros, &zeros))
      return theories->interactions.at[k];
  const Interactions *created = interactions_create(theories->arena, theories->model, &zeros);
  PUSH(theories->arena, theories->interactions, created); // NOLINT(bugprone-sizeof-expression)
  return created;
}

static const Trees *find_trees(Theories *theories, const Process *process,
                               const Parameters *parameters) {
  return trees_find(theories->arena, find_interactions(theories, parameters), process);
}

/* Without orders, a process has the lowest that gives diagrams, and a card's zero Yukawa couplings
 * can change which that is. The events stay those of the old card's. */
static sk_status pin_orders(Amplitude *amplitude, const Trees *old, sk_error *error) {
  Syntax syntax;
  TRY(syntax_read(amplitude->process.model, amplitude->process.text, NULL, &syntax, error));
  for (int stage = 0; stage < syntax.count; stage++)
    if (amplitude->process.stages[stage].lowest_only)
      syntax.reactions[stage].order[ORDER_WEIGHTED] =
          (OrderBound){true, 0, trees_lowest_order(old, stage)};
  *amplitude->planned = '\0';
  reaction_spell_chain(&syntax, 0, amplitude->planned);
  return SK_OK;
}

/* With the rule auto, a card's masses decide which propagators have widths. */
static void treat_widths(Theories *theories, const Process *process, Variant *variants) {
  Arena *arena = theories->arena;
  const Trees **trees = NEW(arena, const Trees *, theories->card_count);
  Widths *widths = NEW(arena, Widths, theories->card_count);
  for (int card = 0; card < theories->card_count; card++) {
    Variant *variant = &variants[card];
    const Parameters *parameters = &variant->parameters;
    trees[card] =
        trees[variant->owner] ? trees[variant->owner] : find_trees(theories, process, parameters);
    widths_of_trees(WIDTHS_AUTO, process, trees[card], parameters, &widths[card]);
    while (trees[variant->owner] != trees[card] ||
           memcmp(&widths[variant->owner], &widths[card], sizeof *widths) != 0)
      variant->owner++;
    PoleScheme poles;
    pole_scheme_find(process, trees[card], parameters, theories->factored, &poles);
    if (poles.body_count || poles.factored_count)
      variant->poles = arena_copy(arena, &poles, sizeof poles);
  }
}

/* A card with other zeros keeps the old card's orders, and may be left without a diagram. */
static sk_status allow_other_zeros(Theories *theories, Amplitude *amplitude, const Trees *old,
                                   Process *pinned, sk_error *error) {
  Variant *variants = amplitude->variants;
  TRY(pin_orders(amplitude, old, error));
  TRY(process_read(theories->model, amplitude->planned, true, pinned, error));
  for (int card = 0; card < theories->card_count; card++)
    variants[card].vanishes =
        variants[card].owner < card
            ? variants[variants[card].owner].vanishes
            : !find_trees(theories, pinned, &variants[card].parameters)->forks.count;
  return SK_OK;
}

sk_status amplitude_create(Theories *theories, const char *process, const char *name,
                           const ParameterSet *massless, Amplitude *amplitude, sk_error *error) {
  Variant *variants = amplitude->variants = NEW(theories->arena, Variant, theories->card_count);
  bool same_zeros = true;
  for (int card = 0; card < theories->card_count; card++) {
    Variant *variant = &variants[card];
    variant->parameters = theories->cards[card].parameters;
    for (ParameterId mass = -1; parameter_set_next(massless, &mass);)
      variant->parameters.value[mass] = 0;
    const Interactions *own = find_interactions(theories, &variant->parameters);
    while (find_interactions(theories, &variants[variant->owner].parameters) != own)
      variant->owner++;
    same_zeros &= variant->owner == OLD_CARD;
  }
  TRY(process_read(theories->model, name, true, &amplitude->process, error));
  memcpy(amplitude->name, amplitude->process.text, sizeof amplitude->name);
  TRY(process_read(theories->model, process, true, &amplitude->process, error));
  memcpy(amplitude->planned, amplitude->process.text, sizeof amplitude->planned);
  const Trees *old = find_trees(theories, &amplitude->process, &variants[OLD_CARD].parameters);
  if (!old->forks.count)
    return FAIL(error, SK_ERROR_PROCESS, "with the old card, '%s' has no tree diagram in %s%s",
                amplitude->name, theories->model->title, theories->model->restriction);
  Process planned = amplitude->process;
  if (!same_zeros)
    TRY(allow_other_zeros(theories, amplitude, old, &planned, error));
  if (theories->options.widths == WIDTHS_AUTO)
    treat_widths(theories, &planned, variants);
  return SK_OK;
}

void amplitude_destroy(const Theories *theories, Amplitude *amplitude) {
  for (int card = 0; amplitude->variants && card < theories->card_count; card++)
    plan_destroy(amplitude->variants[card].plan);
}

/* Events with helicities need only the plan's second kernel. */
static sk_status load_breakdown(sk_plan *plan, sk_error *error) {
  BreakdownKernel *breakdown;
  TRY(plan_breakdown(plan, &breakdown, error));
  return kernel_load(&breakdown->kernel, error);
}

sk_status amplitude_load(const Theories *theories, Amplitude *amplitude, bool helicities,
                         sk_error *error) {
  Variant *variants = amplitude->variants;
  for (int card = 0; card < theories->card_count; card++) {
    Variant *variant = &variants[card];
    TRY(card_extras_check(&theories->cards[card], &theories->options.ignored_blocks,
                          &amplitude->process, error));
    if (variant->vanishes)
      continue;
    if (variant->owner == card && !variant->plan) {
      Options options = theories->options;
      options.card = theories->cards[card];
      options.parameters = variant->parameters;
      options.one_product = true;
      TRY(plan_create(amplitude->planned, &options, &variant->plan, error));
    }
    TRY(card_require(&theories->cards[card], &variant->parameters,
                     program_parameters(variants[variant->owner].plan->kernel.program),
                     amplitude->name, error));
  }
  for (int card = 0; card < theories->card_count; card++)
    if (variants[card].plan)
      TRY(helicities ? load_breakdown(variants[card].plan, error)
                     : plan_load(variants[card].plan, false, error));
  return SK_OK;
}

void helicities_give(Helicities *helicities, int leg, int helicity) {
  helicities->given |= ((1U << HELICITY_BITS) - 1) << HELICITY_BITS * leg;
  helicities->code |= (unsigned)(helicity + 1) << HELICITY_BITS * leg;
}

static void select_helicities(Sample *sample, int legs, int combinations, const int *listed) {
  unsigned codes[MOST_COMBINATIONS];
  for (int k = 0; k < combinations; k++) {
    Helicities one = {0};
    for (int leg = 0; leg < legs; leg++)
      helicities_give(&one, leg, listed[k * legs + leg]);
    codes[k] = one.code;
  }
  for (int event = 0; event < sample->events; event++) {
    const Helicities wanted = sample->helicities[event];
    double sum = 0;
    for (int k = 0; k < combinations; k++)
      if ((codes[k] & wanted.given) == wanted.code)
        sum += sample->scratch[event * combinations + k];
    sample->values[event] = sum;
  }
}

/* As the collision that made the events did. Returns false if the momenta serve as they are. */
static bool prepare_momenta(const sk_plan *plan, const Variant *variant, Sample *sample) {
  const bool wide = plan->backend->double_double;
  if (!wide && !variant->poles)
    return false;
  const int legs = plan->info.legs, numbers = kernel_momentum_numbers(&plan->kernel);
  double mass[MAX_LEGS];
  for (int leg = 0; leg < legs; leg++)
    mass[leg] = plan_mass(plan, leg);
  for (int event = 0; event < sample->events; event++)
    for (int k = 0; k < numbers; k++)
      sample->prepared[event * numbers + k] =
          k < 4 * legs ? sample->momenta[event * 4 * legs + k] : 0;
  (wide ? host_sampler_wide_64 : host_sampler_64)
      .prepare(variant->poles ? variant->poles : &(PoleScheme){0}, mass,
               (Paged){sample->prepared, numbers, 1, 8}, (u32)sample->events, sample->factors);
  return true;
}

sk_status amplitude_evaluate(const Theories *theories, const Amplitude *amplitude, int card,
                             Sample *sample, sk_error *error) {
  const Variant *variant = &amplitude->variants[card];
  sk_plan *plan = amplitude->variants[variant->owner].plan;
  plan->parameters = variant->parameters;
  const bool factored = variant->poles && variant->poles->factored_count;
  plan->width_fraction = factored ? FACTORED_WIDTH_FRACTION : 1;
  plan_update_arguments(plan);
  const bool prepared = prepare_momenta(plan, variant, sample);
  /* A card may lack aS only if the process does not use it. */
  const double own = (double)variant->parameters.value[theories->model->alpha_s];
  double alpha_s[BATCH_EVENTS];
  for (int event = 0; event < sample->events; event++)
    alpha_s[event] = sample->alpha_s[event] > 0 ? sample->alpha_s[event] : isnan(own) ? 1 : own;
  int combinations = 0;
  const int *listed = NULL;
  if (sample->polarised) {
    BreakdownKernel *breakdown;
    TRY(plan_breakdown(plan, &breakdown, error));
    combinations = program_info(breakdown->kernel.program)->helicities;
    listed = breakdown->helicities;
  }
  if (combinations > sample->scratch_combinations) {
    sample->scratch = NEW(theories->arena, double, BATCH_EVENTS *combinations);
    sample->scratch_combinations = combinations;
  }
  const sk_job job = {.size = sizeof job,
                      .events = (size_t)sample->events,
                      .momenta = prepared ? sample->prepared : sample->momenta,
                      .alpha_s = alpha_s,
                      .values = sample->all_helicities,
                      .helicities = sample->polarised ? sample->scratch : NULL};
  if (job.events)
    TRY(plan_evaluate(plan, &job, error));
  if (sample->polarised)
    select_helicities(sample, amplitude->process.legs, combinations, listed);
  else
    memcpy(sample->values, sample->all_helicities, sizeof(double) * job.events);
  for (int event = 0; event < sample->events; event++) {
    const double factor = amplitude->process.symmetry * (prepared ? sample->factors[event] : 1);
    sample->values[event] *= factor;
    sample->all_helicities[event] *= factor;
  }
  return SK_OK;
}
