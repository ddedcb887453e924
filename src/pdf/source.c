#include "pdf/source.h"

#include "support/input_file.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { PIECE_BYTES = 1 << 16 };

/* `line_bytes` is the length of the last line so far. */
static sk_status check_piece(const char *path, const char *piece, size_t bytes, size_t *line_bytes,
                             sk_error *error) {
  if (memchr(piece, '\0', bytes))
    return FAIL(error, SK_ERROR_ARGUMENT,
                "%s is not a text file: unpack it if it is an archive, or save it as UTF-8", path);
  for (size_t i = 0; i < bytes; i++) {
    *line_bytes = piece[i] == '\n' || piece[i] == '\r' ? 0 : *line_bytes + 1;
    if (*line_bytes > PDF_MOST_LINE_MIB << 20)
      return FAIL(error, SK_ERROR_LIMIT, "%s has a line that is longer than %d MiB", path,
                  PDF_MOST_LINE_MIB);
  }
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
    /* Text that is pasted from a web page has no-break spaces, which are C2 A0 in UTF-8. */
    if (strncmp(from, "\r\n", 2) == 0 || strncmp(from, "\xC2\xA0", 2) == 0)
      continue;
    if (*from == '\r' || *from == '\n')
      *to++ = '\n';
    else if (*from == '\t' || *from == '\xA0')
      *to++ = ' ';
    else
      *to++ = *from >= ' ' && *from <= '~' ? *from : '?';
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

bool pdf_parse_number(const char *word, size_t length, double *number) {
  char copy[64], *end;
  if (length == 0 || length >= sizeof copy)
    return false;
  for (size_t i = 0; i < length; i++)
    copy[i] = word[i] == 'd' || word[i] == 'D' ? 'e' : word[i];
  copy[length] = '\0';
  *number = strtod(copy, &end);
  return end == copy + length && isfinite(*number) && !strpbrk(copy, "xX");
}
