/* Splits a Python file into tokens, one at a time. The first failure is kept, and from then on the
 * file seems to have ended, so that the parser need not check each step. */
#ifndef SIGMAKIN_MODEL_UFO_TOKENS_H
#define SIGMAKIN_MODEL_UFO_TOKENS_H

#include "sigmakin.h"
#include "support/arena.h"

enum { UFO_MOST_FILE_BYTES = 64 << 20, UFO_MOST_FILE_TOKENS = 8 << 20, UFO_MOST_NAME_BYTES = 256 };

typedef enum {
  PY_END,
  PY_NEWLINE, /* ends a statement, so there is none inside brackets or after a backslash */
  PY_WORD,
  PY_NUMERAL,
  PY_QUOTED,
  PY_MARK /* one character of punctuation, or ** */
} PyTokenKind;

typedef struct {
  PyTokenKind kind;
  int line;
  bool is_indented; /* known for the first token of a statement */
  const char *text; /* a string's is decoded and ends in a NUL; the others point into the file */
  size_t length;
  double number; /* NaN for an imaginary one */
} PyToken;

typedef struct {
  Arena *arena;
  const char *path;
  const char *at, *end;
  int line, open_brackets, token_count;
  PyToken token; /* the next one that the parser has not taken */
  sk_status status;
  sk_error *error;
} PyTokens;

/* Reads the file and its first token. An optional file that is absent counts as empty. */
void py_open(PyTokens *tokens, Arena *arena, const char *path, bool is_optional, sk_error *error);

void py_advance(PyTokens *tokens);

/* Whether the next token is this word or mark. py_accept also takes it, and py_expect fails if it
 * is another. */
bool py_next_is(const PyTokens *tokens, const char *text);
bool py_accept(PyTokens *tokens, const char *text);
void py_expect(PyTokens *tokens, const char *text);

/* Puts the path and the line before the message. */
void py_fail(PyTokens *tokens, sk_status status, int line, const char *format, ...)
    __attribute__((format(printf, 4, 5)));

/* Fails because the next token is not what the parser wants, such as "a name". */
void py_unexpected(PyTokens *tokens, const char *wanted);

#endif
