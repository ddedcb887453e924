/* Prints a listing as a statement of inline assembly for AVX2 or AVX-512. */
#ifndef SIGMAKIN_SIGMAKIN_EMIT_PRINT_X86_H
#define SIGMAKIN_SIGMAKIN_EMIT_PRINT_X86_H

#include "sigmakin/emit/x86_pointers.h"
#include "support/text.h"

/* The statement expects C variables named as the bases (`frame`, `work`, ...). If the codelet has
 * `entries`, it also expects `row`, which points to the task's entries in bytes. */
void print_x86(Text *text, const Listing *listing, int entries, ElementSizes sizes);

#endif
