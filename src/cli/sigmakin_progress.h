/* The progress of a long job: a bar if standard error is a terminal, and an end on Ctrl-C. */
#ifndef SIGMAKIN_CLI_SIGMAKIN_PROGRESS_H
#define SIGMAKIN_CLI_SIGMAKIN_PROGRESS_H

#include "sigmakin.h"

typedef struct {
  bool visible;
  char stage[32];
  double stage_start, first_done, last_drawn;
} ProgressBar;

/* From now on, the first SIGINT or SIGTERM stops the job at its next report. */
void progress_start(ProgressBar *bar);

/* A job's progress function, with the bar as its context. */
bool progress_show(const sk_progress *progress, void *context);

/* Removes the bar. After a job that a signal has stopped, prints its message and ends by that
 * signal, as a shell expects. */
void progress_finish(ProgressBar *bar, sk_status status, const sk_error *error);

#endif
