#include "backend/host/job.h"

#include "backend/host/host.h"
#include "backend/reshape.inc"
#include "support/error.h"

#include <string.h>

enum { MOST_TASK_PAGES = 16, TASK_NANOSECONDS = 50000 };

/* Gives an array the next part of the scratch memory. Whole pages keep a vector's alignment. */
static void carve(Paged *array, char **scratch, u64 events) {
  array->data = *scratch;
  *scratch += events * event_bytes(*array);
}

/* The last event is repeated to the end of its page, so that every lane has valid numbers. */
static void pack(Paged to, u64 slots, Paged from, u64 events) {
  for (u64 slot = 0; slot < slots; slot++)
    convert_event(to, slot, from, slot < events ? slot : events - 1);
}

static void run_task(const Kernel *kernel, HostKernel host, const Job *task, void *workspace,
                     char *scratch) {
  const Paged *callers = task->array;
  KernelArrays arrays = kernel_shapes(kernel);
  const u64 slots = arrays.events = round_up_to_page(task->events, arrays.momenta.page);
  if (same_shape(callers[JOB_MOMENTA], arrays.momenta) && slots == task->events) {
    arrays.momenta = callers[JOB_MOMENTA];
  } else {
    carve(&arrays.momenta, &scratch, slots);
    pack(arrays.momenta, slots, callers[JOB_MOMENTA], task->events);
  }
  if (callers[JOB_ALPHA_S].data) {
    carve(&arrays.alpha_s, &scratch, slots);
    pack(arrays.alpha_s, slots, callers[JOB_ALPHA_S], task->events);
  }
  carve(&arrays.values, &scratch, slots);
  if (arrays.breakdown.width) {
    carve(&arrays.breakdown, &scratch, slots);
    memset(arrays.breakdown.data, 0, array_bytes(arrays.breakdown, slots));
  }
  host.compute(kernel, &arrays, workspace);
  for (u64 event = 0; event < task->events; event++) {
    convert_event(callers[JOB_VALUES], event, arrays.values, event);
    if (arrays.breakdown.width)
      share_breakdown(callers[JOB_HELICITIES], callers[JOB_FLOWS], arrays.breakdown, arrays.values,
                      event);
  }
}

typedef struct {
  const Kernel *kernel;
  HostKernel host;
  const Job *job;
  Workspaces workspaces;
  size_t workspace_bytes; /* the scratch memory follows */
} Tasks;

static void run_part(const void *context, u64 first, u64 count) {
  const Tasks *tasks = context;
  const Job part = job_part(tasks->job, first, count);
  char *memory = workspace_of_thread(&tasks->workspaces);
  run_task(tasks->kernel, tasks->host, &part, memory, memory + tasks->workspace_bytes);
}

sk_status host_run(Kernel *kernel, HostKernel host, const Job *job, sk_error *error) {
  const KernelArrays shapes = kernel_shapes(kernel);
  const u64 page = (u64)shapes.momenta.page;
  const u64 task = page * (u64)fmin(MOST_TASK_PAGES, 1 + TASK_NANOSECONDS / host.page_nanoseconds);
  const size_t bytes_each = event_bytes(shapes.momenta) + event_bytes(shapes.alpha_s) +
                            event_bytes(shapes.values) + event_bytes(shapes.breakdown);
  const double nanoseconds = (double)job->events / (double)page * host.page_nanoseconds;
  const int team = job->events > task ? host_team(kernel, nanoseconds) : 1;
  const size_t workspace = (host.workspace_bytes / VECTOR_ALIGNMENT + 1) * VECTOR_ALIGNMENT;
  Tasks tasks = {kernel, host, job, .workspace_bytes = workspace};
  TRY(workspaces_take(kernel, workspace + task * bytes_each, team, &tasks.workspaces, error));
  host_share(team, job->events, task, run_part, &tasks);
  pool_give_back(kernel, tasks.workspaces.block);
  return SK_OK;
}
