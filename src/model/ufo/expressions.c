#include "model/ufo/expressions.h"

#include "support/hash.h"

#include <math.h>

static const PyValue not_evaluated = {.type = PY_UNKNOWN,
                                      .text = "only Python could evaluate its expression"};

static PyExpression just(const PyValue *value) {
  return (PyExpression){.value = value};
}

static const PyValue *concatenate(PyReader *reader, const PyValue *a, const PyValue *b) {
  if (!py_expand(reader, a->bytes + b->bytes))
    return &not_evaluated;
  if (a->type == PY_STRING) {
    char *text = NEW(reader->arena, char, a->bytes + b->bytes + 1);
    memcpy(text, a->text, a->bytes);
    memcpy(text + a->bytes, b->text, b->bytes);
    return py_value(reader,
                    (PyValue){.type = PY_STRING, .bytes = a->bytes + b->bytes, .text = text});
  }
  PyValue *list = py_value(reader, (PyValue){.type = PY_LIST, .items = {0}});
  for (int k = 0; k < a->items.count; k++)
    py_append(reader, list, a->items.at[k]);
  for (int k = 0; k < b->items.count; k++)
    py_append(reader, list, b->items.at[k]);
  return list;
}

/* `operation` is ^ for a power. Division is exact, as a charge of 2/3 is meant in Python 2 too. */
static const PyValue *combine(PyReader *reader, char operation, const PyValue *a,
                              const PyValue *b) {
  if (a->type == PY_UNKNOWN || b->type == PY_UNKNOWN)
    return a->type == PY_UNKNOWN ? a : b;
  if (operation == '+' && a->type == b->type && (a->type == PY_STRING || a->type == PY_LIST))
    return concatenate(reader, a, b);
  if (a->type != PY_NUMBER || b->type != PY_NUMBER)
    return &not_evaluated;
  switch (operation) {
  case '+':
    return py_number(reader, a->number + b->number);
  case '-':
    return py_number(reader, a->number - b->number);
  case '*':
    return py_number(reader, a->number * b->number);
  case '/':
    return py_number(reader, b->number != 0 ? a->number / b->number : NAN);
  case '^':
    return py_number(reader, pow(a->number, b->number));
  default:
    return &not_evaluated;
  }
}

/* After an item: whether another follows. If not, this takes the closing bracket. */
static bool continues(PyTokens *tokens, const char *closing) {
  if (py_accept(tokens, ","))
    return !py_accept(tokens, closing);
  py_expect(tokens, closing);
  return false;
}

static const PyValue *sequence(PyReader *reader, const char *closing) {
  PyValue list = {.type = PY_LIST, .items = {0}};
  for (bool more = !py_accept(&reader->tokens, closing); more;
       more = continues(&reader->tokens, closing)) {
    const PyValue *item = py_expression(reader).value;
    if (*closing == ')' && list.items.count == 0 && py_accept(&reader->tokens, ")"))
      return item;
    py_append(reader, &list, item);
  }
  return py_value(reader, list);
}

/* Keys are numbers, strings or tuples of numbers. Any other key counts as unlike all the rest. */
static uint64_t hash_key(const PyValue *key, bool is_item) {
  if (key->type == PY_NUMBER) {
    const double without_signed_zero = key->number + 0.0;
    return hash_bytes(PY_NUMBER, &without_signed_zero, sizeof without_signed_zero);
  }
  if (key->type == PY_STRING)
    return hash_bytes(PY_STRING, key->text, key->bytes);
  if (key->type != PY_LIST || is_item)
    return hash_one((uintptr_t)key);
  uint64_t hash = PY_LIST;
  for (int k = 0; k < key->items.count; k++)
    hash = hash_pair(hash, hash_key(key->items.at[k], true));
  return hash;
}

/* As in Python, a key that is given twice keeps its last value. */
static const PyValue *dict(PyReader *reader) {
  PyValue *result = py_value(reader, (PyValue){.type = PY_DICT, .items = {0}});
  const int serial = reader->dict_count++;
  for (bool more = !py_accept(&reader->tokens, "}"); more; more = continues(&reader->tokens, "}")) {
    const PyValue *key = py_expression(reader).value;
    py_expect(&reader->tokens, ":");
    const PyValue *value = py_expression(reader).value;
    const uint64_t identity[] = {(uint64_t)serial, hash_key(key, false)};
    const int entry = table_intern(reader->arena, &reader->dict_keys, identity, sizeof identity);
    if (entry < reader->dict_places.count) {
      result->items.at[reader->dict_places.at[entry]] = value;
      result->bytes += value->bytes;
      continue;
    }
    py_append(reader, result, key);
    PUSH(reader->arena, reader->dict_places, result->items.count);
    py_append(reader, result, value);
  }
  return result;
}

static const PyValue *strings(PyReader *reader) {
  const PyValue *joined = NULL;
  for (const PyToken *token = &reader->tokens.token; token->kind == PY_QUOTED;
       py_advance(&reader->tokens)) {
    const PyValue *part =
        py_value(reader, (PyValue){.type = PY_STRING, .bytes = token->length, .text = token->text});
    joined = joined ? concatenate(reader, joined, part) : part;
  }
  return joined;
}

