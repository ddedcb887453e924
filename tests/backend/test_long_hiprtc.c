/* RAMBO and the benchmark's kernels compile for AMD's GPUs, and fit a compute unit. */
#include "backend/gpu/compile.h"
#include "backend/hip/hiprtc.h"
#include "fixture.h"
#include "plan/plan.h"

static sk_error error;

static GpuUsage process_usage(const Rtc *rtc, sk_plan *plan) {
  RtcJob job = {.name = "process.cu", .contract = true};
  void *image;
  GpuUsage usage;
  CHECK_OK(sk_plan_source(plan, &job.source, &error));
  CHECK_OK(rtc_compile(rtc, &job, &image, &usage, &error));
  free(image);
  return usage;
}

static void check_kernels(const Rtc *rtc, const HipArch *arch, sk_plan *plan) {
  const sk_plan_info *info = sk_plan_describe(plan);
  void *image;
  GpuUsage batch;
  CHECK_OK(gpu_compile_batch_kernels(rtc, &plan->kernel.request, &image, &batch, &error));
  free(image);
  CHECK(batch.warp == arch->wavefront && batch.registers > 0 && batch.stack_bytes == 0);

  const GpuUsage usage = process_usage(rtc, plan);
  printf("%-7s  wave %d  %-16s  %-6s  %3d threads  %2d events  %5d B LDS  %3d registers  %4d B "
         "spilled\n",
         arch->name, usage.warp, info->process, info->precision, info->block_threads,
         info->block_events, info->block_shared_bytes, usage.registers, usage.spill_bytes);
  fflush(stdout);
  CHECK(usage.warp == arch->wavefront && info->block_threads % usage.warp == 0);
  CHECK(usage.registers > 0 && usage.registers * info->block_threads <= arch->unit.registers);
  CHECK(info->block_shared_bytes <= 65536);
}

static void check_target(const char *name, int wavefront) {
  HipArch arch;
  Rtc rtc;
  CHECK_OK(hip_arch_find(name, wavefront, &arch, &error));
  if (hiprtc_open(&rtc, &arch, &error) != SK_OK && strstr(error.message, "cannot find"))
    SKIP(error.message);
  CHECK_OK(hiprtc_open(&rtc, &arch, &error));
  char arch_option[32], wavefront_option[32];
  snprintf(arch_option, sizeof arch_option, "arch=%s", name);
  snprintf(wavefront_option, sizeof wavefront_option, "wavefront=%d", wavefront);
  const char *const cases[][2] = {{"e+ e- > mu+ mu-", NULL},         {"g g > t t~", NULL},
                                  {"g g > t t~", "precision=float"}, {"g g > t t~ g", NULL},
                                  {"g g > t t~ g g", NULL},          {"g g > t t~ g g g", NULL}};
  for (size_t i = 0; i < LENGTH(cases); i++) {
    sk_plan *plan = fixture_plan(
        cases[i][0], OPTIONS("backend=hip", arch_option, wavefront_option, cases[i][1]));
    check_kernels(&rtc, &arch, plan);
    sk_plan_destroy(plan);
  }
}

static void a_process_that_lds_cannot_hold_compiles(void) {
  sk_plan *plan = fixture_plan("w+ w- > w+ w- z z z", OPTIONS("backend=hip", "arch=gfx90a"));
  CHECK(program_info(plan->kernel.program)->block_global > 65536);
  CHECK_OK(sk_plan_compile(plan, &error));
  sk_plan_destroy(plan);
}

int main(void) {
  check_target("gfx90a", 64);
  check_target("gfx1030", 32);
  check_target("gfx1030", 64);
  RUN(a_process_that_lds_cannot_hold_compiles);
}
