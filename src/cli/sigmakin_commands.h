/* The commands of the sigmakin program. */
#ifndef SIGMAKIN_CLI_SIGMAKIN_COMMANDS_H
#define SIGMAKIN_CLI_SIGMAKIN_COMMANDS_H

#include "flags.h"

typedef struct {
  const char *file;                 /* or folder */
  const char *name;                 /* of an export; NULL if not given */
  const char *seconds, *candidates; /* of tune, as typed; NULL if not given */
  bool json;
  KernelChoice kernel;
} Arguments;

void command_eval(sk_plan *plan, const Arguments *arguments);
void command_explain(sk_plan *plan, const Arguments *arguments);
void command_emit(sk_plan *plan, const Arguments *arguments);
void command_export(sk_plan *plan, const Arguments *arguments);
void command_tune(sk_plan *plan, const Arguments *arguments);
void command_card(const Arguments *arguments);

#endif
