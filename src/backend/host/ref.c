/* The ref back end: the interpreter in long double, against which the compiled kernels are
 * checked. */
#include "backend/host/host.h"
#include "backend/host/job.h"
#include "support/error.h"

#include <stdio.h>

static sk_status ref_target(Kernel *kernel, const char *arch, sk_error *error) {
  if (*arch)
    return FAIL(error, SK_ERROR_ARGUMENT,
                "arch=%s does not apply to the ref back end, which is an interpreter", arch);
  if (kernel->request.real_bytes != sizeof(double))
    return FAIL(error, SK_ERROR_ARGUMENT,
                "precision=float does not apply to the ref back end, which uses long double");
  kernel->request.machine = (Machine){.kind = MACHINE_INTERPRETER, .page_events = 1};
  snprintf(kernel->arch, sizeof kernel->arch, "none");
  return SK_OK;
}

/* The workspace holds an event's breakdown, and then the interpreter's scratch memory. */
static void interpret(const Kernel *kernel, const KernelArrays *arrays, void *workspace) {
  long double *breakdown = workspace;
  const int breakdown_count = arrays->breakdown.width;
  for (u64 event = 0; event < arrays->events; event++) {
    long double components[4 * MAX_LEGS];
    for (int i = 0; i < arrays->momenta.width; i++)
      components[i] = paged_load(arrays->momenta, event, i);
    const long double alpha_s = arrays->alpha_s.data ? paged_load(arrays->alpha_s, event, 0) : 0;
    for (int i = 0; i < breakdown_count; i++)
      breakdown[i] = 0;
    const long double value = program_interpret(
        kernel->program, kernel->arguments, components, breakdown + breakdown_count,
        arrays->alpha_s.data ? &alpha_s : NULL, breakdown_count ? breakdown : NULL);
    paged_store(arrays->values, event, 0, (double)value);
    for (int i = 0; i < breakdown_count; i++)
      paged_store(arrays->breakdown, event, i, (double)breakdown[i]);
  }
}

static sk_status ref_run(Kernel *kernel, const Job *job, sk_error *error) {
  const ProgramInfo *info = program_info(kernel->program);
  const size_t bytes =
      (size_t)info->breakdown * sizeof(long double) + program_scratch_bytes(kernel->program);
  return host_run(kernel, (HostKernel){interpret, bytes, 5 * (double)info->operations}, job, error);
}

static sk_status ref_evaluate(Kernel *kernel, Paged momenta, Paged values, u64 events,
                              sk_error *error) {
  const Job job = {.events = events, .array = {[JOB_MOMENTA] = momenta, [JOB_VALUES] = values}};
  return ref_run(kernel, &job, error);
}

const Backend ref_backend = {.name = "ref",
                             .target = ref_target,
                             .evaluate = ref_evaluate,
                             .run = ref_run,
                             .place = {&host_place, &host_place}};
