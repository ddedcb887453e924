#include "tune/trial.h"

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
  MOST_CPU_EVENTS = 1 << 14 /* more would time the memory */
};

static const double batch_seconds = 0.005; /* beside this, a launch and its last blocks are short */
static const double turn_seconds = 0.01;

/* How far a right kernel's value may be from the interpreter's. */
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
    masses[leg >= plan->info.incoming] += sk_plan_mass(plan, leg);
  const double usual = 1500;
  return plan->info.incoming == 1 ? masses[0] : fmax(usual, 2 * fmax(masses[0], masses[1]));
}

static sk_status interpret_events(Yardstick *yardstick, const Options *options, sk_error *error) {
  Options exact;
  TRY(options_parse((const char *[]){"backend=ref", NULL}, &exact, error));
  exact.card = options->card;
  exact.ignored_blocks = options->ignored_blocks;
  exact.parameters = options->parameters;
  exact.widths = options->widths;
  sk_plan *interpreter;
  TRY(plan_create(yardstick->plan->info.process, &exact, &interpreter, error));
  const sk_status status = sk_evaluate(interpreter, (size_t)yardstick->checked_events,
                                       yardstick->momenta, yardstick->expected, error);
  sk_plan_destroy(interpreter);
  return status;
}

static bool agrees(double value, double expected, double within) {
  return fabs(value - expected) <= within * fabs(expected);
}

/* Where rounding brings even the default near the tolerance, it could fail a right candidate. */
static sk_status prepare_values(Yardstick *yardstick, const Options *options, sk_error *error) {
  sk_plan *plan = yardstick->plan;
  const double affordable = CHECKED_OPERATIONS / (double)plan->info.operations;
  const int events = (int)fmin(MOST_CHECKED_EVENTS, fmax(FEWEST_CHECKED_EVENTS, affordable));
  yardstick->checked_events = events;
  TRY(sk_rambo(plan, yardstick->sqrts, SEED, 0, (size_t)events, yardstick->momenta, NULL, error));
  TRY(interpret_events(yardstick, options, error));
  double values[MOST_CHECKED_EVENTS];
  TRY(sk_evaluate(plan, (size_t)events, yardstick->momenta, values, error));
  int poor = 0;
  for (int event = 0; event < events; event++)
    poor += yardstick->ill_conditioned[event] =
        !agrees(values[event], yardstick->expected[event], tolerance(plan) / 20);
  if (2 * poor > events)
    return FAIL(error, SK_ERROR_LIMIT,
                "no candidate can be checked: in %s, the default kernel of '%s' differs from the "
                "ref back end by more than %g in %d of %d events",
                plan->info.precision, plan->info.process, tolerance(plan) / 20, poor, events);
  return SK_OK;
}

static sk_status check_values(const Yardstick *yardstick, sk_plan *plan, sk_error *error) {
  double values[MOST_CHECKED_EVENTS];
  TRY(sk_evaluate(plan, (size_t)yardstick->checked_events, yardstick->momenta, values, error));
  for (int event = 0; event < yardstick->checked_events; event++)
    if (!yardstick->ill_conditioned[event] &&
        !agrees(values[event], yardstick->expected[event], tolerance(plan)))
      return FAIL(error, SK_ERROR_COMPILER, "wrong value: event %d gives %.12g, not %.12g", event,
                  values[event], yardstick->expected[event]);
  return SK_OK;
}

static sk_status count_valueless(sk_batch *batch, uint64_t *count, sk_error *error) {
  sk_statistics values = {0};
  TRY(sk_batch_accumulate(batch, SK_VALUES, SK_DEVICE, &values, error));
  *count = values.abnormal + values.zeros;
  return SK_OK;
}

/* A kernel that skips some of a full batch would look fast. Rounding may spoil a rare event. */
static sk_status check_batch(const Yardstick *yardstick, sk_batch *batch, sk_error *error) {
  const size_t rarely = 100000;
  uint64_t valueless;
  TRY(count_valueless(batch, &valueless, error));
  if (valueless > 2 * yardstick->valueless + yardstick->events / rarely)
    return FAIL(error, SK_ERROR_COMPILER, "wrong values: %llu of %zu are zero or not finite",
                (unsigned long long)valueless, yardstick->events);
  return SK_OK;
}

/* ---- Time */

