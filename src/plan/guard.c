#include "plan/guard.h"

#include "plan/kernel.h"
#include "sigmakin/amplitude/roots.h"
#include "sigmakin/schedule/switches.h"
#include "support/error.h"

#include <stdlib.h>

static sk_status create_guard(const Kernel *first, GuardRole role, const char *arch,
                              int max_registers, Kernel **created, sk_error *error) {
  Kernel *guard = *created = malloc(sizeof *guard);
  if (!guard)
    return FAIL(error, SK_ERROR_MEMORY, "out of memory");
  kernel_init(guard, first->backend);
  guard->request = first->request;
  guard->request.guard = role;
  guard->gpu = first->gpu;
  guard->wavefront = first->wavefront;
  guard->cache_folder = first->cache_folder;
  return kernel_target(guard, arch, max_registers, error);
}

sk_status guard_plan(Kernel *kernel, const char *arch, int max_registers, sk_error *error) {
  if (switches_any(&kernel->request.switches))
    return FAIL(error, SK_ERROR_ARGUMENT,
                "precision=guarded takes no design switches: try them with float-currents");
  if (!kernel->backend->compile)
    return SK_OK;
  Strategy strategy;
  TRY(create_guard(kernel, GUARD_REDO, arch, max_registers, &kernel->redo, error));
  TRY(kernel_find_strategy(kernel->redo, &strategy, error));
  TRY(kernel_build(kernel->redo, &strategy, error));
  if (!program_gains_from_guard(kernel->redo->program)) {
    kernel_drop_guards(kernel);
    return SK_OK;
  }
  kernel->request.narrowed = NARROW_CURRENTS;
  TRY(create_guard(kernel, GUARD_JUDGE, arch, 0, &kernel->judge, error));
  const Strategy fused = {.root = root_with_variant(&kernel->request.process, strategy.root, 0),
                          .block_threads = 128,
                          .processor_blocks = 1,
                          .outer_legs = strategy.staged ? strategy.outer_legs : 0};
  return kernel_build(kernel->judge, &fused, error);
}
