/* What a file's header says about the matrix elements that made its events. */
#ifndef SIGMAKIN_LHE_READ_BANNER_H
#define SIGMAKIN_LHE_READ_BANNER_H

#include "lhe/read.h"
#include "lhe/read_process.h"
#include "process/widths.h"

typedef struct {
  ARRAY(ProcessLine) lines; /* none if it names no process */
  WidthRule widths;
  bool factored, double_double; /* as sigmakin's collision was */
  bool other_frame;             /* helicities are not those of the partons' rest frame */
  const char *warning;          /* or NULL */
} Banner;

/* Refuses a model or process whose matrix elements sigmakin lacks. `processes` is NULL, or takes
 * the place of the banner's: processes and define commands, with semicolons between them. `zeros`
 * are the old card's, for the usual labels. */
sk_status banner_read(Arena *arena, const LheHead *head, const char *file, const char *processes,
                      const Model *model, const ParameterSet *zeros, Banner *banner, sk_error *error);

#endif
