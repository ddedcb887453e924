#include "model/ufo/fields.h"

#include "support/text.h"

#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

UfoField ufo_field(Arena *arena, PyObject *object, const char *name) {
  return (UfoField){arena, object, name, py_field(object, name)};
}

bool ufo_field_is(UfoField field, PyType type) {
  return field.value && field.value->type == type;
}

void ufo_field_fault(UfoField field, const char *wanted) {
  if (field.object->origin.fault)
    return;
  Text text = {.arena = field.arena};
  if (!field.value)
    text_add(&text, "its %s is missing", field.name);
  else if (field.value->type == PY_UNKNOWN)
    text_add(&text, "its %s cannot be read: %s", field.name, field.value->text);
  else
    text_add(&text, "its %s must be %s", field.name, wanted);
  field.object->origin.fault = text.data;
}

static bool require(UfoField field, PyType type, const char *wanted) {
  if (!ufo_field_is(field, type))
    ufo_field_fault(field, wanted);
  return ufo_field_is(field, type);
}

int ufo_field_count(UfoField field, PyType type) {
  return require(field, type, type == PY_DICT ? "a dict" : "a list") ? field.value->items.count : 0;
}

UfoField ufo_field_item(UfoField field, int index) {
  field.value = field.value->items.at[index];
  return field;
}

const char *ufo_field_string(UfoField field) {
  return require(field, PY_STRING, "given as a string") ? field.value->text : "";
}

const char *ufo_field_formula(UfoField field) {
  if (!ufo_field_is(field, PY_NUMBER))
    return ufo_field_string(field);
  enum { NUMBER_BYTES = 32 };
  char *text = NEW(field.arena, char, NUMBER_BYTES);
  for (int digits = DBL_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
    snprintf(text, NUMBER_BYTES, "%.*g", digits, field.value->number);
    if (strtod(text, NULL) == field.value->number)
      break;
  }
  return text;
}

double ufo_field_number(UfoField field) {
  return require(field, PY_NUMBER, "a number") ? field.value->number : 0;
}

int ufo_field_integer(UfoField field) {
  if (ufo_field_is(field, PY_NUMBER) && fabs(field.value->number) <= INT_MAX &&
      field.value->number == trunc(field.value->number))
    return (int)field.value->number;
  ufo_field_fault(field, "given as an integer of 32 bits");
  return 0;
}

Integers ufo_field_integers(UfoField field) {
  Integers integers = {0};
  for (int k = 0; k < ufo_field_count(field, PY_LIST); k++)
    PUSH(field.arena, integers, ufo_field_integer(ufo_field_item(field, k)));
  return integers;
}

bool ufo_field_flag(UfoField field, bool if_absent) {
  return field.value ? ufo_field_number(field) != 0 : if_absent;
}

int ufo_field_reference(UfoField field, UfoKind kind) {
  if (ufo_field_is(field, PY_OBJECT) && field.value->object->kind == kind)
    return field.value->object->index;
  char wanted[64];
  snprintf(wanted, sizeof wanted, "given by objects of the class %s", ufo_classes[kind].name);
  ufo_field_fault(field, wanted);
  return -1;
}

Integers ufo_field_references(UfoField field, UfoKind kind) {
  Integers places = {0};
  for (int k = 0; k < ufo_field_count(field, PY_LIST); k++)
    PUSH(field.arena, places, ufo_field_reference(ufo_field_item(field, k), kind));
  return places;
}
