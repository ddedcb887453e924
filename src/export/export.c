/* Fills the templates export_*.inc. There, $key stands for a word, and a line that is `$key;` for
 * whole lines. Of the user's text only the checked name gets in; the process is respelt. */
#include "export/export.h"

#include "backend/host/instruction_set.h"
#include "export/formulas.h"
#include "export/publish.h"
#include "support/bits.h"
#include "support/c_locale.h"
#include "support/error.h"
#include "support/text.h"

#include <stdlib.h>
#include <string.h>

extern const char embedded_export_header[], embedded_export_parameters[], embedded_export_cpu[],
    embedded_export_cuda[];

enum { MAX_NAME = 200 };

typedef struct {
  const char *key;
  Text value;
} Blank;

typedef struct {
  jmp_buf exhausted;
  Arena arena;
  ARRAY(Blank) blanks;
} Form;

/* The text of a new blank, valid until the next one is made. */
static Text *blank(Form *form, const char *key) {
  PUSH(&form->arena, form->blanks, (Blank){key, {.arena = &form->arena}});
  return &form->blanks.at[form->blanks.count - 1].value;
}

static void define(Form *form, const char *key, const char *value) {
  text_add(blank(form, key), "%s", value);
}

static void fill(const Form *form, const char *template, Text *text) {
  for (const char *mark; (mark = strchr(template, '$'));) {
    const Blank *found = form->blanks.at;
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

static void define_common(Form *form, const Kernel *kernel, const Parameters *parameters) {
  const Request *request = &kernel->request;
  const Program *program = kernel->program;
  const Model *model = parameters->model;
  Arena *arena = &form->arena;
  define(form, "version", SK_VERSION);
  define(form, "process", request->process.text);
  define(form, "precision", request->real_bytes == sizeof(float) ? "float" : "double");
  define(form, "widths", widths_name(request->widths.rule));
  define(form, "arch", kernel->arch);
  text_add(blank(form, "legs"), "%d", request->process.legs);
  text_add(blank(form, "incoming"), "%d", request->process.incoming);
  text_add(blank(form, "argument_count"), "%d", program_info(program)->arguments);
  define(form, "model", model->name);
  text_add(blank(form, "value_count"), "%d", model->parameter_count);
  define(form, "derivation", formulas_derivation(arena, model));
  define(form, "fields", formulas_fields(arena, parameters));
  define(form, "defaults", formulas_defaults(arena, parameters));
  define(form, "check_inputs", formulas_check_inputs(arena, parameters));
  define(form, "check_derived", formulas_check_derived(arena, model, program));
  define(form, "masses", formulas_masses(arena, program, &request->process));
  define(form, "arguments", formulas_arguments(arena, model, program));
}

/* The x86 features that the back end's flags, such as -mavx2, turn on. */
static void define_features(Form *form, const InstructionSet *set) {
  Text features = {.arena = &form->arena}, test = {.arena = &form->arena};
  text_add(&features, "sse2");
  text_add(&test, "__builtin_cpu_supports(\"sse2\")");
  for (const char *const *flag = set->flags; *flag; flag++)
    if (strncmp(*flag, "-m", 2) == 0 && !strchr(*flag, '=')) {
      text_add(&features, ",%s", *flag + 2);
      text_add(&test, " &&\n        __builtin_cpu_supports(\"%s\")", *flag + 2);
    }
  define(form, "features", features.data);
  define(form, "has_features", test.data);
}

static sk_status define_cpu(Form *form, const Kernel *kernel, const char *name, sk_error *error) {
  const InstructionSet *set;
  TRY(instruction_set_find(kernel->arch, &set, error));
  define_features(form, set);
  text_add(blank(form, "compile"), "cc -O2 -ffp-contract=fast -fno-math-errno -c %s.c", name);
  define(form, "libraries", "-lm");
  define(form, "memory", "host memory");
  define(form, "alpha_s_check", "checked");
  text_add(blank(form, "workspace"), "%d",
           larger(1, program_info(kernel->program)->workspace_reals));
  return SK_OK;
}

static void define_cuda(Form *form, const Kernel *kernel, const char *name) {
  text_add(blank(form, "compile"), "nvcc -O2 -arch=%s -c %s.cu", kernel->arch, name);
  define(form, "libraries", "nvcc");
  define(form, "memory", "host or GPU memory");
  define(form, "alpha_s_check", "checked in host memory, but not in GPU or managed memory");
  text_add(blank(form, "shared"), "%d", program_info(kernel->program)->block_shared);
  text_add(blank(form, "blocks"), "%d", program_info(kernel->program)->most_blocks);
}

static sk_status write_files(Form *form, const Kernel *kernel, const Parameters *parameters,
                             const char *name, const char *folder, sk_error *error) {
  const char *kernel_source;
  TRY(program_source(kernel->program, &kernel_source, error));
  if (setjmp(form->exhausted))
    return FAIL(error, SK_ERROR_MEMORY, "out of memory");
  const bool gpu = kernel->request.machine.kind == MACHINE_GPU;
  const char *extension = gpu ? "cu" : "c";
  define(form, "name", name);
  define(form, "extension", extension);
  define(form, "kernel", kernel_source);
  define_common(form, kernel, parameters);
  if (gpu)
    define_cuda(form, kernel, name);
  else
    TRY(define_cpu(form, kernel, name, error));

  const Text empty = {.arena = &form->arena};
  Text header = empty, source = empty, header_name = empty, source_name = empty;
  fill(form, embedded_export_header, &header);
  fill(form, embedded_export_parameters, &source);
  text_add(&source, "\n");
  fill(form, gpu ? embedded_export_cuda : embedded_export_cpu, &source);
  fill(form, "$name.h", &header_name);
  fill(form, "$name.$extension", &source_name);
  const NewFile files[] = {{source_name.data, source.data}, {header_name.data, header.data}};
  return publish(folder, files, 2, error);
}

static sk_status check_name(const char *name, sk_error *error) {
#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
  const size_t length = strlen(name);
  if (!strspn(name, LETTERS) || strspn(name, LETTERS "0123456789_") < length || length > MAX_NAME)
    return FAIL(error, SK_ERROR_ARGUMENT,
                "an export's name is a letter and then letters, digits or underscores, at most %d "
                "in all, not '%s'",
                MAX_NAME, name);
  return SK_OK;
}

sk_status export_kernel(const Kernel *kernel, const Parameters *parameters, const char *name,
                        const char *folder, sk_error *error) {
  TRY(check_name(name, error));
  if (kernel->request.widths.rule == WIDTHS_AUTO)
    return FAIL(error, SK_ERROR_ARGUMENT,
                "with spacelike-widths=auto this kernel depends on the masses, which an export "
                "lets its caller change: use kept or zero");
  if (!*folder)
    return FAIL(error, SK_ERROR_ARGUMENT, "the folder's name is empty");
  CLocale locale;
  TRY(c_locale_enter(&locale, error));
  Form form = {.arena.exhausted = &form.exhausted};
  const sk_status status = write_files(&form, kernel, parameters, name, folder, error);
  arena_clear(&form.arena);
  c_locale_leave(&locale);
  return status;
}
