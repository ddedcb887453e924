/* The progress of a long job: a bar if standard error is a terminal, and else the progress log. */
#ifndef SIGMAKIN_CLI_SIGMAKIN_PROGRESS_H
#define SIGMAKIN_CLI_SIGMAKIN_PROGRESS_H

#include "sigmakin.h"

typedef struct {
  bool visible;
  char stage[32];
  double stage_start, first_done, last_drawn;
} ProgressBar;

void progress_start(ProgressBar *bar);

/* A job's progress function, with the bar as its context. */
bool progress_show(const sk_progress *progress, void *context);

/* Removes the bar. Does not return after a job that has failed because of a signal. */
void progress_finish(ProgressBar *bar, sk_status status, const sk_error *error);

#endif
