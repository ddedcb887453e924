/* Whether what a card sets beyond the model could change a process; see model/card_extras.h. */
#ifndef SIGMAKIN_PROCESS_CARD_CHECK_H
#define SIGMAKIN_PROCESS_CARD_CHECK_H

#include "model/card.h"
#include "process/process.h"

/* Fails if the card has an extra that could change the process, unless its block is among the
 * `ignored`. */
sk_status card_extras_check(const Card *card, const IgnoredBlocks *ignored, const Process *process,
                            sk_error *error);

/* Finds whether the parameters are the default model's, with a CKM matrix that changes one of the
 * processes or an Auto width. A job drops any other, so g g > t t~ has the same kernel, tuning and
 * checkpoint with any matrix. See model/mixing.h. */
sk_status mixing_matters(const Card *card, const Parameters *parameters, const Process *processes,
                         int count, bool *matters, sk_error *error);

#endif
