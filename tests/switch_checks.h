/* What must hold for a plan with design switches, on a GPU or its emulator. */
#ifndef SIGMAKIN_TESTS_SWITCH_CHECKS_H
#define SIGMAKIN_TESTS_SWITCH_CHECKS_H

#include "sigmakin.h"

/* Two batches, whose events are made at `place`, and a job with alpha_s, against ref. Unless the
 * parameters are literal, the first batch is evaluated again after they change. */
void check_switched_plan(sk_plan *plan, size_t events, sk_place place);

#endif
