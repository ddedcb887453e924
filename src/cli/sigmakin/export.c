/* The commands that write a kernel as files that stand alone. */
#include "cli/common/process_word.h"
#include "cli/common/program.h"
#include "cli/sigmakin/commands.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void command_export(sk_plan *plan, const CommandArguments *arguments) {
  const sk_plan_info *info = sk_plan_describe(plan);
  char *word = process_word(info->process);
  const char *given = flag_text(&arguments->flags, OPTION_NAME), *name = given ? given : word;
  sk_error error;
  require(sk_plan_export(plan, name, arguments->file, &error), &error);
  printf("%s/%s.h\n%s/%s.%s\n", arguments->file, name, arguments->file, name,
         info->warp_threads ? "cu" : "c");
  free(word);
}

void command_umami(sk_plan *plan, const CommandArguments *arguments) {
  const char *library = flag_text(&arguments->flags, OPTION_OUTPUT),
             *ending = strrchr(library, '.');
  if (strcmp(library, "-") == 0)
    die("umami writes two files, so its output cannot be standard output");
  const size_t stem =
      ending && strcmp(ending, ".so") == 0 ? (size_t)(ending - library) : strlen(library);
  char *description;
  if (asprintf(&description, "%.*s.json", (int)stem, library) < 0)
    die("out of memory");
  sk_error error;
  require(sk_plan_umami(plan, library, description, &error), &error);
  printf("%s\n%s\n", library, description);
  free(description);
}
