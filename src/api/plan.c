#include "api/plan.h"

#include "backend/cache.h"

#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A checksum of the library's sources, which Make writes. */
extern const char library_build_id[];

static sk_status make_strategy(void *request, const char *folder, Bytes *payload, sk_error *error) {
  (void)folder;
  Strategy found = {0};
  TRY(strategy_search(request, &found, error));
  *payload = (Bytes){malloc(sizeof found), sizeof found};
  if (!payload->data)
    return FAIL(error, SK_ERROR_MEMORY, "out of memory");
  memcpy(payload->data, &found, sizeof found);
  return SK_OK;
}

/* A back end that compiles nothing also works where there is no cache. */
static sk_status find_strategy(sk_plan *plan, Strategy *strategy, sk_error *error) {
  Request *request = &plan->kernel.request;
  if (!plan->backend->compile)
    return strategy_search(request, strategy, error);
  char key[sizeof *request + 32] = {0};
  memcpy(key, request, sizeof *request);
  snprintf(key + sizeof *request, sizeof key - sizeof *request, "%s", library_build_id);
  const Recipe recipe = {"strategy", {key, sizeof key}, make_strategy, request};
  CacheEntry entry;
  TRY(cache_obtain(&recipe, &entry, error));
  memcpy(strategy, entry.payload.data, sizeof *strategy);
  free(entry.payload.data);
  return SK_OK;
}

static sk_status make_request(sk_plan *plan, const char *process, const Options *options,
                              sk_error *error) {
  Request *request = &plan->kernel.request;
  TRY(process_parse(process, &request->process, error));
  request->zero_parameters = parameters_zeros(&options->parameters);
  request->real_bytes = options->real_bytes;
  request->zero_spacelike_widths = options->zero_spacelike_widths;
  request->schedule = options->schedule;
  request->gauge_legs = options->gauge_legs;
  plan->kernel.wavefront = options->wavefront;
  TRY(plan->backend->target(&plan->kernel, options->arch, error));
  if (options->max_registers)
    request->machine.thread_registers = options->max_registers;
  return SK_OK;
}

void plan_update_arguments(sk_plan *plan) {
  Kernel *kernel = &plan->kernel;
  program_arguments(kernel->program, &plan->parameters, kernel->arguments);
  for (int i = 0; i < program_info(kernel->program)->arguments; i++)
    if (kernel->request.real_bytes == sizeof(float))
      ((float *)kernel->rounded_arguments)[i] = (float)kernel->arguments[i];
    else
      ((double *)kernel->rounded_arguments)[i] = (double)kernel->arguments[i];
}

static void update_info(sk_plan *plan) {
  const Kernel *kernel = &plan->kernel;
  const Request *request = &kernel->request;
  const ProgramInfo *program = program_info(kernel->program);
  plan->info = (sk_plan_info){
      .process = request->process.text,
      .backend = plan->backend->name,
      .precision = request->real_bytes == sizeof(float) ? "float" : "double",
      .spacelike_widths = request->zero_spacelike_widths ? "zero" : "kept",
      .schedule = program->staged ? "staged" : "fused",
      .arch = kernel->arch,
      .compiler = kernel->compiler,
      .device = kernel->device,
      .legs = request->process.legs,
      .incoming = request->process.incoming,
      .helicities = program->helicities,
      .nonzero_helicities = program->nonzero_helicities,
      .colour_structures = program->colour_structures,
      .operations = program->operations,
      .workspace_bytes = (size_t)program->workspace_reals * (size_t)request->real_bytes,
      .page_events = request->machine.page_events,
      .host_threads = kernel->host_threads,
      .block_events = program->block_events,
      .block_threads = program->block_threads,
      .registers = kernel->registers,
      .spill_bytes = kernel->spill_bytes,
      .warp_threads = request->machine.warp,
      .block_shared_bytes = program->block_shared,
  };
}

static sk_status build(sk_plan *plan, const char *process, const Options *options,
                       sk_error *error) {
  Kernel *kernel = &plan->kernel;
  plan->backend = options->backend;
  plan->card = options->card;
  plan->parameters = options->parameters;
  kernel->host_threads = omp_get_max_threads();
  kernel->registers = kernel->spill_bytes = -1;
  TRY(make_request(plan, process, options, error));
  Strategy strategy = {0};
  TRY(find_strategy(plan, &strategy, error));
  Program *program;
  TRY(program_build(&kernel->request, &strategy, &program, error));
  kernel->program = program;
  TRY(card_require(&plan->card, &plan->parameters, program_parameters(program),
                   kernel->request.process.text, error));
  const size_t arguments = (size_t)program_info(program)->arguments;
  kernel->arguments = calloc(arguments, sizeof(long double));
  kernel->rounded_arguments = calloc(arguments, sizeof(double));
  if (!kernel->arguments || !kernel->rounded_arguments)
    return FAIL(error, SK_ERROR_MEMORY, "out of memory");
  plan_update_arguments(plan);
  update_info(plan);
  return SK_OK;
}

