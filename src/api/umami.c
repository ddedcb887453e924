/* UMAMI libraries in the public interface. This stands apart from plan.c since it writes output
 * files, which need ISA-L: a program that only computes matrix elements must link without that. */
#include "umami/umami.h"
#include "api/arguments.h"
#include "plan/plan.h"

sk_status sk_plan_umami(sk_plan *plan, const char *library, const char *description,
                        sk_error *error) {
  REQUIRE(plan, error);
  REQUIRE(library, error);
  REQUIRE(description, error);
  TRY(export_check(plan, error));
  pthread_mutex_lock(&plan->kernel.lock);
  const sk_status status = umami_write(plan, library, description, error);
  pthread_mutex_unlock(&plan->kernel.lock);
  return status;
}
