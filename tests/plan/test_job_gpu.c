/* Jobs on an NVIDIA GPU, with memory and streams that the test gets from the driver itself. */
#include "fixture.h"
#include "job_checks.h"
#include "system/shared_library.h"

#include <semaphore.h>
#include <time.h>

#define CUDA "backend=cuda"
#define DRIVER(call) CHECK_MESSAGE((code = driver.call) == 0, "%s gave error %d", #call, code)

enum { STREAM_NON_BLOCKING = 1, STREAMS = 2 };

typedef struct {
  int (*device_get)(int *device, int ordinal);
  int (*context_retain)(void **context, int device);
  int (*context_set)(void *context);
  int (*context_get)(void **context);
  int (*stream_create)(void **stream, unsigned flags);
  int (*synchronise)(void *stream);
  int (*call_back)(void *stream, void (*function)(void *), void *argument);
  int (*allocate)(void **memory, size_t bytes);
  int (*release)(void *memory);
  int (*to_device)(void *to, const void *from, size_t bytes);
  int (*to_host)(void *to, const void *from, size_t bytes);
} Driver;

static const Symbol symbols[] = {{"cuDeviceGet", offsetof(Driver, device_get)},
                                 {"cuDevicePrimaryCtxRetain", offsetof(Driver, context_retain)},
                                 {"cuCtxSetCurrent", offsetof(Driver, context_set)},
                                 {"cuCtxGetCurrent", offsetof(Driver, context_get)},
                                 {"cuStreamCreate", offsetof(Driver, stream_create)},
                                 {"cuStreamSynchronize", offsetof(Driver, synchronise)},
                                 {"cuLaunchHostFunc", offsetof(Driver, call_back)},
                                 {"cuMemAlloc_v2", offsetof(Driver, allocate)},
                                 {"cuMemFree_v2", offsetof(Driver, release)},
                                 {"cuMemcpyHtoD_v2", offsetof(Driver, to_device)},
                                 {"cuMemcpyDtoH_v2", offsetof(Driver, to_host)},
                                 {NULL, 0}};

static Driver driver;
static void *context, *streams[STREAMS];
static int code;
static _Thread_local sk_error error;

static void open_driver(void) {
  const char *failure = shared_library_bind("libcuda.so.1", symbols, &driver);
  CHECK_MESSAGE(!failure, "%s", failure);
  int device;
  DRIVER(device_get(&device, 0));
  DRIVER(context_retain(&context, device));
  DRIVER(context_set(context));
  for (int k = 0; k < STREAMS; k++)
    DRIVER(stream_create(&streams[k], STREAM_NON_BLOCKING));
}

static void *upload(const void *numbers, size_t bytes) {
  void *memory = NULL;
  if (numbers) {
    DRIVER(allocate(&memory, bytes));
    DRIVER(to_device(memory, numbers, bytes));
    DRIVER(
        synchronise(NULL)); /* the copy may still be under way, and no stream here waits for it */
  }
  return memory;
}

static void download(void *numbers, void *memory, size_t bytes) {
  if (numbers)
    DRIVER(to_host(numbers, memory, bytes));
  if (memory)
    DRIVER(release(memory));
}

static void run_in_device_memory(sk_plan *plan, const sk_job *job, const size_t *bytes) {
  sk_job moved = *job;
  moved.place = SK_DEVICE;
  moved.stream = streams[0];
  moved.momenta = upload(job->momenta, bytes[JOB_MOMENTA]);
  moved.alpha_s = upload(job->alpha_s, bytes[JOB_ALPHA_S]);
  moved.values = upload(job->values, bytes[JOB_VALUES]);
  moved.helicities = upload(job->helicities, bytes[JOB_HELICITIES]);
  moved.colour_flows = upload(job->colour_flows, bytes[JOB_FLOWS]);
  CHECK_OK(sk_evaluate_job(plan, &moved, &error));
  DRIVER(synchronise(moved.stream));
  download(NULL, (void *)moved.momenta, 0);
  download(NULL, (void *)moved.alpha_s, 0);
  download(job->values, moved.values, bytes[JOB_VALUES]);
  download(job->helicities, moved.helicities, bytes[JOB_HELICITIES]);
  download(job->colour_flows, moved.colour_flows, bytes[JOB_FLOWS]);
}

