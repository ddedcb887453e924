/* Checks candidate kernels against the interpreter, and times them on a batch of RAMBO events. */
#include "tune/trial.h"

#include "plan/batch.h"
#include "plan/evaluate.h"
#include "plan/rambo.h"
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
  SEED = 1,
  FEWEST_CHECKED_EVENTS = 10,
  CHECKED_OPERATIONS = 100000000,
  FEWEST_GPU_EVENTS = 1 << 12,
  MOST_GPU_EVENTS = 1 << 22,
  FEWEST_CPU_EVENTS = 1 << 5,
  MOST_CPU_EVENTS = 1 << 14 /* a larger batch would leave the cache, and measure memory bandwidth */
};

/* A batch that takes this long hides the cost of a launch, and of its last, partly idle blocks. */
static const double batch_seconds = 0.005;
static const double turn_seconds = 0.01;

static sk_status evaluate(sk_plan *plan, size_t events, const double *momenta, double *values,
                          sk_error *error) {
  return plan_evaluate(plan, &(sk_job){.events = events, .momenta = momenta, .values = values},
                       error);
}

/* Returns the relative difference from the interpreter that rounding can explain. */
static double tolerance(const sk_plan *plan) {
  const Request *request = &plan->kernel.request;
  if (request_current_bytes(request) == sizeof(float))
    return 2e-3;
  return request->narrowed == NARROW_COLOUR_SUM ? 2e-5 : 1e-9;
}

/* ---- Values */

static double choose_sqrts(const sk_plan *plan) {
  double masses[2] = {0, 0};
  for (int leg = 0; leg < plan->info.legs; leg++)
    masses[leg >= plan->info.incoming] += plan_mass(plan, leg);
  const double usual = 1500;
  return plan->info.incoming == 1 ? masses[0] : fmax(usual, 2 * fmax(masses[0], masses[1]));
}

static sk_status interpret_events(Baseline *baseline, const Options *options, sk_error *error) {
  Options exact;
  TRY(options_parse((const char *[]){"backend=ref", NULL}, &exact, error));
  exact.card = options->card;
  exact.ignored_blocks = options->ignored_blocks;
  exact.parameters = options->parameters;
  exact.widths = options->widths;
  sk_plan *interpreter;
  TRY(plan_create(baseline->plan->info.process, &exact, &interpreter, error));
  const sk_status status = evaluate(interpreter, (size_t)baseline->checked_events,
                                    baseline->momenta, baseline->expected, error);
  plan_destroy(interpreter);
  return status;
}

static bool agrees(double value, double expected, double within) {
  return fabs(value - expected) <= within * fabs(expected);
}

/* Draws the events to check, and evaluates them in the interpreter. An event in which even the
 * default kernel comes near the tolerance is marked as ill-conditioned and not checked, since it
 * could reject a correct candidate. */
static sk_status prepare_values(Baseline *baseline, const Options *options, sk_error *error) {
  sk_plan *plan = baseline->plan;
  const double affordable = CHECKED_OPERATIONS / (double)plan->info.operations;
  const int events = (int)fmin(MOST_CHECKED_EVENTS, fmax(FEWEST_CHECKED_EVENTS, affordable));
  baseline->checked_events = events;
  TRY(plan_rambo(plan, baseline->sqrts, SEED, 0, (size_t)events, baseline->momenta, NULL, error));
  TRY(interpret_events(baseline, options, error));
  double values[MOST_CHECKED_EVENTS];
  TRY(evaluate(plan, (size_t)events, baseline->momenta, values, error));
  int poor = 0;
  for (int event = 0; event < events; event++)
    poor += baseline->ill_conditioned[event] =
        !agrees(values[event], baseline->expected[event], tolerance(plan) / 20);
  if (2 * poor > events)
    return FAIL(error, SK_ERROR_LIMIT,
                "no candidate can be checked: in %s, the default kernel of '%s' differs from the "
                "ref back end by more than %g in %d of %d events",
                plan->info.precision, plan->info.process, tolerance(plan) / 20, poor, events);
  return SK_OK;
}

static sk_status check_values(const Baseline *baseline, sk_plan *plan, sk_error *error) {
  double values[MOST_CHECKED_EVENTS];
  TRY(evaluate(plan, (size_t)baseline->checked_events, baseline->momenta, values, error));
  for (int event = 0; event < baseline->checked_events; event++)
    if (!baseline->ill_conditioned[event] &&
        !agrees(values[event], baseline->expected[event], tolerance(plan)))
      return FAIL(error, SK_ERROR_COMPILER, "wrong value: event %d gives %.12g, not %.12g", event,
                  values[event], baseline->expected[event]);
  return SK_OK;
}

static sk_status count_valueless(sk_batch *batch, uint64_t *count, sk_error *error) {
  sk_statistics values = {0};
  TRY(batch_accumulate(batch, SK_VALUES, SK_DEVICE, &values, error));
  *count = values.abnormal + values.zeros;
  return SK_OK;
}

/* Checks that the candidate fills a whole batch, because a kernel that skipped events would look
 * fast. A few more zeros or NaNs than the default's are allowed, as rounding can cause them. */
