/* What a file's header says about the matrix elements that made its events. */
#ifndef SIGMAKIN_LHE_READ_BANNER_H
#define SIGMAKIN_LHE_READ_BANNER_H

#include "lhe/read.h"
#include "lhe/read_process.h"
#include "process/widths.h"

typedef struct {
  ARRAY(ProcessLine) lines; /* empty if the banner names no process */
  WidthRule widths;
  /* Whether sigmakin made the events with factored resonances, and in double-double precision. */
  bool factored, double_double;
  bool other_frame;    /* helicities are not those of the partons' rest frame */
  const char *warning; /* or NULL */
} Banner;

/* Reads the banner, and refuses a model or a process whose matrix elements sigmakin cannot compute.
 * If `processes` is not NULL, it replaces the banner's processes. It holds process strings and
 * define commands, separated by semicolons. `zeros` are the parameters that are zero in the events'
 * card, which decide whether p and j hold the b quark. */
sk_status banner_read(Arena *arena, const LheHead *head, const char *file, const char *processes,
                      const Model *model, const ParameterSet *zeros, Banner *banner,
                      sk_error *error);

#endif
