#include "model/ufo/tokens.h"

#include "support/error.h"
#include "support/input_file.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

void py_fail(PyTokens *tokens, sk_status status, int line, const char *format, ...) {
  if (tokens->status != SK_OK)
    return;
  char cause[1024];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(cause, sizeof cause, format, arguments);
  va_end(arguments);
  tokens->status = FAIL(tokens->error, status, "%s, line %d: %s", tokens->path, line, cause);
  tokens->token = (PyToken){.kind = PY_END, .line = line, .text = ""};
}

void py_unexpected(PyTokens *tokens, const char *wanted) {
  static const char *const descriptions[PY_MARK + 1] = {[PY_END] = "the end of the file",
                                                        [PY_NEWLINE] = "the end of the line",
                                                        [PY_NUMERAL] = "a number",
                                                        [PY_QUOTED] = "a string"};
  const PyToken token = tokens->token;
  if (descriptions[token.kind])
    py_fail(tokens, SK_ERROR_ARGUMENT, token.line, "expected %s, but found %s", wanted,
            descriptions[token.kind]);
  else
    py_fail(tokens, SK_ERROR_ARGUMENT, token.line, "expected %s, but found '%.*s'", wanted,
            (int)token.length, token.text);
}

/* Skips blanks, comments, and the line ends that do not end a statement. */
static void skip_space(PyTokens *tokens, bool starts_statement) {
  const char *at = tokens->at;
  for (;; at++) {
    if (*at == '#')
      at = memchr(at, '\n', (size_t)(tokens->end - at));
    if (*at == '\\' && at[1] == '\n') {
      at++;
      tokens->line++;
    } else if (*at == '\n' && (starts_statement || tokens->open_brackets > 0))
      tokens->line++;
    else if (*at != ' ' && *at != '\t' && *at != '\f')
      break;
  }
  tokens->at = at;
}

/* An escape that no name or formula needs keeps its backslash, as in the TeX name '\bar{u}'. */
static size_t decode(const char *at, const char *end, bool is_raw, char *text) {
  size_t length = 0;
  while (at < end) {
    if (*at != '\\' || is_raw || !strchr("\n\\'\"nt", at[1])) {
      text[length++] = *at++;
      continue;
    }
    if (at[1] != '\n')
      text[length++] = at[1] == 'n' ? '\n' : at[1] == 't' ? '\t' : at[1];
    at += 2;
  }
  return length;
}

static void scan_string(PyTokens *tokens, const char *quote, bool is_raw) {
  const size_t quotes = quote[1] == *quote && quote[2] == *quote ? 3 : 1;
  const char *start = quote + quotes, *at = start;
  for (; *at != *quote || strncmp(at, quote, quotes) != 0; at++) {
    if (!*at || (*at == '\n' && quotes == 1)) {
      py_fail(tokens, SK_ERROR_ARGUMENT, tokens->token.line, "a string is not closed");
      return;
    }
    at += *at == '\\' && at[1];
    tokens->line += *at == '\n';
  }
  char *text = NEW(tokens->arena, char, at - start + 1);
  tokens->token.kind = PY_QUOTED;
  tokens->token.text = text;
  tokens->token.length = decode(start, at, is_raw, text);
  tokens->at = at + quotes;
}

static void scan_number(PyTokens *tokens) {
  const char *start = tokens->at;
  char *end;
  double number = strtod(start, &end);
  /* Python 2 reads 010 as eight, and may put an L after an integer. */
  if (*start == '0' && start + strspn(start, "01234567") == end)
    number = (double)strtoull(start, NULL, 8);
  if (*end == 'j' || *end == 'J')
    number = NAN;
  tokens->at = end + (*end && strchr("jJlL", *end));
  tokens->token.kind = PY_NUMERAL;
  tokens->token.number = number;
}

static void scan_word(PyTokens *tokens) {
  const char *start = tokens->at, *at = start;
  while (isalnum((unsigned char)*at) || *at == '_')
    at++;
  const size_t length = (size_t)(at - start);
  if ((*at == '\'' || *at == '"') && length <= 2 && strspn(start, "rRuUbB") == length) {
    scan_string(tokens, at,
                tolower((unsigned char)at[-1]) == 'r' || tolower((unsigned char)*start) == 'r');
    return;
  }
  tokens->token.kind = PY_WORD;
  tokens->token.length = length;
  tokens->at = at;
  if (length > UFO_MOST_NAME_BYTES)
    py_fail(tokens, SK_ERROR_LIMIT, tokens->line, "a name has more than %d characters",
            UFO_MOST_NAME_BYTES);
}

