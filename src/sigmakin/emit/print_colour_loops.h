/* Prints a GPU's colour sums as loops over tables (target_colour_loops.inc). As straight-line code,
 * that of nine legs has half a million statements, on which a compiler spends a quarter of an hour.
 */
#ifndef SIGMAKIN_SIGMAKIN_EMIT_PRINT_COLOUR_LOOPS_H
#define SIGMAKIN_SIGMAKIN_EMIT_PRINT_COLOUR_LOOPS_H

#include "sigmakin/schedule/schedule.h"
#include "support/text.h"

bool codelet_has_colour_loops(const Schedule *schedule, const Codelet *codelet);

/* Prints such a codelet. `printed` lists the colour blocks whose tables are in the text already,
 * and starts empty. */
void print_colour_loops(Text *text, const Schedule *schedule, int number, Integers *printed);

#endif
