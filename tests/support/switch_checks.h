/* What must hold for a plan with design switches, on a GPU or its emulator. */
#ifndef SIGMAKIN_TESTS_SWITCH_CHECKS_H
#define SIGMAKIN_TESTS_SWITCH_CHECKS_H

#include "sigmakin.h"

/* Two batches, whose events are made at `place`, and a job with alpha_s, against ref. The
 * second batch is evaluated again after the parameters change, unless they are literal. */
void check_switched_plan(sk_plan *plan, size_t events, sk_place place);

#endif
