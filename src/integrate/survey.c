/* Runs passes of growing size until the accuracy is reached, and then checks how much of the result
 * rests on extrapolated or negative parton densities. */
#include "integrate/survey.h"

#include "integrate/ratio_pilot.h"
#include "integrate/spectrum.h"
#include "integrate/survivors.h"
#include "pdf/pdf.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* An integrand gets at least this many trials, since fewer would not estimate its variance
 * reliably. A quarter will do for one with so small a share of the whole that its variance hardly
 * matters. */
enum { LEAST_TRIALS = 16384 };
static const double SMALL_SHARE = 3e-3;

/* The fraction of the cross section that may lie in the parts of weights above the ceilings. */
static const double EXCESS = 1e-3;

/* The same for the parts of a second stage's ratios above their bound. */
static const double RATIO_EXCESS = 1e-4;

/* And for the ratios of exact weights to a surrogate's guesses. */
static const double GUESS_EXCESS = 3e-4;

/* An integrand's spectra. A ratio counts by the weight that it multiplies. */
enum { OF_WEIGHTS, OF_RATIOS, OF_GUESS_RATIOS, SPECTRA };

static const double MOST_TRIALS = 1e13;

typedef struct {
  Integrator *integrator;
  Spectrum *spectra; /* NULL unless ceilings are wanted; each kind for all integrands in turn */
  double *wanted;
  double *thresholds; /* of the first unweighting, where there is a second stage */
  u32 *next_task;
} Survey;

typedef struct {
  WeightSums sums;
  Spectrum spectra[]; /* as far as they are wanted */
} SurveyResult;

static int spectrum_count(const Survey *survey, u32 integrand) {
  if (!survey->spectra)
    return 0;
  if (integrand_is_sifted(&survey->integrator->integrands[integrand]))
    return SPECTRA;
  return 1 + survey->integrator->stages[integrand].reweighs;
}

static Spectrum *spectrum_of(const Survey *survey, u32 integrand, int number) {
  return &survey->spectra[(u32)(number * survey->integrator->count) + integrand];
}

static void add_survivor(void *context, Survivor survivor) {
  Spectrum *spectra = context;
  if (!spectra)
    return;
  const double ratio = fabs(survivor.clustered->ratio);
  spectrum_add_many(&spectra[OF_WEIGHTS], ratio * fabs(survivor.provisional),
                    survivor.stands_for / survivor.provisional);
  spectrum_add_many(&spectra[OF_RATIOS], ratio, fabs(survivor.stands_for));
}

/* The ceiling is that of the exact weights, so each that has gone on stands for those that have
 * not. */
static void add_sifted(const Integrator *integrator, Trials trials, const Weights *weights,
                       Spectrum *spectra) {
  const double *surrogate = integrand_surrogate(&integrator->integrands[trials.series.group]);
  for (u32 k = 0; k < trials.count; k++) {
    if (weights->weight[k] == 0)
      continue;
    const double guess = fabs(weights->guess[k]), chance = surrogate_chance(surrogate, guess);
    const double exact = fabs(weights->weight[k]) * chance;
    spectrum_add_many(&spectra[OF_GUESS_RATIOS], exact / guess, guess / chance);
    if (!integrator->stages[trials.series.group].reweighs)
      spectrum_add_many(&spectra[OF_WEIGHTS], exact, 1 / chance);
  }
}

static sk_status survey_task(void *context, int thread, Trials trials, Bytes *result,
                             sk_error *error) {
  const Survey *survey = context;
  const u32 integrand = trials.series.group;
  const int spectra = spectrum_count(survey, integrand);
  result->size = sizeof(SurveyResult) + (size_t)spectra * sizeof(Spectrum);
  SurveyResult *surveyed = result->data = calloc(1, result->size);
  if (!surveyed)
    return FAIL(error, SK_ERROR_MEMORY, "out of memory");
  for (int k = 0; k < spectra; k++)
    surveyed->spectra[k].unit = spectrum_of(survey, integrand, k)->unit;
  Weights weights;
  TRY(integrator_weigh(survey->integrator, thread, trials, &weights, &surveyed->sums, error));
  if (spectra && weights.guess)
    add_sifted(survey->integrator, trials, &weights, surveyed->spectra);
  if (survey->integrator->stages[integrand].reweighs) {
    const FirstUnweighting first = {survey->thresholds[integrand], add_survivor,
                                    spectra ? surveyed->spectra : NULL};
    return survivors_weigh(survey->integrator, thread, trials, weights.weight, first,
                           &surveyed->sums, error);
  }
  if (spectra && !weights.guess)
    spectrum_add(surveyed->spectra, weights.weight, trials.count);
  return SK_OK;
}

static void take_task(void *context, Trials trials, Bytes result) {
  const Survey *survey = context;
  const SurveyResult *surveyed = result.data;
  weight_sums_merge(&survey->integrator->sums[trials.series.group], &surveyed->sums);
  for (int k = 0; k < spectrum_count(survey, trials.series.group); k++)
    spectrum_merge(spectrum_of(survey, trials.series.group, k), &surveyed->spectra[k]);
}

