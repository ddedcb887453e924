#include "reweight/matrix_element.h"

#include "phasespace/backends/host_sampler.h"
#include "phasespace/pole_scheme.h"
#include "plan/evaluate.h"
#include "process/card_check.h"
#include "process/reaction.h"
#include "support/bits.h"

#include <string.h>

enum { HELICITY_BITS = 3 };

_Static_assert(HELICITY_BITS *MAX_LEGS <= 64, "one word holds the helicities of all legs");

static const Interactions *find_interactions(CardSet *card_set, const Parameters *parameters) {
  const ParameterSet zeros = parameters_zeros(parameters);
  for (int k = 0; k < card_set->interactions.count; k++)
    if (parameter_set_equal(&card_set->interactions.at[k]->zeros, &zeros))
      return card_set->interactions.at[k];
  const Interactions *created =
      interactions_create(card_set->arena, card_set->model, &zeros, MAX_LEGS);
  PUSH(card_set->arena, card_set->interactions, created); // NOLINT(bugprone-sizeof-expression)
  return created;
}

static const Trees *find_trees(CardSet *card_set, const Process *process,
                               const Parameters *parameters) {
  return trees_find(card_set->arena, find_interactions(card_set, parameters), process);
}

/* A process that states no coupling orders gets the lowest order that has diagrams, and a card's
 * zero Yukawa couplings can change which that is. The events were made at the old card's order, so
 * this writes that order into the process string for all cards. */
static sk_status pin_orders(MatrixElement *element, const Trees *old, sk_error *error) {
  Syntax syntax;
  TRY(syntax_read(element->process.model, element->process.text, NULL, &syntax, error));
  for (int stage = 0; stage < syntax.count; stage++)
    if (element->process.stages[stage].lowest_only)
      syntax.reactions[stage].order[ORDER_WEIGHTED] =
          (OrderBound){true, 0, trees_lowest_order(old, stage)};
  *element->planned = '\0';
  reaction_spell_chain(&syntax, 0, element->planned);
  return SK_OK;
}

/* With the rule auto, a card's masses decide which propagators have widths. */
static void treat_widths(CardSet *card_set, const Process *process, CardPlan *card_plans) {
  Arena *arena = card_set->arena;
  Widths *widths = NEW(arena, Widths, card_set->card_count);
  for (int card = 0; card < card_set->card_count; card++) {
    CardPlan *card_plan = &card_plans[card];
    const Parameters *parameters = &card_plan->parameters;
    widths_of_trees(WIDTHS_AUTO, process, card_plan->trees, parameters, &widths[card]);
    while (card_plans[card_plan->owner].trees != card_plan->trees ||
           memcmp(&widths[card_plan->owner], &widths[card], sizeof *widths) != 0)
      card_plan->owner++;
    PoleScheme poles;
    pole_scheme_find(process, card_plan->trees, parameters, card_set->factored, &poles);
    if (poles.body_count || poles.factored_count)
      card_plan->poles = arena_copy(arena, &poles, sizeof poles);
  }
}

/* Whether a card leaves no diagram, or none with the helicities or squared orders asked for. */
static bool vanishes(CardSet *card_set, const Process *process, WidthRule widths,
                     const Parameters *parameters) {
  const Trees *trees = find_trees(card_set, process, parameters);
  if (!trees->forks.count || !process_selects_part(process))
    return !trees->forks.count;
  Request *request = NEW(card_set->arena, Request, 1);
  request->process = *process;
  request->zeros = parameters_zeros(parameters);
  widths_of_trees(widths, process, trees, parameters, &request->widths);
  return request_vanishes(card_set->arena, request);
}

/* A card with other zeros keeps the old card's orders, and may be left without a diagram. */
static sk_status allow_other_zeros(CardSet *card_set, MatrixElement *element, const Trees *old,
                                   Process *pinned, sk_error *error) {
  CardPlan *card_plans = element->card_plans;
  TRY(pin_orders(element, old, error));
  TRY(process_read(card_set->model, element->planned, true, pinned, error));
  for (int card = 0; card < card_set->card_count; card++)
    card_plans[card].vanishes =
        card_plans[card].owner < card
            ? card_plans[card_plans[card].owner].vanishes
            : vanishes(card_set, pinned, element->widths, &card_plans[card].parameters);
  return SK_OK;
}

