/* The ref back end: the interpreter, in long double. */
#include "backend/host.h"
#include "support/error.h"

#include <stdio.h>
#include <stdlib.h>

static sk_status ref_target(Kernel *kernel, const char *arch, sk_error *error) {
  if (*arch)
    return FAIL(error, SK_ERROR_ARGUMENT,
                "arch=%s does not apply to the ref back end, which is an interpreter", arch);
  if (kernel->request.real_bytes != sizeof(double))
    return FAIL(error, SK_ERROR_ARGUMENT,
                "precision=float does not apply to the ref back end, which uses long double");
  kernel->request.machine = (Machine){.kind = MACHINE_INTERPRETER, .page_events = 1};
  snprintf(kernel->arch, sizeof kernel->arch, "none");
  kernel->state = calloc(1, sizeof(Workspaces));
  return kernel->state ? SK_OK : FAIL(error, SK_ERROR_MEMORY, "out of memory");
}

static sk_status ref_load(Kernel *kernel, sk_error *error) {
  return workspaces_create(kernel, program_scratch_bytes(kernel->program), kernel->state, error);
}

static sk_status ref_evaluate(Kernel *kernel, Paged momenta, Paged values, u64 events,
                              sk_error *error) {
  (void)error;
  const double nanoseconds = 5 * (double)events * (double)program_info(kernel->program)->operations;
#pragma omp parallel for schedule(guided)                                                          \
    num_threads(host_team(kernel, nanoseconds)) if (events > 1)
  for (u64 event = 0; event < events; event++) {
    long double components[4 * MAX_LEGS];
    for (int i = 0; i < momenta.width; i++)
      components[i] = paged_load(momenta, event, i);
    const long double value = program_interpret(kernel->program, kernel->arguments, components,
                                                workspace_of_thread(kernel->state), NULL, NULL);
    paged_store(values, event, 0, (double)value);
  }
  return SK_OK;
}

static void ref_destroy(Kernel *kernel) {
  Workspaces *workspaces = kernel->state;
  if (workspaces)
    free(workspaces->memory);
  free(workspaces);
}

const Backend ref_backend = {.name = "ref",
                             .target = ref_target,
                             .load = ref_load,
                             .evaluate = ref_evaluate,
                             .destroy = ref_destroy,
                             .place = {&host_place, &host_place}};
