#include "batch_checks.h"

#include "fixture.h"
#include "plan/batch.h"

#include <omp.h>

#define PROCESS "g g > t t~"
enum { RANDOM_WIDTH = 8, MOMENTA_WIDTH = 16 };

static const char *options[3];
static sk_plan *plan, *reference;
static sk_error error;

static bool in_float(void) {
  return strcmp(sk_plan_describe(plan)->precision, "float") == 0;
}

static double rounded(double x) {
  return in_float() ? (float)x : x;
}

/* A batch with all four buffers on the host, its events made at `place`. */
static sk_batch *run_chain(sk_plan *chosen, sk_place place, size_t events, uint64_t seed,
                           uint64_t first) {
  sk_batch *batch = fixture_batch(chosen, events);
  CHECK_OK(sk_batch_random(batch, place, seed, first, &error));
  CHECK_OK(sk_batch_rambo(batch, place, 1500, &error));
  for (sk_buffer buffer = SK_RANDOM; buffer <= SK_WEIGHTS; buffer++)
    CHECK_OK(sk_batch_copy(batch, buffer, place == SK_HOST ? SK_DEVICE : SK_HOST, &error));
  CHECK_OK(sk_batch_evaluate(batch, &error));
  CHECK_OK(sk_batch_copy(batch, SK_VALUES, SK_HOST, &error));
  return batch;
}

static void compare_events(const sk_batch *batch, size_t events, const sk_batch *expected,
                           size_t offset) {
  const size_t widths[] = {RANDOM_WIDTH, MOMENTA_WIDTH, 1, 1};
  for (sk_buffer buffer = SK_RANDOM; buffer <= SK_VALUES; buffer++) {
    double *ours = fixture_read(batch, buffer, events, widths[buffer]);
    double *theirs = fixture_numbers(events * widths[buffer]);
    CHECK_OK(sk_batch_read(expected, buffer, offset, events, theirs, &error));
    const double tolerance = buffer != SK_VALUES ? 0
                             : in_float()        ? 1e-3
                                                 : fixture_tolerance(plan, 1e-11);
    for (size_t i = 0; i < events * widths[buffer]; i++)
      CHECK_CLOSE(ours[i], buffer == SK_MOMENTA ? rounded(theirs[i]) : theirs[i], tolerance);
    free(ours);
    free(theirs);
  }
  const Paged momenta = batch->storage[SK_MOMENTA][SK_HOST].array;
  for (u64 padding = events; padding < round_up_to_page(events, momenta.page); padding++)
    CHECK(paged_load(momenta, padding, MOMENTA_WIDTH - 4) >= sk_plan_mass(plan, 3));
}

static void events_have_the_same_bits_for_any_shape_and_place(void) {
  const uint64_t seed = 0xFEDCBA9876543210U, first = (1ULL << 32) - 25;
  sk_batch *expected = run_chain(reference, SK_HOST, 1100, seed, first);
  const struct { size_t offset, events; } parts[] = {{0, 1}, {3, 42}, {25, 32}, {73, 1027}};
  for (size_t i = 0; i < LENGTH(parts); i++)
    for (sk_place place = SK_HOST; place <= SK_DEVICE; place++) {
      sk_batch *batch = run_chain(plan, place, parts[i].events, seed, first + parts[i].offset);
      compare_events(batch, parts[i].events, expected, parts[i].offset);
      sk_batch_destroy(batch);
    }
  sk_batch_destroy(expected);
}

