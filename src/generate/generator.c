/* Unweights trials by hit or miss. Each group of subprocesses has its own integrand, and gets a
 * number of trials in each round that is proportional to its ceiling. */
#include "generate/generator.h"

#include "generate/breakdowns.h"
#include "generate/complete.h"
#include "generate/grids.h"
#include "integrate/survivors.h"
#include "phasespace/backends/host_sampler.h"

#include <omp.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_TURNS = 16 };

/* A trial is kept with the probability |weight| / (trials * unit), where `trials` is its
 * integrand's number in a round. So every event stands for the same cross section, `unit`,
 * whichever integrand it comes from. */
struct Generator {
  Integrator integrator;
  double unit;
  double round_events; /* on average */
  int turns;           /* the rounds that each worker makes in one go */
  u32 trials[];        /* in a round, by integrand */
};

/* Chooses the unit and each integrand's trials. It aims at 64 rounds for the run, so that threads
 * can share them and the last one wastes few events. */
static sk_status size_rounds(Generator *generator, const double *ceilings, uint64_t events,
                             sk_error *error) {
  const Integrator *integrator = &generator->integrator;
  const double absolute = integrator_absolute(integrator);
  double highest = 0;
  for (int k = 0; k < integrator->count; k++)
    highest = fmax(highest, ceilings[k]);
  const double most_trials = 1 << 30, most_events = integrator->weigher.kind->most_round_events;
  const double round_events = fmin(fmax((double)events / 64, 16), most_events);
  generator->unit = fmax(absolute / round_events, highest / most_trials);
  generator->round_events = absolute / generator->unit;
  if ((double)events / generator->round_events > 1 << 30)
    return FAIL(error, SK_ERROR_LIMIT, "%llu events are more than one run of '%s' can make",
                (u64)events, integrator->collision->info.process);
  for (int k = 0; k < integrator->count; k++)
    generator->trials[k] = (u32)ceil(ceilings[k] / generator->unit / MOST_LANES) * MOST_LANES;
  return SK_OK;
}

static sk_status prepare(Generator *generator, sk_collision *collision, const Team *team,
                         GeneratorRequest request, double *ceilings, sk_error *error) {
  generator->turns = 1;
  const Goal goal = {request.accuracy, (double)request.events};
  TRY(integrator_start(&generator->integrator, collision, team, request.seed, true, error));
  TRY(grids_obtain(&generator->integrator, goal, ceilings, error));
  TRY(breakdowns_load(&generator->integrator, goal.events, error));
  return size_rounds(generator, ceilings, request.events, error);
}

sk_status generator_create(sk_collision *collision, const Team *team, GeneratorRequest request,
                           Generator **generator, sk_error *error) {
  const size_t groups = (size_t)collision->groups.count;
  Generator *created = calloc(1, sizeof *created + groups * sizeof(u32));
  double *ceilings = calloc(groups, sizeof *ceilings);
  sk_status status = team_agree(
      team, created && ceilings ? SK_OK : FAIL(error, SK_ERROR_MEMORY, "out of memory"), error);
  if (status == SK_OK && created && ceilings)
    status = prepare(created, collision, team, request, ceilings, error);
  free(ceilings);
  if (status == SK_OK)
    *generator = created;
  else
    generator_destroy(created);
  return status;
}

void generator_destroy(Generator *generator) {
  if (generator)
    integrator_destroy(&generator->integrator);
  free(generator);
}

void generator_survey(const Generator *generator, Round *survey) {
  const Integrator *integrator = &generator->integrator;
  *survey = (Round){.estimate = integrator_estimate(integrator),
                    .share_count = round_share_count(integrator->collision)};
  shares_estimate(integrator, survey->shares);
}

/* ---- One round */

typedef struct {
  const Generator *generator;
  int thread;
  Series series;
  Arena arena;
  ARRAY(KeptTrial) kept;
  Estimate estimate;
  Share shares[MAX_PROCESSES];
} RoundBuilder;

/* The trials of one integrand in a round. */
typedef struct {
  RoundBuilder *builder;
  Series series;
  double ceiling;
} Unweighting;

static void try_trial(const Unweighting *run, u32 trial, double weight,
                      const ClusteredTrial *clustered) {
  const double ratio = weight / run->ceiling;
  double uniform[4];
  series_uniforms(run->series, trial, USE_KEEPING, uniform);
  if (uniform[0] >= fabs(ratio))
    return;
  Arena *arena = &run->builder->arena;
  PUSH(arena, run->builder->kept,
       (KeptTrial){trial, copysign(fmax(fabs(ratio), 1), ratio), NULL,
                   clustered ? arena_copy(arena, clustered, sizeof *clustered) : NULL});
}

static void try_survivor(void *context, Survivor survivor) {
  const ClusteredTrial *clustered = survivor.clustered;
  try_trial(context, clustered->trial, clustered->ratio * survivor.stands_for, clustered);
}

/* With a second stage, the first unweighting has a threshold so low that a survivor's exact weight
 * seldom exceeds the ceiling on that account. */
static sk_status keep_trials(Unweighting *run, Trials trials, WeightSums *sums, sk_error *error) {
  const Integrator *integrator = &run->builder->generator->integrator;
  const SecondStage *stage = &integrator->stages[trials.series.group];
  const int thread = run->builder->thread;
  Weights weights;
  TRY(integrator_weigh(integrator, thread, trials, &weights, sums, error));
  if (stage->reweighs) {
    const FirstUnweighting first = {run->ceiling / stage->ratio.bound, try_survivor, run};
    return survivors_weigh(integrator, thread, trials, weights.weight, first, sums, error);
  }
  for (u32 k = 0; k < trials.count; k++)
    if (weights.weight[k] != 0)
      try_trial(run, trials.first + k, weights.weight[k], NULL);
  return SK_OK;
}

