/* Compiling for a GPU, which needs none. */
#include "backend/cuda/device.h"
#include "backend/cuda/nvrtc.h"
#include "backend/gpu/compile.h"
#include "fixture.h"

static Rtc nvrtc;
static sk_error error;

static void the_log_gives_registers_and_spills(void) {
  const GpuUsage usage = ptxas_usage(
      "ptxas info    : Function properties for sigmakin_kernel\n"
      "ptxas         .     712 bytes stack frame, 1040 bytes spill stores, 1368 bytes spill loads\n"
      "ptxas info    : Used 128 registers, used 1 barriers, 712 bytes cumulative stack size\n"
      "ptxas info    : Function properties for codelet\n"
      "ptxas         .     0 bytes stack frame, 8 bytes spill stores, 8 bytes spill loads\n");
  CHECK(usage.registers == 128 && usage.spill_bytes == 1048 && usage.stack_bytes == 712);
  CHECK(ptxas_usage("").registers == -1);
}

static void a_major_version_tells_what_a_gpu_has(void) {
  CudaArch arch;
  CHECK_OK(cuda_arch_find("sm_87", &arch, &error));
  CHECK(arch.capability == 87 && arch.block_shared == 163 << 10);
  CHECK_OK(cuda_arch_find("sm_88", &arch, &error));
  CHECK(arch.capability == 88 && arch.block_shared == 99 << 10);
  CHECK_FAILS(cuda_arch_find("sm_90a", &arch, &error), SK_ERROR_ARGUMENT, "unknown arch");
}

static void batch_kernels_use_no_local_memory(void) {
  const Request request = {
      .process = {.legs = MAX_LEGS, .incoming = 1}, .machine.page_events = 32, .real_bytes = 8};
  void *image;
  GpuUsage usage;
  CHECK_OK(gpu_compile_batch_kernels(&nvrtc, &request, &image, &usage, &error));
  CHECK(usage.registers > 0 && usage.stack_bytes == 0 && usage.spill_bytes == 0);
  free(image);
}

static void the_architecture_decides_between_machine_code_and_ptx(void) {
  const RtcJob job = {.name = "empty.cu", .source = "__global__ void empty() {}"};
  void *image;
  GpuUsage usage;
  CHECK_OK(rtc_compile(&nvrtc, &job, &image, &usage, &error));
  CHECK(memcmp(image, "\177ELF", 4) == 0 && usage.registers > 0);
  free(image);
  Rtc other;
  CHECK_OK(nvrtc_open(&other, 990, &error));
  CHECK_OK(rtc_compile(&other, &job, &image, &usage, &error));
  CHECK(strstr(image, ".entry") && usage.registers == -1);
  free(image);
  CHECK_FAILS(nvrtc_open(&other, 20, &error), SK_ERROR_COMPILER, "cannot compile for sm_20");
}

static void a_failure_shows_the_log(void) {
  const RtcJob job = {.name = "bad.cu", .source = "int x = undeclared;"};
  void *image;
  GpuUsage usage;
  CHECK_FAILS(rtc_compile(&nvrtc, &job, &image, &usage, &error), SK_ERROR_COMPILER, "undeclared");
}

static void the_register_cap_holds_and_is_cached(void) {
  const Path cache = fixture_cache("capped");
  int spill_bytes[2];
  for (int start = 0; start < 2; start++) {
    sk_plan *plan =
        fixture_plan("e+ e- > mu+ mu-", OPTIONS("backend=cuda", "arch=sm_80", "maxrregcount=32"));
    const sk_plan_info *info = sk_plan_describe(plan);
    CHECK(info->registers == -1 && info->page_events == 32 && strcmp(info->arch, "sm_80") == 0);
    CHECK_OK(sk_plan_compile(plan, &error));
    CHECK(info->registers > 0 && info->registers <= 32 && strstr(info->compiler, "NVRTC"));
    spill_bytes[start] = info->spill_bytes;
    CHECK(fixture_count_files(cache.text, "*-cuda", NULL) == 2);
    sk_plan_destroy(plan);
  }
  CHECK(spill_bytes[0] >= 0 && spill_bytes[0] == spill_bytes[1]);
}

static void kernels_with_both_types_compile(void) {
  const char *const precisions[] = {"precision=mixed", "precision=float-currents"};
  const char *const schedules[] = {"schedule=fused", "schedule=staged"};
  for (int k = 0; k < 4; k++) {
    sk_plan *plan = fixture_plan(
        "g g > t t~", OPTIONS("backend=cuda", "arch=sm_90", precisions[k / 2], schedules[k % 2]));
    CHECK_OK(sk_plan_compile(plan, &error));
    sk_plan_destroy(plan);
  }
}

static int registers_with(const char *process, const char *first, const char *second) {
  sk_plan *plan = fixture_plan(process, OPTIONS("backend=cuda", "arch=sm_90", first, second));
  CHECK_OK(sk_plan_compile(plan, &error));
  const int registers = sk_plan_describe(plan)->registers;
  sk_plan_destroy(plan);
  return registers;
}

static void design_switches_compile_and_free_registers(void) {
  const char *const fused = "g g > t t~", *const small = "e+ e- > mu+ mu-";
  const int usual = registers_with(fused, "parameters=literal", "layout=soa");
  CHECK(registers_with(fused, "max-private=32", "parameters=global") < usual * 3 / 4);
  CHECK(registers_with(fused, "wavefunctions=global", "layout=aos") < usual / 2);
  CHECK(registers_with(small, "tables=shared", "layout=soa") > 32);
  CHECK(registers_with(small, "tables=constant", "maxrregcount=32") <= 32);
  CHECK(registers_with(small, "split=on", "maxrregcount=32") <= 32);
}

int main(void) {
  RUN(the_log_gives_registers_and_spills);
  RUN(a_major_version_tells_what_a_gpu_has);
  const sk_status opened = nvrtc_open(&nvrtc, 90, &error);
  if (opened != SK_OK && strstr(error.message, "cannot find libnvrtc"))
    SKIP(error.message);
  CHECK_OK(opened);
  RUN(batch_kernels_use_no_local_memory);
  RUN(the_architecture_decides_between_machine_code_and_ptx);
  RUN(a_failure_shows_the_log);
  RUN(kernels_with_both_types_compile);
  RUN(design_switches_compile_and_free_registers);
  RUN(the_register_cap_holds_and_is_cached);
}
