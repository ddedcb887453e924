/* The table of options: everything that a user can set, be it with a "name=value" string of the
 * library or with a flag of the programs. Its rows are in rows.h, and this file says what they
 * hold.
 *
 * The library's parsers, the programs' flags and --help, and the header of an event file read the
 * table at run time. `make manuals` copies it into the man pages and docs/reference/options.md. */
#ifndef SIGMAKIN_OPTIONS_TABLE_H
#define SIGMAKIN_OPTIONS_TABLE_H

#include <stdbool.h>
#include <stdint.h>

/* OPTION_PRECISION and so on: the names by which code refers to the options. */
typedef enum {
#define OPTION(id, ...) OPTION_##id,
#define VARIANT(id, ...)
#include "options/rows.h"
#undef OPTION
#undef VARIANT
  OPTION_COUNT
} OptionId;

/* A scope is something that takes options: a plan, collision or reweighting of the library, or a
 * command of the programs. A command hands on each flag that the library's scope also takes. */
typedef enum {
  IN_PLAN = 1 << 0,
  IN_COLLISION = 1 << 1,
  IN_REWEIGHTING = 1 << 2,
  IN_CHECK = 1 << 3, /* check.exe; the rest are the commands of sigmakin */
  IN_XSEC = 1 << 4,
  IN_GENERATE = 1 << 5,
  IN_REWEIGHT = 1 << 6,
  IN_EVAL = 1 << 7,
  IN_EXPLAIN = 1 << 8,
  IN_EMIT = 1 << 9,
  IN_EXPORT = 1 << 10,
  IN_TUNE = 1 << 11,
  IN_CARD = 1 << 12,
  IN_MODEL = 1 << 13,
  IN_WIDTH = 1 << 14,
  IN_RUN = 1 << 15,
  IN_PACK = 1 << 16,
  IN_MERGE = 1 << 17,
  IN_UMAMI = 1 << 18
} OptionScope;

/* The sets of scopes that many rows share. */
enum {
  IN_COLLIDING = IN_COLLISION | IN_XSEC | IN_GENERATE | IN_RUN | IN_PACK,
  IN_GENERATING = IN_COLLIDING & ~IN_XSEC,
  IN_PLANNING = IN_PLAN | IN_COLLIDING | IN_REWEIGHTING | IN_CHECK | IN_REWEIGHT | IN_EVAL |
                IN_EXPLAIN | IN_EMIT | IN_EXPORT | IN_TUNE | IN_UMAMI,
  IN_LIBRARY = IN_PLAN | IN_COLLISION | IN_REWEIGHTING,
  IN_SIGMAKIN = (IN_PLANNING & ~IN_LIBRARY & ~IN_CHECK) | IN_CARD | IN_MODEL | IN_WIDTH | IN_MERGE,
  IN_VALUES = IN_MODEL | IN_WIDTH /* the commands that take parameters, but plan no kernel */
};

/* The heading under which --help and the manuals list a row. */
typedef enum {
  TOPIC_OWN, /* that of each command that takes it */
  TOPIC_GENERAL,
  TOPIC_KERNEL,
  TOPIC_DESIGN_SWITCH
} OptionTopic;

typedef enum {
  TAKES_TEXT,     /* any text, which the code that uses it must check */
  TAKES_ON_OFF,   /* as a flag it has no argument, and means "on" */
  TAKES_CHOICE,   /* one of `choices` */
  TAKES_WHOLE,    /* a whole number from `least` to `most`, or one of `choices` */
  TAKES_POSITIVE, /* a positive number up to `limit`, or one of `choices` */
  TAKES_FRACTION, /* a number above 0 and below 1 */
} OptionType;

/* How the header of an event file records an option of a collision. A checkpoint holds the same
 * lines, and resumes only if they agree. */
typedef enum {
  RECORD_AS_GIVEN, /* as "name = value", if the user gave a value other than the preset */
  RECORD_IN_USE,   /* integrate/settings.c writes the value that the collision settled on */
  RECORD_NEVER     /* it does not change the events, or the parameters show its effect */
} OptionRecord;

enum { ON_CUDA = 1, ON_HIP = 2, ON_GPUS = ON_CUDA | ON_HIP };
enum { MAX_OPTION_CHOICES = 8 };

// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): the fields are grouped by meaning
typedef struct {
  OptionId id;
  const char *name; /* of the option, and of the flag without its dashes */
  char letter;      /* of the short flag, or 0 */
  unsigned scopes;  /* the OptionScopes that take it */
  unsigned gpus;    /* 0, or the only back ends that take it, such as ON_HIP */

  /* The value. */
  OptionType type;
  const char *argument;                        /* stands for it in --help, as FILE does */
  const char *choices[MAX_OPTION_CHOICES + 1]; /* NULL ends them */
  bool any_case;                               /* whether a choice may have capitals */
  uint64_t least, most;
  double limit; /* 0 for none */
  bool repeats; /* whether every value counts; otherwise the last one does */

  /* What happens without it. A row has at most one of these three. */
  const char *preset;    /* the default, which is parsed as if the user had given it */
  const char *otherwise; /* describes a default that the code works out, as "the GPU's" does */
  const char *required;  /* ends the message "COMMAND needs ..." */

  /* Its effects. */
  bool changes_values; /* whether it changes |M|^2 itself, and not only how that is computed */
  OptionRecord record;

  /* The text for users. The choices, the default and `gpus` are added to it, so leave them out. */
  OptionTopic topic;
  const char *values; /* what it takes beside the choices, for the manuals and for messages */
  const char *help;   /* a phrase for --help */
  const char *manual; /* sentences in Markdown, with links relative to docs/reference */
} OptionRow;

extern const OptionRow option_rows[];
extern const int option_row_count;

#endif
