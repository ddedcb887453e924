/* What the reading of a job has to tell the user. A problem does not stop the reading, so that one
 * message can name all of them. */
#ifndef SIGMAKIN_JOB_REPORT_H
#define SIGMAKIN_JOB_REPORT_H

#include "sigmakin.h"
#include "support/text.h"

typedef ARRAY(const char *) Strings;

typedef struct {
  Arena *arena; /* holds all that is read */
  Strings problems, warnings;
  Strings files; /* that were read, and that no output may replace */
} Report;

/* Both put `where`, such as "run_card.dat, line 7", before the text unless it is NULL. They leave
 * out a text that is there already. */
void report_problem(Report *report, const char *where, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
void report_warning(Report *report, const char *where, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Fails with a list of the problems, if there are any. */
sk_status report_verdict(const Report *report, sk_error *error);

/* The shortest text that reads back as the number. It needs the C locale. */
const char *spelt_number(Arena *arena, double number);

/* Returns the value of the last "name=value" among the options, or NULL. */
const char *options_last(const Strings *options, const char *name);

bool strings_have(const Strings *strings, const char *text);

#endif
