#include "backend/hip_arch.h"

#include "support/error.h"

#include <stdio.h>
#include <string.h>

enum { KIB = 1024 };

/* The registers are SIMDs x lanes x those of a lane. */
static const HipUnit gcn = {false, false, 4, 4 * 64 * 256, 64 * KIB};
static const HipUnit cdna2 = {false, true, 4, 4 * 64 * 512, 64 * KIB};
static const HipUnit cdna4 = {false, true, 4, 4 * 64 * 512, 160 * KIB};
static const HipUnit rdna = {true, false, 2, 2 * 32 * 1024, 64 * KIB};
static const HipUnit large_rdna = {true, false, 2, 2 * 32 * 1536, 64 * KIB};

static const struct {
  const char *name;
  const HipUnit *unit;
} known_archs[] = {
    {"gfx900", &gcn},         {"gfx906", &gcn},         {"gfx908", &gcn},
    {"gfx90a", &cdna2},       {"gfx90c", &gcn},         {"gfx942", &cdna2},
    {"gfx950", &cdna4},       {"gfx1010", &rdna},       {"gfx1011", &rdna},
    {"gfx1012", &rdna},       {"gfx1030", &rdna},       {"gfx1031", &rdna},
    {"gfx1032", &rdna},       {"gfx1034", &rdna},       {"gfx1035", &rdna},
    {"gfx1036", &rdna},       {"gfx1100", &large_rdna}, {"gfx1101", &large_rdna},
    {"gfx1102", &rdna},       {"gfx1103", &rdna},       {"gfx1150", &rdna},
    {"gfx1151", &large_rdna}, {"gfx1152", &rdna},       {"gfx1200", &large_rdna},
    {"gfx1201", &large_rdna},
};

static sk_status choose_wavefront(HipArch *arch, int wavefront, sk_error *error) {
  const int usual = arch->unit.rdna ? 32 : 64;
  arch->wavefront = wavefront ? wavefront : usual;
  if (arch->wavefront < usual)
    return FAIL(error, SK_ERROR_ARGUMENT,
                "%s has wavefronts of 64 only: wavefront=32 needs gfx1010 or later", arch->name);
  return SK_OK;
}

sk_status hip_arch_find(const char *name, int wavefront, HipArch *arch, sk_error *error) {
  char names[512] = "";
  for (size_t i = 0; i < sizeof known_archs / sizeof *known_archs; i++) {
    if (strcmp(name, known_archs[i].name) == 0) {
      *arch = (HipArch){.name = known_archs[i].name, .unit = *known_archs[i].unit};
      return choose_wavefront(arch, wavefront, error);
    }
    const size_t length = strlen(names);
    snprintf(names + length, sizeof names - length, "%s%s", i ? ", " : "", known_archs[i].name);
  }
  return FAIL(error, SK_ERROR_ARGUMENT, "unknown arch '%s' for the hip back end: use one of %s",
              name, names);
}
