/* What the planner and the compiler must know of AMD's GPUs. */
#ifndef SIGMAKIN_BACKEND_HIP_ARCH_H
#define SIGMAKIN_BACKEND_HIP_ARCH_H

#include "sigmakin.h"

/* A compute unit. */
typedef struct {
  int wavefront;     /* the default wavefront size */
  bool rdna;         /* can also run wavefronts of 64, and pairs up with another unit */
  bool accumulators; /* each thread has as many accumulation registers as vector registers */
  int simds;
  int registers; /* 32-bit vector registers, over all SIMDs and lanes */
  int lds_bytes; /* shared memory (LDS); one block may use all of it */
} HipUnit;

typedef struct {
  char name[16];
  HipUnit unit;
  int wavefront;
} HipArch;

/* Looks up a name such as "gfx90a". A `wavefront` of 0 asks for the default size. */
sk_status hip_arch_find(const char *name, int wavefront, HipArch *arch, sk_error *error);

#endif