static double least_trials(const Integrator *integrator, int k) {
  const double share =
      weight_sums_mean_size(&integrator->sums[k]) / integrator_absolute(integrator);
  return share < SMALL_SHARE ? LEAST_TRIALS / 4.0 : LEAST_TRIALS;
}

/* Returns the trials that the survey needs of integrand k. To find the ceilings it takes a tenth of
 * those that the events will need, but no more than 50,000 events would. A small sample takes more,
 * since the largest of a few weights is a poor ceiling, and each integrand has its own. */
static double need_of(const Integrator *integrator, Goal goal, int k) {
  const double enough = fmax(1000, 500.0 * integrator->count);
  goal.events = fmin(fmax(0.1 * goal.events, fmin(goal.events, enough)), 5e4);
  return integrator->vanishes[k]
             ? 0
             : fmax(least_trials(integrator, k), integrator_need(integrator, goal, k));
}

static bool is_finished(const Integrator *integrator, Goal goal) {
  const Estimate estimate = integrator_estimate(integrator);
  return goal.accuracy == 0 || sqrt(estimate.variance) <= goal.accuracy * fabs(estimate.sigma);
}

static sk_status refuse_accuracy(Goal goal, double trials, sk_error *error) {
  return FAIL(error, SK_ERROR_LIMIT,
              "an accuracy of %g needs about %.1e points, and the limit is %.0e", goal.accuracy,
              trials, MOST_TRIALS);
}

/* Runs one pass. The first is sized from the adaptation's sums, which it then discards, and later
 * ones at most triple the trials so far. Passes aim 5% beyond the estimated need, because stopping
 * as soon as the error looks small would favour samples that happen to lack large weights. */
static sk_status run_pass(Survey *survey, Goal goal, bool first, sk_error *error) {
  Integrator *integrator = survey->integrator;
  double had = 0, needed = 0, wanted = 0;
  for (int k = 0; k < integrator->count; k++) {
    const double own = first ? 0 : integrator->sums[k].trials;
    const double need = 1.05 * need_of(integrator, goal, k);
    survey->wanted[k] =
        fmax(fmin(need - own, first ? fmax(need / 2, least_trials(integrator, k)) : 2 * own), 0);
    had += own;
    needed += fmax(need, own);
    wanted += survey->wanted[k];
  }
  if (!(needed <= MOST_TRIALS))
    return refuse_accuracy(goal, needed, error);
  for (int k = 0; k < integrator->count && first; k++)
    integrator->sums[k] = (WeightSums){0};
  const SamplingPass pass = {survey->wanted,
                             STREAM_INTEGRATION,
                             survey->next_task,
                             integrator->weigher.kind->most_trials,
                             survey_task,
                             take_task,
                             survey,
                             "integrating",
                             had / needed,
                             (had + wanted) / needed};
  return integrator_pass(integrator, &pass, error);
}

static sk_status check_grid(const Integrator *integrator, sk_error *error) {
  const double all = integrator_absolute(integrator);
  double outside = 0;
  for (int k = 0; k < integrator->count; k++)
    outside += integrator->sums[k].outside / fmax(integrator->sums[k].trials, 1);
  const Pdf *pdf = integrator->collision->pdf, *other = integrator->collision->other_pdf;
  if (outside == 0)
    return SK_OK;
  char text[900];
  snprintf(
      text, sizeof text,
      "%.3g%% of the cross section lies outside the grid of %s, which has x from %g and Q from "
      "%g to %g GeV",
      100 * outside / all, pdf->name, pdf->least_x, pdf->least_q, pdf->most_q);
  if (other)
    snprintf(text + strlen(text), sizeof text - strlen(text),
             ", or that of %s, which has x from %g and Q from %g to %g GeV", other->name,
             other->least_x, other->least_q, other->most_q);
  if (pdf->grid.extrapolator == PDF_ERROR || (other && other->grid.extrapolator == PDF_ERROR))
    return FAIL(error, SK_ERROR_KINEMATICS,
                "%s, and the set's Extrapolator forbids that: cut it away, or fix the scale", text);
  if (outside > 1e-4 * all)
    collision_warn(integrator->collision, "%s; there the densities are %s", text,
                   pdf->grid.extrapolator == PDF_NEAREST ? "frozen" : "extrapolated");
  return SK_OK;
}

static void warn_of_negative_densities(const Integrator *integrator) {
  const double all = integrator_absolute(integrator);
  const double negative = (1 - integrator_estimate(integrator).sigma / all) / 2;
  if (negative > 0.01 && integrator->collision->pdf && !integrator->collision->is_signed)
    collision_warn(integrator->collision,
                   "the densities of %s are negative here, and give %.0f%% of all weight that sign",
                   integrator->collision->info.pdf, 100 * negative);
}

