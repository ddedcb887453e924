/* The flags on a command line. Which ones a command takes, and what values, is in options/rows.h.
 */
#ifndef SIGMAKIN_CLI_COMMON_FLAGS_H
#define SIGMAKIN_CLI_COMMON_FLAGS_H

#include "options/lookup.h"
#include "options/value.h"

#include <getopt.h>

typedef struct {
  OptionId id;
  const char *text;
} GivenFlag;

typedef struct {
  OptionScope command;
  /* Each flag's last argument as typed, "on" if it takes none, or NULL if it is not given. A
   * program may change these in a copy, for instance to plan for another back end. */
  const char *values[OPTION_COUNT];
  GivenFlag *given; /* every flag in the order typed, for those that may be repeated */
  int given_count;
} Flags;

/* ---- Reading the command line */

typedef struct {
  int argc;
  char **argv;
  struct option long_flags[OPTION_COUNT + 1];
  char short_flags[2 * OPTION_COUNT + 3];
  bool only_operands; /* getopt_long has met "--" or the end */
  Flags flags;        /* those read so far */
  char problem[256];  /* what was wrong, after FLAG_BAD */
} CommandLine;

enum { FLAG_END = -1, FLAG_OPERAND = -2, FLAG_BAD = -3 };

/* A program reads one command line, and keeps its flags until it exits. */
void command_line_start(CommandLine *line, OptionScope command, int argc, char **argv);

/* Adds the next flag to `line->flags` and returns its OptionId, or returns one of the three values
 * above. After FLAG_OPERAND, `*operand` is that word. */
int command_line_next(CommandLine *line, const char **operand);

/* ---- Using the flags */

/* Returns the flag's argument, or else its preset, or else NULL. */
const char *flag_text(const Flags *flags, OptionId id);

/* Converts that text, and dies if it is not valid. Without a text, the numbers are 0. A flag that
 * is only handed to the library needs no such call, because the library checks it. */
OptionValue flag_value(const Flags *flags, OptionId id);

int flag_count(const Flags *flags, OptionId id);

/* Gives a repeated flag one value, which has all its arguments with `separator` between them. */
void flags_join(Flags *flags, OptionId id, const char *separator);

#endif
