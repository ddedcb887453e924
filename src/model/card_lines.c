/* Reads a card line by line, and strips comments and the XML around an <slha> element. */
#include "model/card_lines.h"

#include "support/error.h"

#include <ctype.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define BLANKS " \t\v\f"

/* A descriptor for the source's text, which zlib can read like a file; negative on failure. */
static int open_text(CardSource source) {
  const int file = memfd_create("card", MFD_CLOEXEC);
  if (file < 0 || pwrite(file, source.text, source.bytes, 0) == (ssize_t)source.bytes)
    return file;
  close(file);
  return -1;
}

sk_status card_lines_open(CardLines *lines, CardSource source, sk_error *error) {
  *lines = (CardLines){.name = source.path};
  if (source.text)
    return input_file_adopt(&lines->file, "the card ", source.path, open_text(source), error);
  return input_file_open(&lines->file, "the card ", source.path, error);
}

void card_lines_close(CardLines *lines) {
  input_file_close(&lines->file);
}

/* Reads one line into the buffer. gzgets would not end a line at a lone CR, and would hide a NUL
 * byte. */
static sk_status read_line(CardLines *lines, bool *found, sk_error *error) {
  lines->number++;
  lines->too_long = false;
  size_t length = 0;
  int c;
  while ((c = input_file_byte(&lines->file)) >= 0 && c != '\n' && c != '\r') {
    if (c == '\0')
      return FAIL_AT_LINE(lines, error, "%s", "a zero byte is not text; save as ASCII or UTF-8");
    if (length < CARD_LINE_BYTES)
      lines->buffer[length++] = (char)c;
    else
      lines->too_long = true;
  }
  lines->buffer[length] = '\0';
  *found = c >= 0 || length > 0;
  if (c == '\r' && (c = input_file_byte(&lines->file)) >= 0 && c != '\n')
    gzungetc(c, lines->file.stream);
  return c < 0 ? input_file_check(&lines->file, error) : SK_OK;
}

static char *skip(char *text, const char *prefix) {
  return strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : text;
}

/* Returns the text after the tag `name`, or NULL. The tag counts only if nothing but other tags
 * comes before it on the line, because comments in headers mention tags, and headers are not always
 * well-formed XML. */
static char *after_tag(char *text, const char *name) {
  const size_t length = strlen(name);
  for (text += strspn(text, BLANKS); *text == '<'; text += strspn(text, BLANKS)) {
    char *end = strchr(text, '>');
    if (!end)
      return NULL;
    if (strncasecmp(text + 1, name, length) == 0 && strchr(BLANKS ">", text[1 + length]))
      return end + 1;
    text = end + 1;
  }
  return NULL;
}

static sk_status refuse_header(const CardLines *lines, sk_error *error) {
  return FAIL(error, SK_ERROR_ARGUMENT, "%s holds no card: it has no header with a <slha> element",
              lines->name);
}

/* Leaves in `text` the part of the line that belongs to the card. */
static sk_status strip_markup(CardLines *lines, char **text, sk_error *error) {
  if (lines->place == LINES_START && (*text)[strspn(*text, BLANKS)] == '<')
    lines->place = LINES_HEADER;
  if (lines->place == LINES_HEADER) {
    char *content = after_tag(*text, "slha");
    if (!content && (after_tag(*text, "/header") || after_tag(*text, "init")))
      return refuse_header(lines, error);
    *text = content ? content : strchr(*text, '\0');
    if (content)
      lines->place = LINES_ELEMENT;
  }
  if (lines->place == LINES_ELEMENT) {
    char *end = strcasestr(*text, "</slha");
    if (end) {
      *end = '\0';
      lines->place = LINES_END;
    }
    if ((end = strstr(*text, "]]>")))
      *end = '\0';
    *text = skip(*text + strspn(*text, BLANKS), "<![CDATA[");
  }
  return SK_OK;
}

static sk_status finish(CardLines *lines, sk_error *error) {
  if (lines->place == LINES_HEADER)
    return refuse_header(lines, error);
  if (lines->place == LINES_ELEMENT)
    return FAIL(error, SK_ERROR_ARGUMENT, "%s is cut off: its <slha> element has no end",
                lines->name);
  lines->place = LINES_END;
  return SK_OK;
}

sk_status card_lines_next(CardLines *lines, char **text, sk_error *error) {
  *text = NULL;
  while (lines->place != LINES_END) {
    bool found;
    TRY(read_line(lines, &found, error));
    if (!found)
      return finish(lines, error);
    char *start = skip_byte_order_mark(lines->buffer); /* joined files have one on a later line */
    TRY(strip_markup(lines, &start, error));
    start += strspn(start, BLANKS);
    size_t length = strcspn(start, "#");
    if (lines->too_long && !start[length] && lines->place != LINES_HEADER)
      return FAIL_AT_LINE(lines, error, "the line is longer than %d bytes", CARD_LINE_BYTES);
    while (length > 0 && isspace((unsigned char)start[length - 1]))
      length--;
    if (length > 0) {
      start[length] = '\0';
      *text = start;
      if (lines->place == LINES_START)
        lines->place = LINES_PLAIN;
      break;
    }
  }
  return SK_OK;
}
