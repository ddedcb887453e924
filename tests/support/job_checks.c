#include "job_checks.h"

#include "fixture.h"

#include <pthread.h>

enum { GUARD_BYTES = 1024, GUARD = 0xff, EVENTS = 261, THREADS = 4 };

static _Thread_local sk_error error;

void run_in_host_memory(sk_plan *plan, const sk_job *job, const size_t *bytes) {
  (void)bytes;
  CHECK_OK(sk_evaluate_job(plan, job, &error));
}

/* Plain doubles in JOB_MOMENTA's order; NULL where there are none. */
typedef struct {
  size_t events;
  double *array[JOB_ARRAYS];
  int width[JOB_ARRAYS];
} Events;

static void free_outputs(const Events *events) {
  for (int k = JOB_VALUES; k < JOB_ARRAYS; k++)
    free(events->array[k]);
}

/* Whatever the inputs leave, the unused lanes included, is NaN. */
static Paged make_array(const sk_plan *plan, const Events *events, sk_layout layout, int index,
                        size_t *bytes) {
  const sk_plan_info *info = sk_plan_describe(plan);
  const bool single = layout == SK_AOSOA && strcmp(info->precision, "float") == 0;
  const int page = layout == SK_AOSOA && index == JOB_MOMENTA ? info->page_events : 1;
  Paged array = {NULL, events->width[index], page, single ? 4 : 8};
  *bytes = array_bytes(array, events->events) + (index < JOB_VALUES ? 0 : GUARD_BYTES);
  if (!array.width)
    return array;
  CHECK(posix_memalign(&array.data, 64, *bytes) == 0);
  memset(array.data, GUARD, *bytes);
  for (size_t event = 0; event < events->events && index < JOB_VALUES; event++)
    for (int k = 0; k < array.width; k++)
      paged_store(array, event, k, events->array[index][event * array.width + k]);
  return array;
}

static double *read_output(Paged array, size_t events) {
  for (size_t at = 0; at < GUARD_BYTES; at++)
    CHECK(((unsigned char *)array.data)[array_bytes(array, events) + at] == GUARD);
  double *numbers = fixture_numbers(events * array.width);
  for (size_t at = 0; at < events * array.width; at++)
    numbers[at] = paged_load(array, at / array.width, (int)(at % array.width));
  return numbers;
}

enum { HELICITIES = 1, FLOWS = 2 };

static Events evaluate(sk_plan *plan, JobRunner *runner, sk_layout layout, size_t count,
                       double *momenta, double *alpha_s, int wanted) {
  Events events = {count, {momenta, alpha_s}, {4 * sk_plan_describe(plan)->legs, !!alpha_s, 1}};
  if (wanted & HELICITIES)
    CHECK_OK(sk_plan_helicities(plan, &events.width[JOB_HELICITIES], NULL, &error));
  if (wanted & FLOWS)
    CHECK_OK(sk_plan_colour_flows(plan, &events.width[JOB_FLOWS], NULL, &error));
  Paged arrays[JOB_ARRAYS];
  size_t bytes[JOB_ARRAYS];
  for (int k = 0; k < JOB_ARRAYS; k++)
    arrays[k] = make_array(plan, &events, layout, k, &bytes[k]);
  const sk_job job = {.size = sizeof job,
                      .events = count,
                      .layout = layout,
                      .momenta = arrays[JOB_MOMENTA].data,
                      .alpha_s = arrays[JOB_ALPHA_S].data,
                      .values = arrays[JOB_VALUES].data,
                      .helicities = arrays[JOB_HELICITIES].data,
                      .colour_flows = arrays[JOB_FLOWS].data};
  runner(plan, &job, bytes);
  for (int k = 0; k < JOB_ARRAYS; k++) {
    if (k >= JOB_VALUES && arrays[k].data)
      events.array[k] = read_output(arrays[k], count);
    free(arrays[k].data);
  }
  return events;
}

