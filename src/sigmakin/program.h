/* What stands behind compiler.h's Program. */
#ifndef SIGMAKIN_SIGMAKIN_PROGRAM_H
#define SIGMAKIN_SIGMAKIN_PROGRAM_H

#include "sigmakin/compiler.h"
#include "sigmakin/schedule/schedule.h"

struct Program {
  jmp_buf exhausted;
  Arena arena, scratch;
  Request request;
  const Schedule *schedule;
  ProgramInfo info;
  const long double *literals;
  const char *source; /* NULL until it is asked for */
};

#endif
