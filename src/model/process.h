/* Process strings, such as "g g > t t~". */
#ifndef SIGMAKIN_MODEL_PROCESS_H
#define SIGMAKIN_MODEL_PROCESS_H

#include "model/parameters.h"

enum { MAX_LEGS = 7 };

typedef struct {
  int legs, incoming;
  int particle[MAX_LEGS]; /* as typed, incoming legs first */
  char text[64];          /* in lower case, with single spaces */
} Process;

/* Refuses a misspelt or unsupported string, pointing at the fault, and a process that does not
 * conserve charge, baryon number or a lepton number. */
sk_status process_parse(const char *text, Process *process, sk_error *error);

const char *process_leg_name(const Process *process, int leg);
long double process_leg_mass(const Process *process, const Parameters *parameters, int leg);

#endif
