/* The options of a collision that only the making of events uses. */
#ifndef SIGMAKIN_GENERATE_TYPED_H
#define SIGMAKIN_GENERATE_TYPED_H

#include "collision/collision.h"
#include "options/lookup.h"

/* Returns the last value that the collision was given for an option, or NULL. */
static inline const char *typed_option(const sk_collision *collision, OptionId id) {
  const char *name = option_name(id), *value = NULL;
  const size_t length = strlen(name);
  for (const char *const *option = collision->typed_options; *option; option++)
    if (strncmp(*option, name, length) == 0 && (*option)[length] == '=')
      value = *option + length + 1;
  return value;
}

#endif
