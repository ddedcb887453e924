#include "export/export.h"

#include "api/plan.h"

sk_status sk_plan_export(sk_plan *plan, const char *name, const char *folder, sk_error *error) {
  REQUIRE(plan, error);
  REQUIRE(name, error);
  REQUIRE(folder, error);
  if (plan->backend != &cpu_backend && plan->backend != &cuda_backend)
    return FAIL(error, SK_ERROR_ARGUMENT, "only the cpu and cuda back ends export, not %s",
                plan->backend->name);
  if (plan->kernel.request.details)
    return FAIL(error, SK_ERROR_ARGUMENT,
                "an export gives |M|^2 alone: make the plan without helicities and colour flows");
  return export_kernel(&plan->kernel, &plan->parameters, name, folder, error);
}
