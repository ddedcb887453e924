#include "reweight/reweight.h"

#include "lhe/weights.h"
#include "model/card_extras.h"
#include "model/mixing.h"
#include "model/standard_model.h"
#include "model/ufo/ufo.h"
#include "reweight/options.h"
#include "reweight/ratios.h"
#include "reweight/sigma.h"
#include "system/output.h"
#include "width/auto.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Sums over events, of their own weight w and of a card's ratio r. */
typedef struct {
  long double wr, wwr, wwrr;
} Moments;

typedef struct {
  const char *input, *output_path;
  const char *const *options;
  sk_reweight_job *job;
  const char *processes; /* or NULL */
  bool model_is_given;
  const Model *banner_model; /* NULL unless the banner has chosen the model */

  Arena arena;
  Listener listener;
  RatioTask task;
  Card *cards;
  LheReader *reader;
  Output *output;
  Ratios *ratios;
  WeightWriter writer;
  WeightTotals totals;
  Moments *moments; /* for each card; the old one has r = 1 */
  double *weights;  /* of one event */
} Reweighting;

/* ---- Before the events */

static sk_status read_options(Reweighting *run, sk_error *error) {
  ReweightOptions options;
  TRY(reweight_options_parse(&run->arena, run->task.card_set.model, run->options, &options, error));
  run->task.card_set.options = options.plan;
  run->task.sum_helicities = options.sum_helicities;
  run->processes = options.processes;
  run->model_is_given = options.model_is_given;
  return SK_OK;
}

static sk_status open_files(Reweighting *run, sk_error *error) {
  const sk_reweight_job *job = run->job;
  int count = 0;
  while (job->cards[count])
    count++;
  if (!count)
    return FAIL(error, SK_ERROR_ARGUMENT, "there is no card to reweight to");
  run->cards = NEW(&run->arena, Card, count + 1);
  const char **inputs = NEW(&run->arena, const char *, count + 3);
  inputs[0] = run->input;
  for (int k = 0; k < count; k++)
    inputs[k + 1] = job->cards[k];
  inputs[count + 1] = job->from;
  run->task.card_set.cards = run->cards;
  run->task.card_set.card_count = count + 1;
  run->moments = NEW(&run->arena, Moments, count + 1);
  run->weights = NEW(&run->arena, double, count + 1);
  TRY(lhe_open(&run->arena, run->input, LHE_BLOCK_BYTES, &run->reader, error));
  return output_open(run->output_path, inputs, &run->output, error);
}

/* A banner's path is often one of another machine, so its last part is tried as a name too. With
 * processes of the caller's, a model that cannot be opened is left to banner_read's warning. */
static sk_status open_banner_model(Reweighting *run, sk_error *error) {
  const char *name = run->model_is_given ? NULL : banner_model(&run->arena, lhe_head(run->reader));
  if (!name)
    return SK_OK;
  sk_error cause;
  const Model *model;
  const char *slash = strrchr(name, '/');
  if ((banner_has_ufo_model(lhe_head(run->reader)) &&
       model_open_folder(name, &model, &cause) == SK_OK) ||
      model_open(name, &model, &cause) == SK_OK ||
      (slash && model_open(slash + 1, &model, &(sk_error){0}) == SK_OK)) {
    run->task.card_set.model = run->banner_model = model;
    return read_options(run, error);
  }
  if (run->processes)
    return SK_OK;
  return FAIL(error, SK_ERROR_PROCESS,
              "%s cannot be reweighted: its banner says 'import model %.400s', but %s; --model "
              "takes the place of the banner's",
              run->input, name, cause.message);
}

/* `asked` says whether the caller's own model had complex masses. */
static sk_status choose_mass_scheme(Reweighting *run, bool asked, sk_error *error) {
  const Model *model = run->task.card_set.model;
  if (model_has_complex_masses(model) ||
      !(asked || banner_has_complex_masses(&run->arena, lhe_head(run->reader))))
    return SK_OK;
  model_retain(model);
  TRY(model_use_complex_masses(&model, error));
  model_release(run->banner_model);
  run->task.card_set.model = run->banner_model = model;
  return read_options(run, error);
}

/* Reads the cards that are files of their own. */
static sk_status read_cards(Reweighting *run, sk_error *error) {
  const Model *model = run->task.card_set.model;
  for (int k = 0; run->job->cards[k]; k++)
    TRY(card_read(model, run->job->cards[k], &run->cards[k + 1], error));
  return run->job->from ? card_read(model, run->job->from, &run->cards[OLD_CARD], error) : SK_OK;
}

