/* The error bounds that docs/measurements/rounding-errors.md states. */
#ifndef SIGMAKIN_TESTS_PRECISION_CHECKS_H
#define SIGMAKIN_TESTS_PRECISION_CHECKS_H

#include <stddef.h>

/* Each precision on the CPU against double, on the same RAMBO events. None may be lost. */
void check_precisions(const char *process, double sqrts, size_t events);

/* The precision "guarded" on one back end, with events that floats alone get wrong. */
void check_guarded(const char *backend_option);

#endif