static sk_status try_integrand(RoundBuilder *builder, int integrand, sk_error *error) {
  const Generator *generator = builder->generator;
  const u32 all = generator->trials[integrand],
            most = generator->integrator.weigher.kind->most_trials;
  WeightSums sums = {0}, more;
  Trials trials = {builder->series, 0, 0};
  trials.series.group = (u32)integrand;
  for (; trials.first < all; trials.first += trials.count) {
    trials.count = all - trials.first < most ? all - trials.first : most;
    Unweighting run = {builder, trials.series, all * generator->unit};
    TRY(keep_trials(&run, trials, &more, error));
    weight_sums_merge(&sums, &more);
  }
  estimate_add(&builder->estimate, &sums);
  share_add(&builder->shares[generator->integrator.integrands[integrand].group->owner], &sums);
  return SK_OK;
}

/* Gives each kept trial a random position among the round's events, by a Fisher-Yates shuffle. A
 * run may use only the start of its last round, which must not favour any integrand. */
static void shuffle_places(RoundBuilder *builder, Event *events) {
  KeptTrial *kept = builder->kept.at;
  for (int k = 0; k < builder->kept.count; k++) {
    double uniform[4];
    series_uniforms(builder->series, (u64)k, USE_ORDER, uniform);
    const int other = (int)(uniform[0] * (k + 1));
    kept[k].event = kept[other].event;
    kept[other].event = &events[k];
  }
}

static sk_status fill_round(RoundBuilder *builder, Bytes *result, sk_error *error) {
  const Integrator *integrator = &builder->generator->integrator;
  int *ends = NEW(&builder->arena, int, integrator->count + 1);
  for (int k = 0; k < integrator->count; k++) {
    TRY(try_integrand(builder, k, error));
    ends[k + 1] = builder->kept.count;
  }
  result->size = sizeof(Round) + (size_t)builder->kept.count * sizeof(Event);
  Round *round = result->data = malloc(result->size);
  if (!round)
    return FAIL(error, SK_ERROR_MEMORY, "out of memory");
  round->estimate = builder->estimate;
  round->count = (uint64_t)builder->kept.count;
  round->share_count = round_share_count(integrator->collision);
  memcpy(round->shares, builder->shares, sizeof round->shares);
  shuffle_places(builder, round->events);
  for (int k = 0; k < integrator->count; k++) {
    Series series = builder->series;
    series.group = (u32)k;
    if (ends[k + 1] > ends[k])
      TRY(events_complete(integrator, builder->thread, series, builder->kept.at + ends[k],
                          (size_t)(ends[k + 1] - ends[k]), error));
    for (int place = ends[k]; place < ends[k + 1]; place++)
      builder->kept.at[place].event->process = integrator->integrands[k].group->owner;
  }
  return SK_OK;
}

static sk_status fill_round_or_run_out(RoundBuilder *builder, Bytes *result, sk_error *error) {
  jmp_buf exhausted;
  if (setjmp(exhausted))
    return FAIL(error, SK_ERROR_MEMORY, "out of memory");
  builder->arena.exhausted = &exhausted;
  const sk_status status = fill_round(builder, result, error);
  builder->arena.exhausted = NULL;
  return status;
}

/* ---- The team's rounds */

typedef struct {
  const Generator *generator;
  uint64_t first;
  RoundSink sink;
} Rounds;

static sk_status make_round(void *context, uint64_t task, int thread, Bytes *result,
                            sk_error *error) {
  const Rounds *rounds = context;
  const Series series = {rounds->generator->integrator.seed, STREAM_EVENTS, 0,
                         (u32)(rounds->first + task)};
  RoundBuilder builder = {.generator = rounds->generator, .thread = thread, .series = series};
  const sk_status status = fill_round_or_run_out(&builder, result, error);
  arena_clear(&builder.arena);
  TRY(status);
  return rounds->sink.pack ? rounds->sink.pack(rounds->sink.context, thread, result, error) : SK_OK;
}

static sk_status take_round(void *context, uint64_t task, Bytes result, sk_error *error) {
  (void)task;
  const Rounds *rounds = context;
  return rounds->sink.take(rounds->sink.context, result, error);
}

/* Workers wait for each other at the end of a call, so quick rounds come in several turns. Ranks
 * hold all results at once and must agree on their number, so they keep to one turn. */
sk_status generator_run(Generator *generator, uint64_t first, uint64_t missing, RoundSink sink,
                        sk_error *error) {
  const double quick_seconds = 0.4, start = omp_get_wtime();
  const Team *team = &generator->integrator.team;
  const double needed = ceil((double)missing / generator->round_events);
  Rounds rounds = {generator, first, sink};
  const Tasks tasks = {(uint64_t)fmax(fmin(needed, team->workers * generator->turns), 1),
                       make_round, take_round, &rounds, true};
  TRY(team_run(team, &tasks, error));
  if (team->ranks.count == 1 && omp_get_wtime() < start + quick_seconds &&
      generator->turns < MOST_TURNS)
    generator->turns *= 2;
  return SK_OK;
}
