#include "emulator.h"

#include "backend/gpu/gpu.h"
#include "backend/reshape.inc"
#include "fixture.h"
#include "plan/plan.h"
#include "system/spawn.h"

#include <dlfcn.h>

enum { MOST_KERNELS = 64, ARGUMENTS = 7, ARGUMENT_BYTES = 2048, GUARD_BYTES = 4096, HEAD = 64 };

static sk_error error;

void *emulator_compile(Program *program) {
  static int compiled;
  const ProgramInfo *info = program_info(program);
  const char *source;
  CHECK_OK(program_source(program, &source, &error));
  Path name, file_flag, shared_flag, global_flag, kernels_flag = {"-DKERNELS=sigmakin_kernel"};
  CHECK(path_format(&name, "kernel%d.so", compiled++));
  const Path library = fixture_path(name.text);
  CHECK(path_format(&file_flag, "-DKERNEL_FILE=\"%s\"", fixture_file("kernel.cu", source).text));
  CHECK(path_format(&shared_flag, "-DSHARED_BYTES=%d", info->block_shared));
  CHECK(path_format(&global_flag, "-DGLOBAL_BYTES=%zu", info->block_global));
  for (int k = 0; k < info->split_kernels; k++) {
    const Path before = kernels_flag;
    CHECK(path_format(&kernels_flag, "%ssigmakin_phase%d,", k ? before.text : "-DKERNELS=", k));
  }
  CompilerOutput log;
  CHECK_OK(spawn_compiler(OPTIONS("cc", "-shared", "-fPIC", file_flag.text, shared_flag.text,
                                  global_flag.text, kernels_flag.text, "-xc",
                                  "tests/support/gpu_on_cpu.inc", "-lm", "-o", library.text),
                          NULL, &log, &error));
  void *handle = dlopen(library.text, RTLD_NOW);
  CHECK_MESSAGE(handle, "%s", dlerror());
  return handle;
}

/* ---- The driver, whose streams do their work at once */

typedef const char *LaunchOnCpu(int number, unsigned blocks, void **arguments);

/* A graph has its own copy of each launch's arguments. */
typedef struct {
  int number;
  unsigned blocks;
  char arguments[ARGUMENTS][ARGUMENT_BYTES];
} Recorded;

typedef struct {
  int count;
  Recorded launches[MOST_KERNELS];
} Graph;

static struct {
  const Kernel *kernel;
  void *library;
  LaunchOnCpu *launch;
  char functions[MOST_KERNELS], convert; /* only their addresses matter */
  Graph *capturing;
  int allocations;
  EmulatorCounts counts;
} driver;

/* New memory holds NaNs, and so does a guard after it. */
static int allocate(void **memory, size_t bytes) {
  char *block;
  CHECK(posix_memalign((void **)&block, HEAD, HEAD + bytes + GUARD_BYTES) == 0);
  memset(block, 0xff, HEAD + bytes + GUARD_BYTES);
  memcpy(block, &bytes, sizeof bytes);
  *memory = block + HEAD;
  driver.allocations++;
  return 0;
}

static int release(void *memory) {
  unsigned char *block = (unsigned char *)memory - HEAD;
  size_t bytes;
  memcpy(&bytes, block, sizeof bytes);
  for (size_t at = 0; at < GUARD_BYTES; at++)
    CHECK(block[HEAD + bytes + at] == 0xff);
  free(block);
  driver.allocations--;
  return 0;
}

static void run(int number, unsigned blocks, void **arguments) {
  const char *fault = driver.launch(number, blocks, arguments);
  CHECK_MESSAGE(!fault, "%s", fault);
}

static void record(Graph *graph, int number, unsigned blocks, void **arguments) {
  const ProgramInfo *info = program_info(driver.kernel->program);
  const size_t parameters = info->parameters == MEMORY_GLOBAL
                                ? sizeof(void *)
                                : (size_t)info->arguments * driver.kernel->request.real_bytes;
  CHECK(graph->count < MOST_KERNELS && parameters <= ARGUMENT_BYTES);
  Recorded *recorded = &graph->launches[graph->count++];
  recorded->number = number;
  recorded->blocks = blocks;
  for (int k = 0; k < ARGUMENTS; k++)
    memcpy(recorded->arguments[k], arguments[k],
           k == 0   ? sizeof(Paged)
           : k == 3 ? parameters
                    : sizeof(void *));
}

static int launch(void *function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                  unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                  void *stream, void **arguments, void **extra) {
  CHECK(grid_y * grid_z * block_y * block_z == 1 && !extra);
  if (function == &driver.convert) {
    for (u64 event = 0; event < *(u64 *)arguments[2]; event++)
      convert_event(*(Paged *)arguments[0], event, *(Paged *)arguments[1], event);
    return 0;
  }
  const ProgramInfo *info = program_info(driver.kernel->program);
  CHECK((int)block_x == info->block_threads && (int)shared_bytes == info->block_shared);
  const int number = (int)((char *)function - driver.functions);
  if (driver.capturing) {
    CHECK(stream);
    record(driver.capturing, number, grid_x, arguments);
  } else {
    driver.counts.direct_launches++;
    run(number, grid_x, arguments);
  }
  return 0;
}

