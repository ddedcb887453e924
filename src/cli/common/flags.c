#include "cli/common/flags.h"

#include "cli/common/failure.h"

#include <stdio.h>
#include <string.h>

/* getopt_long returns 1 for an operand, and a short flag's letter. A long flag's code lies above
 * all letters. */
enum { OPERAND_CODE = 1, FIRST_LONG_CODE = 256 };

static int code_of(const OptionRow *row) {
  return row->letter ? row->letter : FIRST_LONG_CODE + (int)row->id;
}

void command_line_start(CommandLine *line, OptionScope command, int argc, char **argv) {
  /* '-' returns operands in place, whatever POSIXLY_CORRECT says; ':' silences getopt_long. */
  *line = (CommandLine){.argc = argc, .argv = argv, .short_flags = "-:", .flags.command = command};
  struct option *long_flag = line->long_flags;
  FOR_EACH_OPTION(row, command) {
    const bool bare = row->type == TAKES_ON_OFF;
    *long_flag++ =
        (struct option){row->name, bare ? no_argument : required_argument, NULL, code_of(row)};
    if (row->letter)
      sprintf(strchr(line->short_flags, '\0'), "%c%s", row->letter, bare ? "" : ":");
  }

  /* A word such as -pv holds several flags, but none holds more than it has characters. */
  size_t most_flags = 1;
  for (int k = 1; k < argc; k++)
    most_flags += strlen(argv[k]);
  line->flags.given = allocate(most_flags, sizeof(GivenFlag));
}

/* getopt_long sets optopt for a long flag only if it knows that flag. */
static void explain_problem(CommandLine *line, int code, const char *word) {
  if (code == ':')
    snprintf(line->problem, sizeof line->problem, "%s needs a value", word);
  else if (optopt && strncmp(word, "--", 2) == 0)
    snprintf(line->problem, sizeof line->problem, "%.*s takes no value", (int)strcspn(word, "="),
             word);
  else
    snprintf(line->problem, sizeof line->problem, "unknown flag '%s'", word);
}

int command_line_next(CommandLine *line, const char **operand) {
  if (!line->only_operands) {
    Flags *flags = &line->flags;
    const char *word = line->argv[optind];
    const int code = getopt_long(line->argc, line->argv, line->short_flags, line->long_flags, NULL);
    FOR_EACH_OPTION(row, flags->command) {
      if (code_of(row) != code)
        continue;
      flags->values[row->id] = row->type == TAKES_ON_OFF ? "on" : optarg;
      flags->given[flags->given_count++] = (GivenFlag){row->id, flags->values[row->id]};
      return (int)row->id;
    }
    if (code == OPERAND_CODE) {
      *operand = optarg;
      return FLAG_OPERAND;
    }
    if (code != -1) {
      explain_problem(line, code, word);
      return FLAG_BAD;
    }
    line->only_operands = true;
  }
  if (optind >= line->argc)
    return FLAG_END;
  *operand = line->argv[optind++];
  return FLAG_OPERAND;
}

const char *flag_text(const Flags *flags, OptionId id) {
  return flags->values[id] ? flags->values[id] : option_row(flags->command, id)->preset;
}

OptionValue flag_value(const Flags *flags, OptionId id) {
  const OptionRow *row = option_row(flags->command, id);
  const char *text = flag_text(flags, id);
  OptionValue value = {.row = row, .choice = NO_CHOICE};
  char label[64];
  snprintf(label, sizeof label, "--%s", row->name);
  sk_error error;
  if (text)
    require(option_read(row, label, text, &value, &error), &error);
  return value;
}

int flag_count(const Flags *flags, OptionId id) {
  int count = 0;
  for (int k = 0; k < flags->given_count; k++)
    count += flags->given[k].id == id;
  return count;
}

void flags_join(Flags *flags, OptionId id, const char *separator) {
  if (flag_count(flags, id) < 2)
    return;
  size_t size = 1;
  for (int k = 0; k < flags->given_count; k++)
    size += flags->given[k].id == id ? strlen(flags->given[k].text) + strlen(separator) : 0;
  char *joined = allocate(size, 1), *end = joined;
  for (int k = 0; k < flags->given_count; k++)
    if (flags->given[k].id == id)
      end = stpcpy(stpcpy(end, end == joined ? "" : separator), flags->given[k].text);
  flags->values[id] = joined;
}
