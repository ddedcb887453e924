/* Prints one codelet and its table. */
#ifndef SIGMAKIN_SIGMAKIN_PRINT_CODELET_H
#define SIGMAKIN_SIGMAKIN_PRINT_CODELET_H

#include "sigmakin/schedule.h"
#include "support/text.h"

void print_codelet(Text *text, const Schedule *schedule, int number);

#endif
