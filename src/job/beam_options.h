/* The options for a run card's beams, their densities and alpha_s. */
#ifndef SIGMAKIN_JOB_BEAM_OPTIONS_H
#define SIGMAKIN_JOB_BEAM_OPTIONS_H

#include "job/translation.h"

/* The densities of the two beams, as the option pdf names them. */
typedef struct {
  const char *of[2];
} Densities;

/* Adds all options but pdf. The result has the set that the user names, if any, for each hadron. */
Densities beam_options_add(Translation *translation);

/* Whether a density is an LHAPDF set, and not "none" or a formula. */
bool density_is_set(const char *density);

/* Returns the option pdf with its value, or NULL if no beam has a density. */
const char *densities_option(Arena *arena, Densities densities);

#endif
