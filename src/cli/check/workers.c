#include "cli/check/workers.h"

#include "cli/check/events.h"
#include "cli/common/devices.h"
#include "cli/common/program.h"
#include "cli/common/progress_log.h"
#include "cli/common/ranks.h"

#include <assert.h>
#include <math.h>
#include <omp.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
  CheckRun *run;
  atomic_bool *stop; /* set when one of the rank's workers fails */
  bool leads;        /* the worker on the main thread, which prints and polls other ranks */
  int device;
  pthread_t thread;
  sk_status status;
} Worker;

typedef struct {
  const CheckOptions *options;
  int count;   /* in this rank */
  int *counts; /* in each rank */
  int before, total;
  Worker at[MAX_DEVICES];
  atomic_bool stop;
} Workers;

/* ---- Setting up */

/* `no_gpu` is empty, or says why this rank has no GPU. */
static void count_workers(Workers *workers, const char *backend, const char *no_gpu) {
  const sk_ranks world = ranks_world();
  char first_backend[16] = "";
  snprintf(first_backend, sizeof first_backend, "%s", backend);
  ranks_broadcast(first_backend, sizeof first_backend, 0);
  if (strncmp(backend, first_backend, sizeof first_backend - 1) != 0)
    die("the back end is %s here, but %s in rank 0: name one with --backend%s%s", backend,
        first_backend, *no_gpu ? "; " : "", no_gpu);
  workers->counts = allocate((size_t)world.count, sizeof *workers->counts);
  workers->counts[world.rank] = workers->count;
  for (int rank = 0; rank < world.count; rank++) {
    ranks_broadcast(&workers->counts[rank], sizeof(int), rank);
    workers->before += rank < world.rank ? workers->counts[rank] : 0;
    workers->total += workers->counts[rank];
  }
  assert(workers->total > 0);
  if (workers->total > 1 && workers->options->verbose)
    die("-v prints the events of one process on one device; they are the same with more");
}

static void open_workers(Workers *workers, CheckRun *first) {
  const CheckOptions *options = workers->options;
  const char *backend = run_choose_backend(first), *flag = options->flags.values[OPTION_DEVICE];
  const bool numbered = is_gpu_backend(backend) && (flag || ranks_node().count > 1);
  const Devices devices = numbered ? devices_choose(flag, backend) : (Devices){.count = 1};
  workers->count = devices.count;
  first->shares_gpu = devices.shared;
  count_workers(workers, backend, first->error.message);

  /* A plan takes its number of host threads when it is made. */
  const int threads = omp_get_max_threads();
  omp_set_num_threads(threads > devices.count ? threads / devices.count : 1);
  for (int index = 0; index < devices.count; index++) {
    Worker *worker = &workers->at[index];
    *worker = (Worker){.run = index == 0 ? first : allocate(1, sizeof(CheckRun)),
                       .stop = &workers->stop,
                       .leads = index == 0,
                       .device = devices.numbers[index]};
    if (index > 0)
      run_start(worker->run, options);
    char number[16];
    snprintf(number, sizeof number, "%d", worker->device);
    /* The library refuses a device for a back end on the host. */
    run_open(worker->run, backend, numbered || flag ? number : NULL,
             share_of_worker(options, workers->before + index, workers->total));
    if (index == 0)
      print_plan_warnings(first->plan);
  }
  omp_set_num_threads(threads);
  warn_of_idle_workers(options, workers->total);
}

/* ---- Working */

static bool prints_dots(const CheckOptions *options) {
  return !options->verbose && !options->debug && !options->performance;
}

static void *work(void *context) {
  Worker *worker = context;
  CheckRun *run = worker->run;
  timers_start(&run->timers);
  for (uint64_t iteration = run->share.first; iteration < run->share.end && !*worker->stop;
       iteration++) {
    double seconds;
    worker->status = run_iteration(run, iteration, &seconds);
    if (worker->status != SK_OK) {
      *worker->stop = true;
    } else if (worker->leads) {
      if (run->options->verbose)
        print_events(run, iteration, seconds);
      if (prints_dots(run->options))
        putchar('.');
      flush_output();
      ranks_poll();
      progress_log_stage("running", (double)(iteration + 1 - run->share.first) /
                                        (double)(run->share.end - run->share.first));
    }
    timers_lap(&run->timers, TIMER_PRINT_EVENTS);
  }
  return NULL;
}

