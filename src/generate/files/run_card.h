/* A run's settings as MadGraph's run card, which MadSpin and MadGraph's other tools look for. */
#ifndef SIGMAKIN_GENERATE_FILES_RUN_CARD_H
#define SIGMAKIN_GENERATE_FILES_RUN_CARD_H

#include "collision/collision.h"
#include "support/text.h"

/* Call it under compose(), which sets the C locale. */
void run_card_print(Text *text, const sk_collision *collision, const sk_generate_job *job);

#endif
