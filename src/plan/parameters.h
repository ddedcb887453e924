/* Gives a plan other parameters without compiling again. That works while they have the same zeros
 * and the same treatment of widths; otherwise the plan stays as it was. */
#ifndef SIGMAKIN_PLAN_PARAMETERS_H
#define SIGMAKIN_PLAN_PARAMETERS_H

#include "plan/plan.h"

sk_status plan_set_parameter(sk_plan *plan, const char *name, double value, sk_error *error);
sk_status plan_set_card(sk_plan *plan, const Card *card, sk_error *error);

#endif
