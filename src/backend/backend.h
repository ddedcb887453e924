/* The interface of a back end. The interpreter, the CPU and each maker's GPU fill one table of
 * functions, through which a plan compiles, loads and runs its kernel. */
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

/* No GPU was named. The first one is used, and a machine without any can still plan. */
enum { ANY_GPU = -1 };

typedef struct Backend Backend;
typedef struct MemorySpace MemorySpace;
typedef struct PoolBuffer PoolBuffer;

/* See pool.h. */
typedef struct {
  const MemorySpace *place;
  pthread_mutex_t lock;
  PoolBuffer *idle;
} Pool;

/* One program on one back end. The owner sets the fields above the blank line, and the back end
 * those below. Once the kernel is loaded, threads may share it, but not while its arguments
 * change. */
typedef struct Kernel Kernel;
struct Kernel {
  const Backend *backend;
  Request request; /* all but its machine, which the back end's `target` sets */
  Program *program;
  long double *arguments;
  void *rounded_arguments; /* the same, in the request's precision */
  unsigned long long parameter_changes;
  int host_threads;
  int gpu;                  /* cuda, hip: the number of the GPU asked for, or ANY_GPU */
  int wavefront;            /* hip: the wavefront size asked for, or 0 */
  const char *cache_folder; /* a scratch cache for the compiled code, or NULL */
  bool is_minor;  /* in its job's time, so that no search for its best instruction order pays */
  bool is_in_job; /* which nobody profiles line by line */
  int root;       /* ANY_ROOT, or the one that its strategy must have */
  Kernel *judge, *redo; /* both NULL, unless they guard this one; see sigmakin/judge.h */
  Pool pool;
  pthread_mutex_t lock; /* guards each step up to loading, and the scratch memory in `state` */
  atomic_bool connected, compiled, loaded;
  sk_plan_info *info; /* unless NULL, is kept up to date with registers and spills */

  char arch[16], compiler[128], device[256];
  int registers, spill_bytes;
  /* The back end's own data. */
  void *state;
};

/* The widths, page sizes and precisions of a kernel's arrays. Their data are NULL. */
KernelArrays kernel_shapes(const Kernel *kernel);

/* How many numbers hold the momenta of one event. */
int kernel_momentum_numbers(const Kernel *kernel);

/* A memory space (host, pinned or device memory), and the steps of a batch that run on arrays in
 * it. Every array holds whole pages of events. */
struct MemorySpace {
  const char *name;
  sk_status (*available)(Kernel *kernel, size_t *bytes, sk_error *error);
  /* The memory is zeroed, which also takes its page faults out of any later timing. */
  sk_status (*allocate)(Kernel *kernel, size_t bytes, void **memory, sk_error *error);
  void (*release)(Kernel *kernel, void *memory);
  sk_status (*random)(Kernel *kernel, Paged random, u64 events, u64 seed, u64 first_event,
                      sk_error *error);
  sk_status (*xorwow)(Kernel *kernel, Paged random, u64 events, XorwowStates states,
                      sk_error *error);
  sk_status (*rambo)(Kernel *kernel, const RamboSetup *setup, Paged random, Paged momenta,
                     double *log_weights, u64 events, sk_error *error);
  /* `random` and `rambo` in one step, or NULL. */
  sk_status (*draw)(Kernel *kernel, const RamboSetup *setup, Paged momenta, double *log_weights,
                    u64 events, u64 seed, u64 first_event, sk_error *error);
  sk_status (*tally)(Kernel *kernel, Paged numbers, u64 events, Tally *tally, sk_error *error);
};

/* A kernel goes through these steps in the order listed. A step that a back end does not need is
 * NULL. */
struct Backend {
  const char *name;
  bool double_double; /* each momentum has a high and a low part */
  /* Checks that this computer has the device and its compiler. */
  sk_status (*available)(sk_error *error);
  /* Counts the visible GPUs, and fails if there is none. */
  sk_status (*count)(int *count, sk_error *error);
  /* Chooses the architecture to plan for: `arch` or, if that is empty, this computer's. */
  sk_status (*target)(Kernel *kernel, const char *arch, sk_error *error);
  /* Makes sure that the kernel could run here, before time goes into compiling it. */
  sk_status (*connect)(Kernel *kernel, sk_error *error);
  /* Gives the text to compile, for a back end that adds to the program's source. */
  sk_status (*source)(Kernel *kernel, const char **source, sk_error *error);
  sk_status (*compile)(Kernel *kernel, sk_error *error);
  /* GPU: compiles other source, such as the phase-space sampler, for the same architecture. The
   * caller frees the image. */
  sk_status (*compile_other)(Kernel *kernel, const RtcJob *job, void **image, sk_error *error);
  sk_status (*load)(Kernel *kernel, sk_error *error);
  /* Evaluates a batch, whose arrays already have the kernel's layout, and waits for the result. */
  sk_status (*evaluate)(Kernel *kernel, Paged momenta, Paged values, u64 events, sk_error *error);
  /* Evaluates the caller's arrays, in any layout. If they are on a GPU, it does not wait. */
  sk_status (*run)(Kernel *kernel, const Job *job, sk_error *error);
  sk_status (*copy)(Kernel *kernel, sk_place destination, void *to, const void *from, size_t bytes,
                    sk_error *error);
  /* May be called after any step, even one that failed. */
  void (*destroy)(Kernel *kernel);
  const MemorySpace *place[2]; /* indexed by sk_place; without a GPU, both are the same */
};

extern const Backend ref_backend, cpu_backend, cuda_backend, hip_backend, wide_backend,
    lane_backend;

#endif
