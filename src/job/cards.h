/* Makes a launch's cards, by applying its edits in turn to MadGraph's defaults. */
#ifndef SIGMAKIN_JOB_CARDS_H
#define SIGMAKIN_JOB_CARDS_H

#include "job/assignments.h"
#include "job/processes.h"

typedef struct {
  RunSettings run;
  ParamCard parameters;
  const char *reweight_card; /* its path, or NULL */
} Cards;

/* A card that a script names is looked for in the working folder, and then in `folder`. Without a
 * model, only the run card is made. */
Cards cards_make(Report *report, const Launch *launch, const JobProcesses *processes,
                 const char *folder);

#endif
