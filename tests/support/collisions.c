#include "collisions.h"

#include "toy_pdf.h"

static const char *toy_option(void) {
  static char option[sizeof(Path) + 8];
  if (!*option)
    snprintf(option, sizeof option, "pdf=%s", toy_pdf_write().text);
  return option;
}

sk_status collisions_try(const char *process, const char *options, sk_collision **collision,
                         sk_error *error) {
  char *words = strdup(options), *rest = NULL;
  CHECK(words);
  const char *list[32] = {"backend=ref"};
  size_t count = 1;
  for (char *word = strtok_r(words, " ", &rest); word; word = strtok_r(NULL, " ", &rest)) {
    CHECK(count + 1 < LENGTH(list));
    list[count++] = strcmp(word, "toy") == 0 ? toy_option() : word;
  }
  const sk_status status = sk_collision_create(process, list, collision, error);
  free(words);
  return status;
}

sk_collision *collisions_make(const char *process, const char *options) {
  sk_collision *collision;
  sk_error error;
  CHECK_MESSAGE(collisions_try(process, options, &collision, &error) == SK_OK, "%s with %s: %s",
                process, options, error.message);
  return collision;
}
