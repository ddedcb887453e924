#include "plan/plan.h"

#include "process/card_check.h"
#include "plan/breakdown.h"
#include "plan/kernel.h"
#include "plan/tuning_file.h"
#include "sigmakin/schedule/switches.h"

#include <stdlib.h>
#include <string.h>

static sk_status make_request(sk_plan *plan, const char *process, const Options *options,
                              sk_error *error) {
  Request *request = &plan->kernel.request;
  TRY(process_read(options->parameters.model, process, options->one_product, &request->process, error));
  request->zeros = parameters_zeros(&options->parameters);
  request->inputs = INPUT_ALPHA_S;
  precision_apply(options->precision, request);
  plan->widths = options->widths;
  TRY(widths_choose(plan->widths, &request->process, &options->parameters, &request->widths,
                    error));
  request->schedule = options->schedule;
  request->switches = options->switches;
  request->gauge_legs = options->gauge_legs;
  plan->kernel.gpu = options->gpu;
  plan->kernel.wavefront = options->wavefront;
  plan->kernel.cache_folder = options->cache_folder;
  return SK_OK;
}

sk_status plan_allow_new_parameters(const sk_plan *plan, sk_error *error) {
  if (plan->kernel.request.switches.parameters != MEMORY_LITERAL)
    return SK_OK;
  return FAIL(error, SK_ERROR_ARGUMENT,
              "with parameters=literal the parameters are part of the kernel: make a new plan with "
              "the new ones as options");
}

sk_status plan_check_widths(const sk_plan *plan, const Parameters *parameters, sk_error *error) {
  const Request *request = &plan->kernel.request;
  Widths widths;
  TRY(widths_choose(plan->widths, &request->process, parameters, &widths, error));
  if (memcmp(&widths, &request->widths, sizeof widths) == 0)
    return SK_OK;
  return FAIL(error, SK_ERROR_ARGUMENT,
              "the new masses change which propagators can resonate, which with "
              "spacelike-widths=auto is part of the plan: make a new plan");
}

void plan_update_arguments(sk_plan *plan) {
  const Parameters parameters = parameters_narrowed(&plan->parameters, plan->width_fraction);
  kernel_set_arguments(&plan->kernel, &parameters);
  if (plan->breakdown)
    kernel_set_arguments(&plan->breakdown->kernel, &parameters);
}

static const char *workspace_name(const Request *request, const ProgramInfo *program) {
  if (!program->staged && !program->workspace_reals)
    return "registers";
  if (request->machine.kind != MACHINE_GPU)
    return "cache";
  return program->block_global ? "global" : "shared";
}

static void fill_info(sk_plan *plan) {
  const Kernel *kernel = &plan->kernel;
  const Request *request = &kernel->request;
  const ProgramInfo *program = program_info(kernel->program);
  const int layout = request->switches.layout;
  plan->switches = switches_and_cap_text(request);
  plan->layout = layout_text(layout ? layout : request->machine.page_events);
  plan->info = (sk_plan_info){
      .process = request->process.text,
      .backend = plan->backend->name,
      .precision = precision_name(request),
      .spacelike_widths = widths_name(plan->widths),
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
      .workspace_bytes = (size_t)program->workspace_reals * (size_t)request_current_bytes(request),
      .page_events = request->machine.page_events,
      .host_threads = kernel->host_threads,
      .block_events = program->block_events,
      .block_threads = program->block_threads,
      .registers = kernel->registers,
      .spill_bytes = kernel->spill_bytes,
      .warp_threads = request->machine.warp,
      .block_shared_bytes = program->block_shared,
      .tuning = plan->tuning_file.text,
      .workspace = workspace_name(request, program),
      .rng = rng_name(plan->rng),
      .switches = plan->switches.text,
      .layout = plan->layout.text,
      .parameters = memory_name(program->parameters),
      .tables = memory_name(program->tables),
      .kernels = program->split_kernels ? program->split_kernels : 1,
      .max_private = program->max_private,
      .placement_count = program->placement_count,
      .placements = program->placements,
  };
}

static sk_status build_switched(sk_plan *plan, sk_error *error) {
  Kernel *kernel = &plan->kernel;
  const char *fusing = switch_needing(&kernel->request.switches, SCHEDULE_FUSED);
  TRY(switches_resolve(&kernel->request, error));
  sk_error cause;
  const sk_status status = kernel_find_strategy(kernel, &plan->tuning.strategy, &cause);
  if (status == SK_ERROR_LIMIT && fusing)
    return FAIL(error, status, "%s needs the fused schedule: %.1900s", fusing, cause.message);
  if (status != SK_OK)
    return FAIL(error, status, "%s", cause.message);
  return kernel_build(kernel, &plan->tuning.strategy, error);
}

