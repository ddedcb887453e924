/* Each thread feeds a stream of its own, so that a GPU works on while the host's threads go through
 * the weights. */
#include "backend/gpu/gpu.h"
#include "integrate/weigher.h"
#include "pdf/pdf.h"
#include "phasespace/backends/gpu_sampler.h"
#include "phasespace/graph.h"

#include <stdlib.h>

enum { MOST_TRIALS = 1 << 16, POINT_PAGE = 32 };

/* What comes back to the host. */
typedef struct {
  double weights[MOST_TRIALS];
  unsigned char outside[MOST_TRIALS];
  u32 kept;
} Results;

/* A thread's part of a GPU's memory. */
typedef struct {
  double momenta[4 * MAX_LEGS * MOST_TRIALS], frames[FRAME_NUMBERS * MOST_TRIALS];
  double factor[MOST_TRIALS], alpha_s[MOST_TRIALS], outside[MOST_TRIALS], values[MOST_TRIALS];
  u32 trials[MOST_TRIALS];
  Results results;
} Buffers;

typedef struct {
  void *stream;
  Buffers *buffers;
  Results *pinned;
} Station;

typedef struct {
  const Gpu *gpu; /* of the first group's plan; all share the primary context */
  void *module, *draw, *weigh, *finish;
  void *pdf;
  SamplerTables *tables; /* by integrand */
} Device;

typedef struct {
  Device *devices;
  Station *stations;
} State;

/* ---- Setting up */

static int upload(const Gpu *gpu, const void *data, size_t bytes, const void *address) {
  void *const *memory = address;
  const int code = *memory ? 0 : gpu->driver.device_allocate((void **)memory, bytes);
  return code ? code : gpu->driver.copy_to_device(*memory, data, bytes);
}

/* A copy from pageable memory may return before it has arrived, and the streams do not wait. */
static int upload_integrand(Device *device, const Integrand *integrand, SamplerTables *tables) {
  if (!integrand->channels)
    return 0;
  tables->pdf = device->pdf;
  int code = upload(device->gpu, &integrand->sampler, sizeof(Sampler), &tables->sampler);
  if (!code)
    code =
        upload(device->gpu, integrand->channels,
               channels_numbers(integrand->sampler.channels) * sizeof(double), &tables->channels);
  return code ? code : device->gpu->driver.synchronise(NULL);
}

static int load_device(const Weigher *weigher, Device *device, const void *image) {
  const GpuDriver *driver = &device->gpu->driver;
  const Pdf *pdf = weigher->collision->tables;
  int code = driver->module_load(&device->module, image);
  if (!code)
    code = driver->module_function(&device->draw, device->module, "sigmakin_draw");
  if (!code)
    code = driver->module_function(&device->weigh, device->module, "sigmakin_weigh");
  if (!code)
    code = driver->module_function(&device->finish, device->module, "sigmakin_finish");
  if (!code && pdf)
    code = upload(device->gpu, pdf->table, pdf->table_count * sizeof(double), &device->pdf);
  for (int k = 0; k < weigher->collision->groups.count && !code; k++)
    code = upload_integrand(device, &weigher->integrands[k], &device->tables[k]);
  return code;
}

static sk_status start_device(const Weigher *weigher, int number, Device *device, sk_error *error) {
  const int groups = weigher->collision->groups.count;
  Kernel *kernel = &weigher_plan(weigher, number, 0)->kernel;
  device->tables = calloc((size_t)groups, sizeof *device->tables);
  if (!device->tables)
    return FAIL(error, SK_ERROR_MEMORY, "out of memory");
  device->gpu = kernel->state;
  int nodes = 0;
  for (int k = 0; k < groups; k++)
    if (nodes < weigher->integrands[k].sampler.channels.nodes)
      nodes = weigher->integrands[k].sampler.channels.nodes;
  void *image;
  TRY(gpu_sampler_compile(kernel, nodes, &image, error));
  int caller;
  sk_status status = gpu_enter(device->gpu, &caller, error);
  if (status == SK_OK)
    status = gpu_leave(device->gpu, caller, load_device(weigher, device, image),
                       "load the phase space", error);
  free(image);
  return status;
}

static sk_status gpu_start(Weigher *weigher, sk_error *error) {
  const int devices = weigher->collision->devices;
  State *state = weigher->state = calloc(1, sizeof *state);
  if (!state || !(state->devices = calloc((size_t)devices, sizeof *state->devices)) ||
      !(state->stations = calloc((size_t)weigher->threads, sizeof *state->stations)))
    return FAIL(error, SK_ERROR_MEMORY, "out of memory");
  for (int k = 0; k < devices; k++)
    TRY(start_device(weigher, k, &state->devices[k], error));
  return SK_OK;
}

static sk_status gpu_update(Weigher *weigher, int integrand, sk_error *error) {
  for (int k = 0; k < weigher->collision->devices; k++) {
    Device *device = &((State *)weigher->state)->devices[k];
    int caller;
    TRY(gpu_enter(device->gpu, &caller, error));
    const int code =
        upload_integrand(device, &weigher->integrands[integrand], &device->tables[integrand]);
    TRY(gpu_leave(device->gpu, caller, code, "take the adapted grids", error));
  }
  return SK_OK;
}

static void release(const GpuDriver *driver, const void *memory) {
  if (memory)
    driver->device_free((void *)memory);
}

static void stop_device(const Weigher *weigher, int number) {
  const State *state = weigher->state;
  const Device *device = &state->devices[number];
  const GpuDriver *driver = &device->gpu->driver;
  for (int thread = number; thread < weigher->threads; thread += weigher->collision->devices) {
    const Station *station = &state->stations[thread];
    release(driver, station->buffers);
    if (station->pinned)
      driver->pinned_free(station->pinned);
    if (station->stream)
      driver->stream_destroy(station->stream);
  }
  for (int k = 0; k < weigher->collision->groups.count; k++) {
    release(driver, device->tables[k].sampler);
    release(driver, device->tables[k].channels);
  }
  release(driver, device->pdf);
  if (device->module)
    driver->module_unload(device->module);
}

