#include "umami/source.h"

#include "export/formulas.h"
#include "support/bits.h"

#include <string.h>

extern const char embedded_umami_events[], embedded_umami_card[], embedded_umami_chunks[],
    embedded_umami_cpu[], embedded_umami_cuda[], embedded_umami_interface[];

static const char *separator(size_t index) {
  return index % 32 == 31 ? ",\n" : ",";
}

static void add_events(const Contents *contents, const char *memory, Text *text) {
  text_add(text, "enum { LEGS = %d, HELICITIES = %d, FLOWS = %d, DIAGRAMS = %d };\n",
           contents->plan->info.legs, contents->helicities, contents->flows, contents->diagrams);
  text_add(text, "#define FUNCTION static %s\n", memory);
  text_add(text, "static %s const int helicity_entries[] = {", memory);
  for (int k = 0; k < contents->helicities; k++)
    text_add(text, "%d%s", contents->helicity_entries[k], separator((size_t)k));
  text_add(text, "};\nstatic %s const char has_flow[][FLOWS] = {\n", memory);
  const bool *has = contents->has_flow;
  for (int diagram = 0; diagram <= contents->diagrams; diagram++) {
    text_add(text, "{");
    for (int flow = 0; flow < contents->flows; flow++)
      text_add(text, "%d,", *has++);
    text_add(text, "},\n");
  }
  text_add(text, "};\n%s", embedded_umami_events);
}

const char *source_of_helpers(Arena *arena, const Contents *contents) {
  Text text = {.arena = arena};
  add_events(contents, "__device__", &text);
  return text.data;
}

/* A block's name comes from the model's files, so each of its bytes is escaped. */
static void define_inputs(Bindings *bindings, const Model *model) {
  text_add(template_add(bindings, "most_keys"), "%d", MAX_CARD_KEYS);
  Text *rows = template_add(bindings, "input_rows");
  for (ParameterId id = 0; id < model->input_count; id++) {
    const CardPlace *place = &model->parameters[id].place;
    text_add(rows, "  INPUT(%s, \"", parameter_name(model, id));
    for (const char *letter = place->block; letter && *letter; letter++)
      text_add(rows, "\\%03o", (unsigned char)*letter);
    text_add(rows, "\", %d", place->key_count);
    for (int k = 0; k < MAX_CARD_KEYS; k++)
      text_add(rows, ", %d", place->key[k]);
    text_add(rows, ")\n");
  }
}

static void define_kernels(Bindings *bindings, const Contents *contents, const int *pages,
                           const InstructionSet *set) {
  static const char *const keys[][2] = {{"breakdown_count", "breakdown_arguments"},
                                        {"diagram_count", "diagram_arguments"}};
  for (int k = BREAKDOWN_KERNEL; k < UMAMI_KERNELS; k++) {
    text_add(template_add(bindings, keys[k - 1][0]), "%d",
             program_info(contents->programs[k])->arguments);
    template_define(
        bindings, keys[k - 1][1],
        formulas_arguments(&bindings->arena, contents->plan->model, contents->programs[k]));
  }
  Text *shapes = template_add(bindings, "shapes");
  for (int k = 0; k < UMAMI_KERNELS; k++) {
    const ProgramInfo *info = program_info(contents->programs[k]);
    text_add(shapes, "  {%d, %d, %d, %zu, %d, %d, %d, %d},\n", pages[k],
             k == VALUE_KERNEL && contents->plan->kernel.request.real_bytes == sizeof(float),
             info->breakdown,
             set ? (size_t)info->workspace_reals * (size_t)set->vector_bytes : info->block_global,
             info->block_events, info->block_threads, info->block_shared, info->most_blocks);
  }
}

static void define_images(Bindings *bindings, const Bytes *images) {
  Text *text = template_add(bindings, "images");
  for (int k = 0; k <= UMAMI_KERNELS; k++) {
    text_add(text, "static _Alignas(16) const char image%d[] = \"", k);
    for (size_t at = 0; at < images[k].size; at++)
      text_add(text, at % 24 == 23 ? "\\%o\"\n\"" : "\\%o", ((unsigned char *)images[k].data)[at]);
    text_add(text, "\";\n");
  }
  text_add(text, "static const char *const images[] = {image0, image1, image2, image3};\n");
}

const char *source_of_library(Bindings *bindings, const Contents *contents, const int *pages,
                              const InstructionSet *set, const Bytes *images) {
  const Kernel *kernel = &contents->plan->kernel;
  template_define(bindings, "name", "process");
  static const char *const only_in_comments[] = {"extension", "compile", "libraries", "memory",
                                                 "alpha_s_check"};
  for (size_t k = 0; k < sizeof only_in_comments / sizeof *only_in_comments; k++)
    template_define(bindings, only_in_comments[k], "-");
  template_define_model(bindings, kernel, &contents->plan->parameters);
  define_inputs(bindings, contents->plan->model);
  define_kernels(bindings, contents, pages, set);
  if (set)
    template_define_features(bindings, set);
  else
    define_images(bindings, images);
  Text text = {.arena = &bindings->arena};
  text_add(&text, "#define _GNU_SOURCE\n");
  static const char *const headers[] = {"errno", "locale", "stdbool", "stdio", "stdlib", "string"};
  for (size_t k = 0; k < sizeof headers / sizeof *headers; k++)
    text_add(&text, "#include <%s.h>\n", headers[k]);
  /* An export's header takes the place of the line that includes it. */
  template_fill(bindings, embedded_export_header, &text);
  template_fill(bindings, strstr(embedded_export_parameters, "#include <"), &text);
  add_events(contents, "", &text);
  const char *const parts[] = {embedded_umami_card, embedded_umami_chunks,
                               set ? embedded_umami_cpu : embedded_umami_cuda,
                               embedded_umami_interface};
  for (size_t k = 0; k < sizeof parts / sizeof *parts; k++)
    template_fill(bindings, parts[k], &text);
  return text.data;
}
