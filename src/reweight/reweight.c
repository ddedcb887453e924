#include "reweight/reweight.h"

#include "model/standard_model.h"
#include "model/ufo/ufo.h"
#include "reweight/new_weights.h"
#include "reweight/sigma.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Sums over events, of their own weight w and of a card's ratio r. */
typedef struct {
  long double wr, wwr, wwrr;
} Moments;

typedef struct {
  FreshEvents input;
  const char *output_path; /* NULL if the caller has opened the output */
  const char *const *options;
  sk_reweight_job *job;
  const Model *banner_model; /* NULL unless the banner has chosen the model */

  Arena arena;
  Listener listener;
  Origin origin;
  ReweightCard card;
  NewWeights added;
  LheReader *reader;
  Output *output;
  WeightWriter writer;
  long highest_id; /* of those with WEIGHT_ID_PREFIX that the input's first block has */
  WeightTotals totals;
  Moments old, *moments; /* for r = 1, and for each new weight */
  double *weights;       /* of one event */
  const double **ratios; /* of a block, by comparison */
} Reweighting;

/* ---- Before the events */

static sk_status read_options(Reweighting *run, sk_error *error) {
  return reweight_options_parse(&run->arena, run->origin.model, run->options, &run->origin.options,
                                error);
}

typedef ARRAY(const char *) Paths;

/* Lists the files that the output must not replace, and counts the weights. */
static sk_status list_inputs(Reweighting *run, Paths *inputs, int *weights, sk_error *error) {
  const sk_reweight_job *job = run->job;
  PUSH(&run->arena, *inputs, run->input.path);
  for (*weights = 0; job->cards && job->cards[*weights]; ++*weights)
    PUSH(&run->arena, *inputs, job->cards[*weights]);
  if (*weights && job->reweight_card)
    return FAIL(error, SK_ERROR_ARGUMENT,
                "give either param cards or a reweight card, which can name param cards");
  if (job->reweight_card) {
    TRY(reweight_card_read(&run->arena, job->reweight_card, &run->card, error));
    PUSH(&run->arena, *inputs, job->reweight_card);
    *weights = run->card.points;
  }
  for (int number = 0; number < run->card.launches.count; number++) {
    const WeightLaunch *launch = &run->card.launches.at[number];
    for (int k = 0; k < launch->edits.count; k++)
      if (launch->edits.at[k].kind == GIVES_CARD)
        PUSH(&run->arena, *inputs, launch->edits.at[k].words[0]);
  }
  PUSH(&run->arena, *inputs, job->from);
  PUSH(&run->arena, *inputs, NULL);
  return *weights ? SK_OK : FAIL(error, SK_ERROR_ARGUMENT, "there is no card to reweight to");
}

static sk_status open_files(Reweighting *run, sk_error *error) {
  /* A block's ratios are in memory at once, so many weights get smaller blocks. */
  enum { WEIGHTS_IN_A_WHOLE_BLOCK = 1024 };
  Paths inputs = {0};
  int weights;
  TRY(list_inputs(run, &inputs, &weights, error));
  TRY(lhe_open(&run->arena, run->input.path,
               LHE_BLOCK_BYTES / (size_t)(1 + weights / WEIGHTS_IN_A_WHOLE_BLOCK), &run->reader,
               error));
  return run->output ? SK_OK : output_open(run->output_path, inputs.at, &run->output, error);
}

/* A banner's path is often one of another machine, so its last part is tried as a name too. With
 * processes of the caller's, a model that cannot be opened is left to banner_read's warning. */
static sk_status open_banner_model(Reweighting *run, sk_error *error) {
  const char *name =
      run->origin.options.model_is_given ? NULL : banner_model(&run->arena, lhe_head(run->reader));
  if (!name)
    return SK_OK;
  sk_error cause;
  const Model *model;
  const char *slash = strrchr(name, '/');
  if ((banner_has_ufo_model(lhe_head(run->reader)) &&
       model_open_folder(name, &model, &cause) == SK_OK) ||
      model_open(name, &model, &cause) == SK_OK ||
      (slash && model_open(slash + 1, &model, &(sk_error){0}) == SK_OK)) {
    run->origin.model = run->banner_model = model;
    return read_options(run, error);
  }
  if (run->origin.options.processes)
    return SK_OK;
  return FAIL(error, SK_ERROR_PROCESS,
              "%s cannot be reweighted: its banner says 'import model %.400s', but %s; --model "
              "takes the place of the banner's",
              run->origin.file, name, cause.message);
}

