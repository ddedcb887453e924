/* What a card sets beyond the model: other couplings, quark mixing, and Yukawa couplings of light
 * quarks. A result without them would pass for one with them, so they are refused. */
#ifndef SIGMAKIN_MODEL_CARD_EXTRAS_H
#define SIGMAKIN_MODEL_CARD_EXTRAS_H

#include "model/card_entries.h"
#include "process/process.h"

/* Fills in the card's extras, and its warning about them. */
void card_extras_find(const CardEntries *entries, Card *card);

/* Adds names of blocks, with commas or blanks between them, to those that the user leaves out. */
sk_status card_extras_ignore(IgnoredBlocks *ignored, const char *names, sk_error *error);

/* Fails if an extra that is not ignored could change the process. */
sk_status card_extras_check(const Card *card, const IgnoredBlocks *ignored, const Process *process,
                            sk_error *error);

#endif
