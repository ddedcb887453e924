/* The design switches, as "name=value" options. */
#ifndef SIGMAKIN_PLAN_SWITCH_OPTIONS_H
#define SIGMAKIN_PLAN_SWITCH_OPTIONS_H

#include "backend/backend.h"

typedef struct {
  char text[160];
} SwitchText;

bool is_switch(const char *name);
sk_status switch_parse(const char *name, const char *value, Switches *switches, sk_error *error);

/* Refuses the switches that a back end does not take. */
sk_status switches_check_backend(const Switches *switches, const Backend *backend, sk_error *error);

/* Refuses any switch, for a `job` such as "an export". */
sk_status switches_refuse(const Switches *switches, const char *job, sk_error *error);

/* Those that are set, and any register cap, as "layout=soa split=on maxrregcount=64". */
SwitchText switches_and_cap_text(const Request *request);

/* For Switches.layout, or a page's events. */
SwitchText layout_text(int layout);

#endif
