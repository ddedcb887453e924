/* The steps from a request to loaded code: choose the machine, plan, compile and load. Any number
 * of threads may ask for one of the last steps at once: one takes it, and the others wait. */
#ifndef SIGMAKIN_PLAN_KERNEL_H
#define SIGMAKIN_PLAN_KERNEL_H

#include "backend/backend.h"
#include "sigmakin/tuning.h"

void kernel_init(Kernel *kernel, const Backend *backend);

/* Chooses the machine, for a request that is otherwise filled. `arch` is as for Backend's target,
 * and `max_registers` may be 0. This and the next three are not for several threads at once. */
sk_status kernel_target(Kernel *kernel, const char *arch, int max_registers, sk_error *error);

/* The planner's own choice. */
sk_status kernel_find_strategy(Kernel *kernel, Strategy *strategy, sk_error *error);

/* Builds the program from the planner's choice, or from a tuning, which may prove not valid. */
sk_status kernel_build(Kernel *kernel, const Strategy *strategy, sk_error *error);
sk_status kernel_build_tuned(Kernel *kernel, const Tuning *tuning, sk_error *error);

void kernel_set_arguments(Kernel *kernel, const Parameters *parameters);

/* Each takes the steps that it needs and that are still to be taken. */
sk_status kernel_connect(Kernel *kernel, sk_error *error);
sk_status kernel_source(Kernel *kernel, const char **source, sk_error *error);
sk_status kernel_compile(Kernel *kernel, sk_error *error);
sk_status kernel_load(Kernel *kernel, sk_error *error);

/* The same for a job that also draws or reads its events, which takes longer than a small kernel
 * does. Such a kernel is compiled in less time, and is a little slower. */
sk_status kernel_load_for_job(Kernel *kernel, sk_error *error);

void kernel_drop_guards(Kernel *kernel);

/* Safe after kernel_init and any step, also a failed one. */
void kernel_destroy(Kernel *kernel);

#endif