static void values_do_not_depend_on_the_batch_size(void) {
  const size_t events = 512, sizes[] = {1, 16, 21, 32};
  double *momenta = fixture_momenta(plan, events);
  double *whole = fixture_numbers(events), *pieces = fixture_numbers(events);
  CHECK_OK(sk_evaluate(plan, events, momenta, whole, &error));
  for (size_t i = 0; i < LENGTH(sizes); i++) {
    memset(pieces, 0, events * sizeof *pieces);
    for (size_t first = 0; first < events; first += sizes[i]) {
      const size_t count = events - first < sizes[i] ? events - first : sizes[i];
      CHECK_OK(sk_evaluate(plan, count, momenta + first * MOMENTA_WIDTH, pieces + first, &error));
    }
    for (size_t event = 0; event < events; event++)
      CHECK(whole[event] > 0 && pieces[event] == whole[event]);
  }
  free(momenta);
  free(whole);
  free(pieces);
}

/* Enough for every step to use threads; for the slow interpreter, all but the statistics. */
static size_t threaded_events(void) {
  return strcmp(sk_plan_describe(plan)->backend, "ref") == 0 ? 10007 : 130003;
}

static sk_statistics statistics_with_threads(int threads) {
  const int before = omp_get_max_threads();
  omp_set_num_threads(threads);
  sk_plan *threaded = fixture_plan(PROCESS, options);
  omp_set_num_threads(before);
  CHECK(sk_plan_describe(threaded)->host_threads == threads);
  sk_batch *batch = run_chain(threaded, SK_HOST, threaded_events(), 7, 0);
  sk_statistics statistics = {0};
  for (sk_place place = SK_HOST; place <= SK_DEVICE; place++) {
    CHECK_OK(sk_batch_accumulate(batch, SK_VALUES, place, &statistics, &error));
    CHECK_OK(sk_batch_accumulate(batch, SK_WEIGHTS, place, &statistics, &error));
  }
  sk_batch_destroy(batch);
  sk_plan_destroy(threaded);
  return statistics;
}

static void statistics_have_the_same_bits_for_any_thread_count(void) {
  const sk_statistics one = statistics_with_threads(1), three = statistics_with_threads(3);
  CHECK(one.count == 4 * threaded_events() && one.abnormal == 0);
  CHECK(fixture_same_bits(&one, &three, sizeof one));
}

static void a_nan_is_counted_and_spares_its_neighbours(void) {
  const size_t events = 43, bad = events - 1; /* the last event is also the padding's model */
  double *momenta = fixture_momenta(plan, events), *clean = fixture_numbers(events);
  CHECK_OK(sk_evaluate(plan, events, momenta, clean, &error));
  for (int mu = 0; mu < 4; mu++)
    momenta[bad * MOMENTA_WIDTH + 8 + mu] = NAN;
  sk_batch *batch = fixture_batch(plan, events);
  CHECK_OK(sk_batch_write(batch, SK_MOMENTA, 0, events, momenta, &error));
  CHECK_OK(sk_batch_copy(batch, SK_MOMENTA, SK_DEVICE, &error));
  CHECK_OK(sk_batch_evaluate(batch, &error));
  sk_statistics statistics = {0};
  CHECK_OK(sk_batch_accumulate(batch, SK_VALUES, SK_DEVICE, &statistics, &error));
  CHECK(statistics.count == events - 1 && statistics.abnormal == 1);
  double sum = 0;
  for (size_t event = 0; event < bad; event++)
    sum += clean[event];
  CHECK_CLOSE(statistics.mean, sum / (double)bad, 1e-14);
  sk_batch_destroy(batch);
  free(momenta);
  free(clean);
}

static sk_statistics statistics_of(const double *numbers, size_t count, sk_buffer buffer,
                                   sk_place place, sk_statistics statistics) {
  sk_batch *batch = fixture_batch(plan, count);
  CHECK_OK(sk_batch_write(batch, buffer, 0, count, numbers, &error));
  CHECK_OK(sk_batch_copy(batch, buffer, SK_DEVICE, &error));
  CHECK_OK(sk_batch_accumulate(batch, buffer, place, &statistics, &error));
  sk_batch_destroy(batch);
  return statistics;
}