static void jobs_agree_with_ref(void) {
  const char *const cases[][2] = {{"g g > t t~", "schedule=auto"},
                                  {"g g > t t~ g", "schedule=staged"}};
  const char *const precisions[] = {"precision=double", "precision=mixed",
                                    "precision=float-currents", "precision=float"};
  sk_plan *plans[4 * LENGTH(cases)];
  /* Compiling takes most of the time. */
#pragma omp parallel for
  for (size_t k = 0; k < LENGTH(plans); k++) {
    plans[k] = fixture_plan(cases[k / 4][0], OPTIONS(CUDA, cases[k / 4][1], precisions[k % 4]));
    CHECK_OK(sk_plan_load(plans[k], &error));
    CHECK_OK(sk_plan_load_details(plans[k], &error));
  }
  for (size_t k = 0; k < LENGTH(plans); k++) {
    check_jobs(plans[k], run_in_host_memory);
    check_jobs(plans[k], run_in_device_memory);
    sk_plan_destroy(plans[k]);
  }
}

static void alpha_s_can_differ_for_each_event(void) {
  check_alpha_s(CUDA, run_in_device_memory);
}

static void threads_share_a_plan(void) {
  check_threads("g g > t t~", OPTIONS(CUDA));
}

static void host_memory_is_not_taken_for_the_devices(void) {
  sk_plan *plan = fixture_plan("g g > t t~", OPTIONS(CUDA));
  double momenta[16] = {0}, value;
  const sk_job job = {
      .size = sizeof job, .events = 1, .place = SK_DEVICE, .momenta = momenta, .values = &value};
  CHECK_FAILS(sk_evaluate_job(plan, &job, &error), SK_ERROR_ARGUMENT, "does not know");
  sk_plan_destroy(plan);
  void *current;
  DRIVER(context_get(&current));
  CHECK(current == context);
}

typedef struct {
  sem_t opened;
  bool timed_out;
} Gate;

static void hold_stream(void *argument) {
  Gate *gate = argument;
  const struct timespec deadline = {.tv_sec = time(NULL) + 5};
  gate->timed_out = sem_timedwait(&gate->opened, &deadline) != 0;
}

/* The streams are held up until both jobs are enqueued, which a call that waited would prevent.
 * Each job takes several chunks, and has events of its own. */
static void two_streams_run_at_once_and_no_call_waits(void) {
  const size_t events = 600001, bytes = events * sizeof(double);
  sk_plan *plan = fixture_plan("g g > t t~", OPTIONS(CUDA));
  double *momenta = fixture_numbers(16 * events), *values = fixture_numbers(events);
  double *expected[STREAMS];
  sk_job jobs[STREAMS];
  for (int k = 0; k < STREAMS; k++) {
    CHECK_OK(sk_rambo(plan, 1500, k, 0, events, momenta, NULL, &error));
    expected[k] = fixture_numbers(events);
    CHECK_OK(sk_evaluate(plan, events, momenta, expected[k], &error));
    double last;
    CHECK_OK(sk_evaluate(plan, 1, momenta + 16 * (events - 1), &last, &error));
    CHECK(last > 0 && expected[k][events - 1] == last);
    jobs[k] = (sk_job){.size = sizeof(sk_job),
                       .events = events,
                       .place = SK_DEVICE,
                       .momenta = upload(momenta, 16 * bytes),
                       .values = upload(values, bytes),
                       .stream = streams[k]};
  }
  Gate gates[STREAMS];
  for (int k = 0; k < STREAMS; k++) {
    CHECK(sem_init(&gates[k].opened, 0, 0) == 0);
    DRIVER(call_back(streams[k], hold_stream, &gates[k]));
    CHECK_OK(sk_evaluate_job(plan, &jobs[k], &error));
  }
  CHECK_OK(sk_plan_set_parameter(plan, "aS", 0.5, &error)); /* too late for these jobs */
  for (int k = 0; k < STREAMS; k++)
    CHECK(sem_post(&gates[k].opened) == 0);
  for (int k = 0; k < STREAMS; k++) {
    DRIVER(synchronise(streams[k]));
    download(values, jobs[k].values, bytes);
    download(NULL, (void *)jobs[k].momenta, 0);
    CHECK(fixture_same_bits(values, expected[k], bytes));
    free(expected[k]);
  }
  CHECK(!gates[0].timed_out && !gates[1].timed_out);
  free(momenta);
  free(values);
  sk_plan_destroy(plan);
}

int main(void) {
  fixture_need_backend("cuda");
  open_driver();
  RUN(jobs_agree_with_ref);
  RUN(alpha_s_can_differ_for_each_event);
  RUN(threads_share_a_plan);
  RUN(host_memory_is_not_taken_for_the_devices);
  RUN(two_streams_run_at_once_and_no_call_waits);
  return 0;
}
