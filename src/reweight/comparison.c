#include "reweight/comparison.h"

#include "model/card_extras.h"
#include "model/mixing.h"
#include "model/standard_model.h"
#include "model/ufo/ufo.h"
#include "width/auto.h"

/* A fault of the banner is reported before one of its card, since --from would not cure it. */
static sk_status read_old_card(const Origin *origin, const Model *model, Card *card,
                               sk_error *error) {
  model = standard_model_mixed(model);
  if (origin->from)
    return card_read(model, origin->from, card, error);
  sk_error cause;
  const sk_status status = card_read_source(model, origin->header, card, &cause);
  if (status == SK_OK)
    return SK_OK;
  Banner banner;
  TRY(banner_read(origin->arena, origin->head, origin->file, origin->options.processes,
                  standard_model_unmixed(origin->model), &(ParameterSet){0}, &banner, error));
  return FAIL(error, status, "%s; name the card that made the events with --from", cause.message);
}

sk_status comparison_open(const Origin *origin, Comparison *comparison, sk_error *error) {
  if (comparison->changes.model) {
    TRY(model_open(comparison->changes.model, &comparison->model, error));
    if (model_has_complex_masses(origin->model))
      TRY(model_use_complex_masses(&comparison->model, error));
  }
  comparison->cards = NEW(origin->arena, Card, comparison->card_count);
  return read_old_card(origin, comparison->model ? comparison->model : origin->model,
                       &comparison->cards[OLD_CARD], error);
}

/* The default model keeps its CKM matrix only if some card has one. */
static void settle_mixing(RatioTask *task, Card *cards) {
  CardSet *card_set = &task->card_set;
  bool mixes = false;
  for (int card = 0; card < card_set->card_count; card++)
    mixes |= parameters_mix(&cards[card].parameters);
  if (mixes && !card_block_is_listed(card_set->options.ignored_blocks.names, BLOCK_WOLFENSTEIN)) {
    if (!parameters_mix(&cards[OLD_CARD].parameters))
      listener_warn(task->listener,
                    "a new card mixes the quarks and the old one does not: the subprocesses that "
                    "only mixing allows have no events, so the weights leave them out");
    return;
  }
  for (int card = 0; card < card_set->card_count; card++)
    parameters_drop_mixing(&cards[card].parameters);
  card_set->model = standard_model_unmixed(card_set->model);
}

/* `processes` are as for banner_read. */
static sk_status prepare_task(const Origin *origin, const char *processes, Card *cards, int count,
                              RatioTask *task, sk_error *error) {
  *task = (RatioTask){.file = origin->file,
                      .card_set = {.arena = origin->arena,
                                   .model = cards[OLD_CARD].parameters.model,
                                   .options = origin->options.plan,
                                   .cards = cards,
                                   .card_count = count},
                      .sum_helicities = origin->options.sum_helicities,
                      .has_hadron_beam = origin->head->has_hadron_beam,
                      .listener = origin->listener};
  CardSet *card_set = &task->card_set;
  settle_mixing(task, cards);
  const ParameterSet zeros = parameters_zeros(&cards[OLD_CARD].parameters);
  TRY(banner_read(origin->arena, origin->head, origin->file, processes, card_set->model, &zeros,
                  &task->banner, error));
  if (!card_set->options.widths_are_given)
    card_set->options.widths = task->banner.widths;
  card_set->options.veto_range = task->banner.veto_range;
  card_set->factored = task->banner.factored;
  if (task->banner.double_double)
    options_use_double_double(&card_set->options);
  for (Card *card = cards; card < cards + count; card++)
    TRY(auto_widths_all(&card_set->options.ignored_blocks, card, &card->parameters, error));
  const char *warning;
  for (int card = 0; card < count; card++)
    for (int k = 0; (warning = card_warning(&cards[card], k)); k++)
      listener_warn(task->listener, "%s", warning);
  return SK_OK;
}

static bool has_squared_orders(const Banner *banner) {
  for (int line = 0; line < banner->lines.count; line++)
    for (int k = 0; k < banner->lines.at[line].syntax.count; k++)
      if (reaction_has_squared_orders(&banner->lines.at[line].syntax.reactions[k]))
        return true;
  return false;
}

sk_status comparison_start(const Origin *origin, Comparison *comparison, sk_error *error) {
  const Changes *changes = &comparison->changes;
  RatioTask *task = &comparison->task, *own = task;
  /* The events' card means little in another model, so the first point stands in for it. */
  if (changes->model)
    comparison->cards[OLD_CARD] = comparison->cards[OLD_CARD + 1];
  TRY(prepare_task(origin, changes->processes ? changes->processes : origin->options.processes,
                   comparison->cards, comparison->card_count, task, error));
  task->sum_helicities |= changes->sums_helicities;
  if (changes->model || changes->processes) {
    own = &comparison->divisor;
    Card *old = NEW(origin->arena, Card, 1);
    TRY(read_old_card(origin, origin->model, old, error));
    TRY(prepare_task(origin, origin->options.processes, old, 1, own, error));
    /* Squared orders are always summed over helicities, and both sides of a ratio must agree. */
    task->sum_helicities |= has_squared_orders(&task->banner) || has_squared_orders(&own->banner);
    own->sum_helicities = task->sum_helicities;
    task->allows_missing = changes->allows_missing;
  }
  if (own->banner.warning)
    listener_warn(origin->listener, "%s", own->banner.warning);
  comparison->ratios = ratios_create(task, own == task ? NULL : own);
  return SK_OK;
}

void comparison_close(Comparison *comparison) {
  ratios_destroy(comparison->ratios);
  model_release(comparison->model);
}
