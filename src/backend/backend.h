/* The interpreter, the CPU and the GPU behind one table of functions. */
#ifndef SIGMAKIN_BACKEND_BACKEND_H
#define SIGMAKIN_BACKEND_BACKEND_H

#include "backend/job.h"
#include "backend/rtc.h"
#include "backend/tally.h"
#include "rambo/rambo.h"
#include "rambo/xorwow.h"
#include "sigmakin/compiler.h"

#include <pthread.h>
#include <stdatomic.h>

/* The first GPU, or for planning none at all. */
enum { ANY_GPU = -1 };

typedef struct Backend Backend;
typedef struct Place Place;
typedef struct Block Block;

/* See pool.h. */
typedef struct {
  const Place *place;
  pthread_mutex_t lock;
  Block *idle;
} Pool;

/* One program on one back end. Its owner fills the first group and the back end the second. Once it
 * is loaded, threads may share it for everything but a change of its arguments. */
typedef struct {
  const Backend *backend;
  Request request; /* but for its machine, which `target` fills */
  Program *program;
  long double *arguments;
  void *rounded_arguments; /* the same, in the request's precision */
  unsigned long long parameter_changes;
  int host_threads;
  int gpu;                  /* cuda, hip: the GPU's number as asked for, or ANY_GPU */
  int wavefront;            /* hip: as asked for, or 0 */
  const char *cache_folder; /* as in a Recipe, for the program's compiled code */
  Pool pool;
  pthread_mutex_t lock; /* held for each step up to loading, and for the use of `state`'s scratch */
  atomic_bool connected, compiled, loaded;
  sk_plan_info *info; /* follows the registers and spills, unless NULL */

  char arch[16], compiler[128], device[256];
  int registers, spill_bytes;
  void *state;
} Kernel;

/* The shapes of a kernel's arrays, without data. */
KernelArrays kernel_shapes(const Kernel *kernel);

/* The numbers in an event's momenta. */
int kernel_momentum_numbers(const Kernel *kernel);

/* Memory of one kind, and the work on batches that is done there. Arrays hold whole pages. */
struct Place {
  const char *name;
  sk_status (*available)(Kernel *kernel, size_t *bytes, sk_error *error);
  /* Zeroed, and so touched. */
  sk_status (*allocate)(Kernel *kernel, size_t bytes, void **memory, sk_error *error);
  void (*release)(Kernel *kernel, void *memory);
  sk_status (*random)(Kernel *kernel, Paged random, u64 events, u64 seed, u64 first_event,
                      sk_error *error);
  sk_status (*xorwow)(Kernel *kernel, Paged random, u64 events, XorwowStates states,
                      sk_error *error);
  sk_status (*rambo)(Kernel *kernel, const RamboSetup *setup, Paged random, Paged momenta,
                     double *log_weights, u64 events, sk_error *error);
  sk_status (*tally)(Kernel *kernel, Paged numbers, u64 events, Tally *tally, sk_error *error);
};

/* The steps come in this order. One that a back end does not need is NULL. */
struct Backend {
  const char *name;
  bool double_double; /* each momentum has a high and a low part */
  /* Whether the machine at hand has the device and the compiler. */
  sk_status (*available)(sk_error *error);
  /* The visible GPUs. Fails if there is none. */
  sk_status (*count)(int *count, sk_error *error);
  /* Chooses the machine: the one named `arch` or, if that is empty, the one at hand. */
  sk_status (*target)(Kernel *kernel, const char *arch, sk_error *error);
  /* Makes sure that the kernel could run here, before time goes into compiling it. */
  sk_status (*connect)(Kernel *kernel, sk_error *error);
  /* The text to compile, where that is more than the program's. */
  sk_status (*source)(Kernel *kernel, const char **source, sk_error *error);
  sk_status (*compile)(Kernel *kernel, sk_error *error);
  /* GPU: other source for the same machine. The caller frees the image. */
  sk_status (*compile_other)(Kernel *kernel, const RtcJob *job, void **image, sk_error *error);
  sk_status (*load)(Kernel *kernel, sk_error *error);
  /* For a batch, whose arrays are the kernel's own. Returns when the work is done. */
  sk_status (*evaluate)(Kernel *kernel, Paged momenta, Paged values, u64 events, sk_error *error);
  /* For the caller's arrays. With those on a GPU, it only enqueues the work. */
  sk_status (*run)(Kernel *kernel, const Job *job, sk_error *error);
  sk_status (*copy)(Kernel *kernel, sk_place destination, void *to, const void *from, size_t bytes,
                    sk_error *error);
  /* Safe after any step, also a failed one. */
  void (*destroy)(Kernel *kernel);
  const Place *place[2]; /* by sk_place; twice the same without a GPU */
};

extern const Backend ref_backend, cpu_backend, cuda_backend, hip_backend, wide_backend;

#endif
