/* Prints one codelet. */
#ifndef SIGMAKIN_SIGMAKIN_EMIT_PRINT_CODELET_H
#define SIGMAKIN_SIGMAKIN_EMIT_PRINT_CODELET_H

#include "sigmakin/schedule/schedule.h"
#include "support/text.h"

/* As a double, with a decimal point in any locale. */
void print_number(Text *text, long double number);

void print_codelet_title(Text *text, const Schedule *schedule, const Codelet *codelet);

/* Its table, if it has entries, must come before as table<number>. */
void print_codelet(Text *text, const Schedule *schedule, int number);

/* Prints one row of a table of entries, in braces. */
void print_row(Text *text, const unsigned *words, int count, bool hexadecimal);

#endif
