/* Prints what each warp of a staged GPU kernel does: its runs, and their tasks' entries. */
#ifndef SIGMAKIN_SIGMAKIN_EMIT_PRINT_AGENDA_H
#define SIGMAKIN_SIGMAKIN_EMIT_PRINT_AGENDA_H

#include "sigmakin/schedule/schedule.h"
#include "support/text.h"

/* How many entries a 32-bit word of the table holds. */
int agenda_entries_a_word(const Schedule *schedule);

/* Of all warps. */
int agenda_bytes(Arena *arena, const Schedule *schedule);

/* Returns each phase's first row, which is the same for all warps only with split. */
const int *print_agendas(Text *text, const Schedule *schedule);

#endif
