#include "plan/breakdown.h"

#include "plan/kernel.h"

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

static sk_status build(const sk_plan *plan, BreakdownKernel *breakdown, sk_error *error) {
  Kernel *kernel = &breakdown->kernel;
  kernel->request = plan->kernel.request;
  kernel->request.outputs = OUTPUT_HELICITIES | OUTPUT_FLOWS;
  kernel->request.switches = (Switches){0};
  kernel->host_threads = plan->kernel.host_threads;
  kernel->gpu = plan->kernel.gpu;
  kernel->wavefront = plan->kernel.wavefront;
  TRY(kernel_target(kernel, plan->arch_is_named ? plan->kernel.arch : "",
                    plan->kernel.request.machine.thread_registers, error));
  Strategy strategy;
  TRY(kernel_find_strategy(kernel, &strategy, error));
  TRY(kernel_build(kernel, &strategy, error));
  TRY(card_require(&plan->card, &plan->parameters, program_parameters(kernel->program),
                   kernel->request.process.text, error));
  const Parameters parameters = parameters_narrowed(&plan->parameters, plan->width_fraction);
  kernel_set_arguments(kernel, &parameters);
  return list_labels(breakdown, error);
}

static sk_status create(sk_plan *plan, sk_error *error) {
  BreakdownKernel *breakdown = calloc(1, sizeof *breakdown);
  if (!breakdown)
    return FAIL(error, SK_ERROR_MEMORY, "out of memory");
  kernel_init(&breakdown->kernel, plan->backend);
  const sk_status status = build(plan, breakdown, error);
  if (status == SK_OK)
    plan->breakdown = breakdown;
  else
    breakdown_destroy(breakdown);
  return status;
}

sk_status plan_breakdown(sk_plan *plan, BreakdownKernel **breakdown, sk_error *error) {
  pthread_mutex_lock(&plan->breakdown_lock);
  const sk_status status = plan->breakdown ? SK_OK : create(plan, error);
  *breakdown = plan->breakdown;
  pthread_mutex_unlock(&plan->breakdown_lock);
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

sk_status sk_plan_load_details(sk_plan *plan, sk_error *error) {
  REQUIRE(plan, error);
  BreakdownKernel *breakdown;
  TRY(plan_breakdown(plan, &breakdown, error));
  return kernel_load(&breakdown->kernel, error);
}

sk_status sk_plan_helicities(sk_plan *plan, int *count, const int **helicities, sk_error *error) {
  REQUIRE(plan, error);
  REQUIRE(count, error);
  BreakdownKernel *breakdown;
  TRY(plan_breakdown(plan, &breakdown, error));
  *count = program_info(breakdown->kernel.program)->helicities;
  if (helicities)
    *helicities = breakdown->helicities;
  return SK_OK;
}

sk_status sk_plan_colour_flows(sk_plan *plan, int *count, const int **tags, sk_error *error) {
  REQUIRE(plan, error);
  REQUIRE(count, error);
  BreakdownKernel *breakdown;
  TRY(plan_breakdown(plan, &breakdown, error));
  *count = program_info(breakdown->kernel.program)->colour_structures;
  if (tags)
    *tags = (const int *)breakdown->tags;
  return SK_OK;
}