/* Each number within `tolerance` of its event's sum, which must be the value or 1. */
static void compare(const Events *found, const Events *expected, double tolerance) {
  for (int k = JOB_VALUES; k < JOB_ARRAYS; k++)
    for (size_t event = 0; event < found->events && found->array[k]; event++) {
      const double total = k == JOB_FLOWS ? 1 : expected->array[JOB_VALUES][event];
      CHECK(total > 0 && found->width[k] == expected->width[k]);
      double sum = 0;
      for (size_t at = event * found->width[k]; at < (event + 1) * found->width[k]; at++) {
        CHECK_NEAR(found->array[k][at], expected->array[k][at], tolerance * total);
        sum += found->array[k][at];
      }
      CHECK_CLOSE(sum, total, tolerance);
    }
  free_outputs(found);
}

static double *varied_alpha_s(size_t events) {
  double *alpha_s = fixture_numbers(events);
  for (size_t event = 0; event < events; event++)
    alpha_s[event] = 0.08 + 0.01 * (double)(event % 13);
  return alpha_s;
}

static void set_masses(sk_plan *plan, double z_mass) {
  CHECK_OK(sk_plan_set_parameter(plan, "MZ", z_mass, &error));
  CHECK_OK(sk_plan_set_parameter(plan, "WT", z_mass / 10, &error));
}

void check_jobs(sk_plan *plan, JobRunner *runner) {
  const sk_plan_info *info = sk_plan_describe(plan);
  printf("  %s: %s, %s, %s\n", info->process, info->backend, info->precision, info->schedule);
  const double tolerance = fixture_tolerance(plan, 1e-10);
  sk_plan *ref = fixture_plan(info->process, OPTIONS("backend=ref"));
  double *momenta = fixture_momenta(ref, EVENTS), *alpha_s = varied_alpha_s(EVENTS);
  /* In the second round, both kernels exist before the parameters change. */
  for (int round = 0; round < 2; round++) {
    set_masses(ref, round ? 120 : 91);
    set_masses(plan, round ? 120 : 91);
    double *strong = round ? NULL : alpha_s;
    Events expected =
        evaluate(ref, run_in_host_memory, SK_PLAIN, EVENTS, momenta, strong, HELICITIES | FLOWS);
    const struct {
      size_t events;
      int wanted;
    } cases[] = {{1, 0},          {64, 0},     {EVENTS, 0},
                 {1, HELICITIES}, {33, FLOWS}, {EVENTS, HELICITIES | FLOWS}};
    for (sk_layout layout = SK_PLAIN; layout <= SK_AOSOA; layout++)
      for (size_t k = 0; k < LENGTH(cases); k++) {
        const Events found =
            evaluate(plan, runner, layout, cases[k].events, momenta, strong, cases[k].wanted);
        compare(&found, &expected, tolerance);
      }
    free_outputs(&expected);
  }
  free(momenta);
  free(alpha_s);
  sk_plan_destroy(ref);
}

/* ---- alpha_s */

/* Of one point's values at alpha_s 0.2 and 0.1, in one job. */
static double ratio_for_double_alpha_s(const char *process, const char *backend,
                                       JobRunner *runner) {
  sk_plan *plan = fixture_plan(process, OPTIONS(backend));
  double momenta[2][16], alpha_s[] = {0.1, 0.2};
  for (int k = 0; k < 2; k++)
    CHECK_OK(sk_rambo(plan, 1500, 1, 0, 1, momenta[k], NULL, &error));
  const Events found = evaluate(plan, runner, SK_PLAIN, 2, (double *)momenta, alpha_s, 0);
  const double ratio = found.array[JOB_VALUES][1] / found.array[JOB_VALUES][0];
  free_outputs(&found);
  sk_plan_destroy(plan);
  return ratio;
}

