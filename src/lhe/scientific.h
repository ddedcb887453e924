/* Writes the many weights of an event several times as fast as printf. */
#ifndef SIGMAKIN_LHE_SCIENTIFIC_H
#define SIGMAKIN_LHE_SCIENTIFIC_H

#include "support/text.h"

/* Adds what the format "%+.12e" would, except that a tie may round either way. */
void text_add_scientific(Text *text, double number);

#endif