static int capture_begin(void *stream, int mode) {
  CHECK(stream && mode == CAPTURE_RELAXED && !driver.capturing);
  allocate((void **)&driver.capturing, sizeof(Graph));
  driver.capturing->count = 0;
  return 0;
}

static int capture_end(void *stream, void **graph) {
  CHECK(stream && driver.capturing);
  *graph = driver.capturing;
  driver.capturing = NULL;
  driver.counts.recorded_graphs++;
  return 0;
}

static int graph_instantiate(void **instance, void *graph, unsigned long long flags) {
  CHECK(flags == 0);
  allocate(instance, sizeof(Graph));
  memcpy(*instance, graph, sizeof(Graph));
  return 0;
}

static int instance_launch(void *instance, void *stream) {
  (void)stream;
  Graph *graph = instance;
  for (Recorded *each = graph->launches; each < graph->launches + graph->count; each++) {
    void *arguments[ARGUMENTS];
    for (int k = 0; k < ARGUMENTS; k++)
      arguments[k] = each->arguments[k];
    run(each->number, each->blocks, arguments);
  }
  driver.counts.replayed_graphs++;
  return 0;
}

static int stream_create(void **stream, unsigned flags) {
  (void)flags;
  return allocate(stream, 1);
}

static int synchronise(void *stream) {
  (void)stream;
  return 0;
}

static int copy(void *to, const void *from, size_t bytes) {
  memcpy(to, from, bytes);
  return 0;
}

static int stream_copy(void *to, const void *from, size_t bytes, void *stream) {
  (void)stream;
  return copy(to, from, bytes);
}

static int stream_allocate(void **memory, size_t bytes, void *stream) {
  (void)stream;
  return allocate(memory, bytes);
}

static int stream_free(void *memory, void *stream) {
  (void)stream;
  return release(memory);
}

static int pinned_allocate(void **memory, size_t bytes, unsigned flags) {
  (void)flags;
  return allocate(memory, bytes);
}

static int fill(void *memory, unsigned char byte, size_t bytes) {
  memset(memory, byte, bytes);
  return 0;
}

static int memory_info(size_t *free_bytes, size_t *total_bytes) {
  *free_bytes = *total_bytes = 1 << 30;
  return 0;
}

static int current_device(int *device) {
  *device = 0;
  return 0;
}

static int select_device(int device) {
  return device;
}

sk_plan *emulator_plan(const char *process, const char *const *options) {
  sk_plan *plan = fixture_plan(process, options);
  Kernel *kernel = &plan->kernel;
  memset(&driver, 0, sizeof driver);
  driver.kernel = kernel;
  driver.library = emulator_compile(kernel->program);
  driver.launch = (LaunchOnCpu *)dlsym(driver.library, "launch_on_cpu");
  Gpu *gpu = kernel->state;
  gpu->driver = (GpuDriver){.capture_begin = capture_begin,
                            .capture_end = capture_end,
                            .graph_destroy = release,
                            .graph_instantiate = graph_instantiate,
                            .instance_launch = instance_launch,
                            .instance_destroy = release,
                            .current_device = current_device,
                            .select_device = select_device,
                            .launch = launch,
                            .stream_create = stream_create,
                            .stream_destroy = release,
                            .synchronise = synchronise,
                            .memory_info = memory_info,
                            .device_allocate = allocate,
                            .device_free = release,
                            .device_fill = fill,
                            .pinned_allocate = pinned_allocate,
                            .pinned_free = release,
                            .copy_to_device = copy,
                            .copy_to_host = copy,
                            .stream_allocate = stream_allocate,
                            .stream_free = stream_free,
                            .stream_to_device = stream_copy,
                            .stream_to_host = stream_copy};
  gpu->convert = &driver.convert;
  gpu->evaluate = driver.functions;
  gpu->phases = calloc(MOST_KERNELS, sizeof *gpu->phases);
  CHECK(driver.launch && gpu->phases && plan->info.kernels <= MOST_KERNELS);
  for (int k = 0; k < MOST_KERNELS; k++)
    gpu->phases[k] = driver.functions + k;
  gpu->connected = true;
  kernel->connected = kernel->compiled = kernel->loaded = true;
  return plan;
}

void emulator_destroy(sk_plan *plan) {
  sk_plan_destroy(plan);
  CHECK(driver.allocations == 0);
  dlclose(driver.library);
}

EmulatorCounts emulator_counts(void) {
  return driver.counts;
}