static sk_status refuse_empty(const sk_collision *collision, sk_error *error) {
  const ClusterSettings *settings = &collision->clustering;
  return FAIL(error, SK_ERROR_KINEMATICS, "too few points of '%s' pass the cuts %s%s%s",
              collision->info.process, collision->info.cuts,
              settings->xqcut > 0 ? " and xqcut" : "",
              settings->least_factorisation > 0 ? " and reach least-factorisation-scale" : "");
}

static void start_spectra(const Survey *survey) {
  const Integrator *integrator = survey->integrator;
  for (u32 k = 0; k < (u32)integrator->count; k++) {
    const double mean = fabs(integrator->stages[k].ratio.mean), ratio = mean > 0 ? mean : 1;
    spectrum_of(survey, k, OF_WEIGHTS)->unit = ratio * weight_sums_mean_size(&integrator->sums[k]);
    spectrum_of(survey, k, OF_RATIOS)->unit = ratio;
    spectrum_of(survey, k, OF_GUESS_RATIOS)->unit = 1;
  }
}

static void choose_ceilings(const Survey *survey, double *ceilings) {
  Integrator *integrator = survey->integrator;
  spectra_ceilings(survey->spectra, integrator->sums, integrator->count, EXCESS, ceilings);
  /* Where many ratios are equal, rounding must not put some of them above their bound. */
  const double margin = 1 + 1e-6;
  for (u32 k = 0; k < (u32)integrator->count; k++)
    if (integrator->stages[k].reweighs)
      integrator->stages[k].ratio.bound =
          margin * spectrum_bound(spectrum_of(survey, k, OF_RATIOS),
                                  RATIO_EXCESS * integrator->sums[k].absolute);
}

/* A trial must go on if its exact weight could reach the ceiling. */
static sk_status sift_for_events(const Survey *survey, const double *ceilings, sk_error *error) {
  Integrator *integrator = survey->integrator;
  for (int k = 0; k < integrator->count; k++) {
    if (!integrand_is_sifted(&integrator->integrands[k]))
      continue;
    const double bound = spectrum_bound(spectrum_of(survey, (u32)k, OF_GUESS_RATIOS),
                                        GUESS_EXCESS * integrator->sums[k].absolute);
    const double margin = 1.1; /* for the ratios that the survey has not met */
    first_stage_set_ceiling(integrator, k,
                            ceilings[k] / (margin * bound * integrator->stages[k].ratio.bound));
    TRY(integrator_update(integrator, k, error));
  }
  return SK_OK;
}

static sk_status sift_for_survey(const Survey *survey, Goal goal, sk_error *error) {
  Integrator *integrator = survey->integrator;
  goal.events *=
      2; /* Where a surrogate pays, the ceilings are higher than integrator_need guesses. */
  for (int k = 0; k < integrator->count; k++)
    survey->wanted[k] = integrator_need(integrator, goal, k);
  TRY(first_stage_train(integrator, survey->wanted, AFTER_ADAPTATION, error));
  for (int k = 0; k < integrator->count; k++) {
    first_stage_aim(integrator, k, survey->spectra != NULL);
    if (!integrator->vanishes[k])
      TRY(integrator_update(integrator, k, error));
  }
  return SK_OK;
}

static sk_status run_passes(Survey *survey, Goal goal, double *ceilings, sk_error *error) {
  Integrator *integrator = survey->integrator;
  TRY(team_agree(&integrator->team, sift_for_survey(survey, goal, error), error));
  TRY(ratio_pilot_run(integrator, ceilings != NULL, survey->thresholds, error));
  if (ceilings)
    start_spectra(survey);
  TRY(run_pass(survey, goal, true, error));
  do
    TRY(run_pass(survey, goal, false, error));
  while (!is_finished(integrator, goal));
  if (integrator_estimate(integrator).sigma == 0)
    return refuse_empty(integrator->collision, error);
  if (ceilings) {
    choose_ceilings(survey, ceilings);
    TRY(team_agree(&integrator->team, sift_for_events(survey, ceilings, error), error));
  }
  warn_of_negative_densities(integrator);
  return check_grid(integrator, error);
}

sk_status survey_weights(Integrator *integrator, Goal goal, double *ceilings, sk_error *error) {
  const size_t count = (size_t)integrator->count;
  Survey survey = {integrator, ceilings ? calloc(SPECTRA * count, sizeof(Spectrum)) : NULL,
                   calloc(count, sizeof(double)), calloc(count, sizeof(double)),
                   calloc(count, sizeof(u32))};
  const bool allocated =
      survey.wanted && survey.thresholds && survey.next_task && (survey.spectra || !ceilings);
  sk_status status = team_agree(
      &integrator->team, allocated ? SK_OK : FAIL(error, SK_ERROR_MEMORY, "out of memory"), error);
  if (status == SK_OK && allocated)
    status = run_passes(&survey, goal, ceilings, error);
  free(survey.spectra);
  free(survey.wanted);
  free(survey.thresholds);
  free(survey.next_task);
  return status;
}
