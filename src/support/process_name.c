#include "support/process_name.h"

#include <ctype.h>

/* Each of these two returns the text that replaces the character at `c`, or NULL to keep it. */

static const char *short_spelling(const char *c) {
  switch (*c) {
  case '~':
    return "x";
  case '+':
    return "p";
  case '-':
    return "m";
  case '>':
    return "_";
  default:
    return isalnum((unsigned char)*c) ? NULL : "";
  }
}

static const char *full_spelling(const char *c) {
  switch (*c) {
  case '/':
    return "_no_";
  case '$':
    return c[1] == '$' ? "_no" : "_s_";
  case '|':
    return "_or_";
  case '^':
    return "sq";
  case '=':
    return c[1] == '=' ? "eq" : "";
  case '>':
    return isdigit((unsigned char)c[1]) ? "gt" : "_";
  case ',':
    return "_";
  case ' ': /* Only a coupling order, such as QED=0, starts with a capital. */
    return isupper((unsigned char)c[1]) ? "_" : "";
  default:
    return short_spelling(c);
  }
}

size_t process_name(const char *process, ProcessNameStyle style, char *name, size_t size) {
  size_t length = 0;
  for (const char *c = process; *c; c++) {
    const char *replacement = style == PROCESS_NAME_FULL ? full_spelling(c) : short_spelling(c);
    const char kept[] = {*c, '\0'};
    for (const char *letter = replacement ? replacement : kept; *letter; letter++, length++)
      if (length < size)
        name[length] = *letter;
  }
  if (size > 0)
    name[length < size ? length : size - 1] = '\0';
  return length;
}
