/* Decides which integrands get a surrogate (phasespace/surrogate.h), collects its examples, and
 * sets its threshold. Each rank does so by itself: no result needs their surrogates to be the same.
 */
#include "integrate/integrator.h"

#include "support/side_by_side.h"
#include "surrogate/train.h"

#include <omp.h>

enum { LEAST_EXAMPLES = 3000, MOST_EXAMPLES = 24000, MOST_TRIALS_AN_EXAMPLE = 200, BLOCK = 512 };

/* ---- Costs, in operations of |M|^2 */

static double exact_cost(const Integrand *integrand) {
  return (double)integrand->group->plans[0]->info.operations;
}

/* Of a point that passes the cuts, without |M|^2. The sampler's operations are slow ones. */
static double trial_cost(const Integrand *integrand) {
  return 15000 + 250.0 * integrand->sampler.channels.splits;
}

/* An interference has no logarithm, and double-double is for peaks that the inputs cannot resolve.
 */
static bool may_have_surrogate(const Integrator *integrator, int k) {
  const Integrand *integrand = &integrator->integrands[k];
  const SurrogateUse use = integrator->collision->surrogate;
  if (use == SURROGATE_OFF || integrator->vanishes[k] || integrand->sampler.double_double ||
      process_has_squared_orders(&integrand->group->process))
    return false;
  return use == SURROGATE_ON || exact_cost(integrand) > 2 * trial_cost(integrand);
}

/* Returns the examples that are worth collecting before so many trials, or 0. About half of those
 * pass the cuts, and then one in thirty goes on. */
static int examples_for(const Integrator *integrator, int k, double trials) {
  const Integrand *integrand = &integrator->integrands[k];
  if (trials == 0 || !may_have_surrogate(integrator, k))
    return 0;
  const bool has_one = integrand_is_sifted(integrand);
  const double training = integrator->weigher.kind->training_cost / exact_cost(integrand);
  const double evaluations = trials / (has_one ? 60 : 2);
  const double examples = clamped(trials / 150, LEAST_EXAMPLES, MOST_EXAMPLES);
  const bool is_forced = integrator->collision->surrogate == SURROGATE_ON && !has_one;
  return is_forced || evaluations > 2 * (examples + training) ? (int)examples : 0;
}

/* ---- Examples */

static void list_peaks(const Group *group, double *surrogate) {
  int count = 0;
  for (const Pole *pole = group->poles.at; pole < group->poles.at + group->poles.count; pole++)
    if (pole->width > 0 && pole->mass != 0 && !(pole->legs & BEAM_LEGS) &&
        count < SURROGATE_PEAKS) {
      double *peak = surrogate + SURROGATE_FIRST_PEAK + PEAK_FIELDS * count++;
      peak[PEAK_LEGS] = pole->legs;
      peak[PEAK_MASS_SQUARED] = pole->mass * pole->mass;
      peak[PEAK_SPREAD] = pole->mass * pole->width;
    }
  surrogate[SURROGATE_PEAK_COUNT] = count;
}

typedef struct {
  _Alignas(64) double momenta[4 * MAX_LEGS * BLOCK];
  double frames[FRAME_NUMBERS * BLOCK], factor[BLOCK], alpha_s[BLOCK], outside[BLOCK];
  u32 trials[BLOCK];
} DrawnBlock;

/* Draws points on the host, whichever back end evaluates them. Their factors go to the weights. */
static void draw_examples(const Integrand *integrand, Series series, int wanted, Examples *examples,
                          Paged momenta, double *alpha_s) {
  const HostSampler *sampler = host_sampler_for(integrand);
  const SamplerTables tables = integrand_tables(integrand);
  DrawnBlock block;
  const Points points = {{block.momenta, momenta.width, MOST_LANES, 8},
                         {block.frames, FRAME_NUMBERS, MOST_LANES, 8}};
  for (u32 first = 0; examples->count < wanted && first < (u32)wanted * MOST_TRIALS_AN_EXAMPLE;
       first += BLOCK) {
    const u32 kept = sampler->draw(tables, series, first, BLOCK, points, block.trials);
    sampler->weigh(tables, points, (PointFactors){block.factor, block.alpha_s, block.outside},
                   kept);
    for (u32 k = 0; k < kept && examples->count < wanted; k++) {
      if (block.factor[k] == 0)
        continue;
      for (int number = 0; number < momenta.width; number++)
        paged_store(momenta, (u64)examples->count, number, paged_load(points.momenta, k, number));
      alpha_s[examples->count] = block.alpha_s[k];
      examples->weight[examples->count++] = fabs(block.factor[k]);
    }
  }
}

static sk_status collect(Arena *arena, const Integrator *integrator, Series series, int wanted,
                         Examples *examples, sk_error *error) {
  const Integrand *integrand = &integrator->integrands[series.group];
  const double *surrogate = integrand_surrogate(integrand);
  const int legs = integrand->sampler.legs,
            thread = omp_get_thread_num() % integrator->team.threads;
  const int inputs = FIXED_INPUTS(legs) + (int)surrogate[SURROGATE_PEAK_COUNT];
  *examples = (Examples){legs,
                         inputs,
                         0,
                         NEW(arena, double, (size_t)wanted *(size_t)inputs),
                         NEW(arena, double, wanted),
                         NEW(arena, double, wanted)};
  const Paged momenta = {NEW(arena, double, (size_t)wanted * 4 * (size_t)legs), 4 * legs, 1, 8};
  double *alpha_s = NEW(arena, double, wanted);
  draw_examples(integrand, series, wanted, examples, momenta, alpha_s);
  Kernel *kernel = &weigher_plan(&integrator->weigher, thread, (int)series.group)->kernel;
  const Job job = weigher_job(momenta, alpha_s, examples->value, (u32)examples->count);
  for (u64 first = 0; first < job.events; first += integrator->weigher.kind->least_trials) {
    const Job part = job_part(&job, first, integrator->weigher.kind->least_trials);
    TRY(team_poll(&integrator->team, thread, error));
    TRY(kernel->backend->run(kernel, &part, error));
  }
  examples->count = 0;
  for (u64 k = 0; k < job.events; k++) {
    const double value = examples->value[k], weight = examples->weight[k] * value;
    if (!(weight > 0 && isfinite(weight)))
      continue;
    surrogate_inputs(surrogate, legs, momenta, k, alpha_s[k],
                     examples->input + (ptrdiff_t)examples->count * inputs);
    examples->value[examples->count] = value;
    examples->weight[examples->count++] = weight;
  }
  return SK_OK;
}

