/* The insides of compiler.h's Program, for the files of this room. */
#ifndef SIGMAKIN_SIGMAKIN_PROGRAM_H
#define SIGMAKIN_SIGMAKIN_PROGRAM_H

#include "sigmakin/compiler.h"
#include "sigmakin/schedule/schedule.h"

struct Program {
  /* Both arenas jump here when memory runs out, so each entry point that allocates sets it
   * first. */
  jmp_buf exhausted;
  Arena arena, scratch;
  Request request;
  const Schedule *schedule;
  ProgramInfo info;
  const long double *literals;
  const char *source; /* NULL until it is asked for */
};

#endif
