#include "cli/common/label.h"

#include "cli/common/program.h"

#include <ctype.h>
#include <string.h>

/* What stands for the character at `c`; NULL if it stays. Only orders have capitals. */
static const char *spelling(const char *c) {
  switch (*c) {
  case '~':
    return "x";
  case '+':
    return "p";
  case '-':
    return "m";
  case '/':
    return "_no_";
  case '=':
    return c[1] == '=' ? "eq" : "";
  case '>':
    return isdigit((unsigned char)c[1]) ? "gt" : "_";
  case ',':
    return "_";
  case ' ':
    return isupper((unsigned char)c[1]) ? "_" : "";
  default:
    return isalnum((unsigned char)*c) ? NULL : "";
  }
}

char *process_label(const char *process) {
  char *label = allocate(strlen(process) + 1, strlen("_no_")), *end = label;
  for (const char *c = process; *c; c++) {
    const char *other = spelling(c);
    if (other)
      end = stpcpy(end, other);
    else
      *end++ = *c;
  }
  return label;
}
