/* The table of instruction sets for this kind of CPU. */
#include "backend/host/instruction_set.h"

#include "support/error.h"

#include <string.h>

/* There is no -ffast-math, which would hide NaNs, and no -march=native, whose meaning depends on
 * the machine and so could not be part of the cache's key. */
#define COMMON_FLAGS "-O2", "-fPIC", "-shared", "-ffp-contract=fast", "-fno-math-errno"

static bool always(void) {
  return true;
}

#if defined(__x86_64__)

static bool has_avx2(void) {
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
}

static bool has_avx512(void) {
  return has_avx2() && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
         __builtin_cpu_supports("avx512vl");
}

/* Some distributions' compilers assume more than the baseline unless told. */
#define X86_FLAGS COMMON_FLAGS, "-march=x86-64", "-mtune=generic"

static const char names[] = "avx512, avx2 or sse2";
static const InstructionSet widest_first[] = {
    {"avx512",
     64,
     32,
     true,
     has_avx512,
     {X86_FLAGS, "-mavx512f", "-mavx512dq", "-mavx512vl", "-mfma", "-mprefer-vector-width=512"}},
    {"avx2", 32, 16, true, has_avx2, {X86_FLAGS, "-mavx2", "-mfma"}},
    {"sse2", 16, 16, false, always, {X86_FLAGS}},
};

#elif defined(__aarch64__)

static const char names[] = "neon";
static const InstructionSet widest_first[] = {
    {"neon", 16, 32, false, always, {COMMON_FLAGS, "-march=armv8-a"}},
};

#else
#error "sigmakin needs an x86-64 or AArch64 CPU"
#endif

sk_status instruction_set_find(const char *name, const InstructionSet **set, sk_error *error) {
  for (size_t i = 0; i < sizeof widest_first / sizeof *widest_first; i++)
    if (*name ? strcmp(name, widest_first[i].name) == 0 : widest_first[i].runs_here()) {
      *set = &widest_first[i];
      return SK_OK;
    }
  return FAIL(error, SK_ERROR_ARGUMENT, "unknown arch '%s' for the cpu back end: use %s", name,
              names);
}
