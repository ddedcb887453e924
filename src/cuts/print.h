/* Writes the cuts out. Both functions need the C locale, as in a Composer. */
#ifndef SIGMAKIN_CUTS_PRINT_H
#define SIGMAKIN_CUTS_PRINT_H

#include "cuts/cuts.h"
#include "support/text.h"

/* A Composer for a NamedCuts: the settings that are not at their defaults, as in "ptj=20 etaj=5".
 * No setting has a space in it, and cuts_set takes each back. */
void cuts_spell(Text *text, const void *cuts);

/* Every cut and modifier, even those that are off, as lines such as "20 = ptj". */
void cuts_print_run_card(Text *text, const NamedCuts *cuts, const Parameters *parameters);

#endif