static void check_mixed_orders(const char *process, const char *backend, JobRunner *runner) {
  const size_t events = 13;
  sk_plan *plan = fixture_plan(process, OPTIONS(backend));
  double *momenta = fixture_momenta(plan, events), *alpha_s = varied_alpha_s(events);
  const Events found = evaluate(plan, runner, SK_PLAIN, events, momenta, alpha_s, 0);
  for (size_t event = 0; event < events; event++) {
    double expected;
    CHECK_OK(sk_plan_set_parameter(plan, "aS", alpha_s[event], &error));
    CHECK_OK(sk_evaluate(plan, 1, momenta + event * found.width[JOB_MOMENTA], &expected, &error));
    CHECK(expected > 0);
    CHECK_CLOSE(found.array[JOB_VALUES][event], expected, 1e-12);
  }
  free_outputs(&found);
  free(momenta);
  free(alpha_s);
  sk_plan_destroy(plan);
}

void check_alpha_s(const char *backend, JobRunner *runner) {
  CHECK_CLOSE(ratio_for_double_alpha_s("g g > t t~", backend, runner), 4, 1e-14);
  CHECK(ratio_for_double_alpha_s("e+ e- > mu+ mu-", backend, runner) == 1);
  check_mixed_orders("u u~ > t t~ QED=2", backend, runner);
  check_mixed_orders("u d > u d g QED=2", backend, runner);
}

/* ---- Threads */

typedef struct {
  sk_plan *plan;
  uint64_t seed;
  Events values, breakdown;
  sk_statistics statistics;
} Worker;

static void *work(void *context) {
  Worker *worker = context;
  sk_plan *plan = worker->plan;
  const size_t events = 20 + 50 * worker->seed;
  double *momenta = fixture_numbers(events * 4 * sk_plan_describe(plan)->legs);
  CHECK_OK(sk_rambo(plan, 1500, worker->seed, 0, events, momenta, NULL, &error));
  /* Half of the threads start with each kernel. */
  for (uint64_t step = worker->seed; step < worker->seed + 8; step++) {
    Events *found = step % 2 ? &worker->breakdown : &worker->values;
    free_outputs(found);
    *found = evaluate(plan, run_in_host_memory, SK_PLAIN, events, momenta, NULL,
                      step % 2 ? HELICITIES : 0);
  }
  sk_batch *batch = fixture_batch(plan, events);
  CHECK_OK(sk_batch_random(batch, SK_DEVICE, worker->seed, 0, &error));
  CHECK_OK(sk_batch_rambo(batch, SK_DEVICE, 1500, &error));
  CHECK_OK(sk_batch_evaluate(batch, &error));
  CHECK_OK(sk_batch_accumulate(batch, SK_VALUES, SK_DEVICE, &worker->statistics, &error));
  sk_batch_destroy(batch);
  free(momenta);
  return NULL;
}

static void check_same_bits(const Events *a, const Events *b) {
  for (int k = JOB_VALUES; k < JOB_ARRAYS; k++)
    CHECK(!a->width[k] ||
          fixture_same_bits(a->array[k], b->array[k], a->events * a->width[k] * sizeof(double)));
  free_outputs(a);
  free_outputs(b);
}

void check_threads(const char *process, const char *const *options) {
  sk_plan *plan = fixture_plan(process, options);
  Worker workers[THREADS];
  pthread_t threads[THREADS];
  for (int k = 0; k < THREADS; k++) {
    workers[k] = (Worker){.plan = plan, .seed = (uint64_t)k};
    CHECK(pthread_create(&threads[k], NULL, work, &workers[k]) == 0);
  }
  for (int k = 0; k < THREADS; k++)
    CHECK(pthread_join(threads[k], NULL) == 0);
  for (int k = 0; k < THREADS; k++) {
    Worker alone = {.plan = plan, .seed = (uint64_t)k};
    work(&alone);
    CHECK(alone.statistics.mean > 0 && workers[k].statistics.mean == alone.statistics.mean);
    check_same_bits(&alone.values, &workers[k].values);
    check_same_bits(&alone.breakdown, &workers[k].breakdown);
  }
  sk_plan_destroy(plan);
}
