
/* ---- Running a call's events through the kernels, a chunk at a time */

/* A kernel's arrays and arguments, and for a GPU its launch. */
typedef struct {
  int page, is_float, entries;
  size_t workspace_bytes; /* of a CPU's thread, or of a GPU's block */
  int block_events, block_threads, block_shared, most_blocks;
} KernelShape;

static const KernelShape shapes[KERNELS] = {$shapes;
}
;

typedef struct {
  process_parameters parameters;
  $precision value_arguments[ARGUMENT_COUNT];
  double breakdown_arguments[$breakdown_count], diagram_arguments[$diagram_count];
} Handle;

static const char *find_breakdown_arguments(const long double *value, double *argument) {
  $breakdown_arguments;
  return NULL;
}

static const char *find_diagram_arguments(const long double *value, double *argument) {
  $diagram_arguments;
  return NULL;
}

static const char *update_arguments(Handle *handle) {
  long double value[PARAMETER_COUNT];
  const char *problem = find_values(&handle->parameters, value);
  problem = problem ? problem : find_arguments(&handle->parameters, handle->value_arguments);
  problem = problem ? problem : find_breakdown_arguments(value, handle->breakdown_arguments);
  return problem ? problem : find_diagram_arguments(value, handle->diagram_arguments);
}

static const void *arguments_of(const Handle *handle, int kernel) {
  return kernel == VALUE_KERNEL       ? (const void *)handle->value_arguments
         : kernel == BREAKDOWN_KERNEL ? handle->breakdown_arguments
                                      : handle->diagram_arguments;
}

typedef struct {
  const Handle *handle;
  Arrays arrays;
  size_t count;
  void *stream;
  int kernel_count, kernels[KERNELS]; /* those that the outputs need, in their order */
} Call;

enum { PAGE_MULTIPLE = 64 }; /* every kernel's page divides it */

static int most_entries(const Call *call) {
  int most = 0;
  for (int k = 0; k < call->kernel_count; k++)
    most = shapes[call->kernels[k]].entries > most ? shapes[call->kernels[k]].entries : most;
  return most;
}

static size_t bytes_of_slot(const Call *call) {
  return sizeof(double) * (4 * LEGS + 3 + (size_t)most_entries(call));
}

/* Returns the slots of a chunk whose arrays take about so many bytes. */
static size_t slots_within(const Call *call, size_t bytes) {
  const size_t most = bytes / bytes_of_slot(call), wanted = call->count < most ? call->count : most;
  return (wanted / PAGE_MULTIPLE + 1) * PAGE_MULTIPLE;
}

/* Puts a chunk's arrays into `memory`, which has bytes_of_slot for each slot. */
static Chunk chunk_in(const Call *call, double *memory, size_t slots, size_t first, int kernel) {
  const KernelShape *shape = &shapes[kernel];
  const unsigned events = (unsigned)(call->count - first < slots ? call->count - first : slots);
  return (Chunk){.caller = call->arrays,
                 .first = first,
                 .events = events,
                 .slots = (events + shape->page - 1) / shape->page * shape->page,
                 .kernel = kernel,
                 .page = shape->page,
                 .is_float = shape->is_float,
                 .entries = shape->entries,
                 .has_diagrams = call->kernels[0] == DIAGRAM_KERNEL,
                 .drawn = (int *)memory,
                 .values = memory + slots,
                 .alpha_s = memory + 2 * slots,
                 .momenta = memory + 3 * slots,
                 .breakdown = memory + (3 + 4 * LEGS) * slots};
}

static size_t breakdown_bytes(const Chunk *chunk) {
  return sizeof(double) * chunk->slots * (size_t)chunk->entries;
}

static void pack_on_host(const Chunk *chunk) {
  for (unsigned slot = 0; slot < chunk->slots; slot++)
    pack_event(chunk, slot);
}

static void finish_on_host(const Chunk *chunk) {
  for (unsigned slot = 0; slot < chunk->events; slot++)
    finish_event(chunk, slot);
}

static const char *check_indices(const Call *call) {
  for (size_t event = 0; event < call->count; event++) {
    if (call->arrays.flavour && call->arrays.flavour[event])
      return "the library has one subprocess, so a flavour's index must be 0";
    if (call->arrays.given_diagram && (unsigned)call->arrays.given_diagram[event] >= DIAGRAMS)
      return "a diagram's index is out of range";
  }
  return NULL;
}