static PyExpression atom(PyReader *reader) {
  PyTokens *tokens = &reader->tokens;
  const PyToken token = tokens->token;
  if (token.kind == PY_WORD) {
    PySymbol *name = py_take_name(reader);
    /* The name before = is a target or a keyword, whose old value is not wanted. */
    return (PyExpression){.value =
                              py_next_is(tokens, "=") ? &not_evaluated : py_variable(reader, name),
                          .name = name};
  }
  if (token.kind == PY_NUMERAL) {
    py_advance(tokens);
    return just(py_number(reader, token.number));
  }
  if (token.kind == PY_QUOTED)
    return just(strings(reader));
  if (py_accept(tokens, "("))
    return just(sequence(reader, ")"));
  if (py_accept(tokens, "["))
    return just(sequence(reader, "]"));
  if (py_accept(tokens, "{"))
    return just(dict(reader));
  py_unexpected(tokens, "a value");
  return just(&not_evaluated);
}

/* The arguments become fields of `object`, unless it is NULL. */
static void arguments(PyReader *reader, PyObject *object) {
  PyTokens *tokens = &reader->tokens;
  int position = 0;
  for (bool more = !py_accept(tokens, ")"); more; more = continues(tokens, ")")) {
    const int line = tokens->token.line;
    PyExpression argument = py_expression(reader);
    const char *name = NULL;
    if (argument.name && !argument.owner && py_accept(tokens, "=")) {
      name = argument.name->name;
      argument = py_expression(reader);
    }
    if (!object)
      continue;
    if (!name)
      name = ufo_classes[object->kind].arguments[position++];
    if (!name)
      py_fail(tokens, SK_ERROR_ARGUMENT, line, "%s takes only %d arguments without a keyword",
              ufo_classes[object->kind].name, position - 1);
    else if (py_field(object, name))
      py_fail(tokens, SK_ERROR_ARGUMENT, line, "the argument %s is given twice", name);
    else
      py_set_field(reader, object, name, argument.value);
  }
}

static bool is_object(const PyValue *value, UfoKind kind) {
  return value && value->type == PY_OBJECT && value->object->kind == kind;
}

static const PyValue *call(PyReader *reader, PyExpression callee, int line) {
  const char *name = callee.name ? callee.name->name : "an expression";
  PyObject *object = NULL;
  if (callee.value->type == PY_CLASS) {
    object = py_declare(reader, callee.value->kind, line);
    arguments(reader, object);
  } else if (is_object(callee.owner, UFO_PARTICLE) && strcmp(name, "anti") == 0) {
    object = py_antiparticle(reader, callee.owner->object, line);
    py_expect(&reader->tokens, ")");
  } else if (callee.value->type == PY_PURE || is_object(callee.value, UFO_FUNCTION) ||
             (callee.owner && callee.owner->type == PY_STRING))
    arguments(reader, NULL);
  else
    py_fail(&reader->tokens, SK_ERROR_ARGUMENT, line,
            "the call of %s is not understood, and a model's code is never run", name);
  return object ? py_value(reader, (PyValue){.type = PY_OBJECT, .object = object}) : &not_evaluated;
}

static PyExpression postfix(PyReader *reader) {
  PyTokens *tokens = &reader->tokens;
  const int line = tokens->token.line;
  for (PyExpression result = atom(reader);;) {
    if (py_accept(tokens, ".")) {
      result.owner = result.value;
      result.name = py_take_name(reader);
      result.value = py_attribute(reader, result.owner, result.name);
    } else if (py_accept(tokens, "("))
      result = just(call(reader, result, line));
    else if (py_accept(tokens, "[")) {
      sequence(reader, "]");
      result = just(&not_evaluated);
    } else
      return result;
  }
}

/* Takes the next token if it is one of these operators. Returns it, or 0. */
static char take_operator(PyTokens *tokens, const char *operators) {
  const PyToken token = tokens->token;
  if (token.kind != PY_MARK || token.length != 1 || !strchr(operators, *token.text))
    return 0;
  py_advance(tokens);
  return *token.text;
}

/* Every recursion of the parser passes through here. */
static PyExpression unary(PyReader *reader) {
  static const PyValue zero = {.type = PY_NUMBER, .number = 0};
  PyTokens *tokens = &reader->tokens;
  if (++reader->nesting > UFO_MOST_NESTING)
    py_fail(tokens, SK_ERROR_LIMIT, tokens->token.line, "an expression is nested more than %d deep",
            UFO_MOST_NESTING);
  const char sign = take_operator(tokens, "+-");
  PyExpression result =
      sign ? just(combine(reader, sign, &zero, unary(reader).value)) : postfix(reader);
  if (py_accept(tokens, "**"))
    result = just(combine(reader, '^', result.value, unary(reader).value));
  reader->nesting--;
  return result;
}

static PyExpression product(PyReader *reader) {
  PyExpression result = unary(reader);
  for (char operation; (operation = take_operator(&reader->tokens, "*/%"));)
    result = just(combine(reader, operation, result.value, unary(reader).value));
  return result;
}

PyExpression py_expression(PyReader *reader) {
  PyExpression result = product(reader);
  for (char operation; (operation = take_operator(&reader->tokens, "+-"));)
    result = just(combine(reader, operation, result.value, product(reader).value));
  return result;
}
