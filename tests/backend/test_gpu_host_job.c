/* The order of a GPU job's copies and launches, on a mock driver whose streams do their work only
 * when waited for. Its kernel multiplies an event's last number by its alpha_s. */
#include "backend/gpu/gpu.h"
#include "backend/reshape.inc"
#include "fixture.h"
#include "plan/plan.h"

enum { WIDTH = 16, STREAMS = 4, QUEUE = 16, FAULT = 700 };

typedef enum { COPY, CONVERT, EVALUATE } Kind;

typedef struct {
  Kind kind;
  Paged to, from, alpha_s;
  u64 count;
} Operation;

typedef struct {
  bool open;
  int length;
  Operation queue[QUEUE];
} Stream;

/* Stream 0 is the default one. */
static struct {
  Stream streams[STREAMS];
  bool others_advance; /* while one stream is waited for */
  int calls, failing_call, most_busy, pinned_blocks;
  const void *pinned_by_caller;
} mock;

static const Kind convert_function = CONVERT, evaluate_function = EVALUATE;
static sk_plan *plan;
static sk_error error;

static bool fails(void) {
  return ++mock.calls == mock.failing_call;
}

static Stream *stream_of(void *handle) {
  CHECK(!handle || ((Stream *)handle)->open);
  return handle ? handle : &mock.streams[0];
}

static int busy_streams(void) {
  int busy = 0;
  for (int k = 0; k < STREAMS; k++)
    busy += mock.streams[k].length > 0;
  return busy;
}

static int enqueue(void *handle, Operation operation) {
  if (fails())
    return FAULT;
  Stream *stream = stream_of(handle);
  CHECK(stream->length < QUEUE);
  stream->queue[stream->length++] = operation;
  mock.most_busy = busy_streams() > mock.most_busy ? busy_streams() : mock.most_busy;
  return 0;
}

static void advance(Stream *stream) {
  if (stream->length == 0)
    return;
  const Operation next = stream->queue[0];
  memmove(stream->queue, stream->queue + 1, (size_t)--stream->length * sizeof next);
  if (next.kind == COPY)
    memcpy(next.to.data, next.from.data, next.count);
  for (u64 event = 0; next.kind == CONVERT && event < next.count; event++)
    convert_event(next.to, event, next.from, event);
  for (u64 event = 0; next.kind == EVALUATE && event < next.count; event++)
    paged_store(next.to, event, 0,
                paged_load(next.from, event, WIDTH - 1) * paged_load(next.alpha_s, event, 0));
}

static int synchronise(void *handle) {
  for (Stream *stream = stream_of(handle); stream->length;)
    for (int k = 0; k < STREAMS; k++)
      if (mock.others_advance || &mock.streams[k] == stream)
        advance(&mock.streams[k]);
  return fails() ? FAULT : 0;
}

static int copy(void *to, const void *from, size_t bytes, void *stream) {
  return enqueue(stream, (Operation){COPY, {.data = to}, {.data = (void *)from}, .count = bytes});
}

static int launch(void *function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                  unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                  void *stream, void **arguments, void **extra) {
  (void)grid_x, (void)grid_y, (void)grid_z, (void)block_x, (void)block_y, (void)block_z;
  (void)shared_bytes, (void)extra;
  const u64 count = *(u64 *)arguments[2];
  if (function == &convert_function)
    return enqueue(stream, (Operation){CONVERT, *(Paged *)arguments[0], *(Paged *)arguments[1],
                                       .count = count});
  KernelArrays arrays = kernel_shapes(&plan->kernel);
  arrays.momenta.data = *(void **)arguments[0];
  arrays.values.data = *(void **)arguments[1];
  arrays.alpha_s.data = *(void **)arguments[4];
  return enqueue(stream,
                 (Operation){EVALUATE, arrays.values, arrays.momenta, arrays.alpha_s, count});
}

static int stream_create(void **handle, unsigned flags) {
  CHECK(flags == STREAM_NON_BLOCKING);
  if (fails())
    return FAULT;
  int k = 1;
  while (mock.streams[k].open)
    CHECK(++k < STREAMS);
  mock.streams[k].open = true;
  *handle = &mock.streams[k];
  return 0;
}

static int stream_destroy(void *handle) {
  stream_of(handle)->open = false;
  return fails() ? FAULT : 0;
}

static int allocate(void **memory, size_t bytes) {
  *memory = malloc(bytes);
  return *memory ? 0 : DRIVER_OUT_OF_MEMORY;
}

static int release(void *memory) {
  free(memory);
  return 0;
}

static int pinned_allocate(void **memory, size_t bytes, unsigned flags) {
  (void)flags;
  mock.pinned_blocks++;
  return allocate(memory, bytes);
}

static int pinned_free(void *memory) {
  mock.pinned_blocks--;
  return release(memory);
}

