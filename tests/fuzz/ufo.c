/* libFuzzer target: any files give a message that names one of them, or objects whose references
 * are in range. Those give a message, or a model whose names are harmless in a kernel's source. The
 * input holds the files in the order of `names`, with a line "%%" between them. */
#include "model/ufo/ufo.h"
#include "model/parameters.h"
#include "model/ufo/objects.h"
#include "system/files.h"

#include <assert.h>
#include <ctype.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static const char *const names[] = {
    "parameters.py",  "particles.py",        "couplings.py",
    "lorentz.py",     "vertices.py",         "coupling_orders.py",
    "propagators.py", "function_library.py", "restrict_default.dat"};
static Path folder;

static void remove_folder(void) {
  tree_remove(folder.text);
}

static void create_folder(void) {
  const char *parent = getenv("TMPDIR");
  const bool created = path_format(&folder, "%s/sigmakin-fuzz-XXXXXX", parent ? parent : "/tmp") &&
                       mkdtemp(folder.text);
  assert(created);
  atexit(remove_folder);
}

static void write_files(const uint8_t *data, size_t size) {
  static const char separator[] = "\n%%\n";
  const uint8_t *end = data + size;
  for (size_t k = 0; k < sizeof names / sizeof *names; k++) {
    const uint8_t *next = memmem(data, (size_t)(end - data), separator, strlen(separator));
    const Bytes text = {(void *)data, (size_t)((next ? next : end) - data)};
    Path path;
    const bool written =
        path_format(&path, "%s/%s", folder.text, names[k]) && file_write(path.text, &text, 1);
    assert(written);
    data = next ? next + strlen(separator) : end;
  }
}

static bool is_within(int place, int count) {
  return place >= 0 && place < count;
}

static void check_vertex(const UfoObjects *objects, const UfoVertex *vertex) {
  assert(vertex->name && vertex->origin.file && vertex->origin.line > 0);
  for (int k = 0; k < vertex->particles.count; k++)
    assert(is_within(vertex->particles.at[k], objects->particles.count));
  for (int k = 0; k < vertex->lorentz.count; k++)
    assert(vertex->origin.fault || is_within(vertex->lorentz.at[k], objects->lorentz.count));
  for (int k = 0; k < vertex->terms.count; k++) {
    const UfoVertexTerm term = vertex->terms.at[k];
    assert(is_within(term.colour, vertex->colours.count));
    assert(is_within(term.lorentz, vertex->lorentz.count));
    assert(is_within(term.coupling, objects->couplings.count));
  }
}

static void check_objects(const UfoObjects *objects) {
  for (int k = 0; k < objects->particles.count; k++) {
    const UfoParticle *particle = &objects->particles.at[k];
    assert(particle->name && particle->anti_name);
    assert(particle->mass == -1 || is_within(particle->mass, objects->parameters.count));
    assert(particle->width == -1 || is_within(particle->width, objects->parameters.count));
  }
  for (int k = 0; k < objects->couplings.count; k++)
    for (int j = 0; j < objects->couplings.at[k].orders.count; j++)
      assert(is_within(objects->couplings.at[k].orders.at[j].order, objects->orders.count));
  for (int k = 0; k < objects->vertices.count; k++)
    check_vertex(objects, &objects->vertices.at[k]);
}

static void check_name(const char *name) {
  for (; *name; name++)
    assert(isalnum((unsigned char)*name) || strchr("_+-~", *name));
}

static void check_model(void) {
  const Model *model;
  sk_error error = {""};
  if (model_open(folder.text, &model, &error) != SK_OK) {
    assert(*error.message);
    return;
  }
  for (int id = 0; id < model->particle_count; id++)
    check_name(model->particles[id].name);
  for (ParameterId id = 0; id < model->parameter_count; id++)
    check_name(model->parameters[id].name);
  for (int k = 0; k < model->coupling_count; k++)
    check_name(model->couplings[k].name);
  for (int k = 0; k < model->order_count; k++)
    check_name(model->orders[k].name);
  const Parameters parameters = parameters_default(model);
  FormulaEvaluator evaluator = {.values = parameters.value};
  for (const Vertex *v = model->vertices; v < model->vertices + model->vertex_count; v++) {
    assert(v->fields >= 3 && v->fields <= MAX_FIELDS);
    assert(v->lorentz != LORENTZ_TENSOR || is_within(v->tensor, model->tensor_count));
    for (int field = 0; field < v->fields; field++)
      assert(is_within(v->particle[field], model->particle_count));
    parameters_factor(&parameters, &evaluator, &v->coupling);
  }
  model_release(model);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  if (!*folder.text)
    create_folder();
  write_files(data, size);
  jmp_buf exhausted;
  if (setjmp(exhausted))
    abort();
  Arena arena = {.exhausted = &exhausted};
  UfoObjects objects;
  sk_error error = {""};
  if (ufo_objects_read(&arena, folder.text, &objects, &error) == SK_OK) {
    check_objects(&objects);
    check_model();
  } else {
    assert(strstr(error.message, folder.text) && strstr(error.message, ".py, line "));
  }
  arena_clear(&arena);
  return 0;
}
