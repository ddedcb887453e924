/* The parts of the hip back end that need neither ROCm nor a GPU. */
#include "backend/gpu/gpu.h"
#include "backend/hip/arch.h"
#include "backend/hip/code_object.h"
#include "fixture.h"
#include "plan/plan.h"
#include "system/spawn.h"

#include <elf.h>

#define PROCESS "e+ e- > mu+ mu-"

static sk_error error;

static void plans_keep_to_a_compute_unit(void) {
  const struct {
    const char *arch, *option;
    int wavefront;
  } cases[] = {{"arch=gfx90a", NULL, 64},
               {"arch=gfx1030", NULL, 32},
               {"arch=gfx1030", "wavefront=64", 64},
               {"arch=gfx1153", NULL, 32}};
  for (size_t i = 0; i < LENGTH(cases); i++) {
    sk_plan *plan =
        fixture_plan("g g > t t~ g", OPTIONS("backend=hip", cases[i].arch, cases[i].option));
    const sk_plan_info *info = sk_plan_describe(plan);
    CHECK(strcmp(info->backend, "hip") == 0 && strcmp(info->schedule, "staged") == 0);
    CHECK(info->warp_threads == cases[i].wavefront && info->page_events == cases[i].wavefront);
    CHECK(info->block_threads % cases[i].wavefront == 0 && info->block_threads <= 1024);
    CHECK(info->block_shared_bytes > 0 && info->block_shared_bytes <= 65536);
    sk_plan_destroy(plan);
  }
}

static void a_family_tells_what_a_chip_has(void) {
  const struct {
    const char *name;
    int wavefront, registers, lds_kib;
  } chips[] = {
      {"gfx902", 64, 65536, 64},    {"gfx90a", 64, 131072, 64},  {"gfx940", 64, 131072, 64},
      {"gfx941", 64, 131072, 64},   {"gfx950", 64, 131072, 160}, {"gfx1033", 32, 65536, 64},
      {"gfx1151", 32, 98304, 64},   {"gfx1153", 32, 65536, 64},  {"gfx1170", 32, 65536, 64},
      {"gfx1250", 32, 131072, 320}, {"gfx1310", 32, 65536, 64}};
  HipArch arch;
  for (size_t i = 0; i < LENGTH(chips); i++) {
    CHECK_OK(hip_arch_find(chips[i].name, 0, &arch, &error));
    CHECK_MESSAGE(strcmp(arch.name, chips[i].name) == 0 && arch.wavefront == chips[i].wavefront &&
                      arch.unit.registers == chips[i].registers &&
                      arch.unit.lds_bytes == chips[i].lds_kib << 10,
                  "%s has another unit", chips[i].name);
  }
  CHECK_FAILS(hip_arch_find("gfx1250", 64, &arch, &error), SK_ERROR_ARGUMENT, "of 32 only");
  const char *const unknown[] = {"gfx803", "gfx94", "gfx942 -O0", "gfx942:xnack-", "gfx2000", ""};
  for (size_t i = 0; i < LENGTH(unknown); i++)
    CHECK_FAILS(hip_arch_find(unknown[i], 0, &arch, &error), SK_ERROR_ARGUMENT, "unknown arch");
}

static void without_rocm_each_step_says_what_is_missing(void) {
  CHECK(setenv("SIGMAKIN_HIP", fixture_path("absent.so").text, 1) == 0);
  CHECK(setenv("SIGMAKIN_HIPRTC", fixture_path("absent.so").text, 1) == 0);
  CHECK_FAILS(sk_gpu_backend_available("hip", &error), SK_ERROR_NO_DEVICE, "the HIP runtime");
  CHECK_FAILS(sk_gpu_backend_available("cpu", &error), SK_ERROR_ARGUMENT, "runs on the host");
  CHECK_FAILS(sk_gpu_backend_available("rocm", &error), SK_ERROR_ARGUMENT, "cuda, hip");
  sk_plan *plan = fixture_plan(PROCESS, OPTIONS("backend=hip"));
  CHECK(strcmp(sk_plan_describe(plan)->arch, "gfx90a") == 0);
  const char *source;
  CHECK_OK(sk_plan_source(plan, &source, &error));
  CHECK(strstr(source, "amdgpu_waves_per_eu") && strstr(source, "sigmakin_kernel"));
  CHECK_FAILS(sk_plan_load(plan, &error), SK_ERROR_NO_DEVICE, "SIGMAKIN_HIP names");
  CHECK_FAILS(sk_plan_compile(plan, &error), SK_ERROR_COMPILER, "the HIP compiler");
  sk_plan_destroy(plan);
}

