/* Events in the caller's memory: checks a job, and hands it to the back end. */
#include "plan/breakdown.h"
#include "plan/kernel.h"

#include <string.h>

/* The first version's job ends with its stream. No version's will be as large as the second. */
enum { LEAST_JOB_BYTES = offsetof(sk_job, stream) + sizeof(void *), MOST_JOB_BYTES = 4096 };

static const char *const array_names[JOB_ARRAYS] = {"momenta", "alpha_s", "values", "helicities",
                                                    "colour_flows"};

/* Fields that the caller's version lacks are zero, and those that this one lacks must be. */
static sk_status read_job(const sk_job *given, sk_job *job, sk_error *error) {
  if (given->size < LEAST_JOB_BYTES || given->size > MOST_JOB_BYTES)
    return FAIL(error, SK_ERROR_ARGUMENT, "the job's size is %zu: set it to sizeof(sk_job)",
                given->size);
  for (size_t at = sizeof *job; at < given->size; at++)
    if (((const unsigned char *)given)[at])
      return FAIL(error, SK_ERROR_ARGUMENT,
                  "the job sets a field that version " SK_VERSION " of the library lacks");
  *job = (sk_job){0};
  memcpy(job, given, given->size < sizeof *job ? given->size : sizeof *job);
  return SK_OK;
}

static sk_status check_choices(const sk_plan *plan, const sk_job *job, sk_error *error) {
  if ((unsigned)job->place > SK_DEVICE)
    return FAIL(error, SK_ERROR_ARGUMENT, "%d is not an sk_place", (int)job->place);
  if ((unsigned)job->layout > SK_AOSOA)
    return FAIL(error, SK_ERROR_ARGUMENT, "%d is not an sk_layout", (int)job->layout);
  if (plan->kernel.request.machine.kind != MACHINE_GPU && (job->place == SK_DEVICE || job->stream))
    return FAIL(error, SK_ERROR_ARGUMENT,
                "the %s back end runs on the host, and takes neither device memory nor a stream",
                plan->backend->name);
  return SK_OK;
}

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

static sk_status run(sk_plan *plan, const sk_job *job, sk_error *error) {
  Job arrays = describe_arrays(plan, job);
  Kernel *kernel = &plan->kernel;
  if (job->helicities || job->colour_flows) {
    BreakdownKernel *breakdown;
    TRY(plan_breakdown(plan, &breakdown, error));
    kernel = &breakdown->kernel;
    arrays.array[JOB_HELICITIES].width = program_info(kernel->program)->helicities;
    arrays.array[JOB_FLOWS].width = program_info(kernel->program)->colour_structures;
  }
  TRY(check_arrays(kernel, &arrays, error));
  TRY(kernel_load(kernel, error));
  return plan->backend->run(kernel, &arrays, error);
}

sk_status sk_evaluate_job(sk_plan *plan, const sk_job *job, sk_error *error) {
  REQUIRE(plan, error);
  REQUIRE(job, error);
  sk_job known;
  TRY(read_job(job, &known, error));
  job = &known;
  TRY(check_choices(plan, job, error));
  if (job->events == 0)
    return SK_OK;
  REQUIRE(job->momenta, error);
  REQUIRE(job->values, error);
  return run(plan, job, error);
}

sk_status sk_evaluate(sk_plan *plan, size_t events, const double *momenta, double *values,
                      sk_error *error) {
  REQUIRE(plan, error);
  if (events == 0)
    return SK_OK;
  REQUIRE(momenta, error);
  REQUIRE(values, error);
  return run(plan, &(sk_job){.events = events, .momenta = momenta, .values = values}, error);
}
