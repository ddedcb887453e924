#include "pdf/source.h"

#include "support/input_file.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { PIECE_BYTES = 1 << 16 };

static bool is_line_end(char c) {
  return c == '\n' || c == '\r';
}

/* `line_bytes` is the length of the last line so far. */
static sk_status check_piece(const char *path, const char *piece, size_t bytes, size_t *line_bytes,
                             sk_error *error) {
  if (memchr(piece, '\0', bytes))
    return FAIL(error, SK_ERROR_ARGUMENT,
                "%s is not a text file: unpack it if it is an archive, or save it as UTF-8", path);
  /* A line that is too long spans many pieces, so only a piece's first and last lines matter. */
  size_t head = 0, tail = 0;
  while (head < bytes && !is_line_end(piece[head]))
    head++;
  while (tail < bytes && !is_line_end(piece[bytes - 1 - tail]))
    tail++;
  if (*line_bytes + head > PDF_MOST_LINE_MIB << 20)
    return FAIL(error, SK_ERROR_LIMIT, "%s has a line that is longer than %d MiB", path,
                PDF_MOST_LINE_MIB);
  *line_bytes = head < bytes ? tail : *line_bytes + bytes;
  return SK_OK;
}

/* Leaves room for the line end and the NUL that `clean` may add. */
static sk_status read_all(PdfSource *source, InputFile *file, int most_mib, size_t *size,
                          sk_error *error) {
  size_t capacity = 0, line_bytes = 0;
  while (*size <= (size_t)most_mib << 20) {
    if (*size == capacity) {
      capacity = 2 * capacity + PIECE_BYTES;
      char *larger = realloc(source->text, capacity + 2);
      if (!larger)
        return FAIL(error, SK_ERROR_MEMORY, "out of memory");
      source->text = larger;
    }
    size_t bytes;
    TRY(input_file_read(file, source->text + *size, PIECE_BYTES, &bytes, error));
    TRY(check_piece(source->path, source->text + *size, bytes, &line_bytes, error));
    *size += bytes;
    if (bytes < PIECE_BYTES && *size <= (size_t)most_mib << 20)
      return SK_OK;
  }
  return FAIL(error, SK_ERROR_LIMIT, "%s is larger than %d MiB", source->path, most_mib);
}

/* Reduces the text to ASCII lines that end in \n. Authors' names come in any encoding, and nothing
 * that is used needs more than ASCII. */
static void clean(PdfSource *source, size_t size) {
  char *text = source->text;
  text[size] = '\0';
  char *to = text;
  for (const char *from = skip_byte_order_mark(text); *from; from++) {
    if (*from >= ' ' && *from <= '~') {
      *to++ = *from;
      continue;
    }
    /* Text that is pasted from a web page has no-break spaces, which are C2 A0 in UTF-8. */
    if ((*from == '\r' && from[1] == '\n') || (*from == '\xC2' && from[1] == '\xA0'))
      continue;
    if (*from == '\r' || *from == '\n')
      *to++ = '\n';
    else if (*from == '\t' || *from == '\xA0')
      *to++ = ' ';
    else
      *to++ = '?';
  }
  source->lacks_line_end = to > text && to[-1] != '\n';
  if (source->lacks_line_end)
    *to++ = '\n';
  *to = '\0';
}

sk_status pdf_source_read(PdfSource *source, const char *path, int most_mib, sk_error *error) {
  *source = (PdfSource){.path = path};
  InputFile file;
  TRY(input_file_open(&file, "", path, error));
  size_t size = 0;
  const sk_status status = read_all(source, &file, most_mib, &size, error);
  input_file_close(&file);
  TRY(status);
  clean(source, size);
  source->rest = source->text;
  return SK_OK;
}

void pdf_source_free(PdfSource *source) {
  free(source->text);
}

char *pdf_source_line(PdfSource *source) {
  for (char *end; (end = strchr(source->rest, '\n'));) {
    char *line = source->rest + strspn(source->rest, " ");
    source->rest = end + 1;
    source->line++;
    if (line == end || *line == '#')
      continue;
    while (end[-1] == ' ')
      end--;
    *end = '\0';
    return line;
  }
  return NULL;
}

/* Appends decimal digits to `whole`, which may wrap around, and returns where they end. */
static const char *take_digits(const char *at, const char *end, uint64_t *whole) {
  for (; at < end && *at >= '0' && *at <= '9'; at++)
    *whole = 10 * *whole + (uint64_t)(*at - '0');
  return at;
}

/* A set's members have ten million numbers, nearly all like -1.2345678E-03. Their digits and their
 * power of ten are exact doubles, so one operation rounds them as strtod would, in a fraction of
 * its time (Clinger, PLDI 1990). Returns false for any other word. */
static bool parse_short_number(const char *word, const char *end, double *number) {
  static const double powers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                  1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                  1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
  enum { MOST_DIGITS = 15, MOST_POWER = 22 };
  const char *start = word + (*word == '-'), *exponent = end - strlen("e+00");
  if (exponent - start < 2 || exponent - start > MOST_DIGITS + 1 || start[1] != '.' ||
      (exponent[0] != 'e' && exponent[0] != 'E') || (exponent[1] != '+' && exponent[1] != '-'))
    return false;
  uint64_t digits = 0, size = 0;
  if (take_digits(start, end, &digits) != start + 1 ||
      take_digits(start + 2, end, &digits) != exponent ||
      take_digits(exponent + 2, end, &size) != end)
    return false;
  const int power = (exponent[1] == '-' ? -(int)size : (int)size) - (int)(exponent - start - 2);
  if (abs(power) > MOST_POWER)
    return false;
  const double value = power < 0 ? (double)digits / powers[-power] : (double)digits * powers[power];
  *number = *word == '-' ? -value : value;
  return true;
}

bool pdf_parse_number(const char *word, size_t length, double *number) {
  if (length > strlen("e+00") && parse_short_number(word, word + length, number))
    return true;
  char copy[64], *end;
  if (length == 0 || length >= sizeof copy)
    return false;
  for (size_t i = 0; i < length; i++)
    copy[i] = word[i] == 'd' || word[i] == 'D' ? 'e' : word[i];
  copy[length] = '\0';
  *number = strtod(copy, &end);
  return end == copy + length && isfinite(*number) && !strpbrk(copy, "xX");
}