sk_status matrix_element_create(CardSet *card_set, const char *process, const char *name,
                                const ParameterSet *massless, WidthRule widths,
                                MatrixElement *element, sk_error *error) {
  CardPlan *card_plans = element->card_plans = NEW(card_set->arena, CardPlan, card_set->card_count);
  element->widths = widths;
  bool same_zeros = true;
  for (int card = 0; card < card_set->card_count; card++) {
    CardPlan *card_plan = &card_plans[card];
    card_plan->parameters = card_set->cards[card].parameters;
    for (ParameterId mass = -1; parameter_set_next(massless, &mass);)
      card_plan->parameters.value[mass] = 0;
    const Interactions *own = find_interactions(card_set, &card_plan->parameters);
    while (find_interactions(card_set, &card_plans[card_plan->owner].parameters) != own)
      card_plan->owner++;
    same_zeros &= card_plan->owner == OLD_CARD;
  }
  TRY(process_read(card_set->model, name, true, &element->process, error));
  memcpy(element->name, element->process.text, sizeof element->name);
  TRY(process_read(card_set->model, process, true, &element->process, error));
  memcpy(element->planned, element->process.text, sizeof element->planned);
  const Trees *old = find_trees(card_set, &element->process, &card_plans[OLD_CARD].parameters);
  if (!old->forks.count)
    return FAIL(error, SK_ERROR_PROCESS, "with the old card, '%s' has no tree diagram in %s%s",
                element->name, card_set->model->title, card_set->model->restriction);
  if (process_selects_part(&element->process) &&
      vanishes(card_set, &element->process, widths, &card_plans[OLD_CARD].parameters))
    return FAIL(error, SK_ERROR_PROCESS,
                "with the old card, '%s' vanishes for its helicities or squared orders",
                element->name);
  Process planned = element->process;
  if (!same_zeros)
    TRY(allow_other_zeros(card_set, element, old, &planned, error));
  for (int card = 0; card < card_set->card_count; card++) {
    CardPlan *card_plan = &card_plans[card];
    card_plan->trees = card_plan->owner < card ? card_plans[card_plan->owner].trees
                       : same_zeros            ? old
                                    : find_trees(card_set, &planned, &card_plan->parameters);
  }
  if (widths == WIDTHS_AUTO)
    treat_widths(card_set, &planned, card_plans);
  return SK_OK;
}

void matrix_element_destroy(const CardSet *card_set, MatrixElement *element) {
  for (int card = 0; element->card_plans && card < card_set->card_count; card++)
    plan_destroy(element->card_plans[card].plan);
}

/* Events with helicities need only the plan's second kernel. */
static sk_status load_breakdown(sk_plan *plan, sk_error *error) {
  BreakdownKernel *breakdown;
  TRY(plan_breakdown(plan, &breakdown, error));
  return kernel_load_for_job(&breakdown->kernel, error);
}

sk_status matrix_element_load(const CardSet *card_set, MatrixElement *element, bool helicities,
                              sk_error *error) {
  CardPlan *card_plans = element->card_plans;
  for (int card = 0; card < card_set->card_count; card++) {
    CardPlan *card_plan = &card_plans[card];
    TRY(card_extras_check(&card_set->cards[card], &card_set->options.ignored_blocks,
                          &element->process, error));
    if (card_plan->vanishes)
      continue;
    if (card_plan->owner == card && !card_plan->plan) {
      Options options = card_set->options;
      options.card = card_set->cards[card];
      options.parameters = card_plan->parameters;
      options.widths = element->widths;
      options.one_product = true;
      TRY(plan_create(element->planned, &options, &card_plan->plan, error));
    }
    TRY(card_require(&card_set->cards[card], &card_plan->parameters,
                     program_parameters(card_plans[card_plan->owner].plan->kernel.program),
                     element->name, error));
  }
  for (int card = 0; card < card_set->card_count; card++)
    if (card_plans[card].plan)
      TRY(helicities ? load_breakdown(card_plans[card].plan, error)
                     : kernel_load_for_job(&card_plans[card].plan->kernel, error));
  return SK_OK;
}

void helicities_give(Helicities *helicities, int leg, int helicity) {
  helicities->given |= (((uint64_t)1 << HELICITY_BITS) - 1) << HELICITY_BITS * leg;
  helicities->code |= (uint64_t)(helicity + 2) << HELICITY_BITS * leg;
}

static void select_helicities(EventBatch *batch, int legs, int combinations, const int *listed) {
  memset(batch->values, 0, sizeof(double) * (size_t)batch->events);
  for (int k = 0; k < combinations; k++) {
    Helicities one = {0};
    for (int leg = 0; leg < legs; leg++)
      helicities_give(&one, leg, listed[k * legs + leg]);
    for (int event = 0; event < batch->events; event++)
      if ((one.code & batch->helicities[event].given) == batch->helicities[event].code)
        batch->values[event] += batch->scratch[event * combinations + k];
  }
}

