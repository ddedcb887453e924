/* Whether what a card sets beyond the model could change a process; see model/card_extras.h. */
#ifndef SIGMAKIN_PROCESS_CARD_CHECK_H
#define SIGMAKIN_PROCESS_CARD_CHECK_H

#include "model/card.h"
#include "process/process.h"

/* Fails if the card has an extra that could change the process, unless its block is among the
 * `ignored`. */
sk_status card_extras_check(const Card *card, const IgnoredBlocks *ignored, const Process *process,
                            sk_error *error);

#endif
