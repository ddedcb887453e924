#include "api/arguments.h"

#include "plan/plan.h"

#include <string.h>

enum { MOST_JOB_BYTES = 1 << 16 }; /* a larger size was surely never set */

sk_status job_open(JobLayout layout, void *given, void *spare, void **job, sk_error *error) {
  const size_t size = *(const size_t *)given;
  if (size < layout.least || size > MOST_JOB_BYTES)
    return FAIL(error, SK_ERROR_ARGUMENT, "the job's size is %zu: set it to sizeof(%s)", size,
                layout.name);
  for (size_t at = layout.own; at < size; at++)
    if (((const unsigned char *)given)[at])
      return FAIL(error, SK_ERROR_ARGUMENT,
                  "the job sets a field that version " SK_VERSION " of the library lacks");
  *job = size >= layout.own ? given : memcpy(memset(spare, 0, layout.own), given, size);
  return SK_OK;
}

sk_status job_close(void *given, const void *job, sk_status status) {
  if (job != given)
    memcpy(given, job, *(const size_t *)given);
  return status;
}

sk_status accuracy_check(double accuracy, sk_error *error) {
  if (accuracy >= 0 && accuracy < 1)
    return SK_OK;
  return FAIL(error, SK_ERROR_ARGUMENT,
              "the accuracy is a relative error between 0 and 1, such as 1e-3, not %g", accuracy);
}

sk_status place_check(const sk_plan *plan, sk_place place, const void *stream, sk_error *error) {
  if ((unsigned)place > SK_DEVICE)
    return FAIL(error, SK_ERROR_ARGUMENT, "%d is not an sk_place", (int)place);
  if (plan->kernel.request.machine.kind != MACHINE_GPU && (place == SK_DEVICE || stream))
    return FAIL(error, SK_ERROR_ARGUMENT,
                "the %s back end runs on the host, and takes neither device memory nor a stream",
                plan->backend->name);
  return SK_OK;
}

sk_status export_check(const sk_plan *plan, sk_error *error) {
  if (plan->backend != &cpu_backend && plan->backend != &cuda_backend)
    return FAIL(error, SK_ERROR_ARGUMENT, "only the cpu and cuda back ends export, not %s",
                plan->backend->name);
  return switches_refuse(&plan->kernel.request.switches, "an export", error);
}
