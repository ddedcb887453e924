#include "model/ufo/statements.h"

#include "model/ufo/expressions.h"
#include "support/text.h"

#include <string.h>

static bool is_among(const char *name, const char *const *names) {
  while (*names && strcmp(name, *names) != 0)
    names++;
  return *names != NULL;
}

/* Importing a module runs it, so one that we do not know might add vertices to the model. */
static const PyValue *module_named(PyReader *reader, const char *name, int line) {
  static const char *const mathematics[] = {"cmath", "math", NULL};
  static const char *const unread[] = {"__future__",   "os",      "re",           "six",
                                       "string",       "sys",     "numpy",        "decays",
                                       "form_factors", "running", "CT_couplings", "CT_parameters",
                                       "CT_vertices",  NULL};
  for (UfoKind kind = 0; kind < UFO_KIND_COUNT; kind++)
    if (strcmp(name, ufo_classes[kind].module) == 0)
      return py_value(reader, (PyValue){.type = PY_MODULE, .kind = kind});
  if (strcmp(name, "object_library") == 0)
    return py_value(reader, (PyValue){.type = PY_OBJECT_LIBRARY});
  if (is_among(name, mathematics))
    return py_value(reader, (PyValue){.type = PY_PURE});
  if (!is_among(name, unread))
    py_fail(&reader->tokens, SK_ERROR_ARGUMENT, line,
            "the module %s is not one of UFO's, and a model's code is never run", name);
  return py_unknown(reader, name, "is a module that is not read");
}

/* Reads `a as b, c`. These are attributes of `module`, or modules themselves if it is NULL. */
static void import_names(PyReader *reader, const PyValue *module) {
  PyTokens *tokens = &reader->tokens;
  const bool has_brackets = py_accept(tokens, "(");
  do {
    const int line = tokens->token.line;
    PySymbol *name = py_take_name(reader);
    const PyValue *value =
        module ? py_attribute(reader, module, name) : module_named(reader, name->name, line);
    if (py_accept(tokens, "as"))
      name = py_take_name(reader);
    name->values[reader->file] = value;
  } while (py_accept(tokens, ",") && tokens->token.kind == PY_WORD);
  if (has_brackets)
    py_expect(tokens, ")");
}

/* The classes need no import, so only the files that we read have names to give. */
static void import_all(PyReader *reader, const PyValue *module) {
  if (module->type != PY_MODULE || !py_expand(reader, (size_t)reader->symbols.count))
    return;
  for (int k = 0; k < reader->symbols.count; k++) {
    const PyValue **values = reader->symbols.at[k]->values;
    if (values[module->kind])
      values[reader->file] = values[module->kind];
  }
}

static void import_from(PyReader *reader) {
  PyTokens *tokens = &reader->tokens;
  const int line = tokens->token.line;
  const PyValue *module = NULL;
  if (!py_accept(tokens, ".") || !py_next_is(tokens, "import"))
    module = module_named(reader, py_take_name(reader)->name, line);
  py_expect(tokens, "import");
  if (module && py_accept(tokens, "*"))
    import_all(reader, module);
  else
    import_names(reader, module);
}

static void assign(PyReader *reader, PyExpression target, const PyValue *value, int line) {
  static const char *const for_loops_only[] = {"counterterm", "loop_particles", NULL};
  const char *name = target.name ? target.name->name : NULL;
  if (name && !target.owner)
    target.name->values[reader->file] = value;
  else if (name && target.owner->type == PY_OBJECT) {
    /* Function keeps its argument `expression` under another name. */
    const bool is_renamed = target.owner->object->kind == UFO_FUNCTION && strcmp(name, "expr") == 0;
    py_set_field(reader, target.owner->object, is_renamed ? "expression" : name, value);
  } else if (!name || !is_among(name, for_loops_only))
    py_fail(&reader->tokens, SK_ERROR_ARGUMENT, line,
            "only a variable or a field of a known object can be assigned to");
}

static void assignment_or_expression(PyReader *reader) {
  const int line = reader->tokens.token.line;
  ARRAY(PyExpression) targets = {0};
  PyExpression last = py_expression(reader);
  while (py_accept(&reader->tokens, "=")) {
    PUSH(reader->arena, targets, last);
    last = py_expression(reader);
  }
  /* A tuple needs no brackets here, as in `x.loop_particles = [[1]], [[2]]`. */
  if (py_next_is(&reader->tokens, ",")) {
    PyValue *tuple = py_value(reader, (PyValue){.type = PY_LIST, .items = {0}});
    py_append(reader, tuple, last.value);
    while (py_accept(&reader->tokens, ",") && reader->tokens.token.kind != PY_NEWLINE)
      py_append(reader, tuple, py_expression(reader).value);
    last.value = tuple;
  }
  for (int k = 0; k < targets.count; k++)
    assign(reader, targets.at[k], last.value, line);
}

