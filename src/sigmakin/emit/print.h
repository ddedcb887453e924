/* Prints a schedule as C for a CPU or as CUDA. The two differ in a fixed prelude, target_cpu.inc or
 * target_gpu.inc, and in how the phases are run; the codelets are the same text. */
#ifndef SIGMAKIN_SIGMAKIN_EMIT_PRINT_H
#define SIGMAKIN_SIGMAKIN_EMIT_PRINT_H

#include "sigmakin/schedule/schedule.h"
#include "support/text.h"

/* `literals` are the arguments, which only parameters=literal needs. */
const char *print_kernel(Arena *arena, const Schedule *schedule, const long double *literals);

/* The same for AVX2 or AVX-512, with codelets in inline assembly. `scratch` is cleared. */
const char *print_assembly_kernel(Arena *arena, Arena *scratch, const Schedule *schedule);

/* What follows the heading. */
void print_cpu_assembly(Text *text, Arena *scratch, const Schedule *schedule);
void print_cpu(Text *text, const Schedule *schedule);
void print_gpu(Text *text, const Schedule *schedule, const long double *literals);

/* The parts of a CPU's kernel. A `looping` codelet has its own loop over tasks. */
void print_cpu_prelude(Text *text, const Schedule *schedule);
void print_cpu_codelet(Text *text, const Schedule *schedule, int number);
void print_cpu_phases(Text *text, const Schedule *schedule, const bool *looping);

/* One row of a table, in braces. */
void print_row(Text *text, const unsigned *words, int count, bool hexadecimal);

#endif
