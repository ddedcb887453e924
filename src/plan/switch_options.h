/* Converts between the design switches and their "name=value" options. */
#ifndef SIGMAKIN_PLAN_SWITCH_OPTIONS_H
#define SIGMAKIN_PLAN_SWITCH_OPTIONS_H

#include "backend/backend.h"
#include "options/value.h"

typedef struct {
  char text[160];
} SwitchText;

/* Takes the value of a row with TOPIC_DESIGN_SWITCH. */
sk_status switches_store(const OptionValue *value, Switches *switches, sk_error *error);

/* Fails if any switch is set. `job` names what cannot have one, such as "an export". */
sk_status switches_refuse(const Switches *switches, const char *job, sk_error *error);

/* Lists the switches that are set and any register cap: "layout=soa split=on maxrregcount=64". */
SwitchText switches_and_cap_text(const Request *request);

/* Spells Switches.layout, or the number of events in a page, as the option `layout` does. */
SwitchText layout_text(int layout);

#endif
