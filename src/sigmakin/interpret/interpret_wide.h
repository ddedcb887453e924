/* A second interpreter, in double-double arithmetic and on several events at once. */
#ifndef SIGMAKIN_SIGMAKIN_INTERPRET_INTERPRET_WIDE_H
#define SIGMAKIN_SIGMAKIN_INTERPRET_INTERPRET_WIDE_H

#include "lanes/layout.h"
#include "sigmakin/interpret/interpret.h"

enum { WIDE_PAGE = 4 };

typedef struct {
  u64 events;    /* whole pages */
  Paged momenta; /* as store_real lays them out */
  Paged alpha_s; /* without data for the parameter aS */
  Paged values, breakdown;
} WideArrays;

/* `scratch` has interpret_scratch_bytes() for each event of a page. Both give the same bits. */
typedef void WideInterpreter(const Schedule *schedule, const long double *arguments,
                             const WideArrays *arrays, void *scratch);
WideInterpreter interpret_wide_64, interpret_wide_256;

#endif
