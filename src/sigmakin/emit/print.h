/* Prints a schedule as C for a CPU, or as CUDA. The codelets are the same text for both. They are
 * written in macros, which a fixed prelude defines: target_cpu.inc or target_gpu.inc. */
#ifndef SIGMAKIN_SIGMAKIN_EMIT_PRINT_H
#define SIGMAKIN_SIGMAKIN_EMIT_PRINT_H

#include "sigmakin/schedule/schedule.h"

/* `literals` are the values of the kernel's arguments. Only parameters=literal needs them. */
const char *print_kernel(Arena *arena, const Schedule *schedule, const long double *literals);

/* The same for AVX2 or AVX-512, with codelets in inline assembly. `scratch` is cleared. */
const char *print_assembly_kernel(Arena *arena, Arena *scratch, const Schedule *schedule,
                                  bool searches);

#endif
