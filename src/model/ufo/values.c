#include "model/ufo/values.h"

#include "support/text.h"

#include <math.h>
#include <string.h>

const UfoClass ufo_classes[UFO_KIND_COUNT] = {
    [UFO_FUNCTION] = {"Function",
                      "function_library",
                      "function_library.py",
                      true,
                      {"name", "arguments", "expression"}},
    [UFO_PARAMETER] = {"Parameter",
                       "parameters",
                       "parameters.py",
                       false,
                       {"name", "nature", "type", "value", "texname", "lhablock", "lhacode"}},
    [UFO_PROPAGATOR] =
        {"Propagator", "propagators", "propagators.py", true, {"name", "numerator", "denominator"}},
    [UFO_PARTICLE] = {"Particle",
                      "particles",
                      "particles.py",
                      false,
                      {"pdg_code", "name", "antiname", "spin", "color", "mass", "width", "texname",
                       "antitexname", "charge"}},
    [UFO_ORDER] = {"CouplingOrder",
                   "coupling_orders",
                   "coupling_orders.py",
                   true,
                   {"name", "expansion_order", "hierarchy", "perturbative_expansion"}},
    [UFO_COUPLING] = {"Coupling", "couplings", "couplings.py", false, {"name", "value", "order"}},
    [UFO_LORENTZ] = {"Lorentz", "lorentz", "lorentz.py", false, {"name", "spins", "structure"}},
    [UFO_VERTEX] = {"Vertex",
                    "vertices",
                    "vertices.py",
                    false,
                    {"name", "particles", "color", "lorentz", "couplings"}}};

PyValue *py_value(PyReader *reader, PyValue value) {
  return arena_copy(reader->arena, &value, sizeof value);
}

const PyValue *py_unknown(PyReader *reader, const char *name, const char *why) {
  Text text = {.arena = reader->arena};
  text_add(&text, "%s %s", name, why);
  return py_value(reader, (PyValue){.type = PY_UNKNOWN, .text = text.data});
}

const PyValue *py_number(PyReader *reader, double number) {
  static const PyValue not_finite = {.type = PY_UNKNOWN, .text = "a number is not real and finite"};
  return isfinite(number) ? py_value(reader, (PyValue){.type = PY_NUMBER, .number = number})
                          : &not_finite;
}

void py_append(PyReader *reader, PyValue *list, const PyValue *item) {
  /* NOLINTNEXTLINE(bugprone-sizeof-expression): the items are pointers */
  PUSH(reader->arena, list->items, item);
  list->bytes += sizeof(void *) + item->bytes;
}

PySymbol *py_take_name(PyReader *reader) {
  PyToken token = reader->tokens.token;
  if (token.kind != PY_WORD) {
    py_unexpected(&reader->tokens, "a name");
    token = (PyToken){.text = ""};
  }
  const int number = table_intern(reader->arena, &reader->names, token.text, token.length);
  if (number == reader->symbols.count) {
    PySymbol *symbol = NEW(reader->arena, PySymbol, 1);
    symbol->name = memcpy(NEW(reader->arena, char, token.length + 1), token.text, token.length);
    /* NOLINTNEXTLINE(bugprone-sizeof-expression): the items are pointers */
    PUSH(reader->arena, reader->symbols, symbol);
  }
  py_advance(&reader->tokens);
  return reader->symbols.at[number];
}

bool py_expand(PyReader *reader, size_t bytes) {
  reader->expansion_bytes += bytes;
  if (reader->expansion_bytes > UFO_MOST_EXPANSION_BYTES)
    py_fail(&reader->tokens, SK_ERROR_LIMIT, reader->tokens.token.line,
            "variables and sums expand to more than %d MiB", UFO_MOST_EXPANSION_BYTES >> 20);
  return reader->tokens.status == SK_OK;
}

static const PyValue *reuse(PyReader *reader, const PyValue *value) {
  py_expand(reader, value->bytes);
  return value;
}

