/* Prints the run lists of a staged GPU kernel. A run is a codelet with as many of its tasks as a
 * warp computes at once. Each warp has a list of its runs, with their tasks' table entries. */
#ifndef SIGMAKIN_SIGMAKIN_EMIT_PRINT_RUN_LISTS_H
#define SIGMAKIN_SIGMAKIN_EMIT_PRINT_RUN_LISTS_H

#include "sigmakin/schedule/schedule.h"
#include "support/text.h"

/* How many entries a 32-bit word of the table holds. */
int run_list_entries_a_word(const Schedule *schedule);

/* The size of all warps' run lists together. */
int run_list_bytes(Arena *arena, const Schedule *schedule);

/* Returns the row at which each phase starts. All phases have one only with the switch `split`;
 * otherwise the warps' rows differ. */
const int *print_run_lists(Text *text, const Schedule *schedule);

/* Prints a packet for each pass of a fused kernel. Up to MOST_FUSED_OUTER_LEGS, one holds all its
 * entries. */
void print_pass_table(Text *text, const Schedule *schedule);

#endif
