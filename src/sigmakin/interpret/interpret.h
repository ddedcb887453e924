/* Runs a schedule in long double, one event at a time, with no compiler. What a precision has in
 * float beside double is rounded to float. compiler.h describes the arguments. */
#ifndef SIGMAKIN_SIGMAKIN_INTERPRET_INTERPRET_H
#define SIGMAKIN_SIGMAKIN_INTERPRET_INTERPRET_H

#include "sigmakin/schedule/schedule.h"

size_t interpret_scratch_bytes(const Schedule *schedule);
long double interpret_event(const Schedule *schedule, const long double *arguments,
                            const long double *momenta, void *scratch, const long double *alpha_s,
                            long double *breakdown);

#endif
