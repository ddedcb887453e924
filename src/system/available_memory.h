/* How much memory is left. Linux grants more than it has and kills the process that touches it, so
 * a large allocation should be checked against this first. */
#ifndef SIGMAKIN_SYSTEM_AVAILABLE_MEMORY_H
#define SIGMAKIN_SYSTEM_AVAILABLE_MEMORY_H

#include <stddef.h>

/* The bytes that both the machine and this process's control groups have left, without swapping.
 * `root` goes before /proc and /sys, and is empty outside tests. */
size_t available_memory(const char *root);

#endif
