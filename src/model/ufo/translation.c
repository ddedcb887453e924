#include "model/ufo/translation.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>

const char *ufo_fault(const UfoTranslation *ufo, UfoOrigin origin, const char *name,
                      const char *format, ...) {
  char text[800];
  const int used =
      snprintf(text, sizeof text, "%.100s, line %d: %.100s: ", origin.file, origin.line, name);
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(text + used, sizeof text - (size_t)used, format, arguments);
  va_end(arguments);
  for (char *c = text; *c; c++)
    *c = (char)(isprint((unsigned char)*c) ? *c : '?');
  return arena_copy(ufo->kept, text, strlen(text) + 1);
}

char *ufo_harmless_name(const UfoTranslation *ufo, const char *name, const char *marks,
                        size_t most_bytes) {
  const size_t length = strnlen(name, most_bytes - 1);
  char *copy = arena_allocate(ufo->kept, length + 1);
  for (size_t k = 0; k < length; k++)
    copy[k] = (char)(isalnum((unsigned char)name[k]) || strchr(marks, name[k]) ? name[k] : '_');
  return copy;
}
