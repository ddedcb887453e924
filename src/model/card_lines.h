/* The lines of a param card, from a file of its own or from the <slha> element of an LHE header.
 * Either may be gzipped. */
#ifndef SIGMAKIN_MODEL_CARD_LINES_H
#define SIGMAKIN_MODEL_CARD_LINES_H

#include "model/card.h"
#include "support/input_file.h"

enum { CARD_LINE_BYTES = 4096 };

/* Where the reader is: before any text, in a plain card, in an event file's header before <slha>,
 * inside that element, or past the card's end. */
typedef enum { LINES_START, LINES_PLAIN, LINES_HEADER, LINES_ELEMENT, LINES_END } LinesPlace;

typedef struct {
  InputFile file;
  const char *name; /* for messages */
  LinesPlace place;
  long long number; /* of the last line read */
  bool too_long;    /* the buffer holds only its start */
  char buffer[CARD_LINE_BYTES + 1];
} CardLines;

/* The source's path must outlive `lines`. */
sk_status card_lines_open(CardLines *lines, CardSource source, sk_error *error);
void card_lines_close(CardLines *lines);

/* The next line that is not blank, without its comment and outer blanks. NULL after the last. */
sk_status card_lines_next(CardLines *lines, char **text, sk_error *error);

/* FAIL, with the file's name and the last line's number before the message. */
#define FAIL_AT_LINE(lines, error, format, ...)                                                    \
  FAIL(error, SK_ERROR_ARGUMENT, "%s, line %lld: " format, (lines)->name, (lines)->number,         \
       __VA_ARGS__)

#endif