/* The default model keeps its CKM matrix only if some card has one. */
static void settle_mixing(Reweighting *run, bool has_old_card) {
  CardSet *card_set = &run->task.card_set;
  bool mixes = false;
  for (int card = !has_old_card; card < card_set->card_count; card++)
    mixes |= parameters_mix(&run->cards[card].parameters);
  if (mixes && !card_block_is_listed(card_set->options.ignored_blocks.names, BLOCK_WOLFENSTEIN)) {
    if (has_old_card && !parameters_mix(&run->cards[OLD_CARD].parameters))
      listener_warn(&run->listener,
                    "a new card mixes the quarks and the old one does not: the subprocesses that "
                    "only mixing allows have no events, so the weights leave them out");
    return;
  }
  for (int card = !has_old_card; card < card_set->card_count; card++)
    parameters_drop_mixing(&run->cards[card].parameters);
  card_set->model = standard_model_unmixed(card_set->model);
}

static sk_status read_head(Reweighting *run, const LheBlock *block, sk_error *error) {
  const bool complex_masses = model_has_complex_masses(run->task.card_set.model);
  TRY(open_banner_model(run, error));
  TRY(choose_mass_scheme(run, complex_masses, error));
  run->task.card_set.model = standard_model_mixed(run->task.card_set.model);
  TRY(read_cards(run, error));
  const LheHead *head = lhe_head(run->reader);
  RatioTask *task = &run->task;
  sk_error cause;
  const sk_status status =
      run->job->from ? SK_OK
                     : card_read_source(run->task.card_set.model,
                                        (CardSource){run->input, block->data, head->bytes},
                                        &run->cards[OLD_CARD], &cause);
  settle_mixing(run, status == SK_OK);
  const ParameterSet zeros =
      status == SK_OK ? parameters_zeros(&run->cards[OLD_CARD].parameters) : (ParameterSet){0};
  /* A fault of the banner is reported before one of the card, since --from would not cure it. */
  TRY(banner_read(&run->arena, head, run->input, run->processes, task->card_set.model, &zeros,
                  &task->banner, error));
  if (status != SK_OK)
    return FAIL(error, status, "%s; name the card that made the events with --from", cause.message);
  if (!task->card_set.options.widths_are_given)
    task->card_set.options.widths = task->banner.widths;
  task->card_set.options.veto_range = task->banner.veto_range;
  task->card_set.factored = task->banner.factored;
  if (task->banner.double_double)
    options_use_double_double(&task->card_set.options);
  for (Card *card = run->cards; card < run->cards + task->card_set.card_count; card++)
    TRY(auto_widths_all(&task->card_set.options.ignored_blocks, card, &card->parameters, error));
  const char *warning;
  for (int card = 0; card < task->card_set.card_count; card++)
    for (int k = 0; (warning = card_warning(&run->cards[card], k)); k++)
      listener_warn(&run->listener, "%s", warning);
  if (task->banner.warning)
    listener_warn(&run->listener, "%s", task->banner.warning);
  if (memmem(block->data, head->bytes, "POWHEG-BOX", strlen("POWHEG-BOX")))
    listener_warn(&run->listener, "POWHEG's events are of next-to-leading order, for which a ratio "
                                  "of tree-level matrix elements is only an approximation");
  task->has_hadron_beam = head->has_hadron_beam;
  run->ratios = ratios_create(task);
  return SK_OK;
}

/* Returns a card's description, such as "wide.dat: WT=2 WZ=2.5". */
static const char *describe_card(Reweighting *run, int card) {
  Text text = {.arena = &run->arena};
  const char *before = ": ";
  text_add(&text, "%s", run->job->cards[card - 1]);
  for (char *end; (end = strchr(text.data, '\n'));)
    *end = ' ';
  for (ParameterId id = 0; id < run->task.card_set.model->input_count; id++) {
    const long double value = run->cards[card].parameters.value[id];
    if (isnan(value) || value == run->cards[OLD_CARD].parameters.value[id])
      continue;
    text_add(&text, "%s%s=", before, parameter_name(run->task.card_set.model, id));
    text_add_exact(&text, (double)value);
    before = " ";
  }
  return text.data;
}

static void declare_weights(Reweighting *run, const LheBlock *block) {
  const LheHead *head = lhe_head(run->reader);
  WeightWriter *writer = &run->writer;
  writer->line_end = head->line_end;
  writer->first = weights_highest_id(block) + 1;
  writer->count = run->task.card_set.card_count - 1;
  const char **descriptions = NEW(&run->arena, const char *, writer->count);
  for (int k = 0; k < writer->count; k++)
    descriptions[k] = describe_card(run, k + 1);
  weights_declare(writer, head, descriptions);
}

