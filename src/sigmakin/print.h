/* Prints a schedule as C for a CPU or as CUDA. The two differ in a fixed prelude, target_cpu.inc or
 * target_gpu.inc, and in how the phases are run; the codelets are the same text. */
#ifndef SIGMAKIN_SIGMAKIN_PRINT_H
#define SIGMAKIN_SIGMAKIN_PRINT_H

#include "sigmakin/schedule.h"
#include "support/text.h"

const char *print_kernel(Arena *arena, const Schedule *schedule);

/* What follows the heading. */
void print_cpu(Text *text, const Schedule *schedule);
void print_gpu(Text *text, const Schedule *schedule);

/* One row of a table, in braces. */
void print_row(Text *text, const unsigned *words, int count, bool hexadecimal);

#endif
