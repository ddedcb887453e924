/* The widths that a card, or the option "set", gives as Auto.
 *
 * Such a width is unknown until a job needs it, since a large model has dozens. One that cannot be
 * computed stays unknown, and the card's note says why, so card_require refuses only the processes
 * that depend on it. The card's warnings list the values, for the programs to print. */
#ifndef SIGMAKIN_WIDTH_AUTO_H
#define SIGMAKIN_WIDTH_AUTO_H

#include "model/card.h"
#include "process/process.h"

/* Makes the input `name` an Auto width. Fails if it is no particle's width. */
sk_status auto_widths_ask(Card *card, Parameters *parameters, const char *name, sk_error *error);

/* Does that for the widths which the model's restriction gives as Auto. */
void auto_widths_by_default(Card *card, Parameters *parameters);

/* As parameters_set. A width that gets a number is no longer Auto. */
sk_status auto_widths_set(Card *card, Parameters *parameters, const char *name, double value,
                          sk_error *error);

/* Computes the Auto widths that are still unknown and that the processes' diagrams have.
 * `parameters` are the card's values, with any that the user has set since. */
sk_status auto_widths_for(const Process *processes, int count, const IgnoredBlocks *ignored,
                          Card *card, Parameters *parameters, sk_error *error);

/* The same, for all that are unknown. */
sk_status auto_widths_all(const IgnoredBlocks *ignored, Card *card, Parameters *parameters,
                          sk_error *error);

/* Computes anew those that are known, after a change of other parameters. */
sk_status auto_widths_update(const IgnoredBlocks *ignored, Card *card, Parameters *parameters,
                             sk_error *error);

/* Computes all Auto widths, and writes a card that has them with their branching ratios. Unless
 * `shown_alpha_s` is 0, the card shows it in place of the alpha_s that the widths were computed
 * with. The caller frees the text. */
sk_status auto_widths_card(const IgnoredBlocks *ignored, Card *card, Parameters *parameters,
                           double shown_alpha_s, char **text, sk_error *error);

#endif
