/* Writes a shared library with the UMAMI interface, through which MadGraph7 calls matrix elements.
 *
 * The library needs no part of sigmakin. It holds three compiled kernels: for |M|^2 alone, for
 * helicities and colour flows, and for the squares of single diagrams. Around them are an export's
 * formulas for their arguments, and the code of the templates in this room. */
#ifndef SIGMAKIN_UMAMI_UMAMI_H
#define SIGMAKIN_UMAMI_UMAMI_H

#include "plan/plan.h"

/* Writes the library, and its description in JSON. The plan is one of the cpu or cuda back end. */
sk_status umami_write(sk_plan *plan, const char *library, const char *description, sk_error *error);

#endif
