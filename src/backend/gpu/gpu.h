/* The part of a GPU back end that is the same for CUDA and HIP: contexts, modules, launches and
 * memory. It reaches the driver through the table of entry points in driver.h. */
#ifndef SIGMAKIN_BACKEND_GPU_GPU_H
#define SIGMAKIN_BACKEND_GPU_GPU_H

#include "backend/backend.h"
#include "backend/gpu/driver.h"
#include "backend/physical.inc"

enum { BATCH_BLOCK_THREADS = 256, TALLY_BLOCKS = 1024 };

/* A module of compiled code. */
typedef struct {
  void *image; /* the compiler's output, which gpu_destroy frees */
  void *handle;
} GpuModule;

/* What the evaluation of a batch has set up. The next one reuses it if its arrays and parameters
 * are the same. */
typedef struct {
  KernelArrays arrays; /* `events` is 0 if nothing is set up */
  unsigned long long parameter_changes;
  void *scratch; /* the global workspace and parameters, if the kernel has either */
  size_t scratch_bytes;
  /* An instantiated CUDA graph of the launches, if the switch `graph` is on. */
  void *graph;
} LaunchCache;

/* The first member of the cuda and hip back ends' state. They set the driver, the device and the
 * images. */
typedef struct {
  GpuDriver driver;
  int device;
  int processors; /* multiprocessors; 0 with HIP */
  bool connected;
  void *context; /* NULL with HIP */
  GpuModule process, batch;
  void *evaluate, *random, *xorwow, *rambo, *draw, *tally, *convert, *normalise, *inspect;
  void **phases; /* with the switch `split`, a kernel for each phase in place of `evaluate` */
  LaunchCache launch_cache;
  void *device_tallies;
  Tally tallies[TALLY_BLOCKS];
  void *staging; /* pinned memory for jobs with host arrays, made on first use */
  atomic_bool staging_taken;
} Gpu;

const char *gpu_error_text(const GpuDriver *driver, int code);

/* Turns the driver's return code into a status, and the message "the GPU cannot <action>". */
sk_status gpu_check(const GpuDriver *driver, int code, const char *action, sk_error *error);

/* With CUDA, retains the device's primary context, which the application's own GPU code shares. */
sk_status gpu_connect(Gpu *gpu, sk_error *error);

/* Bracket all driver calls with these two. gpu_enter makes the GPU current, and gpu_leave restores
 * the thread's own context or device, for which `caller` is the record. gpu_leave also reports the
 * `code` of the calls in between, as gpu_check does. */
sk_status gpu_enter(const Gpu *gpu, int *caller, sk_error *error);
sk_status gpu_leave(const Gpu *gpu, int caller, int code, const char *action, sk_error *error);

/* These two enqueue a launch and return the driver's code without waiting. The first launches the
 * matrix element, and the second a kernel of gpu_batch.inc with a thread for each event. */
int gpu_enqueue_kernel(const Kernel *kernel, const KernelArrays *arrays, void *stream);

/* The scratch memory that suffices for any launch of the kernel. */
size_t gpu_most_scratch_bytes(const Kernel *kernel);
int gpu_enqueue_for_events(const Gpu *gpu, void *function, void **arguments, u64 events,
                           void *stream);

/* The first event of a job that breaks a rule, with its numbers. */
typedef struct {
  u64 event; /* past the last if there is none */
  double momenta[4 * MAX_LEGS], alpha_s;
} FaultyEvent;

/* These two are for a job with device arrays, and wait for its stream. */
sk_status gpu_inspect(const Kernel *kernel, const Job *job, EventRule rule, FaultyEvent *fault,
                      sk_error *error);
sk_status gpu_wait(const Kernel *kernel, void *stream, sk_error *error);

/* Refuses addresses that the driver does not know. Those that are NULL pass. */
sk_status gpu_check_addresses(const Gpu *gpu, const void *const *addresses, int count,
                              sk_error *error);

/* Frees what gpu_evaluate has set up. Call it between gpu_enter and gpu_leave. */
void gpu_clear_launch_cache(Gpu *gpu);

/* The steps of a Backend; see backend.h. */
sk_status gpu_load(Kernel *kernel, sk_error *error);
sk_status gpu_evaluate(Kernel *kernel, Paged momenta, Paged values, u64 events, sk_error *error);
sk_status gpu_run(Kernel *kernel, const Job *job, sk_error *error);
sk_status gpu_copy(Kernel *kernel, sk_place destination, void *to, const void *from, size_t bytes,
                   sk_error *error);
void gpu_destroy(Kernel *kernel);

extern const MemorySpace gpu_place, pinned_place;

#endif
