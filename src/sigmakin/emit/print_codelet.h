/* Prints one codelet as C, in the macros that every target's prelude defines. */
#ifndef SIGMAKIN_SIGMAKIN_EMIT_PRINT_CODELET_H
#define SIGMAKIN_SIGMAKIN_EMIT_PRINT_CODELET_H

#include "sigmakin/schedule/schedule.h"
#include "support/text.h"

/* Prints a number as a double literal, with a decimal point whatever the locale. */
void print_number(Text *text, long double number);

/* Prints a comment that says what the codelet computes, and what it costs. */
void print_codelet_title(Text *text, const Schedule *schedule, const Codelet *codelet);

/* On a CPU, a codelet that has entries needs its table printed before it, as table<number>. */
void print_codelet(Text *text, const Schedule *schedule, int number);

/* Prints one row of a table of entries, in braces. */
void print_row(Text *text, const unsigned *words, int count, bool hexadecimal);

#endif
