/* Decides which integrands get a surrogate (phasespace/surrogate.h), collects its examples, and
 * sets its threshold. Each rank does so by itself: no result needs their surrogates to be the same.
 */
#include "integrate/integrator.h"

#include "support/side_by_side.h"
#include "surrogate/train.h"

#include <omp.h>

enum { MOST_TRIALS_AN_EXAMPLE = 200, BLOCK = 512, FEWEST_USABLE = 1000 };

/* The range of the number of examples, for a guess of |M|^2 and for one of the whole weight. */
static const double LEAST_EXAMPLES[] = {3000, 16000}, MOST_EXAMPLES[] = {24000, 100000};

/* About so many points go on for each event. */
static const double GOING_ON[] = {3, 10};

/* ---- The costs of a point that passes the cuts, in operations of |M|^2. The sampler's own
 * operations are slow ones. */

static double exact_cost(const Integrand *integrand) {
  return (double)integrand->group->plans[0]->info.operations;
}

static double drawing_cost(const Integrand *integrand) {
  return 4000.0 * (integrand->sampler.legs - 2);
}

static double weighing_cost(const Integrand *integrand) {
  const bool is_on_gpu = integrand->group->plans[0]->kernel.request.machine.kind == MACHINE_GPU;
  return 8000 + (is_on_gpu ? 1200.0 : 250.0) * integrand->sampler.channels.splits;
}

static double cost_before(const Integrand *integrand, bool is_whole) {
  return drawing_cost(integrand) + (is_whole ? 0 : weighing_cost(integrand));
}

static double cost_after(const Integrand *integrand, bool is_whole) {
  return exact_cost(integrand) + (is_whole ? weighing_cost(integrand) : 0);
}

/* `points` pass the cuts for each event. */
static double cost_with(const Integrand *integrand, bool is_whole, double points) {
  return cost_before(integrand, is_whole) +
         cost_after(integrand, is_whole) * fmin(GOING_ON[is_whole] / points, 1);
}

/* Before there are sums, it assumes what is usual with many legs. */
static double passing_share(const WeightSums *sums) {
  return sums->trials > 0 ? sums->passed / sums->trials : 0.5;
}

static double points_an_event(const WeightSums *sums) {
  return sums->absolute > 0 ? 5 * sums->passed * (sums->squares / sums->absolute) / sums->absolute
                            : 100;
}

/* An interference has no logarithm, and double-double is for peaks that the inputs cannot resolve.
 */
static bool may_have_surrogate(const Integrator *integrator, int k) {
  const Integrand *integrand = &integrator->integrands[k];
  return integrator->collision->surrogate != SURROGATE_OFF && !integrator->vanishes[k] &&
         !integrand->sampler.double_double &&
         !process_has_squared_orders(&integrand->group->process);
}

/* Returns the examples that are worth collecting before so many trials, or 0. A guess of |M|^2 is
 * trained again if that could save a third of the points that go on. */