/* A runtime that only describes a GPU and remembers the thread's device. */
static const char mock_runtime[] =
    "#include <stdlib.h>\n#include <string.h>\n"
    "static int current = 3;\n"
    "int hipGetDevice(int *device) { *device = current; return 0; }\n"
    "int hipSetDevice(int device) { current = device; return 0; }\n"
    "int hipMemGetInfo(size_t *unused, size_t *all) { *unused = *all = 100 + current; return 0; }\n"
    "int hipInit(unsigned flags) { return flags; }\n"
    "int hipGetDeviceCount(int *count) { *count = 4; return 0; }\n"
    "const char *hipGetErrorString(int code) { return code == 2 ? \"mock is full\" : 0; }\n"
    "int hipGetDeviceProperties(char *properties, int device) {\n"
    "  strcpy(properties, device == 2 ? \"Third\" : \"Mock\");\n"
    "  *(size_t *)(properties + 264) = 32768;\n"
    "  strcpy(properties + 396, getenv(\"MOCK_ARCH\"));\n"
    "  return 0;\n"
    "}\n"
    "#define F(name) int hip##name(void) { return 2; }\n"
    "F(ModuleLoadData) F(ModuleUnload) F(ModuleGetFunction) F(FuncGetAttribute) F(Malloc) F(Free)\n"
    "F(ModuleLaunchKernel) F(StreamSynchronize) F(MemsetD8) F(HostMalloc) F(HostFree)\n"
    "F(MemcpyHtoD) F(MemcpyDtoH) F(MallocAsync) F(FreeAsync) F(MemsetD8Async)\n"
    "F(MemcpyHtoDAsync) F(MemcpyDtoHAsync) F(StreamCreateWithFlags) F(StreamDestroy)\n";

static void use_mock_runtime(void) {
  const Path source = fixture_file("mock.c", mock_runtime), library = fixture_path("mock.so");
  CompilerOutput log;
  CHECK_OK(spawn_compiler(OPTIONS("cc", "-shared", "-fPIC", source.text, "-o", library.text), NULL,
                          &log, &error));
  CHECK(setenv("SIGMAKIN_HIP", library.text, 1) == 0);
}

static void the_gpu_at_hand_decides_the_plan(void) {
  CHECK(setenv("MOCK_ARCH", "gfx1100:xnack-", 1) == 0);
  sk_plan *plan = fixture_plan("g g > t t~ g", OPTIONS("backend=hip"));
  const sk_plan_info *info = sk_plan_describe(plan);
  CHECK(strcmp(info->arch, "gfx1100") == 0 && info->warp_threads == 32);
  CHECK(info->block_shared_bytes <= 32768);
  CHECK_OK(kernel_connect(&plan->kernel, &error));
  CHECK(strcmp(info->device, "Mock") == 0);
  sk_plan_destroy(plan);

  plan = fixture_plan(PROCESS, OPTIONS("backend=hip", "arch=gfx90a"));
  CHECK_FAILS(sk_plan_load(plan, &error), SK_ERROR_NO_DEVICE,
              "the plan is for gfx90a, but the GPU, Mock, is gfx1100");
  sk_plan_destroy(plan);

  CHECK(setenv("MOCK_ARCH", "gfx803", 1) == 0);
  CHECK_FAILS(sk_gpu_backend_available("hip", &error), SK_ERROR_NO_DEVICE, "Mock, is gfx803");
}

