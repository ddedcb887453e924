#include "collision/collision.h"

#include "pdf/pdf.h"
#include "support/side_by_side.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

/* Plans are numbered by device, and then by group. */
static sk_status load_plan(const void *context, int number, sk_error *error) {
  const sk_collision *collision = context;
  const int groups = collision->groups.count;
  return kernel_load_for_job(&collision->groups.at[number % groups].plans[number / groups]->kernel,
                             error);
}

sk_status collision_load(sk_collision *collision, sk_error *error) {
  return side_by_side(collision->groups.count * collision->devices, load_plan, collision, error);
}

void collision_drop_former(sk_collision *collision) {
  collision_destroy(collision->former);
  collision->former = NULL;
}

void collision_destroy(sk_collision *collision) {
  if (!collision)
    return;
  collision_drop_former(collision);
  for (int k = 0; k < collision->groups.count; k++)
    for (int device = 0; collision->groups.at[k].plans && device < collision->devices; device++)
      plan_destroy(collision->groups.at[k].plans[device]);
  pdf_destroy(collision->tables);
  pdf_destroy(collision->other_pdf);
  free(collision->cuts_text);
  arena_clear(&collision->arena);
  model_release(collision->model);
  free(collision);
}

const char *typed_option(const sk_collision *collision, OptionId id) {
  const char *name = option_name(id), *value = NULL;
  const size_t length = strlen(name);
  for (const char *const *option = collision->typed_options; *option; option++)
    if (strncmp(*option, name, length) == 0 && (*option)[length] == '=')
      value = *option + length + 1;
  return value;
}

void collision_warn(sk_collision *collision, const char *format, ...) {
  char text[sizeof *collision->warnings];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(text, sizeof text, format, arguments);
  va_end(arguments);
  for (int k = 0; k < collision->warning_count; k++)
    if (strcmp(collision->warnings[k], text) == 0)
      return;
  if (collision->warning_count < MAX_WARNINGS)
    memcpy(collision->warnings[collision->warning_count++], text, strlen(text) + 1);
}
