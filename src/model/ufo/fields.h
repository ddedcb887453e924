/* Turns the values of an object's fields into C's types. A value that is NULL or of another type
 * gives the object a fault, and the result is then "", 0, an empty list or -1. */
#ifndef SIGMAKIN_MODEL_UFO_FIELDS_H
#define SIGMAKIN_MODEL_UFO_FIELDS_H

#include "model/ufo/values.h"

/* A field's value, or a part of it. */
typedef struct {
  Arena *arena;
  PyObject *object;
  const char *name;
  const PyValue *value;
} UfoField;

UfoField ufo_field(Arena *arena, PyObject *object, const char *name);
bool ufo_field_is(UfoField field, PyType type);

/* `wanted` completes "its mass must be". An object keeps its first fault. */
void ufo_field_fault(UfoField field, const char *wanted);

/* The length of a list, or the number of a dict's keys and values together. */
int ufo_field_count(UfoField field, PyType type);
UfoField ufo_field_item(UfoField field, int index);

const char *ufo_field_string(UfoField field);
const char *ufo_field_formula(UfoField field); /* from a string or a number */
double ufo_field_number(UfoField field);
int ufo_field_integer(UfoField field);
Integers ufo_field_integers(UfoField field);
bool ufo_field_flag(UfoField field, bool if_absent);

/* The place of the object that the field refers to, among those of its kind. */
int ufo_field_reference(UfoField field, UfoKind kind);
Integers ufo_field_references(UfoField field, UfoKind kind);

#endif
