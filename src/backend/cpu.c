/* The cpu back end: the host compiler makes a shared object, whose SIMD lanes are events. */
#include "backend/cache.h"
#include "backend/host.h"
#include "backend/host_job.h"
#include "backend/instruction_set.h"
#include "backend/spawn.h"
#include "support/error.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A thread takes pages worth about this many vector operations at a time: 0.01 ms or so. */
enum { TASK_OPERATIONS = 40000 };

extern const char library_build_id[];

typedef void KernelFunction(const void *momenta, void *values, const void *arguments,
                            void *workspace, unsigned long pages, const void *alpha_s,
                            void *details);

typedef struct {
  const InstructionSet *instructions;
  char *compiler; /* its name or path */
  Output version;
  Program *program;
  const char *source; /* in plain C */
  void *library;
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
  cpu->instructions = set;
  const char *named = getenv("SIGMAKIN_CC");
  cpu->compiler = strdup(named && *named ? named : "cc");
  return cpu->compiler ? SK_OK : FAIL(error, SK_ERROR_MEMORY, "out of memory");
}

static sk_status cpu_connect(Kernel *kernel, sk_error *error) {
  const Cpu *cpu = kernel->state;
  if (cpu->instructions->runs_here())
    return SK_OK;
  const InstructionSet *widest;
  TRY(instruction_set_find("", &widest, error));
  return FAIL(error, SK_ERROR_ARGUMENT, "this CPU lacks %s; the widest arch that it runs is %s",
              cpu->instructions->name, widest->name);
}

static sk_status make_library(void *context, const char *folder, Bytes *library, sk_error *error) {
  const Cpu *cpu = context;
  const char *text = cpu->source;
  if (cpu->instructions->assembly)
    TRY(program_assembly(cpu->program, &text, error));
  const Bytes source = {(void *)text, strlen(text)};
  Path input, output;
  if (!path_format(&input, "%s/kernel.c", folder) ||
      !path_format(&output, "%s/kernel.so", folder) || !file_write(input.text, &source, 1))
    return FAIL(error, SK_ERROR_IO, "cannot write to the kernel cache in '%s' (XDG_CACHE_HOME): %s",
                folder, strerror(errno));

  const char *command[MAX_FLAGS + 5] = {cpu->compiler};
  int count = 1;
  for (const char *const *flag = cpu->instructions->flags; *flag; flag++)
    command[count++] = *flag;
  command[count++] = input.text;
  command[count++] = "-o";
  command[count] = output.text;
  Output log;
  TRY(spawn_compiler(command, folder, &log, error));

  Bytes made = {0};
  if (file_read(output.text, SIZE_MAX, &made) && strncmp(made.data, "\177ELF", 4) == 0) {
    *library = made;
    return SK_OK;
  }
  free(made.data);
  return FAIL(error, SK_ERROR_COMPILER, "the C compiler '%s' made no shared object", cpu->compiler);
}

static bool make_key(const Cpu *cpu, Bytes *key) {
  char *text = NULL;
  FILE *stream = open_memstream(&text, &key->size);
  if (!stream)
    return false;
  fprintf(stream, "%s\n%s\n", cpu->compiler, cpu->version.text);
  for (const char *const *flag = cpu->instructions->flags; *flag; flag++)
    fprintf(stream, "%s\n", *flag);
  /* The assembly takes long to find, and follows from the C and the library's code. */
  if (cpu->instructions->assembly)
    fprintf(stream, "%s\n", library_build_id);
  const bool written = fputs(cpu->source, stream) >= 0;
  const bool closed = fclose(stream) == 0;
  key->data = text;
  return written && closed;
}

static sk_status obtain_library(const Kernel *kernel, Path *path, sk_error *error) {
  Cpu *cpu = kernel->state;
  Recipe recipe = {
      .kind = "cpu", .make = make_library, .context = cpu, .folder = kernel->cache_folder};
  CacheEntry entry;
  const sk_status status = make_key(cpu, &recipe.key)
                               ? cache_obtain(&recipe, &entry, error)
                               : FAIL(error, SK_ERROR_MEMORY, "out of memory");
  free(recipe.key.data);
  TRY(status);
  free(entry.payload.data);
  *path = entry.path;
  return SK_OK;
}

