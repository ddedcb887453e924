#include "support/compose.h"

#include "support/error.h"

#include <float.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* NULL if memory runs out. */
static char *run(Composer *composer, const void *context, Arena *arena) {
  if (setjmp(*arena->exhausted))
    return NULL;
  Text text = {.arena = arena};
  composer(&text, context);
  return strdup(text.data ? text.data : "");
}

sk_status compose(Composer *composer, const void *context, char **result, sk_error *error) {
  *result = NULL;
  locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
  if (plain) {
    locale_t previous = uselocale(plain);
    jmp_buf exhausted;
    Arena arena = {.exhausted = &exhausted};
    *result = run(composer, context, &arena);
    arena_clear(&arena);
    uselocale(previous);
    freelocale(plain);
  }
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

void text_add_escaped(Text *text, const char *content) {
  for (const unsigned char *c = (const unsigned char *)content; *c; c++)
    if (*c == '&' || *c == '<' || *c == '>')
      text_add(text, "&%s;", *c == '&' ? "amp" : *c == '<' ? "lt" : "gt");
    else
      text_add(text, "%c", (*c >= ' ' && *c <= '~') || *c == '\n' ? *c : '?');
}
