/* What a file's header says about the matrix elements that made its events. */
#ifndef SIGMAKIN_LHE_READ_BANNER_H
#define SIGMAKIN_LHE_READ_BANNER_H

#include "lhe/read.h"
#include "lhe/read_process.h"
#include "process/widths.h"

typedef struct {
  ARRAY(ProcessLine) lines; /* empty if the banner names no process */
  double veto_range;        /* in widths; see process/veto.h */
  WidthRule widths;
  /* Whether sigmakin made the events with factored resonances, and in double-double precision. */
  bool factored, double_double;
  bool other_frame; /* helicities are not those of the partons' rest frame */
  bool polarised_beams;
  const char *warning; /* or NULL */
} Banner;

/* Whether sigmakin made the events with a UFO folder, which may have a built-in model's name. */
bool banner_has_ufo_model(const LheHead *head);

/* Returns the name by which to open the model that made the events, or NULL if the banner names
 * none or the default one serves, as it does for MadGraph's sm-no_b_mass. */
const char *banner_model(Arena *arena, const LheHead *head);

bool banner_has_complex_masses(Arena *arena, const LheHead *head);

/* Reads the banner, and refuses a model or a process whose matrix elements sigmakin cannot compute.
 * A UFO model is taken for the last one that the banner imports, with a warning if their names
 * differ. If `processes` is not NULL, it replaces the banner's processes. It holds process strings
 * and define commands, separated by semicolons. `zeros` are the parameters that are zero in the
 * events' card, which decide whether p and j hold the b quark. */
sk_status banner_read(Arena *arena, const LheHead *head, const char *file, const char *processes,
                      const Model *model, const ParameterSet *zeros, Banner *banner,
                      sk_error *error);

#endif
