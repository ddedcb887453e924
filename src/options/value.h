/* Checks and converts an option's value, as its row says. */
#ifndef SIGMAKIN_OPTIONS_VALUE_H
#define SIGMAKIN_OPTIONS_VALUE_H

#include "options/table.h"
#include "sigmakin.h"

enum { NO_CHOICE = -1 };

typedef struct {
  const OptionRow *row;
  const char *text; /* as given */
  int choice;       /* the index in the row's choices, or NO_CHOICE */
  bool on;          /* for TAKES_ON_OFF */
  uint64_t whole;   /* for TAKES_WHOLE; 0 for a choice */
  double number;    /* for TAKES_POSITIVE and TAKES_FRACTION; 0 for a choice */
} OptionValue;

/* `label` names the option in a message, as "seed" or "--seed". The value points to `text`. */
sk_status option_read(const OptionRow *row, const char *label, const char *text, OptionValue *value,
                      sk_error *error);

/* Whether the value is the choice `word`, such as "rambo". */
bool option_chose(const OptionValue *value, const char *word);

/* The default case of a switch over options. It fails, so that a row for which nobody has written
 * the code cannot be accepted and then ignored. */
sk_status option_refuse_unused(const OptionValue *value, sk_error *error);

typedef struct {
  char text[256];
} OptionText;

/* Says what the row takes: "kept, zero or auto", or "a whole number from 24 to 255". */
OptionText option_values_text(const OptionRow *row);

/* These two read a number that is part of a value. They take a decimal point in every locale. */
sk_status options_number(const char *label, const char *text, double *number, sk_error *error);
sk_status options_positive(const char *label, const char *text, double limit, double *number,
                           sk_error *error);

#endif