double trial_clock(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

/* The caller destroys the batch, also after a failure. */
static sk_status make_batch(const Yardstick *yardstick, sk_plan *plan, sk_batch **batch,
                            sk_error *error) {
  TRY(sk_batch_create(plan, yardstick->events, batch, error));
  TRY(sk_batch_random(*batch, SK_DEVICE, SEED, 0, error));
  TRY(sk_batch_rambo(*batch, SK_DEVICE, yardstick->sqrts, error));
  return sk_batch_evaluate(*batch, error);
}

/* The quickest evaluation of a turn, since disturbances only add time. */
static sk_status take_turn(const Yardstick *yardstick, const sk_plan *plan, sk_batch *batch,
                           double *quickest, sk_error *error) {
  if (yardstick->hooks.batch_seconds) {
    *quickest = yardstick->hooks.batch_seconds(plan);
    return SK_OK;
  }
  *quickest = INFINITY;
  const double start = trial_clock();
  double before = start;
  do {
    TRY(sk_batch_evaluate(batch, error));
    const double after = trial_clock();
    *quickest = fmin(*quickest, after - before);
    before = after;
  } while (before - start < turn_seconds);
  return SK_OK;
}

static sk_status size_batch(Yardstick *yardstick, sk_error *error) {
  sk_plan *plan = yardstick->plan;
  const bool gpu = plan->info.warp_threads > 0;
  const size_t most = gpu ? MOST_GPU_EVENTS : MOST_CPU_EVENTS;
  yardstick->events = gpu ? FEWEST_GPU_EVENTS : FEWEST_CPU_EVENTS;
  for (;; yardstick->events *= 2) {
    TRY(make_batch(yardstick, plan, &yardstick->batch, error));
    double seconds = INFINITY;
    for (int turn = 0; turn < 3; turn++) { /* so that one delay does not end the growth */
      double more;
      TRY(take_turn(yardstick, plan, yardstick->batch, &more, error));
      seconds = fmin(seconds, more);
    }
    yardstick->rate = (double)yardstick->events / seconds;
    if (seconds >= batch_seconds || 2 * yardstick->events > most)
      return count_valueless(yardstick->batch, &yardstick->valueless, error);
    yardstick_release(yardstick);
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

/* The two take turns, so that a change of clock speed or load hits both. */
static sk_status race(const Yardstick *yardstick, const sk_plan *candidate, sk_batch *batch,
                      int turns, Timing *timing, sk_error *error) {
  double rates[MOST_TURNS], speedups[MOST_TURNS];
  int won = 0;
  for (int turn = 0; turn < turns; turn++) {
    double usual, own;
    TRY(take_turn(yardstick, yardstick->plan, yardstick->batch, &usual, error));
    TRY(take_turn(yardstick, candidate, batch, &own, error));
    rates[turn] = (double)yardstick->events / own;
    speedups[turn] = usual / own;
    won += own < usual;
  }
  *timing = (Timing){median(rates, turns), median(speedups, turns), won};
  return SK_OK;
}

/* ---- Both */

/* A team of threads waits for its slowest, so that any other load would drown the differences. */
static void use_one_thread(sk_plan *plan) {
  plan->kernel.host_threads = 1;
}

sk_status yardstick_prepare(Yardstick *yardstick, const Options *options, sk_error *error) {
  use_one_thread(yardstick->plan);
  yardstick->sqrts = choose_sqrts(yardstick->plan);
  TRY(prepare_values(yardstick, options, error));
  return size_batch(yardstick, error);
}

void yardstick_release(Yardstick *yardstick) {
  sk_batch_destroy(yardstick->batch);
  yardstick->batch = NULL;
}

sk_status trial_run(const Yardstick *yardstick, sk_plan *candidate, int turns, Timing *timing,
                    sk_error *error) {
  use_one_thread(candidate);
  if (yardstick->hooks.tamper)
    yardstick->hooks.tamper(candidate);
  TRY(check_values(yardstick, candidate, error));
  sk_batch *batch = NULL;
  sk_status status = make_batch(yardstick, candidate, &batch, error);
  if (status == SK_OK)
    status = check_batch(yardstick, batch, error);
  if (status == SK_OK)
    status = race(yardstick, candidate, batch, turns, timing, error);
  sk_batch_destroy(batch);
  return status;
}
