#include "plan/evaluate.h"

#include "backend/gpu/gpu.h"
#include "plan/momenta.h"

static const char *const array_names[JOB_ARRAYS] = {"momenta", "alpha_s", "values", "helicities",
                                                    "colour_flows"};

/* The widths of the helicities and flows come with their kernel. */
static Job describe_arrays(const sk_plan *plan, const sk_job *job) {
  const Request *request = &plan->kernel.request;
  const bool paged = job->layout == SK_AOSOA;
  const int bytes = paged ? request->real_bytes : (int)sizeof(double);
  return (Job){
      .events = job->events,
      .place = job->place,
      .stream = job->stream,
      .array = {[JOB_MOMENTA] = {(void *)job->momenta, kernel_momentum_numbers(&plan->kernel),
                                 paged ? request->machine.page_events : 1, bytes},
                [JOB_ALPHA_S] = {(void *)job->alpha_s, 1, 1, bytes},
                [JOB_VALUES] = {job->values, 1, 1, bytes},
                [JOB_HELICITIES] = {job->helicities, 1, 1, bytes},
                [JOB_FLOWS] = {job->colour_flows, 1, 1, bytes}}};
}

static bool overlap(Paged a, Paged b, u64 events) {
  const uintptr_t first = (uintptr_t)a.data, second = (uintptr_t)b.data;
  return first < second ? second - first < array_bytes(a, events)
                        : first - second < array_bytes(b, events);
}

static sk_status check_array(const Kernel *kernel, const Job *job, int index, sk_error *error) {
  const Paged array = job->array[index];
  if (job->events > PTRDIFF_MAX / 2 / event_bytes(array))
    return FAIL(error, SK_ERROR_ARGUMENT, "no memory can hold the %s of %llu events",
                array_names[index], job->events);
  const bool vectors = kernel->request.machine.kind == MACHINE_CPU && array.page > 1;
  const int alignment =
      vectors ? array.page * request_current_bytes(&kernel->request) : array.real_bytes;
  if ((uintptr_t)array.data % (uintptr_t)alignment)
    return FAIL(error, SK_ERROR_ARGUMENT, "the job's %s must be aligned to %d bytes",
                array_names[index], alignment);
  for (int other = 0; other < index && index >= JOB_VALUES; other++)
    if (job->array[other].data && overlap(array, job->array[other], job->events))
      return FAIL(error, SK_ERROR_ARGUMENT, "the job's %s overlap its %s", array_names[index],
                  array_names[other]);
  return SK_OK;
}

static sk_status check_arrays(const Kernel *kernel, const Job *job, sk_error *error) {
  for (int index = 0; index < JOB_ARRAYS; index++)
    if (job->array[index].data)
      TRY(check_array(kernel, job, index, error));
  if (job->place != SK_HOST || !job->array[JOB_ALPHA_S].data)
    return SK_OK;
  for (u64 event = 0; event < job->events; event++) {
    const double alpha_s = paged_load(job->array[JOB_ALPHA_S], event, 0);
    if (!isfinite(alpha_s) || alpha_s <= 0)
      return FAIL(error, SK_ERROR_ARGUMENT,
                  "alpha_s must be positive and finite, but is %g for event %llu", alpha_s, event);
  }
  return SK_OK;
}

static sk_status evaluate(sk_plan *plan, const sk_job *job, Job arrays, sk_error *error) {
  Kernel *kernel = &plan->kernel;
  if (job->helicities || job->colour_flows) {
    BreakdownKernel *breakdown;
    TRY(plan_breakdown(plan, &breakdown, error));
    kernel = &breakdown->kernel;
    arrays.array[JOB_HELICITIES].width = program_info(kernel->program)->helicities;
    arrays.array[JOB_FLOWS].width = program_info(kernel->program)->colour_structures;
  }
  TRY(check_arrays(kernel, &arrays, error));
  if (job->check)
    TRY(momenta_check_job(plan, &arrays, (BeamRule){0}, error));
  TRY(kernel_load(kernel, error));
  TRY(kernel->backend->run(kernel, &arrays, error));
  return job->wait && job->place == SK_DEVICE ? gpu_wait(kernel, job->stream, error) : SK_OK;
}

sk_status plan_evaluate(sk_plan *plan, const sk_job *job, sk_error *error) {
  return evaluate(plan, job, describe_arrays(plan, job), error);
}

sk_status plan_evaluate_in_team(sk_plan *plan, const sk_job *job, Bytes workspace,
                                sk_error *error) {
  Job arrays = describe_arrays(plan, job);
  arrays.workspace = workspace;
  arrays.is_serial = true;
  return evaluate(plan, job, arrays, error);
}