static void the_caller_keeps_its_device(void) {
  CHECK(setenv("MOCK_ARCH", "gfx90a:sramecc+:xnack-", 1) == 0);
  sk_plan *plan = fixture_plan(PROCESS, OPTIONS("backend=hip"));
  CHECK_OK(kernel_connect(&plan->kernel, &error));
  size_t bytes;
  void *memory;
  CHECK_OK(gpu_place.available(&plan->kernel, &bytes, &error));
  CHECK(bytes == 100);
  CHECK_FAILS(gpu_place.allocate(&plan->kernel, 1, &memory, &error), SK_ERROR_MEMORY,
              "mock is full");
  int device;
  CHECK(((Gpu *)plan->kernel.state)->driver.current_device(&device) == 0 && device == 3);
  sk_plan_destroy(plan);
}

static void a_plan_works_on_the_gpu_that_it_names(void) {
  int count;
  CHECK_OK(sk_gpu_count("hip", &count, &error));
  CHECK(count == 4);
  CHECK_FAILS(sk_gpu_count("cpu", &count, &error), SK_ERROR_ARGUMENT, "runs on the host");
  sk_plan *plan = fixture_plan(PROCESS, OPTIONS("backend=hip", "device=2"));
  CHECK_OK(kernel_connect(&plan->kernel, &error));
  size_t bytes;
  CHECK_OK(gpu_place.available(&plan->kernel, &bytes, &error));
  CHECK(bytes == 102 && strcmp(sk_plan_describe(plan)->device, "Third") == 0);
  sk_plan_destroy(plan);

  CHECK_FAILS(sk_plan_create(PROCESS, OPTIONS("backend=hip", "device=4"), &plan, &error),
              SK_ERROR_NO_DEVICE, "there is no GPU 4: the HIP runtime sees 4");
  CHECK_FAILS(sk_plan_create(PROCESS, OPTIONS("backend=hip", "device=-1"), &plan, &error),
              SK_ERROR_ARGUMENT, "one GPU's number");
  CHECK_FAILS(sk_plan_create(PROCESS, OPTIONS("device=0"), &plan, &error), SK_ERROR_ARGUMENT,
              "not to cpu");
}

/* Two kernels. The first has an argument with a name that is also a key. */
static const char metadata[] = "\x81\256amdhsa.kernels\x92"
                               "\xde\x00\x05\xa5.args\x91\x81\xa5.name\xab.vgpr_count"
                               "\xbb.private_segment_fixed_size\xcd\x01\x10"
                               "\xab.vgpr_count\xcc\xf8\xb1.vgpr_spill_count\x43"
                               "\xaf.wavefront_size\x40"
                               "\x82\xab.vgpr_count\x09\xd9\x0f.wavefront_size\x40";

static void a_code_object_gives_registers_and_spills(void) {
  struct {
    Elf64_Ehdr header;
    Elf64_Phdr segment;
    Elf64_Nhdr note;
    char owner[8], body[(sizeof metadata + 2) / 4 * 4];
  } file = {{.e_ident = ELFMAG, .e_machine = EM_AMDGPU, .e_phnum = 1},
            {.p_type = PT_NOTE},
            {sizeof "AMDGPU", sizeof metadata - 1, 32},
            "AMDGPU",
            ""};
  memcpy(file.body, metadata, sizeof metadata - 1);
  file.header.e_phoff = sizeof file.header;
  file.segment.p_offset = sizeof file.header + sizeof file.segment;
  file.segment.p_filesz = sizeof file.note + sizeof file.owner + sizeof file.body;
  const size_t size = file.segment.p_offset + file.segment.p_filesz;
  const GpuUsage usage = code_object_usage((Bytes){&file, size});
  CHECK(usage.registers == 248 && usage.spill_bytes == 268 && usage.stack_bytes == 272);
  CHECK(usage.warp == 64);
  for (size_t shorter = 0; shorter < size; shorter++)
    CHECK(code_object_usage((Bytes){&file, shorter}).registers == -1);
  file.header.e_machine = EM_X86_64;
  CHECK(code_object_usage((Bytes){&file, size}).registers == -1);
}

int main(void) {
  RUN(a_code_object_gives_registers_and_spills);
  RUN(plans_keep_to_a_compute_unit);
  RUN(a_family_tells_what_a_chip_has);
  RUN(without_rocm_each_step_says_what_is_missing);
  use_mock_runtime();
  RUN(the_gpu_at_hand_decides_the_plan);
  RUN(the_caller_keeps_its_device);
  RUN(a_plan_works_on_the_gpu_that_it_names);
}
