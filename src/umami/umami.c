#include "umami/umami.h"

#include "backend/cache.h"
#include "backend/cuda/nvrtc.h"
#include "backend/host/compiler.h"
#include "plan/kernel.h"
#include "sigmakin/diagram_squares.h"
#include "support/c_locale.h"
#include "support/error.h"
#include "system/output.h"
#include "umami/source.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
  sk_plan *plan;
  Kernel further[UMAMI_KERNELS]; /* the first is not used, since the plan has that kernel */
  int pages[UMAMI_KERNELS];
  Contents contents;
  Bindings bindings;
  Bytes images[UMAMI_KERNELS + 1], library;
  Text description;
  WorkFolder folder;
} UmamiWriter;

/* Only |M|^2 by itself has the plan's precision. */
static sk_status plan_kernels(UmamiWriter *writer, sk_error *error) {
  const Kernel *first = &writer->plan->kernel;
  writer->contents.programs[VALUE_KERNEL] = first->program;
  writer->pages[VALUE_KERNEL] = first->request.machine.page_events;
  for (int k = BREAKDOWN_KERNEL; k < UMAMI_KERNELS; k++) {
    Kernel *kernel = &writer->further[k];
    kernel->request = k == DIAGRAM_KERNEL ? request_for_diagrams(&first->request) : first->request;
    kernel->request.outputs =
        k == DIAGRAM_KERNEL ? OUTPUT_DIAGRAMS : OUTPUT_HELICITIES | OUTPUT_FLOWS;
    precision_apply(PRECISION_DOUBLE, &kernel->request);
    kernel->gpu = first->gpu;
    Strategy strategy;
    TRY(kernel_target(kernel, first->arch, 0, error));
    TRY(kernel_find_strategy(kernel, &strategy, error));
    TRY(kernel_build(kernel, &strategy, error));
    TRY(program_check_couplings(kernel->program, &writer->plan->parameters, error));
    writer->contents.programs[k] = kernel->program;
    writer->pages[k] = kernel->request.machine.page_events;
  }
  return SK_OK;
}

/* ---- Compiling */

static const char *path_in_folder(UmamiWriter *writer, const char *stem, int number,
                                  const char *ending) {
  return formatted(&writer->bindings.arena, "%s/%s%d%s", writer->folder.path.text, stem, number,
                   ending);
}

/* The #line is there for the reason that backend/host/compiler.c gives. */
static sk_status write_source(const char *path, const char *source, sk_error *error) {
  static const char plain_name[] = "#line 1 \"umami.c\"\n";
  const Bytes parts[] = {{(void *)plain_name, strlen(plain_name)},
                         {(void *)source, strlen(source)}};
  if (file_write(path, parts, 2))
    return SK_OK;
  return FAIL(error, SK_ERROR_IO, "cannot write '%s': %s", path, strerror(errno));
}

/* Runs the C compiler with two NULL-terminated lists of arguments. */
static sk_status run_compiler(UmamiWriter *writer, const char *const *flags,
                              const char *const *more, sk_error *error) {
  ARRAY(const char *) command = {0};
  PUSH(&writer->bindings.arena, command, host_compiler_name());
  for (; *flags; flags++)
    PUSH(&writer->bindings.arena, command, *flags);
  for (; *more; more++)
    PUSH(&writer->bindings.arena, command, *more);
  PUSH(&writer->bindings.arena, command, NULL);
  CompilerOutput log;
  return spawn_compiler(command.at, writer->folder.path.text, &log, error);
}

static sk_status compile_for_cpu(UmamiWriter *writer, const InstructionSet *set, int kernel,
                                 sk_error *error) {
  Program *program = writer->contents.programs[kernel];
  const char *input = path_in_folder(writer, "kernel", kernel, ".c"), *source;
  Arena text = {0};
  sk_status status = set->assembly ? program_assembly(program, true, &text, &source, error)
                                   : program_source(program, &source, error);
  if (status == SK_OK)
    status = write_source(input, source, error);
  arena_clear(&text);
  TRY(status);
  const char *name = formatted(&writer->bindings.arena, "-Dsigmakin_kernel=umami_kernel%d", kernel);
  return run_compiler(writer, set->flags,
                      (const char *[]){name, "-c", input, "-o",
                                       path_in_folder(writer, "kernel", kernel, ".o"), NULL},
                      error);
}

static sk_status compile_for_gpu(UmamiWriter *writer, int number, sk_error *error) {
  RtcJob job = {.name = "umami.cu", .contract = true, .image_bytes = &writer->images[number].size};
  if (number < UMAMI_KERNELS) {
    TRY(program_source(writer->contents.programs[number], &job.source, error));
    job.is_long = program_info(writer->contents.programs[number])->is_long;
  } else {
    job.source = source_of_helpers(&writer->bindings.arena, &writer->contents);
  }
  Rtc rtc;
  GpuUsage usage;
  TRY(nvrtc_open(&rtc, (int)strtol(writer->plan->kernel.arch + strlen("sm_"), NULL, 10), error));
  return rtc_compile(&rtc, &job, &writer->images[number].data, &usage, error);
}

