/* The weigher for GPUs. Points are drawn, cut and evaluated on the device (see
 * phasespace/backends/gpu_sampler.inc), and only their weights are copied back. Each host thread
 * has its own stream, so that the GPU works for one thread while another sums its weights. */
#include "backend/gpu/workspaces.h"
#include "integrate/weigher.h"
#include "pdf/pdf.h"
#include "phasespace/backends/gpu_sampler.h"
#include "phasespace/graph.h"
#include "plan/evaluate.h"
#include "support/bits.h"
#include "support/side_by_side.h"

#include <stdlib.h>

enum { MOST_TRIALS = 1 << 16, POINT_PAGE = 32 };

/* What a run copies back to the host. */
typedef struct {
  double weights[MOST_TRIALS], guesses[MOST_TRIALS];
  unsigned char marks[MOST_TRIALS];
  u32 kept, sifted; /* the points that pass the cuts, and those of them that go on */
} GpuWeights;

typedef struct {
  double momenta[4 * MAX_LEGS * MOST_TRIALS], frames[FRAME_NUMBERS * MOST_TRIALS];
  double factor[MOST_TRIALS], alpha_s[MOST_TRIALS], outside[MOST_TRIALS];
  u32 trials[MOST_TRIALS];
} PointBuffers;

/* The device memory of one host thread. */
typedef struct {
  PointBuffers drawn, sifted;
  double values[MOST_TRIALS];
  GpuWeights results;
} DeviceBuffers;

typedef struct {
  void *stream;
  DeviceBuffers *buffers;
  GpuWeights *pinned;
  Bytes lent; /* pinned too */
} SamplerStream;

typedef struct {
  void *module, *draw, *weigh, *sift, *finish;
} SamplerCode;

typedef struct {
  const Gpu *gpu; /* from the first group's plan; all plans on a device share its primary context */
  SamplerCode code[MAX_LEGS + 1]; /* by the number of legs, which it is compiled for */
  void *pdf;
  SamplerTables *tables; /* by integrand */
  SharedWorkspaces workspaces;
} SamplerDevice;

typedef struct {
  SamplerDevice *devices;
  SamplerStream *streams;
} GpuWeigherState;

/* ---- Setting up */

static int upload(const Gpu *gpu, const void *data, size_t bytes, const void *address) {
  void *const *memory = address;
  const int code = *memory ? 0 : gpu->driver.device_allocate((void **)memory, bytes);
  return code ? code : gpu->driver.copy_to_device(*memory, data, bytes);
}

/* Copies an integrand's tables to the device, and waits for the copy. One from pageable memory may
 * return before the data has arrived, and the threads' non-blocking streams would not wait for
 * it. */
