/* The table of AMD's GPU families. */
#include "backend/hip/arch.h"

#include "support/error.h"

#include <fnmatch.h>
#include <stdio.h>

enum { KIB = 1024 };

/* A unit's registers are written as SIMDs * lanes * registers of a lane. */
static const HipUnit gcn = {64, false, false, 4, 4 * 64 * 256, 64 * KIB};
static const HipUnit cdna2 = {64, false, true, 4, 4 * 64 * 512, 64 * KIB};
static const HipUnit cdna4 = {64, false, true, 4, 4 * 64 * 512, 160 * KIB};
static const HipUnit cdna5 = {32, false, false, 4, 4 * 32 * 1024, 320 * KIB};
static const HipUnit rdna = {32, true, false, 2, 2 * 32 * 1024, 64 * KIB};
static const HipUnit large_rdna = {32, true, false, 2, 2 * 32 * 1536, 64 * KIB};

/* A name is "gfx", the generation, and a hexadecimal digit each for the family and the chip. The
 * first pattern that matches counts. A chip that is not listed gets the smallest unit of its
 * family, since a plan that fits that unit also fits the larger ones. */
static const struct {
  const char *pattern;
  const HipUnit *unit;
} families[] = {
    {"gfx90a", &cdna2},          {"gfx90[0-9a-f]", &gcn},     {"gfx94[0-9a-f]", &cdna2},
    {"gfx95[0-9a-f]", &cdna4},   {"gfx110[01]", &large_rdna}, {"gfx1151", &large_rdna},
    {"gfx120[01]", &large_rdna}, {"gfx125[0-9a-f]", &cdna5},  {"gfx1[0-3][0-9][0-9a-f]", &rdna},
};

static sk_status choose_wavefront(HipArch *arch, int wavefront, sk_error *error) {
  arch->wavefront = wavefront ? wavefront : arch->unit.wavefront;
  if (arch->wavefront == arch->unit.wavefront || arch->unit.rdna)
    return SK_OK;
  return FAIL(error, SK_ERROR_ARGUMENT,
              "%s has wavefronts of %d only: wavefront=%d needs an RDNA GPU, such as gfx1030",
              arch->name, arch->unit.wavefront, wavefront);
}

sk_status hip_arch_find(const char *name, int wavefront, HipArch *arch, sk_error *error) {
  for (size_t i = 0; i < sizeof families / sizeof *families; i++)
    if (fnmatch(families[i].pattern, name, 0) == 0) {
      *arch = (HipArch){.unit = *families[i].unit};
      snprintf(arch->name, sizeof arch->name, "%s", name);
      return choose_wavefront(arch, wavefront, error);
    }
  return FAIL(error, SK_ERROR_ARGUMENT,
              "unknown arch '%s' for the hip back end: use one of the families gfx90x, gfx94x, "
              "gfx95x and gfx10xx to gfx13xx, such as gfx908, gfx90a or gfx1030",
              name);
}
