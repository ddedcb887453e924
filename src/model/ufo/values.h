/* The values of the Python subset that UFO files use, and the variables that hold them. */
#ifndef SIGMAKIN_MODEL_UFO_VALUES_H
#define SIGMAKIN_MODEL_UFO_VALUES_H

#include "model/ufo/objects.h"
#include "model/ufo/tokens.h"
#include "support/table.h"

enum {
  UFO_MOST_NESTING = 64,
  UFO_MOST_FIELDS = 64, /* of one object */
  /* What variables and + may add to a model's text. Forty lines of `a = a + a` would fill memory.
   */
  UFO_MOST_EXPANSION_BYTES = 64 << 20
};

/* In the order of reading: a file refers to objects of earlier ones. */
typedef enum {
  UFO_FUNCTION,
  UFO_PARAMETER,
  UFO_PROPAGATOR,
  UFO_PARTICLE,
  UFO_ORDER,
  UFO_COUPLING,
  UFO_LORENTZ,
  UFO_VERTEX,
  UFO_KIND_COUNT
} UfoKind;

/* A class of object_library.py, and the file that usually declares its objects. */
typedef struct {
  const char *name, *module, *file;
  bool is_optional;
  const char *arguments[11]; /* those that may be given by position; ends in NULL */
} UfoClass;

extern const UfoClass ufo_classes[UFO_KIND_COUNT];

typedef enum {
  PY_UNKNOWN, /* not evaluated, which matters only if a field that we read holds it */
  PY_NONE,
  PY_NUMBER, /* also True and False */
  PY_STRING,
  PY_LIST, /* or a tuple */
  PY_DICT,
  PY_MODULE,         /* one of the files that we read */
  PY_OBJECT_LIBRARY, /* the module that has the classes */
  PY_PURE,           /* cmath, or a function such as cmath.sqrt, which can declare nothing */
  PY_CLASS,
  PY_OBJECT
} PyType;

typedef struct PyValue PyValue;
typedef struct PyObject PyObject;

struct PyValue {
  PyType type;
  UfoKind kind; /* of a module or a class */
  size_t bytes; /* about as many as its contents would take if they were written out */
  union {
    double number;
    const char *text; /* a string, or why the value is unknown */
    PyObject *object;
    ARRAY(const PyValue *) items; /* a dict has keys and values in turn */
  };
};

typedef struct {
  const char *name;
  const PyValue *value;
} PyField;

struct PyObject {
  UfoKind kind;
  int index; /* among the objects of its kind */
  UfoOrigin origin;
  ARRAY(PyField) fields;
};

/* A name, with its value in each file, or NULL. */
typedef struct {
  const char *name;
  const PyValue *values[UFO_KIND_COUNT];
} PySymbol;

/* Start from all zeros but `arena`. */
typedef struct {
  Arena *arena;
  PyTokens tokens;
  UfoKind file; /* that is being read */
  Table names;
  ARRAY(PySymbol *) symbols; /* in the order of `names` */
  Table dict_keys;
  Integers dict_places; /* for each of `dict_keys`, the place of its value in its dict */
  int dict_count, nesting;
  size_t expansion_bytes;
  ARRAY(PyObject *) objects[UFO_KIND_COUNT];
} PyReader;

PyValue *py_value(PyReader *reader, PyValue value);
const PyValue *py_unknown(PyReader *reader, const char *name, const char *why);
const PyValue *py_number(PyReader *reader, double number);
void py_append(PyReader *reader, PyValue *list, const PyValue *item);

/* Takes the next token, which must be a name. */
PySymbol *py_take_name(PyReader *reader);

/* Counts bytes towards UFO_MOST_EXPANSION_BYTES, and fails past it. */
bool py_expand(PyReader *reader, size_t bytes);

/* The value of `symbol` in the file that is being read, and that of `owner.symbol`. */
const PyValue *py_variable(PyReader *reader, const PySymbol *symbol);
const PyValue *py_attribute(PyReader *reader, const PyValue *owner, const PySymbol *symbol);

/* Adds an object without fields to the model. */
PyObject *py_declare(PyReader *reader, UfoKind kind, int line);

/* NULL if the object has no such field, or if it is None. */
const PyValue *py_field(const PyObject *object, const char *name);
void py_set_field(PyReader *reader, PyObject *object, const char *name, const PyValue *value);

/* Declares the antiparticle, as `particle.anti()` does. */
PyObject *py_antiparticle(PyReader *reader, const PyObject *particle, int line);

#endif
