#include "cli/sigmakin/json.h"

#include "cli/common/program.h"

#include <math.h>
#include <string.h>

void add_fact(json_t *facts, const char *key, json_t *value) {
  if (json_object_set_new(facts, key, value) != 0)
    die("cannot record the kernel's %s", key);
}

void append_fact(json_t *list, json_t *value) {
  if (json_array_append_new(list, value) != 0)
    die("out of memory");
}

json_t *json_of_number(double number) {
  return isfinite(number) ? json_real(number) : json_null();
}

json_t *json_of_text(const char *text) {
  json_t *string = json_string(text);
  if (string)
    return string;
  char *ascii = allocate(strlen(text) + 1, 1);
  for (size_t i = 0; text[i]; i++)
    ascii[i] = (unsigned char)text[i] < 128 ? text[i] : '?';
  string = json_string(ascii);
  free(ascii);
  return string;
}
