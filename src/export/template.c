#include "export/template.h"

#include "export/formulas.h"
#include "support/error.h"

#include <string.h>

extern const char embedded_export_complex[];

Text *template_add(Bindings *bindings, const char *key) {
  PUSH(&bindings->arena, bindings->placeholders, (Placeholder){key, {.arena = &bindings->arena}});
  return &bindings->placeholders.at[bindings->placeholders.count - 1].value;
}

void template_define(Bindings *bindings, const char *key, const char *value) {
  text_add(template_add(bindings, key), "%s", value);
}

void template_fill(const Bindings *bindings, const char *template, Text *text) {
  for (const char *mark; (mark = strchr(template, '$'));) {
    const Placeholder *found = bindings->placeholders.at;
    while (strncmp(mark + 1, found->key, strlen(found->key)) != 0)
      found++;
    const char *end = mark + 1 + strlen(found->key);
    const bool lines = !found->value.length || found->value.data[found->value.length - 1] == '\n';
    while (lines && mark > template && mark[-1] == ' ')
      mark--;
    text_add(text, "%.*s%s", (int)(mark - template), template, found->value.data);
    template = lines ? end + strlen(";\n") : end;
  }
  text_add(text, "%s", template);
}

void template_define_model(Bindings *bindings, const Kernel *kernel, const Parameters *parameters) {
  const Request *request = &kernel->request;
  const Program *program = kernel->program;
  const Model *model = parameters->model;
  Arena *arena = &bindings->arena;
  template_define(bindings, "version", SK_VERSION);
  template_define(bindings, "process", request->process.text);
  template_define(bindings, "precision", request->real_bytes == sizeof(float) ? "float" : "double");
  template_define(bindings, "widths", widths_name(request->widths.rule));
  template_define(bindings, "arch", kernel->arch);
  text_add(template_add(bindings, "legs"), "%d", request->process.legs);
  text_add(template_add(bindings, "incoming"), "%d", request->process.incoming);
  text_add(template_add(bindings, "argument_count"), "%d", program_info(program)->arguments);
  template_define(bindings, "model", model->name);
  template_define(bindings, "strong_input", parameter_name(model, model->alpha_s));
  template_define(bindings, "shaping", model->is_default ? "of them" : "masses and widths");
  template_define(bindings, "complex_numbers", model->is_default ? "" : embedded_export_complex);
  text_add(template_add(bindings, "value_count"), "%d", model->parameter_count);
  template_define(bindings, "derivation", formulas_derivation(arena, model));
  template_define(bindings, "fields", formulas_fields(arena, parameters));
  template_define(bindings, "defaults", formulas_defaults(arena, parameters));
  template_define(bindings, "check_inputs", formulas_check_inputs(arena, parameters));
  template_define(bindings, "check_derived", formulas_check_derived(arena, parameters, program));
  template_define(bindings, "masses", formulas_masses(arena, program, &request->process));
  template_define(bindings, "arguments", formulas_arguments(arena, model, program));
}

/* The features are those that the back end's flags turn on, such as avx2 for -mavx2. */
void template_define_features(Bindings *bindings, const InstructionSet *set) {
  Text features = {.arena = &bindings->arena}, test = {.arena = &bindings->arena};
  text_add(&features, "sse2");
  text_add(&test, "__builtin_cpu_supports(\"sse2\")");
  for (const char *const *flag = set->flags; *flag; flag++)
    if (strncmp(*flag, "-m", 2) == 0 && !strchr(*flag, '=')) {
      text_add(&features, ",%s", *flag + 2);
      text_add(&test, " &&\n        __builtin_cpu_supports(\"%s\")", *flag + 2);
    }
  template_define(bindings, "features", features.data);
  template_define(bindings, "has_features", test.data);
}

sk_status template_check(const Kernel *kernel, sk_error *error) {
  if (kernel->request.widths.rule == WIDTHS_AUTO)
    return FAIL(error, SK_ERROR_ARGUMENT,
                "with spacelike-widths=auto this kernel depends on the masses, which an export "
                "lets its caller change: use kept or zero");
  if (kernel->request.guard)
    return FAIL(error, SK_ERROR_ARGUMENT,
                "precision=guarded takes three kernels, and cannot be exported: use double");
  return SK_OK;
}