static int upload_integrand(SamplerDevice *device, const Integrand *integrand,
                            SamplerTables *tables) {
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

static int load_code(const GpuDriver *driver, const void *image, SamplerCode *own) {
  int code = driver->module_load(&own->module, image);
  if (!code)
    code = driver->module_function(&own->draw, own->module, "sigmakin_draw");
  if (!code)
    code = driver->module_function(&own->weigh, own->module, "sigmakin_weigh");
  if (!code)
    code = driver->module_function(&own->sift, own->module, "sigmakin_sift");
  return code ? code : driver->module_function(&own->finish, own->module, "sigmakin_finish");
}

SamplerTables gpu_weigher_tables(const Weigher *weigher, int integrand) {
  return ((const GpuWeigherState *)weigher->state)->devices[0].tables[integrand];
}

SamplerNeeds gpu_weigher_needs(const Weigher *weigher, int legs) {
  SamplerNeeds needs = {0};
  for (int k = 0; k < weigher->collision->groups.count; k++) {
    const Sampler *sampler = &weigher->integrands[k].sampler;
    if (sampler->legs != legs)
      continue;
    needs.nodes = larger(needs.nodes, sampler->channels.nodes);
    needs.any_beams |= !sampler_is_plain(sampler);
    needs.further_cuts |= sampler->cuts.has_further;
  }
  return needs;
}

/* Compiles and loads one device's sampler for one number of legs, if any group has that. */
static sk_status start_code(const void *context, int job, sk_error *error) {
  const Weigher *weigher = context;
  const int legs = job % (MAX_LEGS + 1), number = job / (MAX_LEGS + 1);
  SamplerDevice *device = &((GpuWeigherState *)weigher->state)->devices[number];
  Kernel *kernel = NULL;
  for (int k = 0; k < weigher->collision->groups.count; k++)
    if (weigher->integrands[k].sampler.legs == legs)
      kernel = &weigher_plan(weigher, number, k)->kernel;
  if (!kernel)
    return SK_OK;
  void *image;
  TRY(gpu_sampler_compile(kernel, gpu_weigher_needs(weigher, legs), &image, error));
  int caller;
  sk_status status = gpu_enter(device->gpu, &caller, error);
  if (status == SK_OK)
    status =
        gpu_leave(device->gpu, caller, load_code(&device->gpu->driver, image, &device->code[legs]),
                  "load the phase space", error);
  free(image);
  return status;
}

static int upload_tables(const Weigher *weigher, SamplerDevice *device) {
  const Pdf *pdf = weigher->collision->tables;
  int code =
      pdf ? upload(device->gpu, pdf->table, pdf->table_count * sizeof(double), &device->pdf) : 0;
  for (int k = 0; k < weigher->collision->groups.count && !code; k++)
    code = upload_integrand(device, &weigher->integrands[k], &device->tables[k]);
  return code;
}

static sk_status start_device(const Weigher *weigher, int number, SamplerDevice *device,
                              sk_error *error) {
  device->tables = calloc((size_t)weigher->collision->groups.count, sizeof *device->tables);
  if (!device->tables)
    return FAIL(error, SK_ERROR_MEMORY, "out of memory");
  workspaces_init(&device->workspaces);
  device->gpu = weigher_plan(weigher, number, 0)->kernel.state;
  int caller;
  TRY(gpu_enter(device->gpu, &caller, error));
  return gpu_leave(device->gpu, caller, upload_tables(weigher, device), "load the phase space",
                   error);
}

static sk_status gpu_start(Weigher *weigher, sk_error *error) {
  const int devices = weigher->collision->devices;
  GpuWeigherState *state = weigher->state = calloc(1, sizeof *state);
  if (!state || !(state->devices = calloc((size_t)devices, sizeof *state->devices)) ||
      !(state->streams = calloc((size_t)weigher->threads, sizeof *state->streams)))
    return FAIL(error, SK_ERROR_MEMORY, "out of memory");
  for (int k = 0; k < devices; k++)
    TRY(start_device(weigher, k, &state->devices[k], error));
  return side_by_side(devices * (MAX_LEGS + 1), start_code, weigher, error);
}

static sk_status gpu_update(Weigher *weigher, int integrand, sk_error *error) {
  for (int k = 0; k < weigher->collision->devices; k++) {
    SamplerDevice *device = &((GpuWeigherState *)weigher->state)->devices[k];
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
  const GpuWeigherState *state = weigher->state;
  SamplerDevice *device = &state->devices[number];
  const GpuDriver *driver = &device->gpu->driver;
  for (int thread = number; thread < weigher->threads; thread += weigher->collision->devices) {
    const SamplerStream *own = &state->streams[thread];
    release(driver, own->buffers);
    if (own->pinned)
      driver->pinned_free(own->pinned);
    if (own->lent.data)
      driver->pinned_free(own->lent.data);
    if (own->stream)
      driver->stream_destroy(own->stream);
  }
  for (int k = 0; k < weigher->collision->groups.count; k++) {
    release(driver, device->tables[k].sampler);
    release(driver, device->tables[k].channels);
  }
  release(driver, device->pdf);
  workspaces_destroy(&device->workspaces, driver);
  for (int legs = 0; legs <= MAX_LEGS; legs++)
    if (device->code[legs].module)
      driver->module_unload(device->code[legs].module);
}

static void gpu_stop(Weigher *weigher) {
  GpuWeigherState *state = weigher->state;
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
  free(state->streams);
  free(state);
}

/* ---- Running */

static int prepare_stream(const GpuDriver *driver, SamplerStream *own) {
  int code = own->stream ? 0 : driver->stream_create(&own->stream, STREAM_NON_BLOCKING);
  if (!code && !own->buffers)
    code = driver->device_allocate((void **)&own->buffers, sizeof(DeviceBuffers));
  if (!code && !own->pinned)
    code = driver->pinned_allocate((void **)&own->pinned, sizeof(GpuWeights), 0);
  return code;
}

/* The arguments that the launches of one run share. */
typedef struct {
  const SamplerDevice *device;
  const SamplerCode *code;
  SamplerStream *own;
  Trials trials;
  SamplerTables tables;
  KeptPoints kept; /* those that the next step takes */
  u32 count;
  bool sifts, sifts_early;
} LaunchArguments;

static int launch(const LaunchArguments *run, void *function, void **arguments, u32 threads) {
  const u32 blocks = (threads + SAMPLER_BLOCK_THREADS - 1) / SAMPLER_BLOCK_THREADS;
  return run->device->gpu->driver.launch(function, blocks, 1, 1, SAMPLER_BLOCK_THREADS, 1, 1, 0,
                                         run->own->stream, arguments, NULL);
}

static KeptPoints points_in(PointBuffers *own, int legs) {
  return (KeptPoints){
      {{own->momenta, 4 * legs, POINT_PAGE, 8}, {own->frames, FRAME_NUMBERS, POINT_PAGE, 8}},
      {own->factor, own->alpha_s, own->outside},
      own->trials};
}

/* The host waits for the number of points that are left, which sizes the later launches. */
static int fetch_count(LaunchArguments *run, u32 *on_host, const u32 *on_device) {
  const GpuDriver *driver = &run->device->gpu->driver;
  int code = driver->stream_to_host(on_host, on_device, sizeof *on_host, run->own->stream);
  if (!code)
    code = driver->synchronise(run->own->stream);
  run->count = code ? 0 : *on_host;
  return code;
}

static int sift_points(LaunchArguments *run) {
  GpuWeights *results = &run->own->buffers->results;
  KeptPoints drawn = run->kept;
  run->kept = points_in(&run->own->buffers->sifted, drawn.points.momenta.width / 4);
  u32 *sifted = &results->sifted;
  double *guesses = results->guesses;
  const int code = launch(run, run->code->sift,
                          (void *[]){&run->tables, &run->trials.series, &run->trials.first,
                                     &run->count, &drawn, &run->kept, &sifted, &guesses},
                          run->count);
  return code ? code : fetch_count(run, &run->own->pinned->sifted, sifted);
}

static int draw_points(LaunchArguments *run) {
  const GpuDriver *driver = &run->device->gpu->driver;
  SamplerStream *own = run->own;
  u32 *kept = &own->buffers->results.kept;
  int code = driver->stream_fill(&own->buffers->results, 0, sizeof(GpuWeights), own->stream);
  if (!code)
    code = launch(run, run->code->draw,
                  (void *[]){&run->tables, &run->trials.series, &run->trials.first,
                             &run->trials.count, &run->kept.points, &run->kept.trials, &kept},
                  run->trials.count);
  if (!code)
    code = fetch_count(run, &own->pinned->kept, kept);
  if (!code && run->count && run->sifts_early)
    code = sift_points(run);
  if (!code && run->count)
    code = launch(run, run->code->weigh,
                  (void *[]){&run->tables, &run->kept.points, &run->kept.factors, &run->count},
                  run->count);
  return !code && run->count && run->sifts && !run->sifts_early ? sift_points(run) : code;
}

static int fetch_weights(LaunchArguments *run) {
  const GpuDriver *driver = &run->device->gpu->driver;
  SamplerStream *own = run->own;
  GpuWeights *results = &own->buffers->results;
  double *values = own->buffers->values, *weights = results->weights;
  unsigned char *marks = results->marks;
  const size_t bytes = run->trials.count * sizeof *weights;
  void *arguments[] = {&run->kept.factors, &values,  &run->kept.trials,
                       &run->count,        &weights, &marks};
  int code = run->count ? launch(run, run->code->finish, arguments, run->count) : 0;
  if (!code)
    code = driver->stream_to_host(own->pinned->weights, weights, bytes, own->stream);
  if (!code && run->sifts)
    code = driver->stream_to_host(own->pinned->guesses, results->guesses, bytes, own->stream);
  if (!code)
    code = driver->stream_to_host(own->pinned->marks, marks, run->trials.count, own->stream);
  return code ? code : driver->synchronise(own->stream);
}

static sk_status evaluate_points(LaunchArguments *run, Kernel *kernel, Bytes workspace,
                                 sk_error *error) {
  const Gpu *gpu = run->device->gpu;
  Job job = weigher_job(run->kept.points.momenta, run->kept.factors.alpha_s,
                        run->own->buffers->values, run->count);
  job.place = SK_DEVICE;
  job.stream = run->own->stream;
  job.workspace = workspace;
  if (job.events)
    TRY(kernel->backend->run(kernel, &job, error));
  int caller;
  TRY(gpu_enter(gpu, &caller, error));
  return gpu_leave(gpu, caller, fetch_weights(run), "weigh points of phase space", error);
}

static sk_status gpu_weigh(const Weigher *weigher, int thread, Trials trials, Weights *weights,
                           sk_error *error) {
  const GpuWeigherState *state = weigher->state;
  SamplerDevice *device = &state->devices[thread % weigher->collision->devices];
  const Gpu *gpu = device->gpu;
  SamplerStream *own = &state->streams[thread];
  Kernel *kernel = &weigher_plan(weigher, thread, (int)trials.series.group)->kernel;
  const Integrand *integrand = &weigher->integrands[trials.series.group];
  const int legs = kernel->request.process.legs;
  int caller;
  TRY(gpu_enter(gpu, &caller, error));
  TRY(gpu_leave(gpu, caller, prepare_stream(&gpu->driver, own),
                "allocate memory for the phase space", error));
  LaunchArguments run = {device,
                         &device->code[legs],
                         own,
                         trials,
                         device->tables[trials.series.group],
                         points_in(&own->buffers->drawn, legs),
                         0,
                         integrand_is_sifted(integrand),
                         integrand_sifts_early(integrand)};
  TRY(gpu_enter(gpu, &caller, error));
  TRY(gpu_leave(gpu, caller, draw_points(&run), "draw points of phase space", error));
  SharedWorkspace *workspace;
  TRY(workspaces_borrow(&device->workspaces, kernel, &workspace, error));
  const sk_status status = evaluate_points(&run, kernel, workspace_memory(workspace), error);
  workspaces_return(workspace);
  TRY(status);
  GpuWeights *found = own->pinned;
  *weights =
      (Weights){found->weights, run.sifts ? found->guesses : NULL, found->marks, found->kept};
  return SK_OK;
}

static int enlarge_pinned(const GpuDriver *driver, Bytes *memory, size_t bytes) {
  if (memory->data)
    driver->pinned_free(memory->data);
  *memory = (Bytes){0};
  void *data;
  const int code = driver->pinned_allocate(&data, bytes, 0);
  if (!code)
    *memory = (Bytes){data, bytes};
  return code;
}

/* The driver copies pageable memory for one thread at a time. Freeing waits for the whole GPU, so
 * the memory starts large. */
static sk_status gpu_lend(const Weigher *weigher, int thread, size_t bytes, void **memory,
                          sk_error *error) {
  enum { SPARE_BYTES = 1 << 21 };
  const GpuWeigherState *state = weigher->state;
  const Gpu *gpu = state->devices[thread % weigher->collision->devices].gpu;
  Bytes *lent = &state->streams[thread].lent;
  if (bytes > lent->size) {
    int caller;
    TRY(gpu_enter(gpu, &caller, error));
    TRY(gpu_leave(gpu, caller, enlarge_pinned(&gpu->driver, lent, bytes + SPARE_BYTES),
                  "allocate memory for events", error));
  }
  *memory = lent->data;
  return SK_OK;
}

sk_status weigher_evaluate(const Weigher *weigher, int thread, sk_plan *plan, sk_job job,
                           sk_error *error) {
  if (weigher->kind != &gpu_weigher)
    return plan_evaluate(plan, &job, error);
  const GpuWeigherState *state = weigher->state;
  SamplerDevice *device = &state->devices[thread % weigher->collision->devices];
  const Kernel *kernel = job.helicities ? &plan->breakdown->kernel : &plan->kernel;
  job.stream = state->streams[thread].stream;
  SharedWorkspace *workspace;
  TRY(workspaces_borrow(&device->workspaces, kernel, &workspace, error));
  const sk_status status = plan_evaluate_in_team(plan, &job, workspace_memory(workspace), error);
  workspaces_return(workspace);
  return status;
}

const WeigherKind gpu_weigher = {.most_trials = MOST_TRIALS,
                                 .least_trials = MOST_TRIALS / 8,
                                 .most_round_events = 8192,
                                 .survivor_cost = 400,
                                 .training_cost = 6e8,
                                 .trainers = 6,
                                 .start = gpu_start,
                                 .update = gpu_update,
                                 .run = gpu_weigh,
                                 .lend = gpu_lend,
                                 .stop = gpu_stop};