/* A tuning changes only a kernel's speed, so one that this planner cannot follow stops no run. */
static sk_status build_stored(sk_plan *plan, const TuningFile *file, sk_error *error) {
  Kernel *kernel = &plan->kernel;
  sk_error misfit = file->misfit;
  if (file->has_tuning && !*misfit.message) {
    const sk_status status = kernel_build_tuned(kernel, &file->tuning, &misfit);
    if (status == SK_ERROR_MEMORY)
      return FAIL(error, status, "%s", misfit.message);
    if (status == SK_OK) {
      plan->tuning = file->tuning;
      plan->tuning_file = file->path;
      return SK_OK;
    }
  }
  if (*misfit.message)
    error_write(&plan->tuning_warning,
                "the tuning file '%s' does not fit this planner, so the default kernel is used: "
                "%s; run 'sigmakin tune' again, or delete the file",
                file->path.text, misfit.message);
  else
    plan->tuning_file = file->path;
  return kernel_build(kernel, &plan->tuning.strategy, error);
}

/* The planner runs even where a file overrules it, as it is what refuses a process. */
static sk_status build_program(sk_plan *plan, const Options *options, sk_error *error) {
  Kernel *kernel = &plan->kernel;
  if (options->candidate) {
    plan->tuning = *options->candidate;
    return kernel_build_tuned(kernel, &plan->tuning, error);
  }
  if (switches_any(&options->switches))
    return build_switched(plan, error);
  TRY(kernel_find_strategy(kernel, &plan->tuning.strategy, error));
  TuningFile file;
  TRY(tuning_file_find(kernel, options->tunings, TUNING_TO_READ, &file, error));
  if (!tuning_file_exists(&file))
    return kernel_build(kernel, &plan->tuning.strategy, error);
  TRY(tuning_file_read(&file, error));
  return build_stored(plan, &file, error);
}

static sk_status build(sk_plan *plan, const char *process, const Options *options,
                       sk_error *error) {
  Kernel *kernel = &plan->kernel;
  plan->card = options->card;
  plan->ignored_blocks = options->ignored_blocks;
  plan->parameters = options->parameters;
  plan->width_fraction = 1;
  plan->rng = options->rng;
  plan->arch_is_named = *options->arch;
  TRY(make_request(plan, process, options, error));
  TRY(card_extras_check(&plan->card, &plan->ignored_blocks, &kernel->request.process, error));
  TRY(kernel_target(kernel, options->arch, options->max_registers, error));
  TRY(build_program(plan, options, error));
  TRY(card_require(&plan->card, &plan->parameters, program_parameters(kernel->program),
                   kernel->request.process.text, error));
  plan_update_arguments(plan);
  fill_info(plan);
  kernel->info = &plan->info;
  return SK_OK;
}

sk_status plan_create(const char *process, const Options *options, sk_plan **plan,
                      sk_error *error) {
  sk_plan *created = calloc(1, sizeof *created);
  if (!created)
    return FAIL(error, SK_ERROR_MEMORY, "out of memory");
  created->backend = options->backend;
  kernel_init(&created->kernel, options->backend);
  pthread_mutex_init(&created->breakdown_lock, NULL);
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
  breakdown_destroy(plan->breakdown);
  kernel_destroy(&plan->kernel);
  pthread_mutex_destroy(&plan->breakdown_lock);
  free(plan);
}

sk_status plan_connect(sk_plan *plan, sk_error *error) {
  return kernel_connect(&plan->kernel, error);
}

sk_status sk_plan_compile(sk_plan *plan, sk_error *error) {
  REQUIRE(plan, error);
  return kernel_compile(&plan->kernel, error);
}

sk_status sk_plan_load(sk_plan *plan, sk_error *error) {
  REQUIRE(plan, error);
  return kernel_load(&plan->kernel, error);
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
  return kernel_source(&plan->kernel, source, error);
}

sk_status sk_plan_set_parameter(sk_plan *plan, const char *name, double value, sk_error *error) {
  REQUIRE(plan, error);
  REQUIRE(name, error);
  TRY(plan_allow_new_parameters(plan, error));
  Parameters changed = plan->parameters;
  TRY(parameters_set(&changed, name, value, error));
  const ParameterSet zeros = parameters_zeros(&changed);
  if (!parameter_set_equal(&zeros, &plan->kernel.request.zeros))
    return FAIL(error, SK_ERROR_ARGUMENT,
                "%s=%.9g changes which parameters are zero, which is part of the plan: make a new "
                "plan with it as an option",
                name, value);
  TRY(plan_check_widths(plan, &changed, error));
  plan->parameters = changed;
  plan_update_arguments(plan);
  return SK_OK;
}

bool sk_plan_parameter(const sk_plan *plan, int index, const char **name, double *value) {
  return plan && parameters_show(&plan->parameters, index, name, value);
}

sk_status sk_gpu_available(sk_error *error) {
  return cuda_backend.available(error);
}

static sk_status find_gpu_backend(const char *name, const Backend **backend, sk_error *error) {
  TRY(backend_find(name, backend, error));
  if (!(*backend)->available)
    return FAIL(error, SK_ERROR_ARGUMENT, "the %s back end runs on the host", name);
  return SK_OK;
}

sk_status sk_gpu_backend_available(const char *name, sk_error *error) {
  REQUIRE(name, error);
  const Backend *backend;
  TRY(find_gpu_backend(name, &backend, error));
  return backend->available(error);
}

sk_status sk_gpu_count(const char *name, int *count, sk_error *error) {
  REQUIRE(count, error);
  *count = 0;
  REQUIRE(name, error);
  const Backend *backend;
  TRY(find_gpu_backend(name, &backend, error));
  return backend->count(count, error);
}
