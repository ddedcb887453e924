/* A GPU's kernels on the CPU, through gpu_on_cpu.inc. */
#ifndef SIGMAKIN_TESTS_EMULATOR_H
#define SIGMAKIN_TESTS_EMULATOR_H

#include "sigmakin/compiler.h"

/* A handle for dlsym. */
void *emulator_compile(Program *program);

/* A loaded cuda or hip plan, whose driver runs the kernel's text and keeps the GPU's memory on the
 * host. It evaluates, but random numbers and RAMBO must run at SK_HOST. One at a time. */
sk_plan *emulator_plan(const char *process, const char *const *options);

/* Fails if the plan leaves memory or a graph behind. */
void emulator_destroy(sk_plan *plan);

/* Since the plan was made. A graph's launches do not count as direct ones. */
typedef struct {
  int direct_launches, recorded_graphs, replayed_graphs;
} EmulatorCounts;

EmulatorCounts emulator_counts(void);

#endif