static void gpu_stop(Weigher *weigher) {
  State *state = weigher->state;
  if (!state)
    return;
  for (int k = 0; state->devices && k < weigher->collision->devices; k++) {
    const Gpu *gpu = state->devices[k].gpu;
    int caller;
    if (gpu && gpu_enter(gpu, &caller, NULL) == SK_OK) {
      stop_device(weigher, k);
      gpu_leave(gpu, caller, 0, "", NULL);
    }
    free(state->devices[k].tables);
  }
  free(state->devices);
  free(state->stations);
  free(state);
}

/* ---- Running */

static int prepare_station(const GpuDriver *driver, Station *station) {
  int code = station->stream ? 0 : driver->stream_create(&station->stream, STREAM_NON_BLOCKING);
  if (!code && !station->buffers)
    code = driver->device_allocate((void **)&station->buffers, sizeof(Buffers));
  if (!code && !station->pinned)
    code = driver->pinned_allocate((void **)&station->pinned, sizeof(Results), 0);
  return code;
}

/* One run, with the arguments that its launches share. */
typedef struct {
  const Device *device;
  Station *station;
  Trials trials;
  SamplerTables tables;
  Points points;
  Factors factors;
  u32 *places;
} Run;

static int launch(const Run *run, void *function, void **arguments, u32 threads) {
  const u32 blocks = (threads + SAMPLER_BLOCK_THREADS - 1) / SAMPLER_BLOCK_THREADS;
  return run->device->gpu->driver.launch(function, blocks, 1, 1, SAMPLER_BLOCK_THREADS, 1, 1, 0,
                                         run->station->stream, arguments, NULL);
}

/* The host waits for the number of points that pass, which sizes the later launches. */
static int draw_points(Run *run) {
  const GpuDriver *driver = &run->device->gpu->driver;
  Station *station = run->station;
  u32 *kept = &station->buffers->results.kept;
  int code = driver->stream_fill(&station->buffers->results, 0, sizeof(Results), station->stream);
  if (!code)
    code = launch(run, run->device->draw,
                  (void *[]){&run->tables, &run->trials.series, &run->trials.first,
                             &run->trials.count, &run->points, &run->places, &kept},
                  run->trials.count);
  if (!code)
    code = driver->stream_to_host(&station->pinned->kept, kept, sizeof *kept, station->stream);
  if (!code)
    code = driver->synchronise(station->stream);
  u32 count = station->pinned->kept;
  if (!code && count)
    code = launch(run, run->device->weigh,
                  (void *[]){&run->tables, &run->points, &run->factors, &count}, count);
  return code;
}

static int fetch_weights(Run *run) {
  const GpuDriver *driver = &run->device->gpu->driver;
  Station *station = run->station;
  u32 kept = station->pinned->kept;
  double *values = station->buffers->values, *weights = station->buffers->results.weights;
  unsigned char *outside = station->buffers->results.outside;
  void *arguments[] = {&run->factors, &values, &run->places, &kept, &weights, &outside};
  int code = kept ? launch(run, run->device->finish, arguments, kept) : 0;
  if (!code)
    code = driver->stream_to_host(station->pinned->weights, weights,
                                  run->trials.count * sizeof *weights, station->stream);
  if (!code)
    code = driver->stream_to_host(station->pinned->outside, outside, run->trials.count,
                                  station->stream);
  return code ? code : driver->synchronise(station->stream);
}

static sk_status gpu_weigh(const Weigher *weigher, int thread, Trials trials, Weights *weights,
                           sk_error *error) {
  const State *state = weigher->state;
  const Device *device = &state->devices[thread % weigher->collision->devices];
  const Gpu *gpu = device->gpu;
  Station *station = &state->stations[thread];
  Kernel *kernel = &weigher_plan(weigher, thread, (int)trials.series.group)->kernel;
  int caller;
  TRY(gpu_enter(gpu, &caller, error));
  TRY(gpu_leave(gpu, caller, prepare_station(&gpu->driver, station),
                "allocate memory for the phase space", error));
  Buffers *buffers = station->buffers;
  Run run = {device,
             station,
             trials,
             device->tables[trials.series.group],
             {{buffers->momenta, 4 * kernel->request.process.legs, POINT_PAGE, 8},
              {buffers->frames, FRAME_NUMBERS, POINT_PAGE, 8}},
             {buffers->factor, buffers->alpha_s, buffers->outside},
             buffers->trials};
  TRY(gpu_enter(gpu, &caller, error));
  TRY(gpu_leave(gpu, caller, draw_points(&run), "draw points of phase space", error));
  Job job =
      weigher_job(run.points.momenta, buffers->alpha_s, buffers->values, station->pinned->kept);
  job.place = SK_DEVICE;
  job.stream = station->stream;
  if (job.events)
    TRY(kernel->backend->run(kernel, &job, error));
  TRY(gpu_enter(gpu, &caller, error));
  TRY(gpu_leave(gpu, caller, fetch_weights(&run), "weigh points of phase space", error));
  *weights = (Weights){station->pinned->weights, station->pinned->outside, station->pinned->kept};
  return SK_OK;
}

const WeigherKind gpu_weigher = {.most_trials = MOST_TRIALS,
                                 .least_trials = MOST_TRIALS / 8,
                                 .most_round_events = 4096,
                                 .start = gpu_start,
                                 .update = gpu_update,
                                 .run = gpu_weigh,
                                 .stop = gpu_stop};