/* ---- Events */

static sk_status add_weights(Reweighting *run, const LheBlock *block, sk_error *error) {
  const int cards = run->task.card_set.card_count;
  const double *ratio;
  TRY(ratios_compute(run->ratios, block, &ratio, error));
  for (int k = 0; k < block->events.count; k++) {
    const LheEvent *event = &block->events.at[k];
    for (int card = 0; card < cards; card++) {
      const long double weight = run->weights[card] = event->weight * *ratio++;
      if (!isfinite(weight))
        return FAIL(error, SK_ERROR_KINEMATICS, "%s, line %" PRIu64 ": the new weight overflows",
                    run->input, event->line);
      run->moments[card].wr += weight;
      run->moments[card].wwr += weight * event->weight;
      run->moments[card].wwrr += weight * weight;
    }
    weight_totals_add(&run->totals, event);
    weights_add(&run->writer, event, run->weights + 1);
  }
  run->job->events += (uint64_t)block->events.count;
  return SK_OK;
}

/* A ratio of sums of weights means the same however the file normalises its weights. */
static void fill_results(const Reweighting *run) {
  sk_reweight_job *job = run->job;
  job->subprocesses = ratios_subprocesses(run->ratios);
  job->sigma_pb = file_sigma_pb(lhe_head(run->reader), &run->totals);
  job->spacelike_widths = widths_name(run->task.card_set.options.widths);
  const Moments old = run->moments[OLD_CARD];
  for (int k = 0; job->weights && k < run->writer.count; k++) {
    const Moments own = run->moments[k + 1];
    const long double ratio = own.wr / old.wr;
    const long double scatter = own.wwrr - 2 * ratio * own.wwr + ratio * ratio * old.wwrr;
    sk_new_weight *weight = &job->weights[k];
    snprintf(weight->id, sizeof weight->id, WEIGHT_ID_PREFIX "%ld", run->writer.first + k);
    weight->ratio = (double)ratio;
    weight->error = (double)(sqrtl(fmaxl(scatter, 0)) / fabsl(old.wr));
  }
}

static sk_status reweight(Reweighting *run, sk_error *error) {
  TRY(read_options(run, error));
  TRY(open_files(run, error));
  for (;;) {
    const LheBlock *block;
    TRY(lhe_next(run->reader, &block, error));
    if (!block->bytes)
      break;
    weights_start(&run->writer, block);
    if (!run->ratios) {
      TRY(read_head(run, block, error));
      declare_weights(run, block);
    } else if (weights_highest_id(block) >= run->writer.first) {
      return FAIL(error, SK_ERROR_ARGUMENT,
                  "%s has the weight " WEIGHT_ID_PREFIX "%ld, which its header does not declare",
                  run->input, weights_highest_id(block));
    }
    TRY(add_weights(run, block, error));
    weights_finish(&run->writer);
    TRY(output_write(run->output, run->writer.text.data, run->writer.text.length, error));
    TRY(listener_report(&run->listener, "reweighting", lhe_progress(run->reader), error));
  }
  if (!run->job->events)
    return FAIL(error, SK_ERROR_ARGUMENT, "%s holds no events", run->input);
  fill_results(run);
  return SK_OK;
}

static sk_status guard(Reweighting *run, sk_error *error) {
  if (setjmp(*run->arena.exhausted))
    return FAIL(error, SK_ERROR_MEMORY, "out of memory");
  return reweight(run, error);
}

sk_status reweight_run(const Model *model, const char *input, const char *output,
                       const char *const *options, sk_reweight_job *job, sk_error *error) {
  job->events = 0;
  jmp_buf exhausted;
  Reweighting run = {.input = input,
                     .output_path = output,
                     .options = options,
                     .job = job,
                     .arena = {.exhausted = &exhausted},
                     .listener = {.job = job, .arena = &run.arena},
                     .task = {.file = input,
                              .card_set = {.arena = &run.arena, .model = model},
                              .listener = &run.listener},
                     .writer = {.text = {.arena = &run.arena}}};
  TRY(c_locale_enter(&run.listener.locale, error));
  sk_status status = guard(&run, error);
  status = output_close(run.output, status, error);
  ratios_destroy(run.ratios);
  lhe_close(run.reader);
  arena_clear(&run.arena);
  model_release(run.banner_model);
  c_locale_leave(&run.listener.locale);
  return status;
}
