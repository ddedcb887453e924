/* Chooses the general registers through which a listing reaches memory. */
#ifndef SIGMAKIN_SIGMAKIN_EMIT_X86_POINTERS_H
#define SIGMAKIN_SIGMAKIN_EMIT_X86_POINTERS_H

#include "simd/simd.h"

enum { NO_POINTER = -1 };

/* In bytes, of the elements of the bases. */
typedef struct {
  int vector, scalar;
} Sizes;

/* How one instruction forms its address. */
typedef struct {
  int pointer; /* NO_POINTER for the base's own register */
  bool fresh;  /* the pointer must first be set to the base, plus any entry, plus `origin` */
  int origin, displacement; /* in bytes */
} Access;

/* One for each instruction. Pointers with lower numbers are used more. */
Access *x86_accesses(Arena *arena, const Listing *listing, int pointers, Sizes sizes);

#endif
