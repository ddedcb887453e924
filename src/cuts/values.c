#include "cuts/values.h"

#include "options/value.h"
#include "support/error.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

enum { WORD_BYTES = 64 };

/* A stretch of the user's text. */
typedef struct {
  const char *at, *end;
} Stretch;

static Stretch trimmed(const char *at, const char *end) {
  while (at < end && isspace((unsigned char)*at))
    at++;
  while (at < end && isspace((unsigned char)end[-1]))
    end--;
  return (Stretch){at, end};
}

/* Takes these two characters off the ends of the text, if both are there. */
static bool unwrap(Stretch *text, char open, char close) {
  if (text->end - text->at < 2 || *text->at != open || text->end[-1] != close)
    return false;
  *text = trimmed(text->at + 1, text->end - 1);
  return true;
}

/* Moves the text before the first of the `separators` to `word`, without quotes. */
static sk_status take_word(const char *name, Stretch *text, const char *separators,
                           char word[WORD_BYTES], sk_error *error) {
  const char *stop = text->at;
  while (stop < text->end && !strchr(separators, *stop))
    stop++;
  Stretch own = trimmed(text->at, stop);
  if (!unwrap(&own, '\'', '\''))
    unwrap(&own, '"', '"');
  *text = trimmed(stop + (stop < text->end), text->end);
  if (own.end - own.at >= WORD_BYTES)
    return FAIL(error, SK_ERROR_ARGUMENT, "%s has a value of more than %d characters", name,
                WORD_BYTES - 1);
  snprintf(word, WORD_BYTES, "%.*s", (int)(own.end - own.at), own.at);
  return SK_OK;
}

sk_status cut_read_number(const char *name, const char *text, double *value, sk_error *error) {
  const size_t digits = strspn(text, "+-.0123456789");
  char word[WORD_BYTES];
  if (digits && tolower((unsigned char)text[digits]) == 'd' && strlen(text) < sizeof word) {
    snprintf(word, sizeof word, "%s", text);
    word[digits] = 'e';
    if (options_number(name, word, value, error) == SK_OK)
      return SK_OK;
  }
  return options_number(name, text, value, error);
}

sk_status cut_read_truth(const char *name, const char *text, double *value, sk_error *error) {
  static const char *const words[] = {"false", "true", "f",   "t",       "0",
                                      "1",     "0.0",  "1.0", ".false.", ".true."};
  for (size_t k = 0; k < sizeof words / sizeof *words; k++)
    if (strcasecmp(text, words[k]) == 0) {
      *value = (double)(k % 2);
      return SK_OK;
    }
  return FAIL(error, SK_ERROR_ARGUMENT, "%s must be True or False, not '%s'", name, text);
}

static sk_status read_code(const char *name, const char *word, int *code, sk_error *error) {
  double number;
  if (options_number(name, word, &number, error) != SK_OK || number != floor(number) ||
      number < 1 || number > 2e9)
    return FAIL(error, SK_ERROR_ARGUMENT,
                "%s needs positive PDG codes, which stand for the antiparticle too, not '%s'", name,
                word);
  *code = (int)number;
  return SK_OK;
}

static int place_of(const ByCode *dictionary, int code) {
  int place = 0;
  while (place < dictionary->count && dictionary->code[place] != code)
    place++;
  return place;
}

double by_code_value(const ByCode *dictionary, int code) {
  const int place = place_of(dictionary, code);
  return place < dictionary->count ? dictionary->value[place] : dictionary->otherwise;
}

static sk_status read_entry(const char *name, Stretch *text, bool of_truths, ByCode *dictionary,
                            sk_error *error) {
  char key[WORD_BYTES], word[WORD_BYTES];
  TRY(take_word(name, text, ":", key, error));
  TRY(take_word(name, text, ",", word, error));
  if (!*word)
    return FAIL(error, SK_ERROR_ARGUMENT,
                "%s needs a PDG code and a value, as in {6: %s}, not '%s'", name,
                of_truths ? "True" : "100", key);
  double value;
  TRY((of_truths ? cut_read_truth : cut_read_number)(name, word, &value, error));
  if (of_truths && strcasecmp(key, "default") == 0) {
    dictionary->otherwise = value;
    return SK_OK;
  }
  int code;
  TRY(read_code(name, key, &code, error));
  const int place = place_of(dictionary, code);
  if (place == MOST_CUT_CODES)
    return FAIL(error, SK_ERROR_LIMIT, "%s has more than %d PDG codes", name, MOST_CUT_CODES);
  dictionary->count += place == dictionary->count;
  dictionary->code[place] = code;
  dictionary->value[place] = value;
  return SK_OK;
}

sk_status cut_read_dictionary(const char *name, const char *text, bool of_truths,
                              ByCode *dictionary, sk_error *error) {
  Stretch rest = trimmed(text, text + strlen(text));
  if (unwrap(&rest, '{', '}'))
    *dictionary = (ByCode){0};
  else
    TRY(read_entry(name, &rest, of_truths, dictionary, error));
  while (rest.at < rest.end)
    TRY(read_entry(name, &rest, of_truths, dictionary, error));
  return SK_OK;
}

sk_status cut_read_codes(const char *name, const char *text, CodeList *list, sk_error *error) {
  Stretch rest = trimmed(text, text + strlen(text));
  unwrap(&rest, '[', ']');
  for (list->count = 0; rest.at < rest.end;) {
    char word[WORD_BYTES];
    TRY(take_word(name, &rest, ", \t", word, error));
    if (!*word)
      continue;
    if (list->count == MOST_MERGED_CODES)
      return FAIL(error, SK_ERROR_LIMIT, "%s has more than %d PDG codes", name, MOST_MERGED_CODES);
    TRY(read_code(name, word, &list->code[list->count++], error));
  }
  return SK_OK;
}
