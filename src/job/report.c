#include "job/report.h"

#include "support/compose.h"
#include "support/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* A file of another kind has a problem on each line, and nobody reads more than these. */
enum { MOST_NOTES = 200, NOTE_BYTES = 1024 };

bool strings_have(const Strings *strings, const char *text) {
  for (int k = 0; k < strings->count; k++)
    if (strcmp(strings->at[k], text) == 0)
      return true;
  return false;
}

const char *options_last(const Strings *options, const char *name) {
  const size_t length = strlen(name);
  for (int k = options->count - 1; k >= 0; k--)
    if (strncmp(options->at[k], name, length) == 0 && options->at[k][length] == '=')
      return options->at[k] + length + 1;
  return NULL;
}

const char *spelt_number(Arena *arena, double number) {
  Text text = {.arena = arena};
  text_add_exact(&text, number);
  return text.data;
}

static void add_note(Arena *arena, Strings *notes, const char *where, const char *body) {
  if (notes->count == MOST_NOTES)
    return;
  char *text = formatted(arena, "%s%s%s", where ? where : "", where ? ": " : "", body);
  for (char *c = text; *c; c++)
    if ((unsigned char)*c < ' ' && *c != '\n')
      *c = '?';
  if (!strings_have(notes, text))
    PUSH(arena, *notes, text);
}

void report_problem(Report *report, const char *where, const char *format, ...) {
  char body[NOTE_BYTES];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(body, sizeof body, format, arguments);
  va_end(arguments);
  add_note(report->arena, &report->problems, where, body);
}

void report_warning(Report *report, const char *where, const char *format, ...) {
  char body[NOTE_BYTES];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(body, sizeof body, format, arguments);
  va_end(arguments);
  add_note(report->arena, &report->warnings, where, body);
}

sk_status report_verdict(const Report *report, sk_error *error) {
  const Strings *problems = &report->problems;
  if (problems->count == 0)
    return SK_OK;
  if (problems->count == 1)
    return FAIL(error, SK_ERROR_ARGUMENT, "%s", problems->at[0]);
  Text text = {.arena = report->arena};
  text_add(&text, "the job has %d problems%s:", problems->count,
           problems->count == MOST_NOTES ? " or more" : "");
  const size_t room = sizeof error->message - sizeof "\n  and 200 more\n  ";
  int shown = 0;
  while (shown < problems->count && text.length + strlen(problems->at[shown]) < room)
    text_add(&text, "\n  %s", problems->at[shown++]);
  if (shown < problems->count)
    text_add(&text, "\n  and %d more", problems->count - shown);
  return FAIL(error, SK_ERROR_ARGUMENT, "%s", text.data);
}
