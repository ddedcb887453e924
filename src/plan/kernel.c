#include "plan/kernel.h"

#include "backend/cache.h"
#include "backend/pool.h"
#include "sigmakin/schedule/switches.h"
#include "support/error.h"

#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A checksum of the library's sources, which Make writes. */
extern const char library_build_id[];

/* A child has none of its parent's threads, but libgomp would wait for them. Once they are ended,
 * both processes start new ones. Only the host is paused: a device would lose the program's data.
 */
static void end_idle_threads(void) {
  omp_pause_resource(omp_pause_soft, omp_get_initial_device());
}

static void prepare_for_forks(void) {
  pthread_atfork(end_idle_threads, NULL, NULL);
}

void kernel_init(Kernel *kernel, const Backend *backend) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, prepare_for_forks);
  *kernel = (Kernel){.backend = backend,
                     .gpu = ANY_GPU,
                     .root = ANY_ROOT,
                     .host_threads = omp_get_max_threads(),
                     .pool = {.place = backend->place[SK_DEVICE]},
                     .registers = -1,
                     .spill_bytes = -1};
  pthread_mutex_init(&kernel->lock, NULL);
  pthread_mutex_init(&kernel->pool.lock, NULL);
}

void kernel_drop_guards(Kernel *kernel) {
  Kernel *const guards[] = {kernel->judge, kernel->redo};
  for (int k = 0; k < 2; k++) {
    if (guards[k])
      kernel_destroy(guards[k]);
    free(guards[k]);
  }
  kernel->judge = kernel->redo = NULL;
}

void kernel_destroy(Kernel *kernel) {
  kernel_drop_guards(kernel);
  pool_clear(kernel);
  if (kernel->backend->destroy)
    kernel->backend->destroy(kernel);
  program_destroy(kernel->program);
  free(kernel->arguments);
  free(kernel->rounded_arguments);
  pthread_mutex_destroy(&kernel->lock);
  pthread_mutex_destroy(&kernel->pool.lock);
}

/* ---- Planning */

typedef struct {
  const Request *request;
  int root;
} Search;

static sk_status make_strategy(void *context, const char *folder, Bytes *payload, sk_error *error) {
  (void)folder;
  const Search *search = context;
  Strategy found = {0};
  TRY(strategy_search_with_root(search->request, search->root, &found, error));
  *payload = (Bytes){malloc(sizeof found), sizeof found};
  if (!payload->data)
    return FAIL(error, SK_ERROR_MEMORY, "out of memory");
  memcpy(payload->data, &found, sizeof found);
  return SK_OK;
}

/* A back end that compiles nothing also works where there is no cache. */
sk_status kernel_find_strategy(Kernel *kernel, Strategy *strategy, sk_error *error) {
  Request request = switches_for_search(&kernel->request);
  request.guard = GUARD_NONE;
  if (!kernel->backend->compile)
    return strategy_search_with_root(&request, kernel->root, strategy, error);
  struct {
    Request request;
    uint64_t model;
    int64_t root;
    char build[32];
  } key = {.request = request, .model = request.process.model->digest, .root = kernel->root};
  key.request.process.model = NULL; /* its address differs from run to run */
  snprintf(key.build, sizeof key.build, "%s", library_build_id);
  const CacheQuery query = {
      "strategy", {&key, sizeof key}, make_strategy, &(Search){&request, kernel->root}, NULL};
  CacheEntry entry;
  TRY(cache_obtain(&query, &entry, error));
  memcpy(strategy, entry.payload.data, sizeof *strategy);
  free(entry.payload.data);
  return SK_OK;
}

sk_status kernel_target(Kernel *kernel, const char *arch, int max_registers, sk_error *error) {
  TRY(kernel->backend->target(kernel, arch, error));
  if (max_registers)
    kernel->request.machine.thread_registers = max_registers;
  return SK_OK;
}

