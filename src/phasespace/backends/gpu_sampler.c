/* Hands the run-time compiler the sampler's headers, whose text the Makefile embeds in the library
 * (see PORTABLE_HEADERS there). */
#include "phasespace/backends/gpu_sampler.h"

#include "backend/rtc.h"

#include <stdio.h>

// clang-format off
#define HEADERS(X) \
  X(support, legs) X(phasespace, cut_point) X(phasespace, merging_cuts) \
  X(phasespace, further_cuts) \
  X(lanes, portable) X(lanes, layout) X(lanes, elementary) X(lanes, philox) X(rambo, rambo) \
  X(lanes, real) X(phasespace, four_vector) X(phasespace, on_poles) \
  X(pdf, grid) X(pdf, interpolate) X(pdf, extrapolate) X(pdf, spectra) \
  X(phasespace, kinematics) X(phasespace, channels) \
  X(phasespace, functions) X(phasespace, mappings) X(phasespace, path) X(phasespace, splitting) \
  X(phasespace, density) X(phasespace, acceptance) X(phasespace, scale) X(phasespace, flat) \
  X(phasespace, lepton_peak) X(phasespace, damping) X(phasespace, sampler) X(phasespace, given) \
  X(phasespace, surrogate)
// clang-format on
#define DECLARATION(folder, name) extern const char embedded_##name[];
#define NAME(folder, name) #folder "/" #name ".h",
#define TEXT(folder, name) embedded_##name,

HEADERS(DECLARATION)
extern const char embedded_gpu_sampler[], embedded_gpu_given[];

sk_status gpu_sampler_compile(Kernel *kernel, SamplerNeeds needs, void **image, sk_error *error) {
  const int legs = kernel->request.process.legs;
  int most_nodes = 64; /* a power of two, so that processes share the compiled code */
  while (most_nodes < needs.nodes)
    most_nodes *= 2;
  char source[256];
  snprintf(source, sizeof source,
           "#define LEGS %d\n#define ROOM_FOR_SETS(n) %d\n#define ROOM_FOR_NODES(n) %d\n"
           "#define BLOCK_THREADS %d\n#define ONLY_PLAIN %d\n#define WITH_FURTHER_CUTS %d\n"
           "#include \"phasespace/backends/gpu_%s.inc\"\n",
           legs, 1 << (legs - 2), most_nodes, SAMPLER_BLOCK_THREADS, !needs.any_beams,
           needs.further_cuts, needs.given_points ? "given" : "sampler");
  static const char *const names[] = {HEADERS(NAME) "phasespace/backends/gpu_sampler.inc",
                                      "phasespace/backends/gpu_given.inc"};
  static const char *const headers[] = {HEADERS(TEXT) embedded_gpu_sampler, embedded_gpu_given};
  const RtcJob job = {.name = "sigmakin_sampler.cu",
                      .source = source,
                      .header_count = sizeof names / sizeof *names,
                      .headers = headers,
                      .header_names = names,
                      .contract = false};
  return kernel->backend->compile_other(kernel, &job, image, error);
}