static sk_status cpu_compile(Kernel *kernel, sk_error *error) {
  Cpu *cpu = kernel->state;
  TRY(spawn_compiler((const char *[]){cpu->compiler, "--version", NULL}, NULL, &cpu->version,
                     error));
  cpu->program = kernel->program;
  TRY(program_source(kernel->program, &cpu->source, error));
  Path path;
  TRY(obtain_library(kernel, &path, error));
  snprintf(kernel->compiler, sizeof kernel->compiler, "%.*s", (int)strcspn(cpu->version.text, "\n"),
           cpu->version.text);
  return SK_OK;
}

static size_t workspace_bytes(const Kernel *kernel) {
  const Cpu *cpu = kernel->state;
  return (size_t)program_info(kernel->program)->workspace_reals *
         (size_t)cpu->instructions->vector_bytes;
}

static double page_nanoseconds(const Kernel *kernel) {
  return 0.4 * (double)program_info(kernel->program)->operations;
}

static sk_status cpu_load(Kernel *kernel, sk_error *error) {
  Cpu *cpu = kernel->state;
  /* The entry is checked again, as any time may have passed since compiling. */
  Path path;
  TRY(obtain_library(kernel, &path, error));
  if (!cpu->library)
    cpu->library = dlopen(path.text, RTLD_NOW | RTLD_LOCAL);
  if (!cpu->library)
    return FAIL(error, SK_ERROR_IO,
                "cannot load the kernel: %s; XDG_CACHE_HOME must allow programs to run", dlerror());
  cpu->function = (KernelFunction *)dlsym(cpu->library, "sigmakin_kernel");
  if (!cpu->function)
    return FAIL(error, SK_ERROR_COMPILER, "cannot load the kernel: %s", dlerror());
  /* Allocated now, so that the first batch takes no longer than the others. */
  Workspaces workspaces;
  TRY(workspaces_take(kernel, workspace_bytes(kernel), host_team(kernel, INFINITY), &workspaces,
                      error));
  pool_give_back(kernel, workspaces.block);
  return SK_OK;
}

typedef struct {
  const Kernel *kernel;
  Paged momenta, values;
  Workspaces workspaces;
} Evaluation;

static void evaluate_pages(const void *context, u64 first, u64 pages) {
  const Evaluation *all = context;
  const Cpu *cpu = all->kernel->state;
  const u64 event = first * (u64)all->momenta.page;
  cpu->function(array_from(all->momenta, event).data, array_from(all->values, event).data,
                all->kernel->rounded_arguments, workspace_of_thread(&all->workspaces), pages, NULL,
                NULL);
}

static sk_status cpu_evaluate(Kernel *kernel, Paged momenta, Paged values, u64 events,
                              sk_error *error) {
  const u64 pages = round_up_to_page(events, momenta.page) / (u64)momenta.page;
  const u64 task = TASK_OPERATIONS / (program_info(kernel->program)->operations + 1) + 1;
  const int team = pages > task ? host_team(kernel, (double)pages * page_nanoseconds(kernel)) : 1;
  Evaluation all = {.kernel = kernel, .momenta = momenta, .values = values};
  TRY(workspaces_take(kernel, workspace_bytes(kernel), team, &all.workspaces, error));
  host_share(team, pages, task, evaluate_pages, &all);
  pool_give_back(kernel, all.workspaces.block);
  return SK_OK;
}

static void compute_pages(const Kernel *kernel, const KernelArrays *arrays, void *workspace) {
  const Cpu *cpu = kernel->state;
  cpu->function(arrays->momenta.data, arrays->values.data, kernel->rounded_arguments, workspace,
                arrays->events / (u64)arrays->momenta.page, arrays->alpha_s.data,
                arrays->details.data);
}

static sk_status cpu_run(Kernel *kernel, const Job *job, sk_error *error) {
  const HostKernel host = {compute_pages, workspace_bytes(kernel), page_nanoseconds(kernel)};
  return host_run(kernel, host, job, error);
}

static void cpu_destroy(Kernel *kernel) {
  Cpu *cpu = kernel->state;
  if (!cpu)
    return;
  if (cpu->library)
    dlclose(cpu->library);
  free(cpu->compiler);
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
