/* The CPU instruction sets, and all the flags that the host compiler gets. */
#ifndef SIGMAKIN_BACKEND_HOST_INSTRUCTION_SET_H
#define SIGMAKIN_BACKEND_HOST_INSTRUCTION_SET_H

#include "sigmakin.h"

enum { MAX_FLAGS = 24 };

typedef struct {
  const char *name;
  int vector_bytes, vector_registers;
  bool assembly; /* whether codelets are printed as inline assembly */
  bool (*runs_here)(void);
  const char *flags[MAX_FLAGS]; /* ends with NULL */
} InstructionSet;

/* The set called `name` or, if that is empty, the widest that this CPU runs. */
sk_status instruction_set_find(const char *name, const InstructionSet **set, sk_error *error);

#endif
