/* Splits a job into chunks, and converts each to and from the kernel's layout. */
#include "backend/host/job.h"

#include "backend/host/host.h"
#include "backend/reshape.inc"
#include "support/error.h"

#include <string.h>

enum { MOST_CHUNK_PAGES = 16, CHUNK_NANOSECONDS = 50000 };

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

static void run_chunk(const Kernel *kernel, HostKernel host, const Job *chunk, void *workspace,
                      char *scratch) {
  const Paged *callers = chunk->array;
  KernelArrays arrays = kernel_shapes(kernel);
  const u64 slots = arrays.events = round_up_to_page(chunk->events, arrays.momenta.page);
  if (same_shape(callers[JOB_MOMENTA], arrays.momenta) && slots == chunk->events) {
    arrays.momenta = callers[JOB_MOMENTA];
  } else {
    carve(&arrays.momenta, &scratch, slots);
    pack(arrays.momenta, slots, callers[JOB_MOMENTA], chunk->events);
  }
  if (callers[JOB_ALPHA_S].data) {
    carve(&arrays.alpha_s, &scratch, slots);
    pack(arrays.alpha_s, slots, callers[JOB_ALPHA_S], chunk->events);
  }
  carve(&arrays.values, &scratch, slots);
  if (arrays.breakdown.width) {
    carve(&arrays.breakdown, &scratch, slots);
    memset(arrays.breakdown.data, 0, array_bytes(arrays.breakdown, slots));
  }
  host.compute(kernel, &arrays, workspace);
  for (u64 event = 0; event < chunk->events; event++) {
    convert_event(callers[JOB_VALUES], event, arrays.values, event);
    if (arrays.breakdown.width)
      normalise_breakdown(callers[JOB_HELICITIES], callers[JOB_FLOWS], arrays.breakdown,
                          arrays.values, event);
  }
}

typedef struct {
  const Kernel *kernel;
  HostKernel host;
  const Job *job;
  Workspaces workspaces;
  size_t workspace_bytes; /* a thread's scratch memory follows its workspace */
} HostJob;

static void run_part(const void *context, u64 first, u64 count) {
  const HostJob *all = context;
  const Job part = job_part(all->job, first, count);
  char *memory = workspace_of_thread(&all->workspaces);
  run_chunk(all->kernel, all->host, &part, memory, memory + all->workspace_bytes);
}

sk_status host_run(Kernel *kernel, HostKernel host, const Job *job, sk_error *error) {
  const KernelArrays shapes = kernel_shapes(kernel);
  const u64 page = (u64)shapes.momenta.page;
  const u64 chunk =
      page * (u64)fmin(MOST_CHUNK_PAGES, 1 + CHUNK_NANOSECONDS / host.page_nanoseconds);
  const size_t bytes_each = event_bytes(shapes.momenta) + event_bytes(shapes.alpha_s) +
                            event_bytes(shapes.values) + event_bytes(shapes.breakdown);
  const double nanoseconds = (double)job->events / (double)page * host.page_nanoseconds;
  const int team = job->events > chunk ? host_team(kernel, nanoseconds) : 1;
  const size_t workspace = (host.workspace_bytes / VECTOR_ALIGNMENT + 1) * VECTOR_ALIGNMENT;
  HostJob all = {kernel, host, job, .workspace_bytes = workspace};
  TRY(workspaces_take(kernel, workspace + chunk * bytes_each, team, &all.workspaces, error));
  host_parallel_for(team, job->events, chunk, run_part, &all);
  pool_give_back(kernel, all.workspaces.buffer);
  return SK_OK;
}