/* With -Bsymbolic, two such libraries in one program keep their own kernels. */
static sk_status link_library(UmamiWriter *writer, const InstructionSet *set, sk_error *error) {
  const char *input = path_in_folder(writer, "library", 0, ".c");
  const char *output = path_in_folder(writer, "library", 0, ".so");
  TRY(write_source(
      input,
      source_of_library(&writer->bindings, &writer->contents, writer->pages, set, writer->images),
      error));
  const char *const flags[] = {"-O2",
                               "-fPIC",
                               "-shared",
                               "-fvisibility=hidden",
                               "-Wl,-Bsymbolic",
                               "-pthread",
                               input,
                               "-o",
                               output,
                               "-ldl",
                               "-lm",
                               NULL};
  const char *objects[UMAMI_KERNELS + 1] = {0};
  for (int k = 0; k < UMAMI_KERNELS && set; k++)
    objects[k] = path_in_folder(writer, "kernel", k, ".o");
  TRY(run_compiler(writer, objects, flags, error));
  if (file_read(output, SIZE_MAX, &writer->library))
    return SK_OK;
  return FAIL(error, SK_ERROR_COMPILER, "the C compiler has written no library: %s",
              strerror(errno));
}

static sk_status build(UmamiWriter *writer, sk_error *error) {
  if (setjmp(writer->bindings.exhausted))
    return FAIL(error, SK_ERROR_MEMORY, "out of memory");
  TRY(plan_kernels(writer, error));
  contents_list(&writer->bindings.arena, &writer->contents);
  contents_describe(&writer->contents, &writer->description);
  const InstructionSet *set = NULL;
  if (writer->plan->backend == &cpu_backend)
    TRY(instruction_set_find(writer->plan->kernel.arch, &set, error));
  for (int k = 0; k < UMAMI_KERNELS + !set; k++)
    TRY(set ? compile_for_cpu(writer, set, k, error) : compile_for_gpu(writer, k, error));
  return link_library(writer, set, error);
}

/* ---- The two files */

static sk_status build_into(sk_plan *plan, Output *library, Output *description, sk_error *error) {
  UmamiWriter *writer = calloc(1, sizeof *writer);
  if (!writer)
    return FAIL(error, SK_ERROR_MEMORY, "out of memory");
  writer->contents.plan = writer->plan = plan;
  writer->bindings.arena.exhausted = &writer->bindings.exhausted;
  writer->description.arena = &writer->bindings.arena;
  for (int k = BREAKDOWN_KERNEL; k < UMAMI_KERNELS; k++)
    kernel_init(&writer->further[k], plan->backend);
  sk_status status = cache_scratch_create(&writer->folder, error);
  if (status == SK_OK) {
    status = build(writer, error);
    work_folder_remove(&writer->folder);
  }
  if (status == SK_OK)
    status = output_write(library, writer->library.data, writer->library.size, error);
  if (status == SK_OK)
    status = output_write(description, writer->description.data, writer->description.length, error);
  for (int k = BREAKDOWN_KERNEL; k < UMAMI_KERNELS; k++)
    kernel_destroy(&writer->further[k]);
  for (int k = 0; k <= UMAMI_KERNELS; k++)
    free(writer->images[k].data);
  free(writer->library.data);
  arena_clear(&writer->bindings.arena);
  free(writer);
  return status;
}

sk_status umami_write(sk_plan *plan, const char *library, const char *description,
                      sk_error *error) {
  TRY(template_check(&plan->kernel, error));
  if (plan->info.incoming != 2)
    return FAIL(error, SK_ERROR_PROCESS,
                "a UMAMI library needs two incoming particles, and '%s' is a decay",
                plan->info.process);
  if (process_has_veto(&plan->kernel.request.process))
    return FAIL(error, SK_ERROR_PROCESS, "a UMAMI library cannot apply the veto '$' of '%s'",
                plan->info.process);
  CLocale locale;
  TRY(c_locale_enter(&locale, error));
  const char *const inputs[] = {*plan->card.name ? plan->card.name : NULL, NULL};
  Output *outputs[2] = {0};
  sk_status status = output_open(library, inputs, &outputs[0], error);
  if (status == SK_OK)
    status = output_open(description, inputs, &outputs[1], error);
  if (status == SK_OK && output_is_same(outputs[0], outputs[1]))
    status =
        FAIL(error, SK_ERROR_ARGUMENT, "the library and its description are both '%s'", library);
  if (status == SK_OK)
    status = build_into(plan, outputs[0], outputs[1], error);
  status = output_close(outputs[1], output_close(outputs[0], status, error), error);
  c_locale_leave(&locale);
  return status;
}
