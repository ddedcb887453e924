#include "plan/breakdown.h"

#include "plan/kernel.h"
#include "support/error.h"

#include <stdlib.h>

static sk_status list_labels(BreakdownKernel *breakdown, sk_error *error) {
  const Program *program = breakdown->kernel.program;
  const ProgramInfo *info = program_info(program);
  const int legs = breakdown->kernel.request.process.legs;
  breakdown->helicities = calloc((size_t)info->helicities * legs, sizeof *breakdown->helicities);
  breakdown->tags = calloc((size_t)info->colour_structures * legs, sizeof *breakdown->tags);
  if (!breakdown->helicities || !breakdown->tags)
    return FAIL(error, SK_ERROR_MEMORY, "out of memory");
  for (int k = 0; k < info->helicities; k++)
    program_helicities(program, k, breakdown->helicities + k * legs);
  for (int k = 0; k < info->colour_structures; k++)
    program_colour_flow(program, k, breakdown->tags + k * legs);
  return SK_OK;
}

static sk_status build(const Kernel *first, bool arch_is_named, BreakdownKernel *breakdown,
                       sk_error *error) {
  Kernel *kernel = &breakdown->kernel;
  kernel->request = first->request;
  kernel->request.outputs = OUTPUT_HELICITIES | OUTPUT_FLOWS;
  kernel->request.switches = (Switches){0};
  const bool is_alike = kernel->backend == first->backend;
  kernel->request.guard = GUARD_NONE;
  if (!is_alike || first->request.guard) {
    kernel->request.real_bytes = sizeof(double);
    kernel->request.narrowed = NARROW_NOTHING;
  }
  kernel->host_threads = first->host_threads;
  kernel->gpu = first->gpu;
  kernel->wavefront = first->wavefront;
  TRY(kernel_target(kernel, is_alike && arch_is_named ? first->arch : "",
                    is_alike ? first->request.machine.thread_registers : 0, error));
  Strategy strategy;
  TRY(kernel_find_strategy(kernel, &strategy, error));
  TRY(kernel_build(kernel, &strategy, error));
  return list_labels(breakdown, error);
}

sk_status breakdown_create(const Kernel *first, const Backend *backend, bool arch_is_named,
                           bool is_in_job, BreakdownKernel **breakdown, sk_error *error) {
  BreakdownKernel *created = calloc(1, sizeof *created);
  if (!created)
    return FAIL(error, SK_ERROR_MEMORY, "out of memory");
  kernel_init(&created->kernel, backend);
  if (is_in_job) {
    created->kernel.is_minor = created->kernel.is_in_job = true;
    created->kernel.root = program_info(first->program)->root;
  }
  const sk_status status = build(first, arch_is_named, created, error);
  if (status == SK_OK)
    *breakdown = created;
  else
    breakdown_destroy(created);
  return status;
}

void breakdown_destroy(BreakdownKernel *breakdown) {
  if (!breakdown)
    return;
  kernel_destroy(&breakdown->kernel);
  free(breakdown->helicities);
  free(breakdown->tags);
  free(breakdown);
}
