/* Refuses a process that needs a part of its model which could not be read or is not supported. */
#ifndef SIGMAKIN_PROCESS_MODEL_CHECK_H
#define SIGMAKIN_PROCESS_MODEL_CHECK_H

#include "process/process.h"

/* Fails, with the model's file and line, if a diagram has such a vertex or propagator. */
sk_status process_check_model(const Process *process, const ParameterSet *zeros, sk_error *error);

#endif
