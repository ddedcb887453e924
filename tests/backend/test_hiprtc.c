/* Compiling for AMD's GPUs, which needs none. */
#include "backend/hip/hiprtc.h"
#include "fixture.h"

static sk_error error;

static sk_status open_for(const char *name, Rtc *rtc) {
  HipArch arch;
  CHECK_OK(hip_arch_find(name, 0, &arch, &error));
  return hiprtc_open(rtc, &arch, &error);
}

/* Whichever of these the installed hiprtc lacks would crash it. */
static void a_recent_architecture_compiles_or_is_refused(void) {
  const char *const names[] = {"gfx940",  "gfx942",  "gfx950",  "gfx94f",
                               "gfx1033", "gfx1153", "gfx1201", "gfx1250"};
  const RtcJob job = {.name = "empty.cu", .source = "__global__ void empty() {}"};
  for (size_t i = 0; i < LENGTH(names); i++) {
    Rtc rtc;
    const sk_status status = open_for(names[i], &rtc);
    if (status != SK_OK) {
      CHECK_FAILS(status, SK_ERROR_COMPILER, "is too old for gfx");
      continue;
    }
    void *image;
    GpuUsage usage;
    CHECK_OK(rtc_compile(&rtc, &job, &image, &usage, &error));
    CHECK(usage.warp == (names[i][3] == '9' ? 64 : 32));
    free(image);
  }
}

static void a_failure_shows_the_log(void) {
  const RtcJob job = {.name = "bad.cu", .source = "int x = undeclared;"};
  Rtc rtc;
  void *image;
  GpuUsage usage;
  CHECK_OK(open_for("gfx90a", &rtc));
  CHECK_FAILS(rtc_compile(&rtc, &job, &image, &usage, &error), SK_ERROR_COMPILER, "undeclared");
}

static void the_register_cap_holds_and_each_target_has_its_cache_entries(void) {
  const Path cache = fixture_cache("capped");
  const char *const targets[][2] = {{"arch=gfx90a", NULL},
                                    {"arch=gfx1030", "wavefront=64"},
                                    {"arch=gfx1030", "wavefront=32"},
                                    {"arch=gfx90a", "wavefront=64"}};
  const int entries[] = {2, 4, 6, 6};
  for (size_t i = 0; i < LENGTH(targets); i++) {
    sk_plan *plan = fixture_plan(
        "g g > t t~", OPTIONS("backend=hip", "maxrregcount=96", targets[i][0], targets[i][1]));
    const sk_plan_info *info = sk_plan_describe(plan);
    CHECK_OK(sk_plan_compile(plan, &error));
    CHECK_MESSAGE(info->registers > 80 && info->registers <= 96, "%d registers", info->registers);
    CHECK(info->spill_bytes > 0 && strstr(info->compiler, "hiprtc"));
    CHECK(fixture_count_files(cache.text, "*-hip", NULL) == entries[i]);
    sk_plan_destroy(plan);
  }
}

static void two_threads_may_compile_at_once(void) {
  fixture_cache("threads");
  const char *const processes[] = {"z > e+ e-", "w+ > e+ ve"};
#pragma omp parallel for num_threads(2) private(error)
  for (size_t i = 0; i < LENGTH(processes); i++) {
    sk_plan *plan = fixture_plan(processes[i], OPTIONS("backend=hip", "arch=gfx90a"));
    CHECK_OK(sk_plan_compile(plan, &error));
    sk_plan_destroy(plan);
  }
}

static void kernels_with_both_types_compile(void) {
  const char *const precisions[] = {"precision=mixed", "precision=float-currents"};
  const char *const schedules[] = {"schedule=fused", "schedule=staged"};
  for (int k = 0; k < 4; k++) {
    sk_plan *plan = fixture_plan(
        "g g > t t~", OPTIONS("backend=hip", "arch=gfx90a", precisions[k / 2], schedules[k % 2]));
    CHECK_OK(sk_plan_compile(plan, &error));
    sk_plan_destroy(plan);
  }
}

int main(void) {
  Rtc rtc;
  if (open_for("gfx90a", &rtc) != SK_OK && strstr(error.message, "cannot find"))
    SKIP(error.message);
  RUN(a_recent_architecture_compiles_or_is_refused);
  RUN(a_failure_shows_the_log);
  RUN(the_register_cap_holds_and_each_target_has_its_cache_entries);
  RUN(kernels_with_both_types_compile);
  RUN(two_threads_may_compile_at_once);
}