static void refuse_keywords(PyTokens *tokens) {
  static const char *const keywords[] = {"assert", "class",   "del",   "elif",   "else",
                                         "exec",   "finally", "for",   "global", "if",
                                         "print",  "raise",   "while", "with"};
  for (size_t k = 0; k < sizeof keywords / sizeof *keywords; k++)
    if (py_next_is(tokens, keywords[k]))
      py_fail(tokens, SK_ERROR_ARGUMENT, tokens->token.line,
              "a statement with '%s' is not understood, and a model's code is never run",
              keywords[k]);
}

/* MadGraph's loop_sm imports by assignment: `a, b = object_library.a, object_library.b`. */
static void import_by_assignment(PyReader *reader) {
  PyTokens *tokens = &reader->tokens;
  const int line = tokens->token.line;
  ARRAY(PySymbol *) names = {0};
  do
    /* NOLINTNEXTLINE(bugprone-sizeof-expression): the items are pointers */
    PUSH(reader->arena, names, py_take_name(reader));
  while (py_accept(tokens, ","));
  for (int k = 0; k < names.count; k++) {
    const PyExpression source =
        py_accept(tokens, k ? "," : "=") ? py_expression(reader) : (PyExpression){0};
    if (source.owner && source.owner->type == PY_OBJECT_LIBRARY)
      names.at[k]->values[reader->file] = source.value;
    else
      py_fail(tokens, SK_ERROR_ARGUMENT, line, "only imports may stand under 'try' and 'except'");
  }
}

/* Under `try` and `except` we cannot tell what Python would run, so only imports may stand there.
 */
static void simple_statements(PyReader *reader, bool is_under_try) {
  PyTokens *tokens = &reader->tokens;
  do {
    refuse_keywords(tokens);
    if (py_accept(tokens, "import"))
      import_names(reader, NULL);
    else if (py_accept(tokens, "from"))
      import_from(reader);
    else if (py_accept(tokens, "pass"))
      continue;
    else if (is_under_try)
      import_by_assignment(reader);
    else
      assignment_or_expression(reader);
  } while (py_accept(tokens, ";") && tokens->token.kind != PY_NEWLINE);
  if (tokens->token.kind != PY_NEWLINE)
    py_unexpected(tokens, "the end of the statement");
  py_advance(tokens);
}

static bool is_in_block(const PyTokens *tokens) {
  return tokens->token.kind != PY_END && tokens->token.is_indented;
}

static void block_of_imports(PyReader *reader) {
  PyTokens *tokens = &reader->tokens;
  py_expect(tokens, ":");
  if (tokens->token.kind == PY_NEWLINE)
    py_advance(tokens);
  else
    simple_statements(reader, true);
  while (is_in_block(tokens))
    simple_statements(reader, true);
}

static void try_statement(PyReader *reader) {
  PyTokens *tokens = &reader->tokens;
  block_of_imports(reader);
  while (py_accept(tokens, "except")) {
    if (!py_next_is(tokens, ":"))
      py_expression(reader);
    if (py_accept(tokens, "as") || py_accept(tokens, ","))
      py_take_name(reader);
    block_of_imports(reader);
  }
}

/* A function's body does nothing until it is called, and such a call is refused. */
static void skip_definition(PyReader *reader) {
  PyTokens *tokens = &reader->tokens;
  PySymbol *name = py_take_name(reader);
  name->values[reader->file] = py_unknown(reader, name->name, "is a function written in Python");
  py_expect(tokens, "(");
  for (bool more = !py_next_is(tokens, ")"); more;
       more = py_accept(tokens, "=") || py_accept(tokens, ","))
    py_expression(reader);
  py_expect(tokens, ")");
  do {
    while (tokens->token.kind != PY_NEWLINE && tokens->token.kind != PY_END)
      py_advance(tokens);
    if (tokens->token.kind == PY_END || tokens->open_brackets != 0)
      py_fail(tokens, SK_ERROR_ARGUMENT, tokens->token.line, "the function %s is not complete",
              name->name);
    py_advance(tokens);
  } while (is_in_block(tokens));
}

sk_status py_read_file(PyReader *reader, const char *folder, UfoKind file, sk_error *error) {
  PyTokens *tokens = &reader->tokens;
  Text path = {.arena = reader->arena};
  text_add(&path, "%s/%s", folder, ufo_classes[file].file);
  reader->file = file;
  py_open(tokens, reader->arena, path.data, ufo_classes[file].is_optional, error);
  while (tokens->token.kind != PY_END) {
    if (tokens->token.is_indented)
      py_fail(tokens, SK_ERROR_ARGUMENT, tokens->token.line, "the line should not be indented");
    else if (py_accept(tokens, "try"))
      try_statement(reader);
    else if (py_accept(tokens, "def"))
      skip_definition(reader);
    else
      simple_statements(reader, false);
  }
  return tokens->status;
}
