/* Weighs the caller's points on a GPU, in chunks on the caller's stream. The kernels are those of
 * phasespace/backends/gpu_given.inc. Arrays in host memory are copied to the device and back. */
#include "arrays/weigh.h"

#include "backend/gpu/gpu.h"

#include <stdlib.h>

enum { CHUNK = 1 << 19, POINT_PAGE = 32, MOST_BLOCKS = 16 };

/* ---- The code */

static int load_code(const GpuDriver *driver, const void *image, GivenCode *own) {
  const char *const names[] = {"sigmakin_find_outside", "sigmakin_map", "sigmakin_weigh",
                               "sigmakin_assign", "sigmakin_add"};
  void **functions[] = {&own->find_outside, &own->map, &own->weigh, &own->assign, &own->add};
  int code = driver->module_load(&own->module, image);
  for (size_t k = 0; k < sizeof names / sizeof *names && !code; k++)
    code = driver->module_function(functions[k], own->module, names[k]);
  return code;
}

sk_status start_on_gpu(sk_integrand *integrand, sk_error *error) {
  const Gpu *gpu = kernel_of(integrand, 0)->state;
  for (int k = 0; k < integrand->integrator.count; k++) {
    const int legs = integrand->integrator.integrands[k].sampler.legs;
    if (integrand->code[legs].module)
      continue;
    SamplerNeeds needs = gpu_weigher_needs(&integrand->integrator.weigher, legs);
    needs.given_points = true;
    void *image;
    int caller;
    TRY(gpu_sampler_compile(kernel_of(integrand, k), needs, &image, error));
    sk_status status = gpu_enter(gpu, &caller, error);
    if (status == SK_OK)
      status = gpu_leave(gpu, caller, load_code(&gpu->driver, image, &integrand->code[legs]),
                         "load the phase space", error);
    free(image);
    TRY(status);
  }
  return SK_OK;
}

void stop_on_gpu(sk_integrand *integrand) {
  const Gpu *gpu = kernel_of(integrand, 0)->state;
  int caller;
  if (gpu_enter(gpu, &caller, NULL) != SK_OK)
    return;
  for (int legs = 0; legs <= MAX_LEGS; legs++)
    if (integrand->code[legs].module)
      gpu->driver.module_unload(integrand->code[legs].module);
  gpu_leave(gpu, caller, 0, "", NULL);
}

/* ---- One call. After a failure, its further steps do nothing. */

typedef struct {
  u32 kept, outside, not_finite;
} Counters;

typedef struct {
  const sk_integrand *integrand;
  const Gpu *gpu;
  bool stages; /* the caller's arrays are in host memory */
  void *stream;
  size_t room; /* events in a chunk */
  int caller, code;
  sk_status status; /* of the kernels of |M|^2 */
  sk_error *error;
  void *blocks[MOST_BLOCKS];
  int block_count;
  double *momenta, *values;
  PointFactors factors;
  Counters *counters;
} Call;

static bool goes_on(const Call *call) {
  return !call->code && call->status == SK_OK;
}

static void *allocate(Call *call, size_t bytes_each) {
  void **memory = &call->blocks[call->block_count++];
  if (goes_on(call))
    call->code = call->gpu->driver.stream_allocate(memory, call->room * bytes_each, call->stream);
  return *memory;
}

static void *allocate_stage(Call *call, size_t bytes_each) {
  return call->stages ? allocate(call, bytes_each) : NULL;
}

static void send(Call *call, void *to, const void *from, size_t bytes) {
  if (goes_on(call))
    call->code = call->gpu->driver.stream_to_device(to, from, bytes, call->stream);
}

static void fetch(Call *call, void *to, const void *from, size_t bytes) {
  if (goes_on(call))
    call->code = call->gpu->driver.stream_to_host(to, from, bytes, call->stream);
  if (goes_on(call))
    call->code = call->gpu->driver.synchronise(call->stream);
}

static void fill(Call *call, void *memory, unsigned char byte, size_t bytes) {
  if (goes_on(call))
    call->code = call->gpu->driver.stream_fill(memory, byte, bytes, call->stream);
}

