/* The host's threads and memory, and the steps of a batch that run on them. */
#include "backend/host/host.h"

#include "backend/host/vectors.h"
#include "support/error.h"
#include "system/available_memory.h"

#include <omp.h>
#include <stdlib.h>
#include <string.h>

enum { MEMORY_PAGE = 4096, MOST_QUEUES = 256, TALLY_PARTS = 128, TALLY_GRAIN = 2048 };

/* Waking threads costs tens of microseconds, and on a busy machine a time slice. Sizes between one
 * and all are never used, since OpenMP would end and start threads whenever the size changed. */
int host_team(const Kernel *kernel, double nanoseconds) {
  const double worth_a_team = 250e3;
  if (nanoseconds < worth_a_team)
    return 1;
  /* Inside the caller's own parallel region OpenMP gives no more threads, so none needs a
   * workspace. */
  return omp_get_active_level() < omp_get_max_active_levels() ? kernel->host_threads : 1;
}

int host_team_for_numbers(const Kernel *kernel, Paged array, u64 events, double nanoseconds_each) {
  return host_team(kernel, (double)events * array.width * nanoseconds_each);
}

/* The ranges that one thread starts with. The alignment prevents false sharing: it is two cache
 * lines, since CPUs fetch them in pairs. */
typedef struct {
  _Alignas(128) atomic_ullong next;
  u64 end;
} WorkQueue;

static bool take_range(WorkQueue *queue, u64 *index) {
  if (atomic_load_explicit(&queue->next, memory_order_relaxed) >= queue->end)
    return false;
  *index = atomic_fetch_add_explicit(&queue->next, 1, memory_order_relaxed);
  return *index < queue->end;
}

void host_parallel_for(int team, u64 items, u64 grain, HostWork *work, const void *context) {
  const u64 ranges = (items + grain - 1) / grain,
            parts = team < MOST_QUEUES ? (u64)team : MOST_QUEUES;
  WorkQueue queues[MOST_QUEUES];
  for (u64 part = 0; part < parts; part++) {
    atomic_init(&queues[part].next, ranges * part / parts);
    queues[part].end = ranges * (part + 1) / parts;
  }
#pragma omp parallel num_threads(team)
  for (u64 step = 0, own = (u64)omp_get_thread_num(); step < parts; step++)
    for (u64 index; take_range(&queues[(own + step) % parts], &index);)
      work(context, index * grain, items - index * grain < grain ? items - index * grain : grain);
}

sk_status host_available(Kernel *kernel, size_t *bytes, sk_error *error) {
  (void)kernel, (void)error;
  *bytes = available_memory("");
  return SK_OK;
}

void host_touch(const Kernel *kernel, void *memory, size_t bytes) {
#pragma omp parallel for schedule(static) num_threads(host_team(kernel, 0.25 * (double)bytes))
  for (size_t offset = 0; offset < bytes; offset += MEMORY_PAGE)
    memset((char *)memory + offset, 0, bytes - offset < MEMORY_PAGE ? bytes - offset : MEMORY_PAGE);
}

static sk_status host_allocate(Kernel *kernel, size_t bytes, void **memory, sk_error *error) {
  if (posix_memalign(memory, MEMORY_PAGE, bytes) != 0)
    return FAIL(error, SK_ERROR_MEMORY, "cannot allocate %.3g GB of host memory",
                (double)bytes * 1e-9);
  host_touch(kernel, *memory, bytes);
  return SK_OK;
}

static void host_release(Kernel *kernel, void *memory) {
  (void)kernel;
  free(memory);
}

sk_status workspaces_take(Kernel *kernel, size_t bytes, int team, Workspaces *workspaces,
                          sk_error *error) {
  workspaces->stride = (bytes / MEMORY_PAGE + 1) * MEMORY_PAGE;
  return pool_take(kernel, workspaces->stride * (size_t)team, &workspaces->buffer, error);
}

void *workspace_of_thread(const Workspaces *workspaces) {
  return (char *)workspaces->buffer->memory + workspaces->stride * (size_t)omp_get_thread_num();
}

typedef struct {
  const HostVectors *vectors;
  Paged random, momenta;
  u64 seed, first_event;
  const RamboSetup *setup;
  double *log_weights;
  XorwowStates states;
} Sampling;

static void random_range(const void *context, u64 first, u64 count) {
  const Sampling *all = context;
  vectors_random(all->vectors, array_from(all->random, first), count, all->seed,
                 all->first_event + first);
}

sk_status host_random(Kernel *kernel, Paged random, u64 events, u64 seed, u64 first_event,
                      sk_error *error) {
  (void)error;
  const Sampling all = {host_vectors(kernel->arch), random, .seed = seed,
                        .first_event = first_event};
  host_parallel_for(host_team_for_numbers(kernel, random, events, 2), events, GRAIN_EVENTS,
                    random_range, &all);
  return SK_OK;
}

static void xorwow_range(const void *context, u64 first, u64 count) {
  const Sampling all = *(const Sampling *)context;
  for (u64 event = first; event < first + count; event++)
    xorwow_event(all.random, event, all.states);
}

sk_status host_xorwow(Kernel *kernel, Paged random, u64 events, XorwowStates states,
                      sk_error *error) {
  (void)error;
  const Sampling all = {.random = random, .states = states};
  host_parallel_for(host_team_for_numbers(kernel, random, events, 3), events, GRAIN_EVENTS,
                    xorwow_range, &all);
  return SK_OK;
}

static void rambo_range(const void *context, u64 first, u64 count) {
  const Sampling *all = context;
  vectors_rambo(all->vectors, all->setup, array_from(all->random, first),
                array_from(all->momenta, first), all->log_weights + first, count);
}

sk_status host_rambo(Kernel *kernel, const RamboSetup *setup, Paged random, Paged momenta,
                     double *log_weights, u64 events, sk_error *error) {
  (void)error;
  const Sampling all = {host_vectors(kernel->arch), random, momenta, .setup = setup,
                        .log_weights = log_weights};
  host_parallel_for(host_team_for_numbers(kernel, random, events, 4), events, GRAIN_EVENTS,
                    rambo_range, &all);
  return SK_OK;
}

/* The split into parts depends only on the number of events, so that the rounding is the same with
 * any number of threads. */
sk_status host_tally(Kernel *kernel, Paged numbers, u64 events, Tally *tally, sk_error *error) {
  (void)error;
  const u64 ranges = (events + TALLY_GRAIN - 1) / TALLY_GRAIN;
  const HostVectors *vectors = host_vectors(kernel->arch);
  Tally parts[TALLY_PARTS];
#pragma omp parallel for schedule(static) num_threads(host_team(kernel, (double)events))
  for (u64 part = 0; part < TALLY_PARTS; part++) {
    Tally sum = {0};
    for (u64 range = ranges * part / TALLY_PARTS; range < ranges * (part + 1) / TALLY_PARTS;
         range++) {
      const u64 first = range * TALLY_GRAIN,
                end = range + 1 < ranges ? first + TALLY_GRAIN : events;
      sum = tally_merge(sum, vectors->tally(numbers, first, end));
    }
    parts[part] = sum;
  }
  *tally = parts[0];
  for (int part = 1; part < TALLY_PARTS; part++)
    *tally = tally_merge(*tally, parts[part]);
  return SK_OK;
}

const MemorySpace host_place = {.name = "host",
                                .available = host_available,
                                .allocate = host_allocate,
                                .release = host_release,
                                .random = host_random,
                                .xorwow = host_xorwow,
                                .rambo = host_rambo,
                                .tally = host_tally};