static void statistics_leave_out_what_is_not_finite(void) {
  const double numbers[] = {NAN, 2, INFINITY, 0, -4, -INFINITY, 6, 0, 8};
  for (sk_place place = SK_HOST; place <= SK_DEVICE; place++) {
    sk_statistics found = statistics_of(numbers, 1, SK_VALUES, place, (sk_statistics){0});
    CHECK(found.count == 0 && found.abnormal == 1 && found.mean == 0);
    found = statistics_of(numbers + 1, LENGTH(numbers) - 1, SK_VALUES, place, found);
    CHECK(found.count == 6 && found.abnormal == 3 && found.zeros == 2);
    CHECK(found.min == -4 && found.max == 8);
    CHECK_CLOSE(found.mean, 2, 1e-15);
    CHECK_CLOSE(found.squared_deviations, 96, 1e-15);
  }
}

static void a_small_spread_survives_a_large_mean_and_count(void) {
  const size_t count = 300001;
  double *numbers = fixture_numbers(count);
  for (size_t i = 0; i < count; i++)
    numbers[i] = 1e9 + (double)(i * 7 % count) / 65536; /* 7 and the count share no factor */
  const double n = (double)count, mean = 1e9 + (n - 1) / 2 / 65536;
  const double squared_deviations = n * (n * n - 1) / 12 / 65536 / 65536;
  for (sk_place place = SK_HOST; place <= SK_DEVICE; place++) {
    const sk_statistics earlier = {.count = UINT32_MAX, .mean = mean, .min = mean, .max = mean};
    const sk_statistics found = statistics_of(numbers, count, SK_WEIGHTS, place, earlier);
    CHECK(found.count == UINT32_MAX + (uint64_t)count);
    CHECK(found.min == 1e9 && found.max == 1e9 + (n - 1) / 65536);
    CHECK_CLOSE(found.mean, mean, 1e-15);
    CHECK_CLOSE(found.squared_deviations, squared_deviations, 1e-6);
  }
  free(numbers);
}

static void a_batch_too_large_is_refused(void) {
  const size_t sizes[] = {(size_t)1 << 44, SIZE_MAX / 128 + 2, SIZE_MAX};
  for (size_t i = 0; i < LENGTH(sizes); i++) {
    sk_batch *batch;
    CHECK_FAILS(sk_batch_create(plan, sizes[i], &batch, &error), SK_ERROR_MEMORY, "too large");
    CHECK(!batch);
  }
}

static void a_parameter_changes_without_a_new_kernel(void) {
  double *momenta = fixture_momenta(plan, 1), before, after;
  CHECK_OK(sk_evaluate(plan, 1, momenta, &before, &error));
  CHECK_OK(sk_plan_set_parameter(plan, "aS", 2 * 0.118, &error));
  CHECK_OK(sk_evaluate(plan, 1, momenta, &after, &error));
  CHECK_OK(sk_plan_set_parameter(plan, "aS", 0.118, &error));
  CHECK_CLOSE(after, 4 * before, in_float() ? 1e-6 : 1e-14);
  free(momenta);
}

void check_batches(const char *backend_option, const char *precision_option) {
  printf("== %s %s\n", backend_option, precision_option);
  options[0] = backend_option;
  options[1] = precision_option;
  plan = fixture_plan(PROCESS, options);
  reference = fixture_plan(PROCESS, OPTIONS("backend=ref"));
  RUN(events_have_the_same_bits_for_any_shape_and_place);
  RUN(values_do_not_depend_on_the_batch_size);
  RUN(statistics_have_the_same_bits_for_any_thread_count);
  RUN(a_nan_is_counted_and_spares_its_neighbours);
  RUN(statistics_leave_out_what_is_not_finite);
  RUN(a_small_spread_survives_a_large_mean_and_count);
  RUN(a_batch_too_large_is_refused);
  RUN(a_parameter_changes_without_a_new_kernel);
  sk_plan_destroy(plan);
  sk_plan_destroy(reference);
}