/* A new coupling can open helicities that the old card forbids, as a dipole operator does. No event
 * has those, so the weights of the events' own helicities leave that part of the cross section out.
 */
static double find_unsampled_share(const EventBatch *batch, int combinations) {
  const double rarer = 1000;
  double unsampled = 0, all = 0;
  for (int event = 0; event < batch->events; event++) {
    const double *old = batch->old_scratch + event * combinations;
    const double *own = batch->scratch + event * combinations;
    double old_sum = 0, own_sum = 0;
    for (int k = 0; k < combinations; k++) {
      old_sum += old[k];
      own_sum += own[k];
    }
    for (int k = 0; k < combinations; k++)
      unsampled += own[k] * old_sum > rarer * old[k] * own_sum ? own[k] / old_sum : 0;
    all += own_sum / old_sum;
  }
  return unsampled / all;
}

/* Prepares the momenta for the kernel in the same way as the collision that made the events.
 * Returns false if they serve as they are. */
static bool prepare_momenta(const sk_plan *plan, const CardPlan *card_plan, EventBatch *batch) {
  const bool wide = plan->backend->double_double;
  if (!wide && !card_plan->poles)
    return false;
  const int legs = plan->info.legs, numbers = kernel_momentum_numbers(&plan->kernel);
  double mass[MAX_LEGS];
  for (int leg = 0; leg < legs; leg++)
    mass[leg] = plan_mass(plan, leg);
  for (int event = 0; event < batch->events; event++)
    for (int k = 0; k < numbers; k++)
      batch->prepared[event * numbers + k] =
          k < 4 * legs ? batch->momenta[event * 4 * legs + k] : 0;
  (wide ? host_sampler_wide_64 : host_sampler_64)
      .prepare(card_plan->poles ? card_plan->poles : &(PoleScheme){0}, mass,
               (Paged){batch->prepared, numbers, 1, 8}, (u32)batch->events, batch->factors);
  return true;
}

sk_status matrix_element_evaluate(const CardSet *card_set, const MatrixElement *element, int card,
                                  EventBatch *batch, sk_error *error) {
  const CardPlan *card_plan = &element->card_plans[card];
  sk_plan *plan = element->card_plans[card_plan->owner].plan;
  plan->parameters = card_plan->parameters;
  const bool factored = card_plan->poles && card_plan->poles->factored_count;
  plan->width_fraction = factored ? FACTORED_WIDTH_FRACTION : 1;
  plan_update_arguments(plan);
  const bool prepared = prepare_momenta(plan, card_plan, batch);
  /* A card may lack aS only if the process does not use it. */
  const double own = (double)card_plan->parameters.value[card_set->model->alpha_s];
  double alpha_s[BATCH_EVENTS];
  for (int event = 0; event < batch->events; event++)
    alpha_s[event] = batch->alpha_s[event] > 0 ? batch->alpha_s[event] : isnan(own) ? 1 : own;
  int combinations = 0;
  const int *listed = NULL;
  if (batch->polarised) {
    BreakdownKernel *breakdown;
    TRY(plan_breakdown(plan, &breakdown, error));
    combinations = program_info(breakdown->kernel.program)->helicities;
    listed = breakdown->helicities;
  }
  if (combinations > batch->scratch_combinations) {
    batch->scratch = NEW(card_set->arena, double, BATCH_EVENTS *combinations);
    batch->old_scratch = NEW(card_set->arena, double, BATCH_EVENTS *combinations);
    batch->scratch_combinations = combinations;
  }
  const sk_job job = {.size = sizeof job,
                      .events = (size_t)batch->events,
                      .momenta = prepared ? batch->prepared : batch->momenta,
                      .alpha_s = alpha_s,
                      .values = batch->all_helicities,
                      .helicities = batch->polarised ? batch->scratch : NULL};
  if (job.events)
    TRY(plan_evaluate(plan, &job, error));
  const bool compares =
      batch->polarised && !card_set->model->is_default && card_plan->owner == OLD_CARD;
  if (compares && card == OLD_CARD)
    memcpy(batch->old_scratch, batch->scratch, sizeof(double) * job.events * (size_t)combinations);
  batch->unsampled_share = compares ? find_unsampled_share(batch, combinations) : 0;
  if (batch->polarised)
    select_helicities(batch, element->process.legs, combinations, listed);
  else
    memcpy(batch->values, batch->all_helicities, sizeof(double) * job.events);
  for (int event = 0; event < batch->events; event++) {
    const double factor = element->process.symmetry * (prepared ? batch->factors[event] : 1);
    batch->values[event] *= factor;
    batch->all_helicities[event] *= factor;
  }
  return SK_OK;
}