/* `asked` says whether the caller's own model had complex masses. */
static sk_status choose_mass_scheme(Reweighting *run, bool asked, sk_error *error) {
  const Model *model = run->origin.model;
  if (model_has_complex_masses(model) ||
      !(asked || banner_has_complex_masses(&run->arena, lhe_head(run->reader))))
    return SK_OK;
  model_retain(model);
  TRY(model_use_complex_masses(&model, error));
  model_release(run->banner_model);
  run->origin.model = run->banner_model = model;
  return read_options(run, error);
}

static sk_status read_head(Reweighting *run, const LheBlock *block, sk_error *error) {
  Origin *origin = &run->origin;
  const bool complex_masses = model_has_complex_masses(origin->model);
  TRY(open_banner_model(run, error));
  TRY(choose_mass_scheme(run, complex_masses, error));
  origin->head = lhe_head(run->reader);
  origin->header = (CardSource){origin->file, block->data, origin->head->bytes};
  NewWeights *added = &run->added;
  TRY(run->job->reweight_card ? new_weights_of_points(origin, &run->card, added, error)
                              : new_weights_of_cards(origin, block, run->job->cards, added, error));
  if (memmem(block->data, origin->head->bytes, "POWHEG-BOX", strlen("POWHEG-BOX")))
    listener_warn(&run->listener, "POWHEG's events are of next-to-leading order, for which a ratio "
                                  "of tree-level matrix elements is only an approximation");
  for (int number = 0; number < added->comparison_count; number++)
    for (int k = 0; k < run->input.kind_count; k++)
      TRY(ratios_expect(added->comparisons[number].ratios, &run->input.kinds[k], error));
  run->moments = NEW(&run->arena, Moments, added->count);
  run->weights = NEW(&run->arena, double, added->count);
  run->ratios = NEW(&run->arena, const double *, added->comparison_count);
  run->highest_id = weights_highest_id(block->data, block->bytes, WEIGHT_ID_PREFIX);
  run->writer.labels = added->labels;
  run->writer.count = added->count;
  run->writer.like_madgraph = run->job->reweight_card != NULL;
  weights_declare(&run->writer, origin->head);
  return SK_OK;
}

/* ---- Events */

static void moments_add(Moments *moments, long double old, long double weight) {
  moments->wr += weight;
  moments->wwr += weight * old;
  moments->wwrr += weight * weight;
}

static sk_status write_text(Reweighting *run, sk_error *error) {
  Text *text = &run->writer.text;
  const size_t length = text->length;
  text->length = 0;
  return output_write(run->output, text->data, length, error);
}

static sk_status add_weights(Reweighting *run, const LheBlock *block, sk_error *error) {
  const NewWeights *added = &run->added;
  for (int k = 0; k < added->comparison_count; k++)
    TRY(ratios_compute(added->comparisons[k].ratios, block, &run->ratios[k], error));
  for (int number = 0; number < block->events.count; number++) {
    const LheEvent *event = &block->events.at[number];
    for (int k = 0; k < added->count; k++) {
      const WeightSource source = added->sources[k];
      const size_t cards = (size_t)added->comparisons[source.comparison].card_count;
      run->weights[k] =
          event->weight * run->ratios[source.comparison][number * cards + source.card];
      if (!isfinite(run->weights[k]))
        return FAIL(error, SK_ERROR_KINEMATICS, "%s, line %" PRIu64 ": the new weight overflows",
                    run->origin.file, event->line);
      moments_add(&run->moments[k], event->weight, run->weights[k]);
    }
    moments_add(&run->old, event->weight, event->weight);
    weight_totals_add(&run->totals, event);
    weights_add(&run->writer, event, run->weights);
    if (run->writer.text.length > LHE_BLOCK_BYTES)
      TRY(write_text(run, error));
  }
  run->job->events += (uint64_t)block->events.count;
  return SK_OK;
}

