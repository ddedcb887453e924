/* Plans the two kernels that guard one with float currents; see sigmakin/judge.h. */
#ifndef SIGMAKIN_PLAN_GUARD_H
#define SIGMAKIN_PLAN_GUARD_H

#include "backend/backend.h"

/* For a kernel with GUARD_FIRST, whose request is complete but for its machine. Where guards pay,
 * it gets them and float currents. Otherwise it stays in double. `arch` and `max_registers` are as
 * for kernel_target. */
sk_status guard_plan(Kernel *kernel, const char *arch, int max_registers, sk_error *error);

#endif