static void launch(Call *call, void *function, u32 threads, void **arguments) {
  const u32 blocks = (threads + SAMPLER_BLOCK_THREADS - 1) / SAMPLER_BLOCK_THREADS;
  if (goes_on(call) && threads)
    call->code = call->gpu->driver.launch(function, blocks, 1, 1, SAMPLER_BLOCK_THREADS, 1, 1, 0,
                                          call->stream, arguments, NULL);
}

static sk_status begin(Call *call, const sk_integrand *integrand, size_t events, sk_place place,
                       void *stream, sk_error *error) {
  *call = (Call){integrand,
                 kernel_of(integrand, 0)->state,
                 place == SK_HOST,
                 stream,
                 events < CHUNK ? round_up_to_page(events, POINT_PAGE) : CHUNK,
                 .error = error};
  TRY(gpu_enter(call->gpu, &call->caller, error));
  call->momenta = allocate(call, sizeof(double) * 4 * (size_t)integrand->info.legs);
  call->values = allocate(call, sizeof(double));
  call->factors.factor = allocate(call, sizeof(double));
  call->factors.alpha_s = allocate(call, sizeof(double));
  call->factors.outside = allocate(call, sizeof(double));
  call->counters = allocate(call, 1);
  return SK_OK;
}

static sk_status end(Call *call) {
  for (int k = 0; k < call->block_count; k++)
    if (call->blocks[k])
      call->gpu->driver.stream_free(call->blocks[k], call->stream);
  const int finished = call->gpu->driver.synchronise(call->stream);
  const sk_status status =
      gpu_leave(call->gpu, call->caller, call->code ? call->code : finished, "weigh the points",
                call->status == SK_OK ? call->error : NULL);
  return call->status == SK_OK ? status : call->status;
}

/* Evaluates the stored points, and adds their terms to `sums`. */
static void evaluate_and_add(Call *call, int group, double factor, const u32 *rows, u32 count,
                             double *sums) {
  Kernel *kernel = kernel_of(call->integrand, group);
  const int legs = kernel->request.process.legs;
  Job job = weigher_job((Paged){call->momenta, 4 * legs, POINT_PAGE, 8}, call->factors.alpha_s,
                        call->values, count);
  job.place = SK_DEVICE;
  job.stream = call->stream;
  if (!goes_on(call) || !count)
    return;
  call->status = kernel->backend->run(kernel, &job, call->error);
  u32 *not_finite = &call->counters->not_finite;
  launch(call, call->integrand->code[legs].add, count,
         (void *[]){&call->factors, &call->values, &factor, &rows, &count, &sums, &not_finite});
}

/* ---- The unit cube */

/* Returns the counters, which are valid if the call goes on. */
static Counters map_chunk(Call *call, Cube cube, u32 count, double *frames, u32 *rows) {
  const sk_integrand *integrand = call->integrand;
  Counters counters = {0};
  if (!goes_on(call))
    return counters;
  u32 *kept = &call->counters->kept, *outside = &call->counters->outside;
  fill(call, call->counters, 0xff, sizeof counters);
  launch(call, integrand->code[cube.legs].find_outside, count, (void *[]){&cube, &count, &outside});
  fetch(call, &counters, call->counters, sizeof counters);
  for (int k = 0; k < integrand->slices.count && counters.outside >= count; k++) {
    CubeSlice slice = integrand->slices.at[k];
    const int legs = integrand->integrator.integrands[slice.group].sampler.legs;
    SamplerTables tables = gpu_weigher_tables(&integrand->integrator.weigher, slice.group);
    Points points = {{call->momenta, 4 * legs, POINT_PAGE, 8},
                     {frames, FRAME_NUMBERS, POINT_PAGE, 8}};
    fill(call, kept, 0, sizeof *kept);
    launch(call, integrand->code[legs].map, count,
           (void *[]){&tables, &cube, &slice, &count, &points, &rows, &kept});
    fetch(call, &counters.kept, kept, sizeof *kept);
    launch(call, integrand->code[legs].weigh, counters.kept,
           (void *[]){&tables, &points, &call->factors, &counters.kept});
    evaluate_and_add(call, slice.group, slice.factor, rows, counters.kept, cube.weights);
  }
  fetch(call, &counters, call->counters, sizeof counters);
  return counters;
}