static int examples_for(const Integrator *integrator, int k, double trials, bool is_whole) {
  const Integrand *integrand = &integrator->integrands[k];
  if (trials == 0 || !may_have_surrogate(integrator, k))
    return 0;
  const double points = trials * passing_share(&integrator->sums[k]),
               each = points_an_event(&integrator->sums[k]);
  const double plain = cost_before(integrand, false) + exact_cost(integrand);
  const double with = cost_with(integrand, is_whole, each);
  const bool has_one = integrand_is_sifted(integrand);
  const double without = !has_one   ? plain
                         : is_whole ? cost_with(integrand, false, each)
                                    : cost_with(integrand, false, each / 1.5);
  /* A GPU waits for the cores that train, of which each group takes one. */
  const WeigherKind *kind = integrator->weigher.kind;
  const double price = plain + kind->training_cost / fmin(integrator->count, kind->trainers);
  const double saving = points * (without - with);
  const double examples =
      clamped(saving / (8 * price), LEAST_EXAMPLES[is_whole], MOST_EXAMPLES[is_whole]);
  const bool pays =
      (has_one && !is_whole ? with : 1.3 * with) < without && saving > 1.5 * examples * price;
  const SurrogateUse forced = is_whole ? SURROGATE_WEIGHT : SURROGATE_MATRIX_ELEMENT;
  const SurrogateUse use = integrator->collision->surrogate;
  return (use == SURROGATE_AUTO ? pays : use == forced) ? (int)examples : 0;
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

static KeptPoints room_for(Arena *arena, int legs, size_t count, int page) {
  return (KeptPoints){
      {{NEW(arena, double, count * 4 * (size_t)legs), 4 * legs, page, 8},
       {NEW(arena, double, count *FRAME_NUMBERS), FRAME_NUMBERS, page, 8}},
      {NEW(arena, double, count), NEW(arena, double, count), NEW(arena, double, count)},
      NEW(arena, u32, count)};
}

/* Draws and weighs points on the host, whichever back end evaluates them. `seen` gets them as the
 * surrogate will see them, which for the whole weight is before a pole scheme has moved them.
 * Returns their number, which may exceed `wanted` by a block. */
static u32 draw_examples(const Integrand *integrand, Series series, u32 wanted, KeptPoints block,
                         KeptPoints seen, KeptPoints weighed) {
  const HostSampler *sampler = host_sampler_for(integrand);
  const SamplerTables tables = integrand_tables(integrand);
  u32 count = 0;
  for (u32 first = 0; count < wanted && first < wanted * MOST_TRIALS_AN_EXAMPLE; first += BLOCK) {
    const u32 kept = sampler->draw(tables, series, first, BLOCK, block.points, block.trials);
    for (u32 k = 0; k < kept; k++)
      keep_point(seen, count + k, block, k, false);
    sampler->weigh(tables, block.points, block.factors, kept);
    for (u32 k = 0; k < kept; k++)
      keep_point(weighed, count + k, block, k, true);
    count += kept;
  }
  return count;
}

static sk_status collect(Arena *arena, const Integrator *integrator, Series series, u32 wanted,
                         Examples *examples, sk_error *error) {
  const Integrand *integrand = &integrator->integrands[series.group];
  const double *surrogate = integrand_surrogate(integrand);
  const bool is_whole = surrogate[SURROGATE_IS_WHOLE] > 0;
  const int legs = integrand->sampler.legs,
            thread = omp_get_thread_num() % integrator->team.threads;
  const int inputs = FIXED_INPUTS(legs) + (int)surrogate[SURROGATE_PEAK_COUNT];
  const KeptPoints seen = room_for(arena, legs, wanted + BLOCK, 1),
                   weighed = room_for(arena, legs, wanted + BLOCK, 1);
  const u32 count = draw_examples(integrand, series, wanted,
                                  room_for(arena, legs, BLOCK, MOST_LANES), seen, weighed);
  *examples = (Examples){legs,
                         inputs,
                         0,
                         NEW(arena, double, (size_t)count *(size_t)inputs),
                         NEW(arena, double, count),
                         NEW(arena, double, count)};
  Kernel *kernel = &weigher_plan(&integrator->weigher, thread, (int)series.group)->kernel;
  const Job job =
      weigher_job(weighed.points.momenta, weighed.factors.alpha_s, examples->value, count);
  for (u32 first = 0; first < count; first += integrator->weigher.kind->least_trials) {
    const Job part = job_part(&job, first, integrator->weigher.kind->least_trials);
    TRY(team_poll(&integrator->team, thread, error));
    TRY(kernel->backend->run(kernel, &part, error));
  }
  for (u32 k = 0; k < count; k++) {
    const double value = examples->value[k], weight = fabs(weighed.factors.factor[k]) * value;
    if (!(weight > 1e-200 && isfinite(weight)))
      continue;
    surrogate_inputs(surrogate, legs, is_whole ? seen : weighed, k,
                     examples->input + (ptrdiff_t)examples->count * inputs);
    examples->value[examples->count] = is_whole ? weight : value;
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
  const bool is_whole = training->round == AFTER_ADAPTATION;
  surrogate[SURROGATE_THRESHOLD] = 0;
  surrogate[SURROGATE_IS_WHOLE] = is_whole;
  list_peaks(integrand->group, surrogate);
  const Series series = {integrator->seed, STREAM_EXAMPLES, (u32)k, training->round};
  Examples examples;
  TRY(collect(arena, integrator, series, (u32)wanted, &examples, error));
  if (examples.count < FEWEST_USABLE)
    return SK_OK;
  surrogate_train(arena, &examples, integrator->seed, surrogate);
  for (int example = 0; example < examples.count; example++)
    mean += examples.weight[example] / examples.count;
  const double most_spread = 3; /* beyond which the guesses are of no use */
  surrogate[SURROGATE_THRESHOLD] = surrogate[SURROGATE_SPREAD] < most_spread ? mean : 0;
  surrogate[SURROGATE_LEAST_CHANCE] =
      fmin(0.1 * cost_before(integrand, is_whole) / cost_after(integrand, is_whole), 0.05);
  return SK_OK;
}

static sk_status train_one(const void *context, int k, sk_error *error) {
  const Training *training = context;
  const int wanted = examples_for(training->integrator, k, training->trials[k],
                                  training->round == AFTER_ADAPTATION);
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
  const bool reweighs = integrator->stages[k].reweighs, is_whole = integrand_sifts_early(integrand);
  const double spread = reweighs ? 1 : fmax(surrogate[SURROGATE_SPREAD], 0.1);
  const double best = weight_sums_deviation(sums) *
                      sqrt(cost_after(integrand, is_whole) / cost_before(integrand, is_whole)) /
                      spread;
  /* The largest weights must all go on, for the ceilings and for a steady variance. */
  const double typical = sums->squares / sums->absolute;
  const double most = typical * (for_ceilings ? 9 : 18) / GOING_ON[is_whole] / (reweighs ? 3 : 1);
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
    sums.absolute += fabs(guess);
    if (weights->marks[k] & TRIAL_WENT_ON) {
      const double chance = surrogate_chance(surrogate, guess), size = fabs(weights->weight[k]);
      estimate += weights->weight[k] - guess / chance;
      sums.absolute += size - fabs(guess) / chance;
      sums.outside += (weights->marks[k] & TRIAL_OUTSIDE) * size;
      sums.largest = fmax(sums.largest, size * chance);
    }
    sums.sum += estimate;
    sums.squares += estimate * estimate;
  }
  return sums;
}
