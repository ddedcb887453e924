#include "plan/details.h"

#include "plan/kernel.h"

#include <stdlib.h>

static sk_status list_labels(Details *details, sk_error *error) {
  const Program *program = details->kernel.program;
  const ProgramInfo *info = program_info(program);
  const int legs = details->kernel.request.process.legs;
  details->helicities = calloc((size_t)info->helicities * legs, sizeof *details->helicities);
  details->tags = calloc((size_t)info->colour_structures * legs, sizeof *details->tags);
  if (!details->helicities || !details->tags)
    return FAIL(error, SK_ERROR_MEMORY, "out of memory");
  for (int k = 0; k < info->helicities; k++)
    program_helicities(program, k, details->helicities + k * legs);
  for (int k = 0; k < info->colour_structures; k++)
    program_colour_flow(program, k, details->tags + k * legs);
  return SK_OK;
}

static sk_status build(const sk_plan *plan, Details *details, sk_error *error) {
  Kernel *kernel = &details->kernel;
  kernel->request = plan->kernel.request;
  kernel->request.details = 1;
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
  return list_labels(details, error);
}

static sk_status create(sk_plan *plan, sk_error *error) {
  Details *details = calloc(1, sizeof *details);
  if (!details)
    return FAIL(error, SK_ERROR_MEMORY, "out of memory");
  kernel_init(&details->kernel, plan->backend);
  const sk_status status = build(plan, details, error);
  if (status == SK_OK)
    plan->details = details;
  else
    details_destroy(details);
  return status;
}

sk_status plan_details(sk_plan *plan, Details **details, sk_error *error) {
  pthread_mutex_lock(&plan->details_lock);
  const sk_status status = plan->details ? SK_OK : create(plan, error);
  *details = plan->details;
  pthread_mutex_unlock(&plan->details_lock);
  return status;
}

void details_destroy(Details *details) {
  if (!details)
    return;
  kernel_destroy(&details->kernel);
  free(details->helicities);
  free(details->tags);
  free(details);
}

sk_status sk_plan_load_details(sk_plan *plan, sk_error *error) {
  REQUIRE(plan, error);
  Details *details;
  TRY(plan_details(plan, &details, error));
  return kernel_load(&details->kernel, error);
}

sk_status sk_plan_helicities(sk_plan *plan, int *count, const int **helicities, sk_error *error) {
  REQUIRE(plan, error);
  REQUIRE(count, error);
  Details *details;
  TRY(plan_details(plan, &details, error));
  *count = program_info(details->kernel.program)->helicities;
  if (helicities)
    *helicities = details->helicities;
  return SK_OK;
}

sk_status sk_plan_colour_flows(sk_plan *plan, int *count, const int **tags, sk_error *error) {
  REQUIRE(plan, error);
  REQUIRE(count, error);
  Details *details;
  TRY(plan_details(plan, &details, error));
  *count = program_info(details->kernel.program)->colour_structures;
  if (tags)
    *tags = (const int *)details->tags;
  return SK_OK;
}