static void scan_mark(PyTokens *tokens) {
  const char mark = *tokens->at;
  tokens->open_brackets += mark == '(' || mark == '[' || mark == '{';
  tokens->open_brackets -= mark == ')' || mark == ']' || mark == '}';
  tokens->line += mark == '\n';
  tokens->token.kind = mark == '\n' ? PY_NEWLINE : PY_MARK;
  tokens->token.length = mark == '*' && tokens->at[1] == '*' ? 2 : 1;
  tokens->at += tokens->token.length;
}

void py_advance(PyTokens *tokens) {
  if (tokens->status != SK_OK)
    return;
  const bool starts_statement = tokens->token.kind == PY_NEWLINE;
  skip_space(tokens, starts_statement);
  const char *at = tokens->at;
  const unsigned char first = (unsigned char)*at;
  tokens->token = (PyToken){.kind = PY_END,
                            .line = tokens->line,
                            .is_indented = at[-1] == ' ' || at[-1] == '\t',
                            .text = at};
  if (at == tokens->end)
    tokens->token.line--; /* the last line, and not the empty one after it */
  else if (++tokens->token_count > UFO_MOST_FILE_TOKENS)
    py_fail(tokens, SK_ERROR_LIMIT, tokens->line, "the file has more than %d tokens",
            UFO_MOST_FILE_TOKENS);
  else if (first == '\'' || first == '"')
    scan_string(tokens, at, false);
  else if (isdigit(first) || (first == '.' && isdigit((unsigned char)at[1])))
    scan_number(tokens);
  else if (isalpha(first) || first == '_')
    scan_word(tokens);
  else if (ispunct(first) || first == '\n')
    scan_mark(tokens);
  else
    py_fail(tokens, SK_ERROR_ARGUMENT, tokens->line,
            "the byte 0x%02X may stand only in a comment or a string", first);
}

bool py_next_is(const PyTokens *tokens, const char *text) {
  const PyToken *token = &tokens->token;
  return (token->kind == PY_WORD || token->kind == PY_MARK) && *token->text == *text &&
         strncmp(token->text, text, token->length) == 0 && !text[token->length];
}

bool py_accept(PyTokens *tokens, const char *text) {
  if (!py_next_is(tokens, text))
    return false;
  py_advance(tokens);
  return true;
}

void py_expect(PyTokens *tokens, const char *text) {
  if (py_accept(tokens, text))
    return;
  char wanted[16];
  snprintf(wanted, sizeof wanted, "'%s'", text);
  py_unexpected(tokens, wanted);
}

/* Turns CRLF and CR into LF, and ends the last line. Returns the new end of the text. */
static char *unify_line_ends(char *text, size_t bytes) {
  char *end = text;
  for (const char *at = text; at < text + bytes; at++)
    if (*at != '\r' || at[1] != '\n')
      *end++ = *at == '\r' ? '\n' : *at;
  if (end == text || end[-1] != '\n')
    *end++ = '\n';
  *end = '\0';
  return end;
}

static sk_status load(PyTokens *tokens, bool is_optional) {
  const char *path = tokens->path;
  struct stat about;
  if (stat(path, &about) != 0)
    return is_optional && errno == ENOENT
               ? SK_OK
               : FAIL(tokens->error, SK_ERROR_IO, "cannot open %s: %s", path, strerror(errno));
  if (!S_ISREG(about.st_mode))
    return FAIL(tokens->error, SK_ERROR_IO, "%s is not a regular file", path);
  if (about.st_size > UFO_MOST_FILE_BYTES)
    return FAIL(tokens->error, SK_ERROR_LIMIT, "%s is larger than %d MiB", path,
                UFO_MOST_FILE_BYTES >> 20);
  /* The scanner looks one byte back, and needs a line end and a NUL after the text. Allocation may
   * jump, so it comes before the file is opened. */
  char *text = NEW(tokens->arena, char, about.st_size + 3) + 1;
  FILE *file = fopen(path, "rbe");
  if (!file)
    return FAIL(tokens->error, SK_ERROR_IO, "cannot open %s: %s", path, strerror(errno));
  const size_t bytes = fread(text, 1, (size_t)about.st_size, file);
  const int cause = ferror(file) ? errno : 0;
  fclose(file);
  if (cause)
    return FAIL(tokens->error, SK_ERROR_IO, "cannot read %s: %s", path, strerror(cause));
  tokens->end = unify_line_ends(text, bytes);
  tokens->at = skip_byte_order_mark(text);
  tokens->token.kind = PY_NEWLINE;
  return SK_OK;
}

void py_open(PyTokens *tokens, Arena *arena, const char *path, bool is_optional, sk_error *error) {
  *tokens = (PyTokens){.arena = arena, .path = path, .line = 1, .error = error};
  tokens->status = load(tokens, is_optional);
  if (tokens->at)
    py_advance(tokens);
}
