/* The card command: the values that a param card puts in use. */
#include "cli/common/program.h"
#include "cli/sigmakin/commands.h"

#include <jansson.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#define SCHEME "aEWM1, Gf and MZ are inputs; MW, sw and aEW = 1/aEWM1 are derived"

enum { DIGITS = 15 }; /* the most that print every decimal input as it was typed */

static void add(json_t *values, const char *key, json_t *value) {
  if (json_object_set_new(values, key, value) != 0)
    die("out of memory");
}

static void print_as_json(const sk_card *card, const char *scheme) {
  json_t *values = json_object();
  add(values, "scheme", json_string(scheme));
  const char *name;
  double value;
  for (int index = 0; sk_card_parameter(card, index, &name, &value); index++)
    add(values, name, isnan(value) ? json_null() : json_real(value));
  json_dumpf(values, stdout, JSON_INDENT(2));
  putchar('\n');
  json_decref(values);
}

static void print_as_text(const sk_card *card, const char *scheme) {
  printf("%-7s %s\n", "scheme", scheme);
  const char *name;
  double value;
  for (int index = 0; sk_card_parameter(card, index, &name, &value); index++) {
    char number[32] = "unknown";
    if (!isnan(value))
      snprintf(number, sizeof number, "%.*g", DIGITS, value);
    const char *note = sk_card_note(card, index);
    if (note)
      printf("%-7s %-20s # %s\n", name, number, note);
    else
      printf("%-7s %s\n", name, number);
  }
}

void command_card(const CommandArguments *arguments) {
  const char *model = flag_text(&arguments->flags, OPTION_MODEL);
  const char *scheme = flag_text(&arguments->flags, OPTION_COMPLEX_MASS_SCHEME) ? "complex masses"
                       : model && strcmp(model, "sm") != 0 ? "that of the model"
                                                           : SCHEME;
  sk_card *card;
  sk_error error;
  const char **options = job_options(&arguments->flags, IN_PLAN);
  const sk_status status = sk_card_read_for_model(options, arguments->file, &card, &error);
  job_options_free(options);
  require(status, &error);
  require(sk_card_compute_widths(card, &error), &error);
  const char *warning;
  for (int index = 0; (warning = sk_card_warning(card, index)); index++)
    print_warning(warning);
  if (arguments->json)
    print_as_json(card, scheme);
  else
    print_as_text(card, scheme);
  sk_card_destroy(card);
}
