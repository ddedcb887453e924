
/* ---- The functions of UMAMI 1.3. It has no way to return a message, so they print theirs. */
#define EXPORTED __attribute__((visibility("default"))) int

enum {
  SUCCESS,
  FAILURE,
  UNSUPPORTED_INPUT = 3,
  UNSUPPORTED_OUTPUT,
  UNSUPPORTED_META = 6,
  MISSING_INPUT,
  UNKNOWN_PARAMETER
};
enum { META_DEVICE, META_PARTICLES, META_DIAGRAMS, META_HELICITIES, META_COLOURS, META_MASSES };
enum {
  IN_MOMENTA,
  IN_ALPHA_S,
  IN_FLAVOUR,
  IN_RANDOM_COLOUR,
  IN_RANDOM_HELICITY,
  IN_RANDOM_DIAGRAM,
  IN_DIAGRAM = 7,
  INPUT_KEYS = 20
};
enum { OUT_VALUE, OUT_SHARES, OUT_COLOUR, OUT_HELICITY, OUT_DIAGRAM, OUT_STREAM, OUTPUT_KEYS = 20 };

static const bool takes[INPUT_KEYS] = {1, 1, 1, 1, 1, 1, [IN_DIAGRAM] = 1}, needs[INPUT_KEYS] = {1};
static const bool gives[OUTPUT_KEYS] = {1, 1, 1, 1, 1, [OUT_STREAM] = DEVICE};

static const char no_handle[] = "the handle is NULL";

static int report(const char *subject, const char *problem) {
  if (problem)
    fprintf(stderr, "sigmakin's UMAMI library: %s: %s\n", subject, problem);
  return problem ? FAILURE : SUCCESS;
}

EXPORTED umami_get_meta(int key, void *result) {
  static const int counts[] = {DEVICE, LEGS, DIAGRAMS, HELICITIES, FLOWS};
  if (key == META_MASSES)
    return report("masses", process_masses(NULL, result));
  if (key < META_DEVICE || key > META_COLOURS)
    return UNSUPPORTED_META;
  *(int *)result = counts[key];
  return SUCCESS;
}

static int list_keys(const bool *own, int own_count, const bool **flags, int *count) {
  *flags = own;
  *count = own_count;
  return SUCCESS;
}

EXPORTED umami_supported_inputs(const bool **flags, int *count) {
  return list_keys(takes, INPUT_KEYS, flags, count);
}

EXPORTED umami_required_inputs(const bool **flags, int *count) {
  return list_keys(needs, INPUT_KEYS, flags, count);
}

EXPORTED umami_supported_outputs(const bool **flags, int *count) {
  return list_keys(gives, OUTPUT_KEYS, flags, count);
}

EXPORTED umami_initialize(void **handle, const char *card) {
  Handle own = {.parameters = process_defaults()};
  const bool has_card = card && *card;
  if (report("starting", start_device()) ||
      (has_card && report(card, read_card(card, &own.parameters))) ||
      report(has_card ? card : "the parameters", update_arguments(&own)))
    return FAILURE;
  *handle = malloc(sizeof own);
  if (*handle)
    *(Handle *)*handle = own;
  return report("starting", *handle ? NULL : "out of memory");
}

EXPORTED umami_free(void *handle) {
  free(handle);
  return SUCCESS;
}

/* bwcutoff matters only for a veto, which no library has. */
EXPORTED umami_set_parameter(void *handle, const char *name, double real, double imaginary) {
  if (!handle)
    return report(name, no_handle);
  if (strcmp(name, "bwcutoff") == 0)
    return SUCCESS;
  const Input *input = find_input(name);
  if (!input)
    return UNKNOWN_PARAMETER;
  Handle changed = *(Handle *)handle;
  *value_of(&changed.parameters, input) = real;
  if (report(name, imaginary != 0 ? "an input must be real" : update_arguments(&changed)))
    return FAILURE;
  *(Handle *)handle = changed;
  return SUCCESS;
}

EXPORTED umami_get_parameter(void *handle, const char *name, double *real, double *imaginary) {
  const Input *input = find_input(name);
  if (!input)
    return UNKNOWN_PARAMETER;
  if (!handle)
    return report(name, no_handle);
  *real = *value_of(&((Handle *)handle)->parameters, input);
  if (imaginary)
    *imaginary = 0;
  return SUCCESS;
}

/* The kernel for helicities and colours gives |M|^2 too. A colour flow needs a diagram if the
 * caller has any dealings with diagrams. */
static void choose_kernels(Call *call) {
  const Arrays *arrays = &call->arrays;
  if (arrays->shares || arrays->diagram ||
      (arrays->colour && arrays->random_diagram && !arrays->given_diagram))
    call->kernels[call->kernel_count++] = DIAGRAM_KERNEL;
  if (arrays->colour || arrays->helicity)
    call->kernels[call->kernel_count++] = BREAKDOWN_KERNEL;
  else if (arrays->value)
    call->kernels[call->kernel_count++] = VALUE_KERNEL;
}

#define FROM_OFFSET(type, array) ((array) ? (type *)(array) + offset : NULL)

EXPORTED umami_matrix_element(void *handle, size_t count, size_t stride, size_t offset,
                              size_t input_count, const int *input_keys, const void *const *inputs,
                              size_t output_count, const int *output_keys, void *const *outputs) {
  const void *in[INPUT_KEYS] = {0};
  void *out[OUTPUT_KEYS] = {0};
  for (size_t k = 0; k < input_count; k++) {
    if ((unsigned)input_keys[k] >= INPUT_KEYS || !takes[input_keys[k]])
      return UNSUPPORTED_INPUT;
    in[input_keys[k]] = inputs[k];
  }
  for (size_t k = 0; k < output_count; k++) {
    if ((unsigned)output_keys[k] >= OUTPUT_KEYS || !gives[output_keys[k]])
      return UNSUPPORTED_OUTPUT;
    out[output_keys[k]] = outputs[k];
  }
  if (!count)
    return SUCCESS;
  if (!handle)
    return report("the events", no_handle);
  if (!in[IN_MOMENTA])
    return MISSING_INPUT;
  if (offset > stride || count > stride - offset)
    return report("the events", "their offset and count reach past the stride");
  Call call = {.handle = handle,
               .count = count,
               .stream = out[OUT_STREAM],
               .arrays = {stride, FROM_OFFSET(const double, in[IN_MOMENTA]),
                          FROM_OFFSET(const double, in[IN_ALPHA_S]),
                          FROM_OFFSET(const double, in[IN_RANDOM_COLOUR]),
                          FROM_OFFSET(const double, in[IN_RANDOM_HELICITY]),
                          FROM_OFFSET(const double, in[IN_RANDOM_DIAGRAM]),
                          FROM_OFFSET(const int, in[IN_FLAVOUR]),
                          FROM_OFFSET(const int, in[IN_DIAGRAM]),
                          FROM_OFFSET(double, out[OUT_VALUE]), FROM_OFFSET(double, out[OUT_SHARES]),
                          FROM_OFFSET(int, out[OUT_COLOUR]), FROM_OFFSET(int, out[OUT_HELICITY]),
                          FROM_OFFSET(int, out[OUT_DIAGRAM])}};
  choose_kernels(&call);
  return report("the events", run_call(&call));
}
