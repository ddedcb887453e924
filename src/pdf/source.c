#include "pdf/source.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

enum { FIRST_BYTES = 1 << 16, MOST_BYTES = 1 << 28 };

static sk_status check_stream(gzFile file, const char *path, sk_error *error) {
  const int cause = errno;
  int code;
  gzerror(file, &code);
  if (code == Z_OK)
    return SK_OK;
  if (code == Z_MEM_ERROR)
    return FAIL(error, SK_ERROR_MEMORY, "out of memory");
  return FAIL(error, SK_ERROR_IO, "cannot read %s: %s", path,
              code == Z_ERRNO ? strerror(cause) : "its gzip data are damaged or cut off");
}

/* Leaves room for two more bytes. */
static sk_status read_all(PdfSource *source, gzFile file, size_t *size, sk_error *error) {
  for (size_t capacity = FIRST_BYTES; capacity <= MOST_BYTES; capacity *= 2) {
    char *larger = realloc(source->text, capacity + 2);
    if (!larger)
      return FAIL(error, SK_ERROR_MEMORY, "out of memory");
    source->text = larger;
    *size += gzfread(larger + *size, 1, capacity - *size, file);
    if (memchr(larger, '\0', *size))
      return FAIL(error, SK_ERROR_ARGUMENT,
                  "%s is not a text file: unpack it if it is an archive, or save it as UTF-8",
                  source->path);
    if (*size < capacity)
      return check_stream(file, source->path, error);
  }
  return FAIL(error, SK_ERROR_LIMIT, "%s is larger than %d MiB", source->path, MOST_BYTES >> 20);
}

/* Authors' names come in any encoding, and nothing that is used needs more than ASCII. */
static void clean(char *text, size_t size) {
  text[size] = '\0';
  char *to = text;
  const size_t mark = strlen(BYTE_ORDER_MARK);
  for (const char *from = text + (strncmp(text, BYTE_ORDER_MARK, mark) ? 0 : mark); *from; from++) {
    if (*from == '\r' && from[1] == '\n')
      continue;
    if (*from == '\r' || *from == '\n')
      *to++ = '\n';
    else if (*from == '\t')
      *to++ = ' ';
    else
      *to++ = *from >= ' ' && *from <= '~' ? *from : '?';
  }
  if (to > text && to[-1] != '\n')
    *to++ = '\n';
  *to = '\0';
}

sk_status pdf_source_read(PdfSource *source, const char *path, sk_error *error) {
  *source = (PdfSource){.path = path};
  gzFile file = gzopen(path, "rbe");
  if (!file)
    return FAIL(error, SK_ERROR_IO, "cannot open %s: %s", path, strerror(errno));
  size_t size = 0;
  const sk_status status = read_all(source, file, &size, error);
  gzclose(file);
  TRY(status);
  clean(source->text, size);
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
