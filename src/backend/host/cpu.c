/* The cpu back end. The C compiler makes a shared object of the kernel, in which each SIMD lane
 * computes one event. */
#include "backend/host/compiler.h"
#include "backend/host/host.h"
#include "backend/host/job.h"
#include "backend/host/redo.h"
#include "support/error.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* A thread takes pages worth about this many vector operations at a time: 0.01 ms or so. */
enum { CHUNK_OPERATIONS = 40000 };

typedef void KernelFunction(const void *momenta, void *values, const void *arguments,
                            void *workspace, unsigned long pages, const void *alpha_s,
                            void *breakdown);

typedef struct {
  HostBuild build;
  void *library;
  int memory_file; /* the memfd that the library was loaded from, or -1 */
  KernelFunction *function;
} Cpu;

static sk_status cpu_target(Kernel *kernel, const char *arch, sk_error *error) {
  const InstructionSet *set;
  TRY(instruction_set_find(arch, &set, error));
  const int lanes = set->vector_bytes / request_current_bytes(&kernel->request);
  kernel->request.machine = (Machine){
      .kind = MACHINE_CPU, .page_events = lanes, .vector_registers = set->vector_registers};
  snprintf(kernel->arch, sizeof kernel->arch, "%s", set->name);
  Cpu *cpu = kernel->state = calloc(1, sizeof *cpu);
  if (!cpu)
    return FAIL(error, SK_ERROR_MEMORY, "out of memory");
  cpu->build.instructions = set;
  cpu->memory_file = -1;
  cpu->build.compiler = strdup(host_compiler_name());
  return cpu->build.compiler ? SK_OK : FAIL(error, SK_ERROR_MEMORY, "out of memory");
}

static sk_status cpu_connect(Kernel *kernel, sk_error *error) {
  const Cpu *cpu = kernel->state;
  if (cpu->build.instructions->runs_here())
    return SK_OK;
  const InstructionSet *widest;
  TRY(instruction_set_find("", &widest, error));
  return FAIL(error, SK_ERROR_ARGUMENT, "this CPU lacks %s; the widest arch that it runs is %s",
              cpu->build.instructions->name, widest->name);
}

static sk_status cpu_compile(Kernel *kernel, sk_error *error) {
  HostBuild *build = &((Cpu *)kernel->state)->build;
  build->program = kernel->program;
  build->cache_folder = kernel->cache_folder;
  build->searches = !kernel->is_minor;
  TRY(program_source(kernel->program, &build->source, error));
  TRY(host_compile(build, error));
  snprintf(kernel->compiler, sizeof kernel->compiler, "%.*s",
           (int)strcspn(build->version.text, "\n"), build->version.text);
  return SK_OK;
}

/* The dynamic loader identifies a library by its path, /proc/self/fd/N. So the descriptor stays
 * open while the library is loaded, or another kernel could get the same path. */
static sk_status open_copy_in_memory(Cpu *cpu, const CacheEntry *entry, sk_error *error) {
  const int file = memfd_create("sigmakin-kernel", MFD_CLOEXEC);
  Path path;
  const bool copied = file >= 0 && file_append(file, entry->payload.data, entry->payload.size) &&
                      path_format(&path, "/proc/self/fd/%d", file);
  cpu->library = copied ? dlopen(path.text, RTLD_NOW | RTLD_LOCAL) : NULL;
  if (cpu->library) {
    cpu->memory_file = file;
    return SK_OK;
  }
  error_write(error,
              "cannot load the kernel '%s', nor a copy in memory: %s; XDG_CACHE_HOME must allow "
              "programs to run",
              entry->path.text, copied ? dlerror() : strerror(errno));
  if (file >= 0)
    close(file);
  return SK_ERROR_IO;
}

/* The cache's own file is tried first, since profilers can read its symbols. A copy in memory is
 * needed if the file system is mounted noexec, or if the path has a $, where the loader would
 * expand names such as $LIB. */
static sk_status open_library(Cpu *cpu, sk_error *error) {
  /* The entry is checked again, as any time may have passed since compiling. */
  CacheEntry entry;
  TRY(host_obtain(&cpu->build, &entry, error));
  if (!strchr(entry.path.text, '$'))
    cpu->library = dlopen(entry.path.text, RTLD_NOW | RTLD_LOCAL);
  const sk_status status = cpu->library ? SK_OK : open_copy_in_memory(cpu, &entry, error);
  free(entry.payload.data);
  return status;
}

