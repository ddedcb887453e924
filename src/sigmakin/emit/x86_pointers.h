/* Chooses the general registers through which a listing reaches memory. */
#ifndef SIGMAKIN_SIGMAKIN_EMIT_X86_POINTERS_H
#define SIGMAKIN_SIGMAKIN_EMIT_X86_POINTERS_H

#include "simd/simd.h"

enum { NO_POINTER = -1 };

/* The bytes of one element in the arrays of vectors, and in those of scalars. */
typedef struct {
  int vector, scalar;
} ElementSizes;

/* How one instruction forms its address. */
typedef struct {
  int pointer;              /* which address register to use; NO_POINTER for the base's own */
  bool fresh;               /* the register must first be set to base + table entry + `origin` */
  int origin, displacement; /* in bytes */
} Access;

/* Returns an Access for each instruction, with at most `pointers` address registers. Those with
 * lower numbers are used more often. */
Access *x86_accesses(Arena *arena, const Listing *listing, int pointers, ElementSizes sizes);

#endif