sk_status plan_create(const char *process, const Options *options, sk_plan **plan,
                      sk_error *error) {
  sk_plan *created = calloc(1, sizeof *created);
  if (!created)
    return FAIL(error, SK_ERROR_MEMORY, "out of memory");
  const sk_status status = build(created, process, options, error);
  if (status == SK_OK)
    *plan = created;
  else
    sk_plan_destroy(created);
  return status;
}

sk_status sk_plan_create(const char *process, const char *const *options, sk_plan **plan,
                         sk_error *error) {
  REQUIRE(plan, error);
  *plan = NULL;
  REQUIRE(process, error);
  Options parsed;
  TRY(options_parse(options, &parsed, error));
  return plan_create(process, &parsed, plan, error);
}

void sk_plan_destroy(sk_plan *plan) {
  if (!plan)
    return;
  sk_batch_destroy(plan->scratch);
  plan->backend->destroy(&plan->kernel);
  if (plan->kernel.program)
    program_destroy(plan->kernel.program);
  free(plan->kernel.arguments);
  free(plan->kernel.rounded_arguments);
  free(plan);
}

static sk_status run_once(sk_plan *plan, sk_status (*step)(Kernel *, sk_error *), bool *done,
                          sk_error *error) {
  if (*done || !step)
    return SK_OK;
  TRY(step(&plan->kernel, error));
  *done = true;
  update_info(plan);
  return SK_OK;
}

sk_status plan_connect(sk_plan *plan, sk_error *error) {
  return run_once(plan, plan->backend->connect, &plan->connected, error);
}

sk_status sk_plan_compile(sk_plan *plan, sk_error *error) {
  REQUIRE(plan, error);
  return run_once(plan, plan->backend->compile, &plan->compiled, error);
}

sk_status sk_plan_load(sk_plan *plan, sk_error *error) {
  REQUIRE(plan, error);
  TRY(plan_connect(plan, error));
  TRY(sk_plan_compile(plan, error));
  return run_once(plan, plan->backend->load, &plan->loaded, error);
}

const sk_plan_info *sk_plan_describe(const sk_plan *plan) {
  return plan ? &plan->info : NULL;
}

double sk_plan_mass(const sk_plan *plan, int leg) {
  if (!plan || leg < 0 || leg >= plan->info.legs)
    return NAN;
  return (double)process_leg_mass(&plan->kernel.request.process, &plan->parameters, leg);
}

sk_status sk_plan_source(sk_plan *plan, const char **source, sk_error *error) {
  REQUIRE(plan, error);
  REQUIRE(source, error);
  if (!plan->backend->compile)
    return FAIL(error, SK_ERROR_ARGUMENT, "the %s back end is an interpreter and has no source",
                plan->backend->name);
  if (plan->backend->source)
    return plan->backend->source(&plan->kernel, source, error);
  return program_source(plan->kernel.program, source, error);
}

sk_status sk_plan_set_parameter(sk_plan *plan, const char *name, double value, sk_error *error) {
  REQUIRE(plan, error);
  REQUIRE(name, error);
  Parameters changed = plan->parameters;
  TRY(parameters_set(&changed, name, value, error));
  if (parameters_zeros(&changed) != plan->kernel.request.zero_parameters)
    return FAIL(error, SK_ERROR_ARGUMENT,
                "%s=%.9g changes which parameters are zero, which is part of the plan: make a new "
                "plan with it as an option",
                name, value);
  plan->parameters = changed;
  plan_update_arguments(plan);
  return SK_OK;
}

bool sk_plan_parameter(const sk_plan *plan, int index, const char **name, double *value) {
  if (!plan || index < 0 || index >= PARAMETER_COUNT)
    return false;
  if (name)
    *name = parameter_name((ParameterId)index);
  if (value)
    *value = (double)plan->parameters.value[index];
  return true;
}

sk_status sk_gpu_available(sk_error *error) {
  return cuda_backend.available(error);
}

sk_status sk_gpu_backend_available(const char *name, sk_error *error) {
  REQUIRE(name, error);
  const Backend *backend;
  TRY(backend_find(name, &backend, error));
  if (!backend->available)
    return FAIL(error, SK_ERROR_ARGUMENT, "the %s back end runs on the host", name);
  return backend->available(error);
}
