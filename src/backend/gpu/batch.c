/* Launches the helper kernels of gpu_batch.inc, which draw a batch's random numbers, run RAMBO and
 * sum statistics. The tables at the end offer them to the plan. */
#include "backend/gpu/memory.h"
#include "backend/host/host.h"
#include "support/error.h"

/* Below every maker's limit on a grid, and a multiple of every page. */
enum { MAX_BLOCKS = 1 << 21 };

typedef struct {
  void *function;
  u64 blocks;
  int threads, shared_bytes;
  void **arguments;
  const char *action;
} Launch;

static int enqueue(const Gpu *gpu, Launch launch, void *stream) {
  return gpu->driver.launch(launch.function, (unsigned)launch.blocks, 1, 1,
                            (unsigned)launch.threads, 1, 1, (unsigned)launch.shared_bytes, stream,
                            launch.arguments, NULL);
}

static sk_status run(Gpu *gpu, Launch launch, sk_error *error) {
  int caller;
  TRY(gpu_enter(gpu, &caller, error));
  int code = enqueue(gpu, launch, NULL);
  if (!code)
    code = gpu->driver.synchronise(NULL);
  return gpu_leave(gpu, caller, code, launch.action, error);
}

static u64 blocks_for(u64 events, u64 block_events, u64 most) {
  const u64 blocks = (events + block_events - 1) / block_events;
  return blocks < most ? blocks : most;
}

int gpu_enqueue_for_events(const Gpu *gpu, void *function, void **arguments, u64 events,
                           void *stream) {
  const Launch launch = {.function = function,
                         .blocks = blocks_for(events, BATCH_BLOCK_THREADS, MAX_BLOCKS),
                         .threads = BATCH_BLOCK_THREADS,
                         .arguments = arguments};
  return enqueue(gpu, launch, stream);
}

static sk_status gpu_random(Kernel *kernel, Paged random, u64 events, u64 seed, u64 first_event,
                            sk_error *error) {
  Gpu *gpu = kernel->state;
  const Launch launch = {.function = gpu->random,
                         .blocks = blocks_for(events, BATCH_BLOCK_THREADS, MAX_BLOCKS),
                         .threads = BATCH_BLOCK_THREADS,
                         .arguments = (void *[]){&random.data, &events, &seed, &first_event},
                         .action = "draw random numbers"};
  return run(gpu, launch, error);
}

static sk_status gpu_xorwow(Kernel *kernel, Paged random, u64 events, XorwowStates states,
                            sk_error *error) {
  Gpu *gpu = kernel->state;
  const Launch launch = {.function = gpu->xorwow,
                         .blocks = blocks_for(events, BATCH_BLOCK_THREADS, MAX_BLOCKS),
                         .threads = BATCH_BLOCK_THREADS,
                         .arguments = (void *[]){&random.data, &events, &states},
                         .action = "draw random numbers"};
  return run(gpu, launch, error);
}

static sk_status gpu_rambo(Kernel *kernel, const RamboSetup *setup, Paged random, Paged momenta,
                           double *log_weights, u64 events, sk_error *error) {
  Gpu *gpu = kernel->state;
  void *arguments[] = {(void *)setup, &random.data, &momenta.data, &log_weights, &events};
  const Launch launch = {.function = gpu->rambo,
                         .blocks = blocks_for(events, BATCH_BLOCK_THREADS, MAX_BLOCKS),
                         .threads = BATCH_BLOCK_THREADS,
                         .arguments = arguments,
                         .action = "run RAMBO"};
  return run(gpu, launch, error);
}

static sk_status gpu_draw(Kernel *kernel, const RamboSetup *setup, Paged momenta,
                          double *log_weights, u64 events, u64 seed, u64 first_event,
                          sk_error *error) {
  Gpu *gpu = kernel->state;
  void *arguments[] = {(void *)setup, &momenta.data, &log_weights, &events, &seed, &first_event};
  const Launch launch = {.function = gpu->draw,
                         .blocks = blocks_for(events, BATCH_BLOCK_THREADS, MAX_BLOCKS),
                         .threads = BATCH_BLOCK_THREADS,
                         .arguments = arguments,
                         .action = "run RAMBO"};
  return run(gpu, launch, error);
}

static sk_status tally_locked(Kernel *kernel, Paged numbers, u64 events, Tally *tally,
                              sk_error *error) {
  Gpu *gpu = kernel->state;
  const u64 thread_events = 16;
  void *arguments[] = {&numbers.data, &numbers.real_bytes, &events, &gpu->device_tallies};
  const Launch launch = {.function = gpu->tally,
                         .blocks =
                             blocks_for(events, thread_events * BATCH_BLOCK_THREADS, TALLY_BLOCKS),
                         .threads = BATCH_BLOCK_THREADS,
                         .arguments = arguments,
                         .action = "sum the statistics"};
  TRY(run(gpu, launch, error));
  TRY(gpu_copy(kernel, SK_HOST, gpu->tallies, gpu->device_tallies, launch.blocks * sizeof(Tally),
               error));
  *tally = gpu->tallies[0];
  for (u64 block = 1; block < launch.blocks; block++)
    *tally = tally_merge(*tally, gpu->tallies[block]);
  return SK_OK;
}

/* All batches of a plan use the same buffer for the blocks' partial tallies, hence the lock. */
static sk_status gpu_tally(Kernel *kernel, Paged numbers, u64 events, Tally *tally,
                           sk_error *error) {
  pthread_mutex_lock(&kernel->lock);
  const sk_status status = tally_locked(kernel, numbers, events, tally, error);
  pthread_mutex_unlock(&kernel->lock);
  return status;
}

const MemorySpace gpu_place = {.name = "GPU",
                               .available = gpu_available,
                               .allocate = gpu_allocate,
                               .release = gpu_release,
                               .random = gpu_random,
                               .xorwow = gpu_xorwow,
                               .rambo = gpu_rambo,
                               .draw = gpu_draw,
                               .tally = gpu_tally};

const MemorySpace pinned_place = {.name = "host",
                                  .available = host_available,
                                  .allocate = gpu_allocate_pinned,
                                  .release = gpu_release_pinned,
                                  .random = host_random,
                                  .xorwow = host_xorwow,
                                  .rambo = host_rambo,
                                  .tally = host_tally};
