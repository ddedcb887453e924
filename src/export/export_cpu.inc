/* Only the kernel uses the wider instructions, so that a CPU without them gets a message. */
#pragma GCC diagnostic ignored "-Wunused-function"
#pragma GCC diagnostic ignored "-Wunused-parameter"
#if defined(__x86_64__) && defined(__clang__)
#pragma clang attribute push(__attribute__((target("$features"))), apply_to = function)
#elif defined(__x86_64__)
#pragma GCC push_options
#pragma GCC target("$features")
#endif

$kernel;

#if defined(__x86_64__) && defined(__clang__)
#pragma clang attribute pop
#elif defined(__x86_64__)
#pragma GCC pop_options
#endif

enum { WORKSPACE_VECTORS = $workspace };

/* One page, of 1 to PAGE events. Spare lanes repeat the last event. */
static void run_page(const scalar *arguments, void *workspace, size_t events, const double *momenta,
                     const double *alpha_s, double *values) {
  _Alignas(VECTOR_BYTES) scalar page[4 * LEGS * PAGE], alpha_s_values[PAGE], results[PAGE];
  for (size_t slot = 0; slot < PAGE; slot++) {
    const size_t event = slot < events ? slot : events - 1;
    for (size_t k = 0; k < 4 * LEGS; k++)
      page[k * PAGE + slot] = (scalar)momenta[event * 4 * LEGS + k];
    alpha_s_values[slot] = alpha_s ? (scalar)alpha_s[event] : 0;
  }
  sigmakin_kernel(page, results, arguments, workspace, 1, alpha_s ? alpha_s_values : NULL, NULL);
  for (size_t event = 0; event < events; event++)
    values[event] = results[event];
}

const char *$name_evaluate(const $name_parameters *parameters, size_t events, const double *momenta,
                           const double *alpha_s, double *values) {
#ifdef __x86_64__
  if (!($has_features))
    return "this CPU lacks $arch: export the kernel with a narrower --arch";
#endif
  scalar arguments[ARGUMENT_COUNT];
  const char *problem = find_arguments(parameters, arguments);
  if (problem || events == 0)
    return problem;
  if (!momenta || !values)
    return "momenta or values is NULL";
  problem = check_alpha_s(events, alpha_s);
  if (problem)
    return problem;
  void *workspace = aligned_alloc(VECTOR_BYTES, (size_t)WORKSPACE_VECTORS * VECTOR_BYTES);
  if (!workspace)
    return "out of memory";
  for (size_t first = 0; first < events; first += PAGE)
    run_page(arguments, workspace, events - first < PAGE ? events - first : PAGE,
             momenta + first * 4 * LEGS, alpha_s ? alpha_s + first : NULL, values + first);
  free(workspace);
  return NULL;
}