/* ---- Training */

typedef struct {
  const Integrator *integrator;
  const double *trials;
  u32 round;
} Training;

/* The first threshold is the examples' mean weight, which lets about a third of the points go on.
 */
static sk_status train_in(Arena *arena, const Training *training, int k, int wanted,
                          sk_error *error) {
  if (setjmp(*arena->exhausted))
    return FAIL(error, SK_ERROR_MEMORY, "out of memory");
  const Integrator *integrator = training->integrator;
  const Integrand *integrand = &integrator->integrands[k];
  double *surrogate = integrand_surrogate(integrand), mean = 0;
  list_peaks(integrand->group, surrogate);
  const Series series = {integrator->seed, STREAM_EXAMPLES, (u32)k, training->round};
  Examples examples;
  TRY(collect(arena, integrator, series, wanted, &examples, error));
  if (examples.count < LEAST_EXAMPLES / 3)
    return SK_OK;
  surrogate_train(arena, &examples, integrator->seed, surrogate);
  for (int example = 0; example < examples.count; example++)
    mean += examples.weight[example] / examples.count;
  const double most_spread = 3; /* beyond which the guesses are of no use */
  surrogate[SURROGATE_THRESHOLD] = surrogate[SURROGATE_SPREAD] < most_spread ? mean : 0;
  surrogate[SURROGATE_LEAST_CHANCE] =
      fmin(0.1 * trial_cost(integrand) / exact_cost(integrand), 0.05);
  return SK_OK;
}

static sk_status train_one(const void *context, int k, sk_error *error) {
  const Training *training = context;
  const int wanted = examples_for(training->integrator, k, training->trials[k]);
  jmp_buf exhausted;
  Arena arena = {.exhausted = &exhausted};
  const sk_status status = wanted ? train_in(&arena, training, k, wanted, error) : SK_OK;
  arena_clear(&arena);
  return status;
}

sk_status first_stage_train(Integrator *integrator, const double *trials, u32 round,
                            sk_error *error) {
  return side_by_side(integrator->count, train_one, &(Training){integrator, trials, round}, error);
}

/* ---- Thresholds and sums */

/* As in ratio_pilot.c, the product of variance and cost is least where the threshold is the
 * weights' deviation, over the guesses' spread, times the root of the ratio of the costs. A second
 * stage takes the sifted weights as they are, which is as if that spread were 1. */
void first_stage_aim(Integrator *integrator, int k, bool for_ceilings) {
  const Integrand *integrand = &integrator->integrands[k];
  const WeightSums *sums = &integrator->sums[k];
  if (!integrand_is_sifted(integrand) || sums->absolute <= 0)
    return;
  double *surrogate = integrand_surrogate(integrand);
  const bool reweighs = integrator->stages[k].reweighs;
  const double spread = reweighs ? 1 : fmax(surrogate[SURROGATE_SPREAD], 0.1);
  const double best =
      weight_sums_deviation(sums) * sqrt(exact_cost(integrand) / trial_cost(integrand)) / spread;
  /* The largest weights must all go on, for the ceilings and for a steady variance. */
  const double typical = sums->squares / sums->absolute;
  const double most = typical * (for_ceilings ? (reweighs ? 1 : 3) : (reweighs ? 2 : 6));
  surrogate[SURROGATE_THRESHOLD] = fmax(fmin(best, most), weight_sums_mean_size(sums));
}

void first_stage_set_ceiling(Integrator *integrator, int k, double guess) {
  if (integrand_is_sifted(&integrator->integrands[k]) && guess > 0)
    integrand_surrogate(&integrator->integrands[k])[SURROGATE_THRESHOLD] = guess;
}

/* A trial's estimate is its guess g, plus (w - g) / p if it goes on with the chance p. Its mean is
 * the exact weight w, and it varies far less than w / p does. */
WeightSums first_stage_sums(const Integrand *integrand, const Weights *weights, u32 count) {
  const double *surrogate = integrand_surrogate(integrand);
  WeightSums sums = {.trials = count, .passed = weights->passed};
  for (u32 k = 0; k < count; k++) {
    const double guess = weights->guess[k];
    double estimate = guess;
    if (weights->marks[k] & TRIAL_WENT_ON) {
      const double chance = surrogate_chance(surrogate, guess);
      estimate += weights->weight[k] - guess / chance;
      sums.largest = fmax(sums.largest, fabs(weights->weight[k]) * chance);
    }
    const double size = guess < 0 ? -estimate : estimate;
    sums.sum += estimate;
    sums.squares += estimate * estimate;
    sums.absolute += size;
    sums.outside += (weights->marks[k] & TRIAL_OUTSIDE) * fabs(guess);
  }
  return sums;
}