static const PyValue *class_named(PyReader *reader, const char *name) {
  for (UfoKind kind = 0; kind < UFO_KIND_COUNT; kind++)
    if (strcmp(name, ufo_classes[kind].name) == 0)
      return py_value(reader, (PyValue){.type = PY_CLASS, .kind = kind});
  return py_unknown(reader, name, "is not defined");
}

const PyValue *py_variable(PyReader *reader, const PySymbol *symbol) {
  static const PyValue none = {.type = PY_NONE}, pure = {.type = PY_PURE};
  static const char *const pure_functions[] = {"abs", "complex", "float", "int", "str"};
  const char *name = symbol->name;
  if (symbol->values[reader->file])
    return reuse(reader, symbol->values[reader->file]);
  if (strcmp(name, "True") == 0 || strcmp(name, "False") == 0)
    return py_number(reader, *name == 'T');
  if (strcmp(name, "None") == 0)
    return &none;
  for (size_t k = 0; k < sizeof pure_functions / sizeof *pure_functions; k++)
    if (strcmp(name, pure_functions[k]) == 0)
      return &pure;
  return class_named(reader, name);
}

const PyValue *py_attribute(PyReader *reader, const PyValue *owner, const PySymbol *symbol) {
  if (owner->type == PY_UNKNOWN || owner->type == PY_PURE)
    return owner;
  if (owner->type == PY_OBJECT_LIBRARY)
    return class_named(reader, symbol->name);
  const PyValue *value = owner->type == PY_MODULE   ? symbol->values[owner->kind]
                         : owner->type == PY_OBJECT ? py_field(owner->object, symbol->name)
                                                    : NULL;
  return value ? reuse(reader, value) : py_unknown(reader, symbol->name, "is not defined");
}

PyObject *py_declare(PyReader *reader, UfoKind kind, int line) {
  PyObject *object = NEW(reader->arena, PyObject, 1);
  object->kind = kind;
  object->index = reader->objects[kind].count;
  object->origin = (UfoOrigin){.file = ufo_classes[reader->file].file, .line = line};
  /* NOLINTNEXTLINE(bugprone-sizeof-expression): the items are pointers */
  PUSH(reader->arena, reader->objects[kind], object);
  return object;
}

static PyField *find_field(const PyObject *object, const char *name) {
  for (int k = 0; k < object->fields.count; k++)
    if (strcmp(object->fields.at[k].name, name) == 0)
      return &object->fields.at[k];
  return NULL;
}

const PyValue *py_field(const PyObject *object, const char *name) {
  const PyField *field = find_field(object, name);
  return field && field->value->type != PY_NONE ? field->value : NULL;
}

void py_set_field(PyReader *reader, PyObject *object, const char *name, const PyValue *value) {
  PyField *field = find_field(object, name);
  if (field)
    field->value = value;
  else if (object->fields.count < UFO_MOST_FIELDS)
    PUSH(reader->arena, object->fields, (PyField){name, value});
  else
    py_fail(&reader->tokens, SK_ERROR_LIMIT, reader->tokens.token.line,
            "an object has more than %d fields", UFO_MOST_FIELDS);
}

static bool changes_sign(PyField field) {
  if (field.value->type != PY_NUMBER || field.value->number == 0)
    return false;
  if (strcmp(field.name, "color") == 0)
    return field.value->number != 1 && field.value->number != 8;
  return strcmp(field.name, "pdg_code") == 0 || strcmp(field.name, "charge") == 0;
}

PyObject *py_antiparticle(PyReader *reader, const PyObject *particle, int line) {
  PyObject *anti = py_declare(reader, UFO_PARTICLE, line);
  for (int k = 0; k < particle->fields.count; k++) {
    PyField field = particle->fields.at[k];
    py_expand(reader, sizeof field + field.value->bytes);
    if (strcmp(field.name, "name") == 0)
      field.name = "antiname";
    else if (strcmp(field.name, "antiname") == 0)
      field.name = "name";
    else if (changes_sign(field))
      field.value = py_number(reader, -field.value->number);
    PUSH(reader->arena, anti->fields, field);
  }
  return anti;
}
