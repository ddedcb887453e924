/* The last step of the precision "guarded" on a CPU; see sigmakin/judge.h. */
#ifndef SIGMAKIN_BACKEND_HOST_REDO_H
#define SIGMAKIN_BACKEND_HOST_REDO_H

#include "backend/backend.h"

/* Computes again, with the kernel `redo`, the job's values that the judge has made NaN. */
sk_status redo_doubtful(Kernel *redo, const Job *job, sk_error *error);

#endif
