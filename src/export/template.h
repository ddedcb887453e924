/* Fills the templates from which exported code is made. A $ in a template starts the key of a
 * placeholder. */
#ifndef SIGMAKIN_EXPORT_TEMPLATE_H
#define SIGMAKIN_EXPORT_TEMPLATE_H

#include "backend/backend.h"
#include "backend/host/instruction_set.h"
#include "support/text.h"

extern const char embedded_export_header[], embedded_export_parameters[];

typedef struct {
  const char *key;
  Text value;
} Placeholder;

/* The placeholders of one export, with their values. */
typedef struct {
  jmp_buf exhausted;
  Arena arena;
  ARRAY(Placeholder) placeholders;
} Bindings;

/* Adds a placeholder, and returns its empty text for the caller to fill. The pointer is valid until
 * the next one is added. */
Text *template_add(Bindings *bindings, const char *key);
void template_define(Bindings *bindings, const char *key, const char *value);

/* Defines what export_header.inc and export_parameters.inc say about the process and the model. */
void template_define_model(Bindings *bindings, const Kernel *kernel, const Parameters *parameters);

/* Defines the x86 `features` that a kernel needs, and `has_features`, which tests for them. */
void template_define_features(Bindings *bindings, const InstructionSet *set);

/* Appends the template to `text`, with its placeholders replaced. Every $ in it must start a key
 * that is defined. A value that is empty or ends in a newline counts as whole lines. */
void template_fill(const Bindings *bindings, const char *template, Text *text);

/* Refuses a kernel that code outside the library could not give its arguments, or run. */
sk_status template_check(const Kernel *kernel, sk_error *error);

#endif