sk_status map_on_gpu(const sk_integrand *integrand, const sk_map_job *job, Faults *faults,
                     sk_error *error) {
  const void *const given[] = {job->points, job->weights, job->momenta, job->groups};
  if (job->place == SK_DEVICE)
    TRY(gpu_check_addresses(kernel_of(integrand, 0)->state, given, 4, error));
  Call call;
  TRY(begin(&call, integrand, job->events, job->place, job->stream, error));
  const size_t point_bytes = sizeof(double) * (size_t)integrand->info.dimensions;
  const size_t momenta_bytes = sizeof(double) * 4 * (size_t)integrand->info.legs;
  double *frames = allocate(&call, sizeof(double) * FRAME_NUMBERS);
  u32 *rows = allocate(&call, sizeof *rows);
  Cube stage = cube_from(integrand, job, 0);
  stage.points = allocate_stage(&call, point_bytes);
  stage.weights = allocate_stage(&call, sizeof(double));
  stage.momenta = allocate_stage(&call, momenta_bytes);
  stage.groups = allocate_stage(&call, sizeof(int));
  for (u64 first = 0; first < job->events; first += CHUNK) {
    const u32 count = job->events - first < CHUNK ? (u32)(job->events - first) : CHUNK;
    const Cube own = cube_from(integrand, job, first);
    if (call.stages)
      send(&call, (void *)stage.points, own.points, count * point_bytes);
    const Counters counters = map_chunk(&call, call.stages ? stage : own, count, frames, rows);
    if (counters.outside < count || counters.not_finite < count) {
      *faults = (Faults){counters.outside < count ? first + counters.outside : job->events,
                         first + counters.not_finite};
      break;
    }
    if (!call.stages)
      continue;
    fetch(&call, own.weights, stage.weights, count * sizeof(double));
    fetch(&call, own.momenta, stage.momenta, count * momenta_bytes);
    fetch(&call, own.groups, stage.groups, count * sizeof(int));
  }
  return end(&call);
}

/* ---- The flavour sum */

static void sum_chunk(Call *call, const sk_sum_job *job, const double *momenta, u32 count,
                      double *sums) {
  const sk_integrand *integrand = call->integrand;
  const Assignments *assignments = &integrand->assignments[job->process];
  Paged for_kernel = {call->momenta, 4 * job->legs, POINT_PAGE, 8};
  fill(call, sums, 0, count * sizeof *sums);
  for (int k = 0; k < assignments->list.count; k++) {
    LegAssignment *assignment = &assignments->list.at[k];
    SamplerTables tables = gpu_weigher_tables(&integrand->integrator.weigher, assignment->group);
    launch(call, integrand->code[job->legs].assign, count,
           (void *[]){&tables, assignment, &momenta, &count, &for_kernel, &call->factors});
    evaluate_and_add(call, assignment->group, integrand->integrator.collision->polarisation_factor,
                     NULL, count, sums);
  }
}

sk_status sum_on_gpu(const sk_integrand *integrand, const sk_sum_job *job, sk_error *error) {
  const void *const given[] = {job->momenta, job->values};
  if (job->place == SK_DEVICE)
    TRY(gpu_check_addresses(kernel_of(integrand, 0)->state, given, 2, error));
  Call call;
  TRY(begin(&call, integrand, job->events, job->place, job->stream, error));
  const size_t numbers = 4 * (size_t)job->legs;
  double *momenta = allocate_stage(&call, numbers * sizeof(double));
  double *sums = allocate_stage(&call, sizeof(double));
  for (u64 first = 0; first < job->events; first += CHUNK) {
    const u32 count = job->events - first < CHUNK ? (u32)(job->events - first) : CHUNK;
    if (!call.stages) {
      sum_chunk(&call, job, job->momenta + first * numbers, count, job->values + first);
      continue;
    }
    send(&call, momenta, job->momenta + first * numbers, count * numbers * sizeof(double));
    sum_chunk(&call, job, momenta, count, sums);
    fetch(&call, job->values + first, sums, count * sizeof(double));
  }
  return end(&call);
}