static void work_side_by_side(Workers *workers) {
  for (int index = 1; index < workers->count; index++) {
    const int code = pthread_create(&workers->at[index].thread, NULL, work, &workers->at[index]);
    if (code)
      die("cannot start a thread for each GPU: %s", strerror(code));
  }
  work(&workers->at[0]);
  for (int index = 1; index < workers->count; index++)
    pthread_join(workers->at[index].thread, NULL);
  for (int index = 0; index < workers->count; index++)
    require(workers->at[index].status, &workers->at[index].run->error);
}

/* ---- Results */

/* What a worker sends to the others. */
typedef struct {
  Subtrees subtrees;
  Timers timers;
  TimeRange seconds_3, seconds_3a;
  uint64_t iterations;
  int device;
} WorkerResult;

static WorkerResult result_of(const Worker *worker) {
  const CheckRun *run = worker->run;
  return (WorkerResult){run->subtrees,
                        run->timers,
                        run->seconds_3,
                        run->seconds_3a,
                        run->share.end - run->share.first,
                        worker->device};
}

static TimeRange both(TimeRange a, TimeRange b) {
  return (TimeRange){fmin(a.min, b.min), fmax(a.max, b.max)};
}

static void add_result(WorkerResult *all, const WorkerResult *next) {
  for (int index = 0; index < next->subtrees.count; index++)
    subtrees_add(&all->subtrees, next->subtrees.at[index]);
  all->seconds_3 = both(all->seconds_3, next->seconds_3);
  all->seconds_3a = both(all->seconds_3a, next->seconds_3a);
  if (timers_total(&next->timers, TOTAL_123) >= timers_total(&all->timers, TOTAL_123)) {
    all->timers = next->timers;
    all->iterations = next->iterations;
  }
}

static void gather(const Workers *workers, CheckRun *first) {
  const sk_ranks world = ranks_world();
  WorkerResult all = {.seconds_3.min = INFINITY, .seconds_3a.min = INFINITY};
  char *numbers = first->device_numbers = allocate((size_t)workers->total, sizeof ",2147483647");
  for (int rank = 0; rank < world.count; rank++)
    for (int index = 0; index < workers->counts[rank]; index++) {
      WorkerResult next = rank == world.rank ? result_of(&workers->at[index]) : (WorkerResult){0};
      ranks_broadcast(&next, sizeof next, rank);
      add_result(&all, &next);
      numbers += sprintf(numbers, rank || index ? ",%d" : "%d", next.device);
    }
  const Subtree sum = subtrees_sum(&all.subtrees);
  first->values = sum.values;
  first->weights = sum.weights;
  first->seconds_3 = all.seconds_3;
  first->seconds_3a = all.seconds_3a;
  first->timed_iterations = all.iterations;
  first->workers = workers->total;
  for (Timer timer = TIMER_RANDOM; timer <= TIMER_PRINT_EVENTS; timer++)
    first->timers.seconds[timer] = all.timers.seconds[timer];
}

void workers_run(CheckRun *first, const CheckOptions *options) {
  Workers workers = {.options = options};
  run_start(first, options);
  open_workers(&workers, first);
  if (options->verbose)
    print_parameters(first);
  ranks_barrier();
  const double start = clock_seconds();
  work_side_by_side(&workers);
  ranks_barrier();
  first->wall_seconds = clock_seconds() - start;
  gather(&workers, first);
  ranks_finish();
  if (prints_dots(options)) {
    for (uint64_t others = first->share.end; others < options->iterations; others++)
      putchar('.');
    putchar('\n');
  }
  for (int index = 1; index < workers.count; index++) {
    run_close(workers.at[index].run);
    free(workers.at[index].run);
  }
  free(workers.counts);
  timers_start(&first->timers);
}
