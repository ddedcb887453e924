#include "support/compose.h"

#include "support/c_locale.h"
#include "support/error.h"

#include <float.h>
#include <iconv.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Returns NULL if memory runs out. */
static char *run(Composer *composer, const void *context, Arena *arena) {
  if (setjmp(*arena->exhausted))
    return NULL;
  Text text = {.arena = arena};
  composer(&text, context);
  return strdup(text.data ? text.data : "");
}

sk_status compose(Composer *composer, const void *context, char **result, sk_error *error) {
  *result = NULL;
  CLocale locale;
  TRY(c_locale_enter(&locale, error));
  jmp_buf exhausted;
  Arena arena = {.exhausted = &exhausted};
  *result = run(composer, context, &arena);
  arena_clear(&arena);
  c_locale_leave(&locale);
  return *result ? SK_OK : FAIL(error, SK_ERROR_MEMORY, "out of memory");
}

void text_add_exact(Text *text, double number) {
  char digits[32];
  for (int count = DBL_DIG; count <= DBL_DECIMAL_DIG; count++) {
    snprintf(digits, sizeof digits, "%.*g", count, number);
    if (strtod(digits, NULL) == number)
      break;
  }
  text_add(text, "%s", digits);
}

/* Decodes the first character of UTF-8 text, or returns 0 if it is not valid. `length` gets its
 * number of bytes. */
static wchar_t first_character(const Text *text, const char *content, size_t *length) {
  *length = 1;
  if ((unsigned char)*content < 0x80)
    return (unsigned char)*content;
  iconv_t decoder = iconv_open("WCHAR_T", "UTF-8");
  if ((intptr_t)decoder == -1)
    longjmp(*text->arena->exhausted, 1);
  wchar_t character = 0;
  char *from = (char *)content, *to = (char *)&character;
  size_t left = strnlen(content, 4), room = sizeof character;
  iconv(decoder, &from, &left, &to, &room);
  iconv_close(decoder);
  if (character)
    *length = (size_t)(from - content);
  return character;
}

/* XML forbids most control characters, and a few codes that are no characters. */
static bool is_printable(wchar_t c) {
  return c == '\n' || (c >= ' ' && c <= '~') || (c >= 0xa0 && c < 0xd800) ||
         (c >= 0xe000 && c < 0xfffe) || (c >= 0x10000 && c <= 0x10ffff);
}

static void add_escaped(Text *text, const char *content, bool as_ascii) {
  for (size_t length; *content; content += length) {
    const wchar_t c = first_character(text, content, &length);
    if (c == '&' || c == '<' || c == '>')
      text_add(text, "&%s;", c == '&' ? "amp" : c == '<' ? "lt" : "gt");
    else if (!is_printable(c))
      text_add(text, "?");
    else if (as_ascii && c > '~')
      text_add(text, "&#%ld;", (long)c);
    else
      text_add_bytes(text, content, length);
  }
}

void text_add_escaped(Text *text, const char *content) {
  add_escaped(text, content, false);
}

void text_add_escaped_ascii(Text *text, const char *content) {
  add_escaped(text, content, true);
}
