/* What the planner and the compiler must know of AMD's GPUs. */
#ifndef SIGMAKIN_BACKEND_HIP_ARCH_H
#define SIGMAKIN_BACKEND_HIP_ARCH_H

#include "sigmakin.h"

/* A compute unit. */
typedef struct {
  int wavefront;     /* the usual one */
  bool rdna;         /* it also has wavefronts of 64, and is one of a pair that may share a block */
  bool accumulators; /* a thread has as many accumulation registers again, from the same file */
  int simds;
  int registers; /* 32-bit vector registers, over all SIMDs and lanes */
  int lds_bytes; /* all of which one block may take */
} HipUnit;

typedef struct {
  char name[16];
  HipUnit unit;
  int wavefront;
} HipArch;

/* Looks up a name such as "gfx90a". A `wavefront` of 0 asks for the usual one. */
sk_status hip_arch_find(const char *name, int wavefront, HipArch *arch, sk_error *error);

#endif