static sk_status check_batch(const Baseline *baseline, sk_batch *batch, sk_error *error) {
  const size_t rarely = 100000;
  uint64_t valueless;
  TRY(count_valueless(batch, &valueless, error));
  if (valueless > 2 * baseline->valueless + baseline->events / rarely)
    return FAIL(error, SK_ERROR_COMPILER, "wrong values: %llu of %zu are zero or not finite",
                (unsigned long long)valueless, baseline->events);
  return SK_OK;
}

/* ---- Time */

double trial_clock(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

/* The caller destroys the batch, also after a failure. */
static sk_status make_batch(const Baseline *baseline, sk_plan *plan, sk_batch **batch,
                            sk_error *error) {
  TRY(batch_create(plan, baseline->events, batch, error));
  TRY(batch_random(*batch, SK_DEVICE, SEED, 0, error));
  TRY(batch_rambo(*batch, SK_DEVICE, baseline->sqrts, error));
  return batch_evaluate(*batch, error);
}

/* Evaluates the batch repeatedly for one turn, and gives the shortest time. Other load on the
 * machine can only add time, so the minimum is the best estimate. */
static sk_status take_turn(const Baseline *baseline, const sk_plan *plan, sk_batch *batch,
                           double *quickest, sk_error *error) {
  if (baseline->hooks.batch_seconds) {
    *quickest = baseline->hooks.batch_seconds(plan);
    return SK_OK;
  }
  *quickest = INFINITY;
  const double start = trial_clock();
  double before = start;
  do {
    TRY(batch_evaluate(batch, error));
    const double after = trial_clock();
    *quickest = fmin(*quickest, after - before);
    before = after;
  } while (before - start < turn_seconds);
  return SK_OK;
}

/* Doubles the batch until the default kernel takes batch_seconds on it, or it reaches its limit. */
static sk_status size_batch(Baseline *baseline, sk_error *error) {
  sk_plan *plan = baseline->plan;
  const bool gpu = plan->info.warp_threads > 0;
  const size_t most = gpu ? MOST_GPU_EVENTS : MOST_CPU_EVENTS;
  baseline->events = gpu ? FEWEST_GPU_EVENTS : FEWEST_CPU_EVENTS;
  for (;; baseline->events *= 2) {
    TRY(make_batch(baseline, plan, &baseline->batch, error));
    double seconds = INFINITY;
    /* Three turns, so that one delay does not stop the doubling. */
    for (int turn = 0; turn < 3; turn++) {
      double more;
      TRY(take_turn(baseline, plan, baseline->batch, &more, error));
      seconds = fmin(seconds, more);
    }
    baseline->rate = (double)baseline->events / seconds;
    if (seconds >= batch_seconds || 2 * baseline->events > most)
      return count_valueless(baseline->batch, &baseline->valueless, error);
    baseline_release(baseline);
  }
}

static int ascending(const void *left, const void *right) {
  const double a = *(const double *)left, b = *(const double *)right;
  return (a > b) - (a < b);
}

static double median(double *numbers, int count) {
  qsort(numbers, (size_t)count, sizeof *numbers, ascending);
  return numbers[count / 2];
}

/* Times the default and the candidate alternately, so that a change of clock speed or of load
 * affects both. */
static sk_status time_alternately(const Baseline *baseline, const sk_plan *candidate,
                                  sk_batch *batch, int turns, Timing *timing, sk_error *error) {
  double rates[MOST_TURNS], speedups[MOST_TURNS];
  int won = 0;
  for (int turn = 0; turn < turns; turn++) {
    double usual, own;
    TRY(take_turn(baseline, baseline->plan, baseline->batch, &usual, error));
    TRY(take_turn(baseline, candidate, batch, &own, error));
    rates[turn] = (double)baseline->events / own;
    speedups[turn] = usual / own;
    won += own < usual;
  }
  *timing = (Timing){median(rates, turns), median(speedups, turns), won};
  return SK_OK;
}

/* ---- Trials */

/* Kernels are timed on one thread. Several would wait for their slowest, so any other load on the
 * machine would hide the differences between kernels. */
static void use_one_thread(sk_plan *plan) {
  plan->kernel.host_threads = 1;
}

sk_status baseline_prepare(Baseline *baseline, const Options *options, sk_error *error) {
  use_one_thread(baseline->plan);
  baseline->sqrts = choose_sqrts(baseline->plan);
  TRY(prepare_values(baseline, options, error));
  return size_batch(baseline, error);
}

void baseline_release(Baseline *baseline) {
  batch_destroy(baseline->batch);
  baseline->batch = NULL;
}

sk_status trial_run(const Baseline *baseline, sk_plan *candidate, int turns, Timing *timing,
                    sk_error *error) {
  use_one_thread(candidate);
  if (baseline->hooks.tamper)
    baseline->hooks.tamper(candidate);
  TRY(check_values(baseline, candidate, error));
  sk_batch *batch = NULL;
  sk_status status = make_batch(baseline, candidate, &batch, error);
  if (status == SK_OK)
    status = check_batch(baseline, batch, error);
  if (status == SK_OK)
    status = time_alternately(baseline, candidate, batch, turns, timing, error);
  batch_destroy(batch);
  return status;
}
