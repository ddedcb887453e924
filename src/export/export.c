/* Writes an export by filling in the templates export_*.inc. In those, $key is replaced by a piece
 * of text, as in "$name_evaluate". A placeholder for whole lines is written `$key;` on a line of
 * its own, so that the template still looks like C to a formatter.
 *
 * The only text of the user's that reaches the source is the name, which is checked to be an
 * identifier. The process is printed from its parsed form, and the UFO reader leaves only letters,
 * digits and a few harmless marks in a model's names. */
#include "export/export.h"

#include "backend/host/instruction_set.h"
#include "export/publish.h"
#include "export/template.h"
#include "support/bits.h"
#include "support/c_locale.h"
#include "support/error.h"
#include "support/text.h"

#include <stdlib.h>
#include <string.h>

extern const char embedded_export_cpu[], embedded_export_cuda[];

enum { MAX_NAME = 200 };

static sk_status define_cpu(Bindings *bindings, const Kernel *kernel, const char *name,
                            sk_error *error) {
  const InstructionSet *set;
  TRY(instruction_set_find(kernel->arch, &set, error));
  template_define_features(bindings, set);
  text_add(template_add(bindings, "compile"), "cc -O2 -ffp-contract=fast -fno-math-errno -c %s.c",
           name);
  template_define(bindings, "libraries", "-lm");
  template_define(bindings, "memory", "host memory");
  template_define(bindings, "alpha_s_check", "checked");
  text_add(template_add(bindings, "workspace"), "%d",
           larger(1, program_info(kernel->program)->workspace_reals));
  return SK_OK;
}

static void define_cuda(Bindings *bindings, const Kernel *kernel, const char *name) {
  text_add(template_add(bindings, "compile"), "nvcc -O2 -arch=%s -c %s.cu", kernel->arch, name);
  template_define(bindings, "libraries", "nvcc");
  template_define(bindings, "memory", "host or GPU memory");
  template_define(bindings, "alpha_s_check",
                  "checked in host memory, but not in GPU or managed memory");
  text_add(template_add(bindings, "shared"), "%d", program_info(kernel->program)->block_shared);
  text_add(template_add(bindings, "blocks"), "%d", program_info(kernel->program)->most_blocks);
}

static sk_status write_files(Bindings *bindings, const Kernel *kernel, const Parameters *parameters,
                             const char *name, const char *folder, sk_error *error) {
  const char *kernel_source;
  TRY(program_source(kernel->program, &kernel_source, error));
  if (setjmp(bindings->exhausted))
    return FAIL(error, SK_ERROR_MEMORY, "out of memory");
  const bool gpu = kernel->request.machine.kind == MACHINE_GPU;
  const char *extension = gpu ? "cu" : "c";
  template_define(bindings, "name", name);
  template_define(bindings, "extension", extension);
  template_define(bindings, "kernel", kernel_source);
  template_define_model(bindings, kernel, parameters);
  if (gpu)
    define_cuda(bindings, kernel, name);
  else
    TRY(define_cpu(bindings, kernel, name, error));

  const Text empty = {.arena = &bindings->arena};
  Text header = empty, source = empty, header_name = empty, source_name = empty;
  template_fill(bindings, embedded_export_header, &header);
  template_fill(bindings, embedded_export_parameters, &source);
  text_add(&source, "\n");
  template_fill(bindings, gpu ? embedded_export_cuda : embedded_export_cpu, &source);
  template_fill(bindings, "$name.h", &header_name);
  template_fill(bindings, "$name.$extension", &source_name);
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
  TRY(template_check(kernel, error));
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
