/* A card's extras are what it sets beyond the model: unknown couplings, quark mixing in a form
 * that the model does not read, and Yukawa couplings of light quarks. A user would assume that the
 * result includes them, so process/card_check.h refuses any process that they could change. */
#ifndef SIGMAKIN_MODEL_CARD_EXTRAS_H
#define SIGMAKIN_MODEL_CARD_EXTRAS_H

#include "model/card_entries.h"

/* Fills in the card's extras, and its warning about them. */
void card_extras_find(CardEntries *entries, Card *card);

/* Adds to the blocks that the user has chosen to ignore. `names` are separated by commas or blanks.
 * Refuses a block that holds inputs of the model. */
sk_status card_extras_ignore(const Model *model, IgnoredBlocks *ignored, const char *names,
                             sk_error *error);

/* Whether a list of blocks, such as the ignored ones, has this name in any letter case. */
bool card_block_is_listed(const char *list, const char *name);

/* The blocks that have one of the effects and are not ignored, with commas between them. */
IgnoredBlocks card_extras_list(const Card *card, const char *ignored, unsigned effects);

#endif
