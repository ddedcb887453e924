#include "arrays/sample.h"

#include "support/bits.h"

#include <stdlib.h>
#include <string.h>

static bool pass_progress(const sk_progress *progress, void *context) {
  const sk_sample *sample = context;
  return !sample->progress || sample->progress(progress, sample->context);
}

static void update_estimate(sk_sample *sample) {
  const Estimate estimate = totals_estimate(&sample->totals);
  sample->info.sigma_pb = sample->collision->polarisation_factor * estimate.sigma;
  sample->info.error_pb = sample->collision->polarisation_factor * sqrt(estimate.variance);
}

static sk_status start(sk_sample *sample, const sk_generate_job *job, sk_error *error) {
  sk_collision *collision = sample->collision;
  TRY(event_weights_open(&sample->weights, collision, error));
  Team team = {
      .ranks = job->ranks, .progress = pass_progress, .context = sample, .last = &sample->last};
  TRY(team_start(&team, error));
  const GeneratorRequest request = {job->seed, job->events, job->accuracy};
  TRY(generator_create(collision, &team, request, &sample->generator, error));
  sample->progress = NULL;
  Round survey;
  generator_survey(sample->generator, &survey);
  totals_start(&sample->totals, &survey);
  sample->info = (sk_sample_info){.variations = sample->weights.ids.count,
                                  .ids = sample->weights.ids.at,
                                  .events_left = job->events};
  for (int k = 0; k < collision->groups.count; k++)
    sample->info.legs = larger(sample->info.legs, collision->groups.at[k].process.legs);
  update_estimate(sample);
  return SK_OK;
}

sk_status sample_create(sk_collision *collision, const sk_generate_job *job, sk_sample **sample,
                        sk_error *error) {
  if (typed_option(collision, OPTION_REWEIGHT_CARD))
    return FAIL(error, SK_ERROR_ARGUMENT, "a reweight card needs an event file");
  sk_sample *created = malloc(sizeof *created);
  if (!created)
    return FAIL(error, SK_ERROR_MEMORY, "out of memory");
  *created = (sk_sample){.collision = collision,
                         .totals = {.wanted = job->events},
                         .progress = job->progress,
                         .context = job->context};
  const sk_status status = start(created, job, error);
  if (status == SK_OK)
    *sample = created;
  else
    sample_destroy(created);
  return status;
}

void sample_destroy(sk_sample *sample) {
  if (!sample)
    return;
  generator_destroy(sample->generator);
  event_weights_close(&sample->weights);
  free(sample->waiting);
  free(sample);
}

static sk_status take_round(void *context, Bytes made, sk_error *error) {
  sk_sample *sample = context;
  const Round *round = made.data;
  if (totals_are_full(&sample->totals))
    return SK_OK;
  Event *more = realloc(sample->waiting, (sample->count + round->count + 1) * sizeof *more);
  if (!more)
    return FAIL(error, SK_ERROR_MEMORY, "out of memory");
  memcpy(more + sample->count, round->events, round->count * sizeof *more);
  sample->waiting = more;
  sample->count += round->count;
  totals_add(&sample->totals, round);
  update_estimate(sample);
  return SK_OK;
}

static void store_leg(const sk_block_job *job, size_t place, const EventLeg *leg) {
  if (job->momenta)
    memcpy(job->momenta + 4 * place, leg->momentum, sizeof leg->momentum);
  if (job->colours)
    memcpy(job->colours + 2 * place, leg->tags, sizeof leg->tags);
  if (job->pdg)
    job->pdg[place] = leg->pdg;
  if (job->helicities)
    job->helicities[place] = leg->helicity;
}

static void store_event(const sk_sample *sample, const sk_block_job *job, size_t row,
                        const Event *event) {
  static const EventLeg none;
  for (int leg = 0; leg < sample->info.legs; leg++)
    store_leg(job, row * (size_t)sample->info.legs + (size_t)leg,
              leg < event->leg_count ? &event->legs[leg] : &none);
  if (job->weights)
    job->weights[row] = event->weight;
  if (job->scales)
    job->scales[row] = event->scale;
  if (job->alpha_s)
    job->alpha_s[row] = event->alpha_s;
  if (job->processes)
    job->processes[row] = sample->collision->processes[event->process].info.number;
}

static size_t least(size_t a, size_t b) {
  return a < b ? a : b;
}

sk_status sample_next(sk_sample *sample, const sk_block_job *job, sk_error *error) {
  const Totals *totals = &sample->totals;
  const size_t columns = (size_t)sample->info.variations;
  for (size_t done = 0; done < job->events;) {
    if (sample->next == sample->count) {
      sample->next = sample->count = 0;
      TRY(generator_run(sample->generator, totals->rounds, totals->wanted - totals->events,
                        (RoundSink){NULL, take_round, sample}, error));
      continue;
    }
    const Event *events = sample->waiting + sample->next;
    const size_t count =
        least(least(job->events - done, sample->count - sample->next), sample->weights.batch);
    if (job->variations && columns) {
      TRY(event_weights_compute(&sample->weights, sample->weights.tables, events, count, error));
      event_weights_add(&sample->weights, sample->weights.tables);
      memcpy(job->variations + done * columns, sample->weights.tables->ratios,
             count * columns * sizeof(double));
    }
    for (size_t k = 0; k < count; k++)
      store_event(sample, job, done + k, &events[k]);
    sample->next += count;
    sample->info.events_left -= count;
    done += count;
  }
  event_weights_warn(&sample->weights, sample->collision);
  return SK_OK;
}
