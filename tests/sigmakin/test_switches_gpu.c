/* The design switches on an NVIDIA GPU. */
#include "fixture.h"
#include "job_checks.h"
#include "switch_checks.h"

#define CUDA "backend=cuda"
#define FUSED "g g > t t~"
#define STAGED "g g > t t~ g"

static _Thread_local sk_error error;

static const struct {
  const char *process, *options[6];
} cases[] = {{FUSED, {CUDA, "layout=aos"}},
             {FUSED, {CUDA, "layout=soa"}},
             {FUSED, {CUDA, "layout=aosoa:4"}},
             {FUSED, {CUDA, "layout=aosoa:256", "precision=float"}},
             {FUSED, {CUDA, "wavefunctions=shared"}},
             {FUSED, {CUDA, "wavefunctions=global"}},
             {FUSED, {CUDA, "max-private=32", "precision=mixed"}},
             {FUSED, {CUDA, "max-private=32", "wavefunctions=global", "precision=float-currents"}},
             {FUSED, {CUDA, "parameters=literal"}},
             {FUSED, {CUDA, "parameters=global"}},
             {FUSED, {CUDA, "graph=on"}},
             {FUSED, {CUDA, "split=on", "layout=soa", "precision=float"}},
             {STAGED, {CUDA, "layout=aos"}},
             {STAGED, {CUDA, "layout=soa"}},
             {STAGED, {CUDA, "wavefunctions=global"}},
             {STAGED, {CUDA, "parameters=literal"}},
             {STAGED, {CUDA, "parameters=global"}},
             {STAGED, {CUDA, "tables=shared"}},
             {STAGED, {CUDA, "tables=shared", "wavefunctions=global", "precision=float"}},
             {STAGED, {CUDA, "tables=constant"}},
             {STAGED, {CUDA, "split=on"}},
             {STAGED, {CUDA, "split=on", "graph=on", "parameters=global", "tables=constant"}},
             {"u u~ > t t~ g QED=2", {CUDA, "split=on", "parameters=literal"}},
             {"u u~ > t t~ g QED=2", {CUDA, "tables=shared", "parameters=global"}}};

/* All at once, which also shows that plans do not share their constants. */
static void batches_and_jobs_agree_with_ref(void) {
#pragma omp parallel for schedule(dynamic)
  for (size_t k = 0; k < LENGTH(cases); k++) {
    sk_plan *plan = fixture_plan(cases[k].process, cases[k].options);
    check_switched_plan(plan, 1001, SK_DEVICE);
    check_switched_plan(plan, 600, SK_HOST);
    sk_plan_destroy(plan);
  }
}

static void jobs_have_both_layouts_and_the_details(void) {
  const char *const layouts[] = {"layout=aos", "layout=soa", "layout=aosoa:8", "layout=aosoa:128"};
  const char *const others[] = {"split=on", "parameters=global", "graph=on",
                                "wavefunctions=global"};
#pragma omp parallel for
  for (size_t k = 0; k < LENGTH(layouts); k++) {
    sk_plan *plan = fixture_plan(FUSED, OPTIONS(CUDA, layouts[k], others[k]));
    check_jobs(plan, run_in_host_memory);
    sk_plan_destroy(plan);
  }
  check_threads(FUSED, OPTIONS(CUDA, "split=on", "graph=on", "parameters=global"));
}

static sk_statistics statistics_of(const char *const *options, size_t events) {
  sk_plan *plan = fixture_plan(FUSED, options);
  sk_batch *batch = fixture_batch(plan, events);
  sk_statistics values = {0};
  CHECK_OK(sk_batch_random(batch, SK_DEVICE, 1, 0, &error));
  CHECK_OK(sk_batch_rambo(batch, SK_DEVICE, 1500, &error));
  CHECK_OK(sk_batch_evaluate(batch, &error));
  CHECK_OK(sk_batch_accumulate(batch, SK_VALUES, SK_DEVICE, &values, &error));
  sk_batch_destroy(batch);
  sk_plan_destroy(plan);
  return values;
}

static void a_batch_beyond_one_launchs_workspace_has_the_same_mean(void) {
  const size_t events = 5000001;
  const sk_statistics usual = statistics_of(OPTIONS(CUDA), events);
  const char *const stores[] = {"wavefunctions=global", "split=on"};
  for (size_t k = 0; k < LENGTH(stores); k++) {
    const sk_statistics found =
        statistics_of(OPTIONS(CUDA, stores[k], "layout=soa", "graph=on"), events);
    CHECK(found.count == events && found.zeros == 0);
    CHECK_CLOSE(found.mean, usual.mean, 1e-12);
  }
}

int main(void) {
  fixture_need_backend("cuda");
  RUN(batches_and_jobs_agree_with_ref);
  RUN(jobs_have_both_layouts_and_the_details);
  RUN(a_batch_beyond_one_launchs_workspace_has_the_same_mean);
}
