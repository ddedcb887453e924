/* Compares the xorwow numbers of batches with those of cuRAND's own headers, whose device functions
 * also compile for the host. */
#include "fixture.h"
#include "system/spawn.h"

#include <dlfcn.h>
#include <unistd.h>

typedef unsigned long long Count;
typedef void Draw(Count seed, Count subsequence, Count offset, int count, double *numbers);

static const char source[] = "#define QUALIFIERS static inline\n"
                             "#include <cuda_runtime.h>\n#include <curand_kernel.h>\n"
                             "static_assert(sizeof(curandStateXORWOW_t) == 48, \"\");\n"
                             "typedef unsigned long long Count;\n"
                             "extern \"C\" void draw(Count seed, Count subsequence, Count offset, "
                             "int count, double *out) {\n"
                             "  curandStateXORWOW_t state;\n"
                             "  curand_init(seed, subsequence, offset, &state);\n"
                             "  for (int i = 0; i < count; i++)\n"
                             "    out[i] = curand_uniform_double(&state);\n"
                             "}\n";

static sk_error error;

static Draw *build_curand(void) {
  const char *home = getenv("CUDA_HOME");
  Path folder, header;
  CHECK(path_format(&folder, "%s/include", home ? home : "/usr/local/cuda"));
  CHECK(path_format(&header, "%s/curand_kernel.h", folder.text));
  if (access(header.text, R_OK) != 0)
    SKIP("there is no include/curand_kernel.h in $CUDA_HOME, or by default /usr/local/cuda");
  const Path file = fixture_file("draw.cc", source), library = fixture_path("draw.so");
  CompilerOutput log;
  CHECK_OK(spawn_compiler(
      OPTIONS("c++", "-O1", "-shared", "-fPIC", "-I", folder.text, file.text, "-o", library.text),
      NULL, &log, &error));
  void *handle = dlopen(library.text, RTLD_NOW);
  CHECK(handle);
  return (Draw *)dlsym(handle, "draw");
}

static void compare(Draw *curand, const char *process, const char *backend, const char *rng) {
  enum { EVENTS = 4201, STRIDE = 35 };
  sk_plan *plan = fixture_plan(process, OPTIONS(backend, rng));
  sk_batch *batch = fixture_batch(plan, EVENTS);
  const size_t width = 4 * (size_t)(sk_plan_describe(plan)->legs - 2);
  const Count draws[][2] = {{20200805, 0}, {20200805, 1}, {~0ULL, 1ULL << 45}, {1ULL << 32, 9}};
  double *expected = fixture_numbers(width);
  for (size_t i = 0; i < LENGTH(draws); i++) {
    const Count seed = draws[i][0], batches = draws[i][1];
    CHECK_OK(sk_batch_random(batch, SK_DEVICE, seed, batches * EVENTS, &error));
    CHECK_OK(sk_batch_copy(batch, SK_RANDOM, SK_HOST, &error));
    double *numbers = fixture_read(batch, SK_RANDOM, EVENTS, width);
    for (size_t event = 0; event < EVENTS; event += STRIDE) {
      curand(seed, event, 2 * width * batches, (int)width, expected);
      CHECK(fixture_same_bits(numbers + event * width, expected, width * sizeof *expected));
    }
    free(numbers);
  }
  printf("%s %s %s: the same bits\n", process, backend, rng);
  free(expected);
  sk_batch_destroy(batch);
  sk_plan_destroy(plan);
}

int main(void) {
  Draw *curand = build_curand();
  compare(curand, "e+ e- > mu+ mu-", "backend=ref", "rng=xorwow");
  compare(curand, "u u~ > d d~ g", "backend=ref", "rng=xorwow-full");
  fixture_need_backend("cuda");
  compare(curand, "e+ e- > mu+ mu-", "backend=cuda", "rng=xorwow");
  compare(curand, "e+ e- > mu+ mu-", "backend=cuda", "rng=xorwow-full");
}
