/* The commands of the sigmakin program. */
#ifndef SIGMAKIN_CLI_SIGMAKIN_COMMANDS_H
#define SIGMAKIN_CLI_SIGMAKIN_COMMANDS_H

#include "cli/common/job_options.h"

/* The command line that a command receives. It has every flag that the command requires. */
typedef struct {
  Flags flags;
  const char *file;   /* the operand, which names a folder for `export` and a model for `model` */
  const char **files; /* all operands of `merge`; NULL ends them */
  bool json;
} CommandArguments;

void command_eval(sk_plan *plan, const CommandArguments *arguments);
void command_explain(sk_plan *plan, const CommandArguments *arguments);
void command_emit(sk_plan *plan, const CommandArguments *arguments);
void command_umami(sk_plan *plan, const CommandArguments *arguments);
void command_export(sk_plan *plan, const CommandArguments *arguments);
void command_tune(sk_plan *plan, const CommandArguments *arguments);
void command_pack(const CommandArguments *arguments);
void command_merge(const CommandArguments *arguments);
void command_card(const CommandArguments *arguments);
void command_model(const CommandArguments *arguments);
void command_width(const CommandArguments *arguments);
void command_xsec(const CommandArguments *arguments);
void command_generate(const CommandArguments *arguments);
void command_run(const CommandArguments *arguments);
void command_reweight(const CommandArguments *arguments);

#endif
