#pragma nv_diag_suppress declared_but_not_referenced, unsigned_compare_with_zero
#pragma GCC diagnostic ignored "-Wunused-parameter"

/* Every export has types of the same names. */
#define CODE $name_code
namespace CODE {

$kernel;

/* A chunk fills a GPU and bounds the memory of a call. */
enum {
  CHUNK_EVENTS = 1 << 18,
  COPY_THREADS = 256,
  WIDTH = 4 * LEGS,
  SHARED_BYTES = $shared,
  MOST_BLOCKS = $blocks
};

/* One chunk in the GPU's memory, as the caller has it and as the kernel does. */
struct Chunk {
  double *momenta, *alpha_s, *values;
  wide *pages, *alpha_s_values, *results;
  Pair *workspace;
  count events;
};

static unsigned blocks_for(count events) {
  const count blocks = (events + EVENTS - 1) / EVENTS;
  return blocks < MOST_BLOCKS ? (unsigned)blocks : +MOST_BLOCKS;
}

static __global__ void pack(const Chunk chunk) {
  const count event = (count)blockIdx.x * COPY_THREADS + threadIdx.x;
  if (event >= chunk.events)
    return;
  for (int k = 0; k < WIDTH; k++)
    chunk.pages[(event / PAGE * WIDTH + k) * PAGE + event % PAGE] =
        (wide)chunk.momenta[event * WIDTH + k];
  if (chunk.alpha_s_values)
    chunk.alpha_s_values[event] = (wide)chunk.alpha_s[event];
}

static __global__ void unpack(const Chunk chunk) {
  const count event = (count)blockIdx.x * COPY_THREADS + threadIdx.x;
  if (event < chunk.events)
    chunk.values[event] = chunk.results[event];
}

#define TRY(call)                                                                                  \
  do {                                                                                             \
    const cudaError_t tried = (call);                                                              \
    if (tried != cudaSuccess)                                                                      \
      return tried;                                                                                \
  } while (0)

static cudaError_t run_chunk(Chunk chunk, KernelArguments arguments, const double *momenta,
                             const double *alpha_s, double *values) {
  const size_t bytes = chunk.events * sizeof(double);
  const unsigned copy_blocks = (unsigned)((chunk.events + COPY_THREADS - 1) / COPY_THREADS);
  const unsigned blocks = blocks_for(chunk.events);
  wide *breakdown = NULL;
  void *copying[] = {&chunk};
  void *computing[] = {&chunk.pages,          &chunk.results, &chunk.events,   &arguments,
                       &chunk.alpha_s_values, &breakdown,     &chunk.workspace};
  TRY(cudaMemcpy(chunk.momenta, momenta, WIDTH * bytes, cudaMemcpyDefault));
  if (alpha_s)
    TRY(cudaMemcpy(chunk.alpha_s, alpha_s, bytes, cudaMemcpyDefault));
  TRY(cudaLaunchKernel((const void *)pack, copy_blocks, COPY_THREADS, copying, 0, 0));
  TRY(cudaLaunchKernel((const void *)sigmakin_kernel, blocks, THREADS, computing, SHARED_BYTES, 0));
  TRY(cudaLaunchKernel((const void *)unpack, copy_blocks, COPY_THREADS, copying, 0, 0));
  TRY(cudaMemcpy(values, chunk.values, bytes, cudaMemcpyDefault));
  return cudaStreamSynchronize(0);
}

static cudaError_t run_all(const KernelArguments &arguments, size_t events, const double *momenta,
                           const double *alpha_s, double *values) {
  TRY(cudaFuncSetAttribute((const void *)sigmakin_kernel,
                           cudaFuncAttributeMaxDynamicSharedMemorySize, SHARED_BYTES));
  const size_t room = events < CHUNK_EVENTS ? (events + PAGE - 1) / PAGE * PAGE : +CHUNK_EVENTS;
  Chunk chunk;
  const size_t pairs = (size_t)blocks_for(room) * (GLOBAL_WORKSPACE * EVENT_REALS / 2 * EVENTS);
  TRY(cudaMalloc(&chunk.workspace,
                 pairs * sizeof(Pair) + room * (WIDTH + 2) * (sizeof(double) + sizeof(wide))));
  chunk.momenta = (double *)(chunk.workspace + pairs);
  chunk.alpha_s = chunk.momenta + room * WIDTH;
  chunk.values = chunk.alpha_s + room;
  chunk.pages = (wide *)(chunk.values + room);
  chunk.results = chunk.pages + room * WIDTH;
  chunk.alpha_s_values = alpha_s ? chunk.results + room : NULL;
  cudaError_t status = cudaSuccess;
  for (size_t first = 0; first < events && status == cudaSuccess; first += room) {
    chunk.events = events - first < room ? events - first : room;
    status = run_chunk(chunk, arguments, momenta + first * WIDTH, alpha_s ? alpha_s + first : NULL,
                       values + first);
  }
  const cudaError_t freed = cudaFree(chunk.workspace);
  return status == cudaSuccess ? freed : status;
}

/* Sets `problem` for a bad alpha_s in host memory. */
static cudaError_t check_on_host(size_t events, const double *alpha_s, const char **problem) {
  cudaPointerAttributes where;
  TRY(cudaPointerGetAttributes(&where, alpha_s));
  if (where.type == cudaMemoryTypeDevice || where.type == cudaMemoryTypeManaged)
    return cudaSuccess;
  TRY(cudaStreamSynchronize(0)); /* the caller's work may still be filling the array */
  *problem = check_alpha_s(events, alpha_s);
  return cudaSuccess;
}

} // namespace CODE

const char *$name_evaluate(const $name_parameters *parameters, size_t events, const double *momenta,
                           const double *alpha_s, double *values) {
  CODE::KernelArguments arguments;
  const char *problem = find_arguments(parameters, arguments.value);
  if (problem || events == 0)
    return problem;
  if (!momenta || !values)
    return "momenta or values is NULL";
  cudaError_t status = alpha_s ? CODE::check_on_host(events, alpha_s, &problem) : cudaSuccess;
  if (status == cudaSuccess && !problem)
    status = CODE::run_all(arguments, events, momenta, alpha_s, values);
  return status == cudaSuccess ? problem : cudaGetErrorString(status);
}
