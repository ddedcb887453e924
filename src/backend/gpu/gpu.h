/* What GPUs of any maker share: modules, launches and memory, over a table of entry points. */
#ifndef SIGMAKIN_BACKEND_GPU_GPU_H
#define SIGMAKIN_BACKEND_GPU_GPU_H

#include "backend/backend.h"
#include "backend/gpu/driver.h"

enum { BATCH_BLOCK_THREADS = 256, TALLY_BLOCKS = 1024 };

/* A module of compiled code. */
typedef struct {
  void *image; /* to be freed */
  void *handle;
} GpuModule;

/* What a batch's evaluation keeps for the next, if that has the same arrays and parameters. */
typedef struct {
  KernelArrays arrays; /* without events, if nothing is kept */
  unsigned long long parameter_changes;
  void *scratch; /* the global workspace and parameters, if the kernel has either */
  size_t scratch_bytes;
  void *graph;
} Replay;

/* A back end's state starts with this. The back end fills the driver, device and images. */
typedef struct {
  GpuDriver driver;
  int device;
  int processors; /* multiprocessors; 0 with HIP */
  bool connected;
  void *context; /* NULL with HIP */
  GpuModule process, batch;
  void *evaluate, *random, *xorwow, *rambo, *tally, *convert, *share; /* functions */
  void **phases; /* with split, in place of `evaluate` */
  Replay replay;
  void *device_tallies;
  Tally tallies[TALLY_BLOCKS];
  void *staging; /* pinned memory for jobs with host arrays, made on first use */
  atomic_bool staging_taken;
} Gpu;

const char *gpu_error_text(const GpuDriver *driver, int code);

/* SK_OK for code 0; else a message that the GPU cannot do `action`. */
sk_status gpu_check(const GpuDriver *driver, int code, const char *action, sk_error *error);

/* With CUDA, takes the device's primary context, which the application's own GPU code shares. */
sk_status gpu_connect(Gpu *gpu, sk_error *error);

/* Work goes between these two, so that the calling thread keeps its own context or device, which
 * `caller` remembers. gpu_leave reports the work's `code` as gpu_check does. */
sk_status gpu_enter(const Gpu *gpu, int *caller, sk_error *error);
sk_status gpu_leave(const Gpu *gpu, int caller, int code, const char *action, sk_error *error);

/* Launches, which return the driver's code without waiting: of the process's kernel, and of a
 * function of gpu_batch.inc that has a thread for each event. */
int gpu_enqueue_kernel(const Kernel *kernel, const KernelArrays *arrays, void *stream);
int gpu_enqueue_for_events(const Gpu *gpu, void *function, void **arguments, u64 events,
                           void *stream);

/* Between gpu_enter and gpu_leave. */
void gpu_forget_replay(Gpu *gpu);

sk_status gpu_load(Kernel *kernel, sk_error *error);
sk_status gpu_evaluate(Kernel *kernel, Paged momenta, Paged values, u64 events, sk_error *error);
sk_status gpu_run(Kernel *kernel, const Job *job, sk_error *error);
sk_status gpu_copy(Kernel *kernel, sk_place destination, void *to, const void *from, size_t bytes,
                   sk_error *error);
void gpu_destroy(Kernel *kernel);

extern const Place gpu_place, pinned_place;

#endif
