#include "support/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static void grow(Text *text, size_t needed) {
  text->capacity = 2 * (text->length + needed + 1);
  char *larger = arena_allocate(text->arena, text->capacity);
  text->data = text->data ? memcpy(larger, text->data, text->length) : larger;
}

void text_add(Text *text, const char *format, ...) {
  for (;;) {
    const size_t room = text->capacity - text->length;
    va_list arguments;
    va_start(arguments, format);
    const size_t needed =
        (size_t)vsnprintf(text->data ? text->data + text->length : NULL, room, format, arguments);
    va_end(arguments);
    if (needed < room) {
      text->length += needed;
      return;
    }
    grow(text, needed);
  }
}

void text_add_bytes(Text *text, const char *data, size_t bytes) {
  if (!text->data || bytes >= text->capacity - text->length)
    grow(text, bytes);
  memcpy(text->data + text->length, data, bytes);
  text->length += bytes;
  text->data[text->length] = '\0';
}

size_t first_different_line(const char *a, const char *b) {
  size_t line = 0;
  for (size_t k = 0; a[k] == b[k]; k++)
    line = a[k] == '\n' ? k + 1 : line;
  return line;
}

char *formatted(Arena *arena, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
  va_end(arguments);
  char *text = NEW(arena, char, size);
  va_start(arguments, format);
  vsnprintf(text, size, format, arguments);
  va_end(arguments);
  return text;
}
