/* Writes an export by filling in the templates export_*.inc. In those, $key is replaced by a piece
 * of text, as in "$name_evaluate". A placeholder for whole lines is written `$key;` on a line of
 * its own, so that the template still looks like C to a formatter.
 *
 * The only text of the user's that reaches the source is the name, which is checked to be an
 * identifier. The process is printed from its parsed form, and the UFO reader leaves only letters,
 * digits and a few harmless marks in a model's names. */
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
    embedded_export_cuda[], embedded_export_complex[];

enum { MAX_NAME = 200 };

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
static Text *placeholder(Bindings *bindings, const char *key) {
  PUSH(&bindings->arena, bindings->placeholders, (Placeholder){key, {.arena = &bindings->arena}});
  return &bindings->placeholders.at[bindings->placeholders.count - 1].value;
}

static void define(Bindings *bindings, const char *key, const char *value) {
  text_add(placeholder(bindings, key), "%s", value);
}

/* Appends the template to `text`, with its placeholders replaced. Every $ in it must start a key
 * that is defined. A value that is empty or ends in a newline counts as whole lines. */
static void fill(const Bindings *bindings, const char *template, Text *text) {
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

static void define_common(Bindings *bindings, const Kernel *kernel, const Parameters *parameters) {
  const Request *request = &kernel->request;
  const Program *program = kernel->program;
  const Model *model = parameters->model;
  Arena *arena = &bindings->arena;
  define(bindings, "version", SK_VERSION);
  define(bindings, "process", request->process.text);
  define(bindings, "precision", request->real_bytes == sizeof(float) ? "float" : "double");
  define(bindings, "widths", widths_name(request->widths.rule));
  define(bindings, "arch", kernel->arch);
  text_add(placeholder(bindings, "legs"), "%d", request->process.legs);
  text_add(placeholder(bindings, "incoming"), "%d", request->process.incoming);
  text_add(placeholder(bindings, "argument_count"), "%d", program_info(program)->arguments);
  define(bindings, "model", model->name);
  define(bindings, "strong_input", parameter_name(model, model->alpha_s));
  define(bindings, "shaping", model->is_default ? "of them" : "masses and widths");
  define(bindings, "complex_numbers", model->is_default ? "" : embedded_export_complex);
  text_add(placeholder(bindings, "value_count"), "%d", model->parameter_count);
  define(bindings, "derivation", formulas_derivation(arena, model));
  define(bindings, "fields", formulas_fields(arena, parameters));
  define(bindings, "defaults", formulas_defaults(arena, parameters));
  define(bindings, "check_inputs", formulas_check_inputs(arena, parameters));
  define(bindings, "check_derived", formulas_check_derived(arena, parameters, program));
  define(bindings, "masses", formulas_masses(arena, program, &request->process));
  define(bindings, "arguments", formulas_arguments(arena, model, program));
}

/* Defines the x86 features that the kernel needs, and the expression that tests for them at run
 * time. They are those that the back end's flags turn on, such as avx2 for -mavx2. */
static void define_features(Bindings *bindings, const InstructionSet *set) {
  Text features = {.arena = &bindings->arena}, test = {.arena = &bindings->arena};
  text_add(&features, "sse2");
  text_add(&test, "__builtin_cpu_supports(\"sse2\")");
  for (const char *const *flag = set->flags; *flag; flag++)
    if (strncmp(*flag, "-m", 2) == 0 && !strchr(*flag, '=')) {
      text_add(&features, ",%s", *flag + 2);
      text_add(&test, " &&\n        __builtin_cpu_supports(\"%s\")", *flag + 2);
    }
  define(bindings, "features", features.data);
  define(bindings, "has_features", test.data);
}

static sk_status define_cpu(Bindings *bindings, const Kernel *kernel, const char *name,
                            sk_error *error) {
  const InstructionSet *set;
  TRY(instruction_set_find(kernel->arch, &set, error));
  define_features(bindings, set);
  text_add(placeholder(bindings, "compile"), "cc -O2 -ffp-contract=fast -fno-math-errno -c %s.c",
           name);
  define(bindings, "libraries", "-lm");
  define(bindings, "memory", "host memory");
  define(bindings, "alpha_s_check", "checked");
  text_add(placeholder(bindings, "workspace"), "%d",
           larger(1, program_info(kernel->program)->workspace_reals));
  return SK_OK;
}

static void define_cuda(Bindings *bindings, const Kernel *kernel, const char *name) {
  text_add(placeholder(bindings, "compile"), "nvcc -O2 -arch=%s -c %s.cu", kernel->arch, name);
  define(bindings, "libraries", "nvcc");
  define(bindings, "memory", "host or GPU memory");
  define(bindings, "alpha_s_check", "checked in host memory, but not in GPU or managed memory");
  text_add(placeholder(bindings, "shared"), "%d", program_info(kernel->program)->block_shared);
  text_add(placeholder(bindings, "blocks"), "%d", program_info(kernel->program)->most_blocks);
}

static sk_status write_files(Bindings *bindings, const Kernel *kernel, const Parameters *parameters,
                             const char *name, const char *folder, sk_error *error) {
  const char *kernel_source;
  TRY(program_source(kernel->program, &kernel_source, error));
  if (setjmp(bindings->exhausted))
    return FAIL(error, SK_ERROR_MEMORY, "out of memory");
  const bool gpu = kernel->request.machine.kind == MACHINE_GPU;
  const char *extension = gpu ? "cu" : "c";
  define(bindings, "name", name);
  define(bindings, "extension", extension);
  define(bindings, "kernel", kernel_source);
  define_common(bindings, kernel, parameters);
  if (gpu)
    define_cuda(bindings, kernel, name);
  else
    TRY(define_cpu(bindings, kernel, name, error));

  const Text empty = {.arena = &bindings->arena};
  Text header = empty, source = empty, header_name = empty, source_name = empty;
  fill(bindings, embedded_export_header, &header);
  fill(bindings, embedded_export_parameters, &source);
  text_add(&source, "\n");
  fill(bindings, gpu ? embedded_export_cuda : embedded_export_cpu, &source);
  fill(bindings, "$name.h", &header_name);
  fill(bindings, "$name.$extension", &source_name);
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
  if (kernel->request.guard)
    return FAIL(error, SK_ERROR_ARGUMENT,
                "precision=guarded takes three kernels, and cannot be exported: use double");
  if (!*folder)
    return FAIL(error, SK_ERROR_ARGUMENT, "the folder's name is empty");
  CLocale locale;
  TRY(c_locale_enter(&locale, error));
  Bindings bindings = {.arena.exhausted = &bindings.exhausted};
  const sk_status status = write_files(&bindings, kernel, parameters, name, folder, error);
  arena_clear(&bindings.arena);
  c_locale_leave(&locale);
  return status;
}
