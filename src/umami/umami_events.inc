/* What a UMAMI library does for each event before and after a kernel. The host compiles this text,
 * and so does a GPU. It follows the constants LEGS, HELICITIES, FLOWS and DIAGRAMS, and the tables
 * helicity_entries and has_flow. */
enum { VALUE_KERNEL, BREAKDOWN_KERNEL, DIAGRAM_KERNEL, KERNELS };

/* The caller's arrays, from its first event on. Any but the momenta may be NULL. */
typedef struct {
  unsigned long long stride;
  const double *momenta, *alpha_s, *random_colour, *random_helicity, *random_diagram;
  const int *flavour, *given_diagram;
  double *value, *shares;
  int *colour, *helicity, *diagram;
} Arrays;

/* Some of the caller's events, as one kernel gets them: in `slots` places, which fill its pages. */
typedef struct {
  Arrays caller;
  unsigned long long first;
  unsigned events, slots;
  int kernel, page, is_float, entries, has_diagrams;
  void *momenta, *alpha_s, *values;
  double *breakdown;
  int *drawn; /* each event's diagram, if `has_diagrams` */
} Chunk;

FUNCTION void put(const Chunk *chunk, void *array, unsigned long long at, double number) {
  if (chunk->is_float)
    ((float *)array)[at] = (float)number;
  else
    ((double *)array)[at] = number;
}

FUNCTION double *entries_of(const Chunk *chunk, unsigned slot) {
  const unsigned long long page = slot / chunk->page;
  return chunk->breakdown + page * chunk->entries * chunk->page + slot % chunk->page;
}

/* Spare slots repeat the last event. */
FUNCTION void pack_event(const Chunk *chunk, unsigned slot) {
  const Arrays *caller = &chunk->caller;
  const unsigned long long event = chunk->first + (slot < chunk->events ? slot : chunk->events - 1);
  const unsigned long long page = slot / chunk->page;
  for (int leg = 0; leg < LEGS; leg++)
    for (int mu = 0; mu < 4; mu++)
      put(chunk, chunk->momenta, ((page * LEGS + leg) * 4 + mu) * chunk->page + slot % chunk->page,
          caller->momenta[(mu * LEGS + leg) * caller->stride + event]);
  if (caller->alpha_s)
    put(chunk, chunk->alpha_s, slot, caller->alpha_s[event]);
}

/* The weights among which one is drawn. `order` and `allowed` may be NULL. */
typedef struct {
  const double *entries;
  int page, count;
  const int *order;
  const char *allowed;
} Choices;

FUNCTION double weight_of(Choices choices, int k) {
  if (choices.allowed && !choices.allowed[k])
    return 0;
  return choices.entries[(choices.order ? choices.order[k] : k) * choices.page];
}

FUNCTION double total_of(Choices choices) {
  double total = 0;
  for (int k = 0; k < choices.count; k++)
    total += weight_of(choices, k);
  return total;
}

/* Returns the first choice at which the running share exceeds the random number. An interference
 * can be negative, and then counts by its size. */
FUNCTION int draw(Choices choices, const double *random, unsigned long long event) {
  double rest = 0;
  for (int k = 0; k < choices.count; k++)
    rest += fabs(weight_of(choices, k));
  rest *= random ? random[event] : 0.5;
  int chosen = 0;
  for (int k = 0; k < choices.count && rest >= 0; k++) {
    const double weight = fabs(weight_of(choices, k));
    chosen = weight > 0 ? k : chosen;
    rest -= weight;
  }
  return chosen;
}

FUNCTION void finish_diagrams(const Chunk *chunk, unsigned slot, unsigned long long event) {
  const Arrays *caller = &chunk->caller;
  const Choices squares = {entries_of(chunk, slot), chunk->page, DIAGRAMS, 0, 0};
  const double total = caller->shares ? total_of(squares) : 0;
  for (int k = 0; k < DIAGRAMS && caller->shares; k++)
    caller->shares[k * caller->stride + event] =
        total == 0 ? 1.0 / DIAGRAMS : weight_of(squares, k) / total;
  chunk->drawn[slot] = draw(squares, caller->random_diagram, event);
  if (caller->diagram)
    caller->diagram[event] =
        caller->given_diagram ? caller->given_diagram[event] : chunk->drawn[slot];
}

/* As in MadEvent, the colour flow is one that the event's diagram has. */
FUNCTION void finish_breakdown(const Chunk *chunk, unsigned slot, unsigned long long event) {
  const Arrays *caller = &chunk->caller;
  const Choices helicities = {entries_of(chunk, slot), chunk->page, HELICITIES, helicity_entries,
                              0};
  if (caller->helicity)
    caller->helicity[event] = draw(helicities, caller->random_helicity, event);
  if (!caller->colour)
    return;
  unsigned diagram = DIAGRAMS;
  if (caller->given_diagram || chunk->has_diagrams)
    diagram = caller->given_diagram ? caller->given_diagram[event] : chunk->drawn[slot];
  Choices flows = {helicities.entries + HELICITIES * chunk->page, chunk->page, FLOWS, 0,
                   has_flow[diagram < DIAGRAMS ? diagram : DIAGRAMS]};
  if (!(total_of(flows) > 0))
    flows.allowed = has_flow[DIAGRAMS];
  caller->colour[event] = draw(flows, caller->random_colour, event);
}

/* There is only one flavour, and a GPU can refuse another only by its result. */
FUNCTION void finish_event(const Chunk *chunk, unsigned slot) {
  const Arrays *caller = &chunk->caller;
  const unsigned long long event = chunk->first + slot;
  if (chunk->kernel == DIAGRAM_KERNEL) {
    finish_diagrams(chunk, slot, event);
    return;
  }
  if (chunk->kernel == BREAKDOWN_KERNEL)
    finish_breakdown(chunk, slot, event);
  if (!caller->value)
    return;
  const double value =
      chunk->is_float ? ((float *)chunk->values)[slot] : ((double *)chunk->values)[slot];
  caller->value[event] = caller->flavour && caller->flavour[event] ? sqrt(-1.0) : value;
}

#ifdef __CUDACC__
extern "C" __global__ void pack_events(const Chunk chunk) {
  const unsigned slot = blockIdx.x * blockDim.x + threadIdx.x;
  if (slot < chunk.slots)
    pack_event(&chunk, slot);
}

extern "C" __global__ void finish_events(const Chunk chunk) {
  const unsigned slot = blockIdx.x * blockDim.x + threadIdx.x;
  if (slot < chunk.events)
    finish_event(&chunk, slot);
}
#endif