/* A ratio of sums of weights means the same however the file normalises its weights. */
static void fill_results(const Reweighting *run) {
  sk_reweight_job *job = run->job;
  const NewWeights *added = &run->added;
  job->subprocesses = 0;
  for (int k = 0; k < added->comparison_count; k++)
    job->subprocesses =
        larger(job->subprocesses, ratios_subprocesses(added->comparisons[k].ratios));
  job->sigma_pb = file_sigma_pb(lhe_head(run->reader), &run->totals);
  job->spacelike_widths = widths_name(added->comparisons->task.card_set.options.widths);
  const Moments old = run->old;
  for (int k = 0; k < added->count; k++) {
    const Moments own = run->moments[k];
    const long double ratio = own.wr / old.wr;
    const long double scatter = own.wwrr - 2 * ratio * own.wwr + ratio * ratio * old.wwrr;
    const sk_named_weight result = {added->labels[k].id, added->labels[k].description,
                                    (double)ratio,
                                    (double)(sqrtl(fmaxl(scatter, 0)) / fabsl(old.wr))};
    listener_give(&run->listener, &result);
    if (!job->weights || job->reweight_card)
      continue;
    job->weights[k] = (sk_new_weight){.ratio = result.ratio, .error = result.error};
    snprintf(job->weights[k].id, sizeof job->weights[k].id, "%s", result.id);
  }
}

static sk_status check_ids(const Reweighting *run, const LheBlock *block, sk_error *error) {
  const long highest =
      run->job->reweight_card ? 0 : weights_highest_id(block->data, block->bytes, WEIGHT_ID_PREFIX);
  if (highest <= run->highest_id)
    return SK_OK;
  return FAIL(error, SK_ERROR_ARGUMENT,
              "%s has the weight " WEIGHT_ID_PREFIX "%ld, which its header does not declare",
              run->origin.file, highest);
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
    TRY(run->origin.head ? check_ids(run, block, error) : read_head(run, block, error));
    TRY(add_weights(run, block, error));
    weights_finish(&run->writer);
    TRY(write_text(run, error));
    TRY(listener_report(&run->listener, "reweighting", lhe_progress(run->reader), error));
  }
  if (!run->job->events)
    return FAIL(error, SK_ERROR_ARGUMENT, "%s holds no events", run->origin.file);
  fill_results(run);
  return SK_OK;
}

static sk_status guard(Reweighting *run, sk_error *error) {
  if (setjmp(*run->arena.exhausted))
    return FAIL(error, SK_ERROR_MEMORY, "out of memory");
  return reweight(run, error);
}

/* The caller has set the fields of `run` that come before its arena, and perhaps its output. */
static sk_status run_to_end(Reweighting *run, const Model *model, sk_error *error) {
  run->job->events = 0;
  jmp_buf exhausted;
  run->arena.exhausted = &exhausted;
  run->listener = (Listener){.job = run->job, .arena = &run->arena};
  run->origin = (Origin){.arena = &run->arena,
                         .listener = &run->listener,
                         .file = run->input.name,
                         .from = run->job->from,
                         .model = model};
  run->writer.text.arena = &run->arena;
  TRY(c_locale_enter(&run->listener.locale, error));
  sk_status status = guard(run, error);
  if (run->output_path)
    status = output_close(run->output, status, error);
  new_weights_close(&run->added);
  lhe_close(run->reader);
  arena_clear(&run->arena);
  run->arena.exhausted = NULL;
  model_release(run->banner_model);
  c_locale_leave(&run->listener.locale);
  return status;
}

sk_status reweight_run(const Model *model, const char *input, const char *output,
                       const char *const *options, sk_reweight_job *job, sk_error *error) {
  Reweighting run = {.input = {.path = input, .name = input},
                     .output_path = output,
                     .options = options,
                     .job = job};
  return run_to_end(&run, model, error);
}

sk_status reweight_fresh(const Model *model, const FreshEvents *input, Output *output,
                         const char *const *options, sk_reweight_job *job, sk_error *error) {
  Reweighting run = {.input = *input, .options = options, .job = job, .output = output};
  return run_to_end(&run, model, error);
}
