#include "plan/plan.h"

#include "plan/breakdown.h"
#include "plan/guard.h"
#include "plan/kernel.h"
#include "plan/tuning_file.h"
#include "process/card_check.h"
#include "process/commands.h"
#include "process/model_check.h"
#include "sigmakin/schedule/switches.h"
#include "width/auto.h"

#include <stdlib.h>
#include <string.h>

static sk_status make_request(sk_plan *plan, const char *process, const Options *options,
                              sk_error *error) {
  Request *request = &plan->kernel.request;
  request->zeros = parameters_zeros(&options->parameters);
  TRY(commands_read_one(options->parameters.model, &request->zeros, process, options->one_product,
                        &request->process, error));
  TRY(auto_widths_for(&request->process, 1, &plan->ignored_blocks, &plan->card, &plan->parameters,
                      error));
  request->zeros = parameters_zeros(&plan->parameters); /* a stable particle's width is one */
  request->inputs = INPUT_ALPHA_S;
  precision_apply(options->precision, request);
  plan->widths = options->widths;
  TRY(widths_choose(plan->widths, &request->process, &plan->parameters, &request->widths, error));
  request->veto = veto_choose(&request->process, &plan->parameters, options->veto_range);
  request->schedule = options->schedule;
  request->switches = options->switches;
  request->gauge_legs = options->gauge_legs;
  plan->kernel.gpu = options->gpu;
  plan->kernel.wavefront = options->wavefront;
  plan->kernel.cache_folder = options->cache_folder;
  return SK_OK;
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
      .model = request->process.model->name,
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
  TRY(process_check_model(&kernel->request.process, &kernel->request.zeros, error));
  if (kernel->request.guard)
    TRY(guard_plan(kernel, options->arch, options->max_registers, error));
  TRY(kernel_target(kernel, options->arch, options->max_registers, error));
  TRY(build_program(plan, options, error));
  TRY(card_require(&plan->card, &plan->parameters, program_parameters(kernel->program),
                   kernel->request.process.text, error));
  TRY(program_check_couplings(kernel->program, &plan->parameters, error));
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
  created->model = model_retain(options->parameters.model);
  kernel_init(&created->kernel, options->backend);
  pthread_mutex_init(&created->breakdown_lock, NULL);
  const sk_status status = build(created, process, options, error);
  if (status == SK_OK)
    *plan = created;
  else
    plan_destroy(created);
  return status;
}

void plan_destroy(sk_plan *plan) {
  if (!plan)
    return;
  breakdown_destroy(plan->breakdown);
  kernel_destroy(&plan->kernel);
  pthread_mutex_destroy(&plan->breakdown_lock);
  model_release(plan->model);
  free(plan);
}

static sk_status create_breakdown(sk_plan *plan, const Backend *backend, bool is_in_job,
                                  sk_error *error) {
  BreakdownKernel *created;
  TRY(breakdown_create(&plan->kernel, backend, plan->arch_is_named, is_in_job, &created, error));
  const sk_status status =
      card_require(&plan->card, &plan->parameters, program_parameters(created->kernel.program),
                   plan->info.process, error);
  if (status != SK_OK) {
    breakdown_destroy(created);
    return status;
  }
  const Parameters parameters = parameters_narrowed(&plan->parameters, plan->width_fraction);
  kernel_set_arguments(&created->kernel, &parameters);
  plan->breakdown = created;
  return SK_OK;
}

sk_status plan_breakdown(sk_plan *plan, BreakdownKernel **breakdown, sk_error *error) {
  pthread_mutex_lock(&plan->breakdown_lock);
  const sk_status status =
      plan->breakdown ? SK_OK : create_breakdown(plan, plan->backend, false, error);
  *breakdown = plan->breakdown;
  pthread_mutex_unlock(&plan->breakdown_lock);
  return status;
}

sk_status plan_load_breakdown(sk_plan *plan, bool interpreted, sk_error *error) {
  const Backend *backend = interpreted ? &lane_backend : plan->backend;
  if (!plan->breakdown || plan->breakdown->kernel.backend != backend) {
    breakdown_destroy(plan->breakdown);
    plan->breakdown = NULL;
    TRY(create_breakdown(plan, backend, true, error));
  }
  return kernel_load(&plan->breakdown->kernel, error);
}

double plan_mass(const sk_plan *plan, int leg) {
  return (double)process_leg_mass(&plan->kernel.request.process, &plan->parameters, leg);
}
