#include "options/value.h"

#include "support/c_locale.h"
#include "support/error.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

sk_status options_number(const char *label, const char *text, double *number, sk_error *error) {
  CLocale locale;
  TRY(c_locale_enter(&locale, error));
  char *end;
  *number = strtod(text, &end);
  c_locale_leave(&locale);
  if (end == text || *end || isspace((unsigned char)*text) || !isfinite(*number))
    return FAIL(error, SK_ERROR_ARGUMENT, "%s must be a finite number, not '%s'", label, text);
  return SK_OK;
}

sk_status options_positive(const char *label, const char *text, double limit, double *number,
                           sk_error *error) {
  TRY(options_number(label, text, number, error));
  if (limit > 0 && (*number <= 0 || *number > limit))
    return FAIL(error, SK_ERROR_ARGUMENT, "%s must be positive and at most %g, not '%s'", label,
                limit, text);
  if (*number <= 0)
    return FAIL(error, SK_ERROR_ARGUMENT, "%s must be positive, not '%s'", label, text);
  return SK_OK;
}

/* Takes digits, or a number such as 1e6 that is small enough for a double to hold it exactly. */
static bool read_whole(const char *text, uint64_t *whole) {
  char *end;
  errno = 0;
  *whole = strtoull(text, &end, 10);
  if (!isdigit((unsigned char)*text) || errno)
    return false;
  if (!*end)
    return true;
  double real;
  if (strpbrk(text, "xX") || options_number("", text, &real, NULL) != SK_OK ||
      real != floor(real) || real >= 0x1p53)
    return false;
  *whole = (uint64_t)real;
  return true;
}

/* Appends the row's choices to a list. `last` stands before the last of them, as " or " does. */
static void add_choices(OptionText *list, const OptionRow *row, const char *last) {
  for (const char *const *choice = row->choices; *choice; choice++) {
    const size_t length = strlen(list->text);
    const char *separator = choice[1] ? ", " : last;
    snprintf(list->text + length, sizeof list->text - length, "%s%s", length ? separator : "",
             *choice);
  }
}

OptionText option_values_text(const OptionRow *row) {
  OptionText list = {""};
  const size_t size = sizeof list.text;
  if (row->values)
    snprintf(list.text, size, "%s", row->values);
  else if (row->type == TAKES_ON_OFF)
    snprintf(list.text, size, "on or off");
  else if (row->type == TAKES_FRACTION)
    snprintf(list.text, size, "a number between 0 and 1");
  else if (row->type == TAKES_POSITIVE)
    snprintf(list.text, size, "a positive number");
  else if (row->type == TAKES_WHOLE && row->most == UINT64_MAX)
    snprintf(list.text, size, "a whole number from %" PRIu64 " to 2^64 - 1", row->least);
  else if (row->type == TAKES_WHOLE)
    snprintf(list.text, size, "a whole number from %" PRIu64 " to %" PRIu64, row->least, row->most);
  add_choices(&list, row, " or ");
  return list;
}

sk_status option_read(const OptionRow *row, const char *label, const char *text, OptionValue *value,
                      sk_error *error) {
  *value = (OptionValue){.row = row, .text = text, .choice = NO_CHOICE};
  for (int k = 0; row->choices[k]; k++)
    if ((row->any_case ? strcasecmp : strcmp)(text, row->choices[k]) == 0) {
      value->choice = k;
      return SK_OK;
    }
  bool valid = true;
  switch (row->type) {
  case TAKES_TEXT:
    break;
  case TAKES_ON_OFF:
    value->on = strcmp(text, "on") == 0;
    valid = value->on || strcmp(text, "off") == 0;
    break;
  case TAKES_CHOICE: {
    OptionText choices = {""};
    add_choices(&choices, row, ", ");
    return FAIL(error, SK_ERROR_ARGUMENT, "unknown %s '%s': use one of %s", label, text,
                choices.text);
  }
  case TAKES_WHOLE:
    valid =
        read_whole(text, &value->whole) && value->whole >= row->least && value->whole <= row->most;
    break;
  case TAKES_FRACTION:
    valid = options_positive(label, text, 0, &value->number, NULL) == SK_OK && value->number < 1;
    break;
  case TAKES_POSITIVE:
    if (!row->choices[0])
      return options_positive(label, text, row->limit, &value->number, error);
    valid = options_positive(label, text, row->limit, &value->number, NULL) == SK_OK;
  }
  return valid ? SK_OK
               : FAIL(error, SK_ERROR_ARGUMENT, "%s must be %s, not '%s'", label,
                      option_values_text(row).text, text);
}

bool option_chose(const OptionValue *value, const char *word) {
  return value->choice != NO_CHOICE && strcmp(value->row->choices[value->choice], word) == 0;
}

sk_status option_refuse_unused(const OptionValue *value, sk_error *error) {
  return FAIL(error, SK_ERROR_ARGUMENT, "the option %s has a row in the table, but no code uses it",
              value->row->name);
}
