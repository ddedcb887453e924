/* Prints what each warp of a staged GPU kernel does: its runs, and their tasks' entries. */
#ifndef SIGMAKIN_SIGMAKIN_PRINT_AGENDA_H
#define SIGMAKIN_SIGMAKIN_PRINT_AGENDA_H

#include "sigmakin/schedule.h"
#include "support/text.h"

/* How many entries a 32-bit word of the table holds. */
int agenda_entries_a_word(const Schedule *schedule);

void print_agendas(Text *text, const Schedule *schedule);

#endif