static sk_status allocate_arguments(Kernel *kernel, sk_error *error) {
  const size_t arguments = (size_t)program_info(kernel->program)->arguments;
  kernel->arguments = calloc(arguments, sizeof(long double));
  kernel->rounded_arguments = calloc(arguments, sizeof(double));
  if (!kernel->arguments || !kernel->rounded_arguments)
    return FAIL(error, SK_ERROR_MEMORY, "out of memory");
  program_set_literals(kernel->program, kernel->arguments);
  return SK_OK;
}

sk_status kernel_build(Kernel *kernel, const Strategy *strategy, sk_error *error) {
  TRY(program_build(&kernel->request, strategy, &kernel->program, error));
  return allocate_arguments(kernel, error);
}

/* The kernel's request stays as the user made it: only the program has the tuning's cap. */
sk_status kernel_build_tuned(Kernel *kernel, const Tuning *tuning, sk_error *error) {
  TRY(tuning_build(&kernel->request, tuning, &kernel->program, error));
  return allocate_arguments(kernel, error);
}

void kernel_set_arguments(Kernel *kernel, const Parameters *parameters) {
  if (kernel->judge) {
    kernel_set_arguments(kernel->judge, parameters);
    kernel_set_arguments(kernel->redo, parameters);
  }
  kernel->parameter_changes++;
  program_arguments(kernel->program, parameters, kernel->arguments);
  for (int i = 0; i < program_info(kernel->program)->arguments; i++)
    if (kernel->request.real_bytes == sizeof(float))
      ((float *)kernel->rounded_arguments)[i] = (float)kernel->arguments[i];
    else
      ((double *)kernel->rounded_arguments)[i] = (double)kernel->arguments[i];
}

/* ---- Compiling and loading */

static sk_status run_once(Kernel *kernel, sk_status (*step)(Kernel *, sk_error *),
                          atomic_bool *done, sk_error *error) {
  if (*done || !step)
    return SK_OK;
  pthread_mutex_lock(&kernel->lock);
  sk_status status = SK_OK;
  if (!*done) {
    status = step(kernel, error);
    if (kernel->info) {
      kernel->info->registers = kernel->registers;
      kernel->info->spill_bytes = kernel->spill_bytes;
    }
    *done = status == SK_OK;
  }
  pthread_mutex_unlock(&kernel->lock);
  return status;
}

sk_status kernel_connect(Kernel *kernel, sk_error *error) {
  return run_once(kernel, kernel->backend->connect, &kernel->connected, error);
}

sk_status kernel_source(Kernel *kernel, const char **source, sk_error *error) {
  pthread_mutex_lock(&kernel->lock);
  const sk_status status = kernel->backend->source ? kernel->backend->source(kernel, source, error)
                                                   : program_source(kernel->program, source, error);
  pthread_mutex_unlock(&kernel->lock);
  return status;
}

sk_status kernel_compile(Kernel *kernel, sk_error *error) {
  if (kernel->judge) {
    TRY(kernel_compile(kernel->judge, error));
    TRY(kernel_compile(kernel->redo, error));
  }
  return run_once(kernel, kernel->backend->compile, &kernel->compiled, error);
}

sk_status kernel_load(Kernel *kernel, sk_error *error) {
  TRY(kernel_connect(kernel, error));
  TRY(kernel_compile(kernel, error));
  if (kernel->judge) {
    TRY(kernel_load(kernel->judge, error));
    TRY(kernel_load(kernel->redo, error));
  }
  return run_once(kernel, kernel->backend->load, &kernel->loaded, error);
}

sk_status kernel_load_for_job(Kernel *kernel, sk_error *error) {
  enum { LEAST_DOMINANT_OPERATIONS = 10000 };
  kernel->is_minor = program_info(kernel->program)->operations < LEAST_DOMINANT_OPERATIONS;
  kernel->is_in_job = true;
  return kernel_load(kernel, error);
}
