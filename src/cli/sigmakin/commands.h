/* The commands of the sigmakin program. */
#ifndef SIGMAKIN_CLI_SIGMAKIN_COMMANDS_H
#define SIGMAKIN_CLI_SIGMAKIN_COMMANDS_H

#include "cli/common/flags.h"

/* One of a command's own flags that takes a value, as typed. */
typedef struct {
  const char *name, *value;
} Setting;

typedef struct {
  const char *file; /* or folder */
  Setting *settings;
  int setting_count;
  bool json;
  KernelChoice kernel;
} Arguments;

/* The last value of the flag with this long name, or NULL. */
const char *flag_value(const Arguments *arguments, const char *name);

void command_eval(sk_plan *plan, const Arguments *arguments);
void command_explain(sk_plan *plan, const Arguments *arguments);
void command_emit(sk_plan *plan, const Arguments *arguments);
void command_export(sk_plan *plan, const Arguments *arguments);
void command_tune(sk_plan *plan, const Arguments *arguments);
void command_card(const Arguments *arguments);
void command_xsec(const Arguments *arguments);
void command_generate(const Arguments *arguments);
void command_reweight(const Arguments *arguments);

#endif