static size_t workspace_bytes(const Kernel *kernel) {
  const Cpu *cpu = kernel->state;
  return (size_t)program_info(kernel->program)->workspace_reals *
         (size_t)cpu->build.instructions->vector_bytes;
}

static double page_nanoseconds(const Kernel *kernel) {
  return 0.4 * (double)program_info(kernel->program)->operations;
}

static sk_status cpu_load(Kernel *kernel, sk_error *error) {
  Cpu *cpu = kernel->state;
  if (!cpu->library)
    TRY(open_library(cpu, error));
  cpu->function = (KernelFunction *)dlsym(cpu->library, "sigmakin_kernel");
  if (!cpu->function)
    return FAIL(error, SK_ERROR_COMPILER, "cannot load the kernel: %s", dlerror());
  /* The workspaces are allocated now, so that the first batch takes no longer than the others. */
  Workspaces workspaces;
  TRY(workspaces_take(kernel, workspace_bytes(kernel), host_team(kernel, INFINITY), &workspaces,
                      error));
  pool_give_back(kernel, workspaces.buffer);
  return SK_OK;
}

static void compute_pages(const Kernel *kernel, const KernelArrays *arrays, void *workspace) {
  const Cpu *cpu = kernel->state;
  cpu->function(arrays->momenta.data, arrays->values.data, kernel->rounded_arguments, workspace,
                arrays->events / (u64)arrays->momenta.page, arrays->alpha_s.data,
                arrays->breakdown.data);
  if (kernel->judge)
    compute_pages(kernel->judge, arrays, workspace);
}

typedef struct {
  const Kernel *kernel;
  Paged momenta, values;
  Workspaces workspaces;
} Evaluation;

static void evaluate_pages(const void *context, u64 first, u64 pages) {
  const Evaluation *all = context;
  const u64 page = (u64)all->momenta.page;
  const KernelArrays arrays = {.events = pages * page,
                               .momenta = array_from(all->momenta, first * page),
                               .values = array_from(all->values, first * page)};
  compute_pages(all->kernel, &arrays, workspace_of_thread(&all->workspaces));
}

static sk_status cpu_evaluate(Kernel *kernel, Paged momenta, Paged values, u64 events,
                              sk_error *error) {
  const u64 pages = round_up_to_page(events, momenta.page) / (u64)momenta.page;
  const u64 chunk = CHUNK_OPERATIONS / (program_info(kernel->program)->operations + 1) + 1;
  const int team = pages > chunk ? host_team(kernel, (double)pages * page_nanoseconds(kernel)) : 1;
  Evaluation all = {.kernel = kernel, .momenta = momenta, .values = values};
  TRY(workspaces_take(kernel, workspace_bytes(kernel), team, &all.workspaces, error));
  host_parallel_for(team, pages, chunk, evaluate_pages, &all);
  pool_give_back(kernel, all.workspaces.buffer);
  const Job job = {.events = events, .array = {[JOB_MOMENTA] = momenta, [JOB_VALUES] = values}};
  return kernel->redo ? redo_doubtful(kernel->redo, &job, error) : SK_OK;
}

static sk_status cpu_run(Kernel *kernel, const Job *job, sk_error *error) {
  const HostKernel host = {compute_pages, workspace_bytes(kernel), page_nanoseconds(kernel)};
  TRY(host_run(kernel, host, job, error));
  return kernel->redo ? redo_doubtful(kernel->redo, job, error) : SK_OK;
}

static void cpu_destroy(Kernel *kernel) {
  Cpu *cpu = kernel->state;
  if (!cpu)
    return;
  if (cpu->library)
    dlclose(cpu->library);
  if (cpu->memory_file >= 0)
    close(cpu->memory_file);
  free(cpu->build.compiler);
  free(cpu);
}

const Backend cpu_backend = {.name = "cpu",
                             .target = cpu_target,
                             .connect = cpu_connect,
                             .compile = cpu_compile,
                             .load = cpu_load,
                             .evaluate = cpu_evaluate,
                             .run = cpu_run,
                             .destroy = cpu_destroy,
                             .place = {&host_place, &host_place}};
