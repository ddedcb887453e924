#include "export/export.h"

#include "plan/plan.h"

sk_status sk_plan_export(sk_plan *plan, const char *name, const char *folder, sk_error *error) {
  REQUIRE(plan, error);
  REQUIRE(name, error);
  REQUIRE(folder, error);
  if (plan->backend != &cpu_backend && plan->backend != &cuda_backend)
    return FAIL(error, SK_ERROR_ARGUMENT, "only the cpu and cuda back ends export, not %s",
                plan->backend->name);
  TRY(switches_refuse(&plan->kernel.request.switches, "an export", error));
  /* Printing the source changes the program, as another thread's compiling may. */
  pthread_mutex_lock(&plan->kernel.lock);
  const sk_status status = export_kernel(&plan->kernel, &plan->parameters, name, folder, error);
  pthread_mutex_unlock(&plan->kernel.lock);
  return status;
}
