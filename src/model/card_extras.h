/* What a card sets beyond the model: other couplings, quark mixing, and Yukawa couplings of light
 * quarks. A result without them would pass for one with them, so process/card_check.h refuses
 * them where they matter. */
#ifndef SIGMAKIN_MODEL_CARD_EXTRAS_H
#define SIGMAKIN_MODEL_CARD_EXTRAS_H

#include "model/card_entries.h"

/* Fills in the card's extras, and its warning about them. */
void card_extras_find(CardEntries *entries, Card *card);

/* Adds names of blocks, with commas or blanks between them, to those that the user leaves out. */
sk_status card_extras_ignore(const Model *model, IgnoredBlocks *ignored, const char *names, sk_error *error);

/* The blocks that have one of the effects and are not ignored, with commas between them. */
IgnoredBlocks card_extras_list(const Card *card, const char *ignored, unsigned effects);

#endif
