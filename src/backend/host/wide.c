/* The back end that interprets a kernel in double-double arithmetic, for collisions that need the
 * precision. No option selects it, since each momentum needs a high and a low part, which only the
 * phase-space sampler provides. */
#include "backend/host/host.h"
#include "backend/host/instruction_set.h"
#include "backend/host/job.h"
#include "sigmakin/interpret/interpret_wide.h"
#include "sigmakin/program.h"

#include <stdio.h>
#include <string.h>

static sk_status wide_target(Kernel *kernel, const char *arch, sk_error *error) {
  (void)arch;
  (void)error;
  const InstructionSet *set;
  const bool vectors = instruction_set_find("avx2", &set, NULL) == SK_OK && set->runs_here();
  kernel->request.machine = (Machine){.kind = MACHINE_INTERPRETER, .page_events = WIDE_PAGE};
  snprintf(kernel->arch, sizeof kernel->arch, "%s", vectors ? "avx2" : "none");
  return SK_OK;
}

static void interpret(const Kernel *kernel, const KernelArrays *arrays, void *workspace) {
  WideInterpreter *interpreter = interpret_wide_64;
#if defined(__x86_64__)
  if (strcmp(kernel->arch, "avx2") == 0)
    interpreter = interpret_wide_256;
#endif
  const WideArrays wide = {arrays->events, arrays->momenta, arrays->alpha_s, arrays->values,
                           arrays->breakdown};
  interpreter(kernel->program->schedule, kernel->arguments, &wide, workspace);
}

static sk_status wide_run(Kernel *kernel, const Job *job, sk_error *error) {
  const HostKernel host = {interpret, WIDE_PAGE * program_scratch_bytes(kernel->program),
                           8 * (double)program_info(kernel->program)->operations};
  return host_run(kernel, host, job, error);
}

const Backend wide_backend = {.name = "cpu",
                              .double_double = true,
                              .target = wide_target,
                              .run = wide_run,
                              .place = {&host_place, &host_place}};