static int fill(void *memory, unsigned char byte, size_t bytes) {
  memset(memory, byte, bytes);
  return 0;
}

static int pointer_attribute(void *value, int attribute, const void *memory) {
  (void)value, (void)attribute;
  return memory == mock.pinned_by_caller ? 0 : DRIVER_INVALID_VALUE;
}

static int current_device(int *device) {
  *device = 0;
  return 0;
}

static int select_device(int device) {
  return device;
}

static const char *error_string(int code) {
  return code == FAULT ? "mock fault" : NULL;
}

static void open_plan(int threads) {
  memset(&mock, 0, sizeof mock);
  plan = fixture_plan("e+ e- > mu+ mu-", OPTIONS("backend=cuda", "arch=sm_90"));
  plan->kernel.host_threads = threads;
  Gpu *gpu = plan->kernel.state;
  gpu->driver = (GpuDriver){.pointer_attribute = pointer_attribute,
                            .error_string = error_string,
                            .current_device = current_device,
                            .select_device = select_device,
                            .launch = launch,
                            .stream_create = stream_create,
                            .stream_destroy = stream_destroy,
                            .synchronise = synchronise,
                            .device_allocate = allocate,
                            .device_free = release,
                            .device_fill = fill,
                            .pinned_allocate = pinned_allocate,
                            .pinned_free = pinned_free,
                            .stream_to_device = copy,
                            .stream_to_host = copy};
  gpu->convert = (void *)&convert_function;
  gpu->evaluate = (void *)&evaluate_function;
  gpu->connected = true;
  plan->kernel.connected = plan->kernel.compiled = plan->kernel.loaded = true;
}

static void close_plan(void) {
  sk_plan_destroy(plan);
  CHECK(mock.pinned_blocks == 0);
}

/* The momenta arrive by a copy that is still waiting on the caller's stream. */
static sk_status run_job(size_t events, bool pinned) {
  double *source = fixture_numbers(events * WIDTH), *momenta = fixture_numbers(events * WIDTH);
  double *alpha_s = fixture_numbers(events), *values = fixture_numbers(events + 1);
  for (size_t event = 0; event < events; event++) {
    source[event * WIDTH + WIDTH - 1] = (double)(event + events);
    alpha_s[event] = (double)(1 + event % 7);
  }
  mock.streams[0].queue[mock.streams[0].length++] = (Operation){
      COPY, {.data = momenta}, {.data = source}, .count = events * WIDTH * sizeof(double)};
  mock.pinned_by_caller = pinned ? momenta : NULL;
  mock.calls = mock.most_busy = 0;
  const sk_job job = {.size = sizeof job,
                      .events = events,
                      .momenta = momenta,
                      .alpha_s = alpha_s,
                      .values = values};
  const sk_status status = sk_evaluate_job(plan, &job, &error);
  CHECK(busy_streams() == 0 && values[events] == 0);
  for (int k = 1; k < STREAMS; k++)
    CHECK(!mock.streams[k].open);
  for (size_t event = 0; status == SK_OK && event < events; event++)
    CHECK(values[event] == (double)(event + events) * alpha_s[event]);
  free(source);
  free(momenta);
  free(alpha_s);
  free(values);
  return status;
}

static void chunks_overlap_and_every_value_arrives(void) {
  const struct {
    size_t events;
    int streams;
  } cases[] = {{140001, 3}, {131072, 3}, {12288, 3}, {4097, 2}, {4096, 1}, {1, 1}};
  for (int threads = 1; threads <= 2; threads++) {
    open_plan(threads);
    for (size_t i = 0; i < 2 * LENGTH(cases); i++) {
      mock.others_advance = i % 2;
      CHECK_OK(run_job(cases[i / 2].events, false));
      CHECK(mock.most_busy == cases[i / 2].streams);
    }
    CHECK(mock.pinned_blocks == (threads > 1));
    close_plan();
  }
}

static void pinned_arrays_are_not_staged(void) {
  open_plan(2);
  CHECK_OK(run_job(140001, true));
  CHECK(mock.pinned_blocks == 0 && mock.most_busy == 3);
  close_plan();
}

static void a_fault_in_any_call_leaves_nothing_under_way(void) {
  const size_t sizes[] = {100, 20000};
  open_plan(1);
  for (size_t i = 0; i < LENGTH(sizes); i++) {
    mock.failing_call = 0;
    CHECK_OK(run_job(sizes[i], false));
    CHECK_OK(run_job(sizes[i], false));
    for (mock.failing_call = mock.calls; mock.failing_call > 0; mock.failing_call--)
      CHECK_FAILS(run_job(sizes[i], false), SK_ERROR_DEVICE, "mock fault");
  }
  close_plan();
}

int main(void) {
  RUN(chunks_overlap_and_every_value_arrives);
  RUN(pinned_arrays_are_not_staged);
  RUN(a_fault_in_any_call_leaves_nothing_under_way);
}
