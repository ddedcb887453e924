/* What stands behind sk_width: the width of a process string, or a particle's total width. */
#ifndef SIGMAKIN_WIDTH_JOB_H
#define SIGMAKIN_WIDTH_JOB_H

#include "model/card.h"

/* Computes the Auto widths that it needs into `card` and `parameters`. */
sk_status width_job_run(const char *process, const IgnoredBlocks *ignored, Card *card,
                        Parameters *parameters, sk_width_job *job, sk_error *error);

#endif
