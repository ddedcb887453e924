/* Batches on the host's back ends. */
#include "backend/host/instruction_set.h"
#include "backend/pool.h"
#include "batch_checks.h"
#include "fixture.h"
#include "plan/batch.h"

#include <omp.h>

static sk_error error;

static void every_instruction_set_agrees_or_is_refused(void) {
  const size_t events = 37;
  sk_plan *reference = fixture_plan("e+ e- > mu+ mu-", OPTIONS("backend=ref"));
  double *momenta = fixture_momenta(reference, events), *expected = fixture_numbers(events);
  CHECK_OK(sk_evaluate(reference, events, momenta, expected, &error));
  const char *const options[] = {"arch=sse2", "arch=avx2", "arch=avx512", "arch=neon"};
  for (size_t i = 0; i < LENGTH(options); i++) {
    const InstructionSet *set;
    sk_plan *plan;
    if (instruction_set_find(strchr(options[i], '=') + 1, &set, NULL) != SK_OK) {
      CHECK_FAILS(sk_plan_create("e+ e- > mu+ mu-", OPTIONS(options[i]), &plan, &error),
                  SK_ERROR_ARGUMENT, "unknown arch");
      continue;
    }
    plan = fixture_plan("e+ e- > mu+ mu-", OPTIONS(options[i]));
    CHECK(sk_plan_describe(plan)->page_events == set->vector_bytes / 8);
    CHECK_OK(sk_plan_compile(plan, &error));
    double *values = fixture_numbers(events);
    if (set->runs_here()) {
      double *own_momenta = fixture_momenta(plan, events);
      CHECK(fixture_same_bits(own_momenta, momenta, events * 16 * sizeof *momenta));
      free(own_momenta);
      CHECK_OK(sk_evaluate(plan, events, momenta, values, &error));
      for (size_t event = 0; event < events; event++)
        CHECK_CLOSE(values[event], expected[event], 1e-12);
    } else {
      CHECK_FAILS(sk_evaluate(plan, events, momenta, values, &error), SK_ERROR_ARGUMENT,
                  "this CPU lacks");
    }
    free(values);
    sk_plan_destroy(plan);
  }
  free(momenta);
  free(expected);
  sk_plan_destroy(reference);
}

static void common_numbers_give_the_mean_of_madgraph4gpu(void) {
  sk_plan *plan = fixture_plan("e+ e- > mu+ mu-", NULL);
  sk_batch *batch = fixture_batch(plan, 64 * 256);
  sk_statistics values = {0}, weights = {0};
  for (uint64_t iteration = 0; iteration < 4; iteration++) {
    CHECK_OK(sk_batch_random_common(batch, 20200805 + iteration, &error));
    CHECK_OK(sk_batch_rambo(batch, SK_HOST, 1500, &error));
    CHECK_OK(sk_batch_evaluate(batch, &error));
    CHECK_OK(sk_batch_accumulate(batch, SK_VALUES, SK_HOST, &values, &error));
    CHECK_OK(sk_batch_accumulate(batch, SK_WEIGHTS, SK_HOST, &weights, &error));
  }
  CHECK_NEAR(values.mean, 1.370140e-02, 5e-9);
  CHECK_NEAR(weights.mean, log(M_PI / 2), 1e-15);
  CHECK(weights.squared_deviations == 0);
  sk_batch_destroy(batch);
  sk_plan_destroy(plan);
}

static void a_long_list_goes_through_bounded_memory(void) {
  const size_t events = 600001;
  sk_plan *plan = fixture_plan("e+ e- > mu+ mu-", NULL);
  double *momenta = fixture_momenta(plan, events), *values = fixture_numbers(events + 1);
  CHECK_OK(sk_evaluate(plan, events, momenta, values, &error));
  CHECK(plan->kernel.pool.idle->bytes < (size_t)plan->info.host_threads << 16 &&
        values[events] == 0);
  const void *memory = plan->kernel.pool.idle->memory;
  for (size_t event = 0; event < events; event += 1000) {
    double alone;
    CHECK_OK(sk_evaluate(plan, 1, momenta + 16 * event, &alone, &error));
    CHECK(alone > 0 && values[event] == alone);
  }
  CHECK(plan->kernel.pool.idle->memory == memory);
  free(momenta);
  free(values);
  sk_plan_destroy(plan);
}

static void the_layout_is_aosoa_with_64_bit_indices(void) {
  const u64 events[] = {0, 5, 37, (1ULL << 27) + 3, (1ULL << 33) + 31};
  for (int page = 1; page <= 32; page *= 2)
    for (size_t i = 0; i < LENGTH(events); i++) {
      const u64 event = events[i], legs = 7, leg = 5, mu = 2, lanes = (u64)page;
      CHECK(paged_index((Paged){.width = 28, .page = page}, event, 22) ==
            ((event / lanes * legs + leg) * 4 + mu) * lanes + event % lanes);
    }
}

static int threads_after_a_batch(sk_plan *plan, size_t events) {
  sk_batch *batch = fixture_batch(plan, events);
  sk_statistics statistics = {0};
  CHECK_OK(sk_batch_random_common(batch, 1, &error));
  CHECK_OK(sk_batch_random(batch, SK_HOST, 1, 0, &error));
  CHECK_OK(sk_batch_rambo(batch, SK_HOST, 1500, &error));
  CHECK_OK(sk_batch_evaluate(batch, &error));
  CHECK_OK(sk_batch_accumulate(batch, SK_VALUES, SK_HOST, &statistics, &error));
  free(fixture_read(batch, SK_VALUES, events, 1));
  sk_batch_destroy(batch);
  return fixture_count_files("/proc/self/task", "*", NULL);
}

/* It must run first, as OpenMP keeps its threads. */
static void only_much_work_starts_threads(void) {
  const int before = fixture_count_files("/proc/self/task", "*", NULL); /* QEMU has one too */
  const int threads = omp_get_max_threads();
  omp_set_num_threads(3);
  sk_plan *plan = fixture_plan("g g > t t~", NULL);
  omp_set_num_threads(threads);
  CHECK(threads_after_a_batch(plan, 128) == before);
  CHECK(threads_after_a_batch(plan, 65536) == before + 2);
  sk_plan_destroy(plan);
}

int main(void) {
  RUN(only_much_work_starts_threads);
  check_batches("backend=ref", "precision=double");
  check_batches("backend=cpu", "precision=double");
  check_batches("backend=cpu", "precision=float");
  check_batches("backend=cpu", "precision=float-currents");
  RUN(every_instruction_set_agrees_or_is_refused);
  RUN(common_numbers_give_the_mean_of_madgraph4gpu);
  RUN(a_long_list_goes_through_bounded_memory);
  RUN(the_layout_is_aosoa_with_64_bit_indices);
}
