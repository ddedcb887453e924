/* Turns a launch's cards into the options of a collision, and reports each setting that would
 * change the result and has no option. It needs the C locale. */
#ifndef SIGMAKIN_JOB_OPTIONS_H
#define SIGMAKIN_JOB_OPTIONS_H

#include "job/beam_options.h"

typedef struct {
  Strings options; /* all but pdf, and last the user's own */
  Densities densities;
} JobOptions;

/* The cards must hold no scan. */
JobOptions job_options_make(Report *report, const Launch *launch, const JobProcesses *processes,
                            const Cards *cards, const Strings *overrides);

#endif
