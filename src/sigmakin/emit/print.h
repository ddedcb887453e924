/* Prints a schedule as C for a CPU or as CUDA. The two differ in a fixed prelude, target_cpu.inc or
 * target_gpu.inc, and in how the phases are run; the codelets are the same text. */
#ifndef SIGMAKIN_SIGMAKIN_EMIT_PRINT_H
#define SIGMAKIN_SIGMAKIN_EMIT_PRINT_H

#include "sigmakin/schedule/schedule.h"

/* `literals` are the arguments, which only parameters=literal needs. */
const char *print_kernel(Arena *arena, const Schedule *schedule, const long double *literals);

/* The same for AVX2 or AVX-512, with codelets in inline assembly. `scratch` is cleared. */
const char *print_assembly_kernel(Arena *arena, Arena *scratch, const Schedule *schedule);

#endif
