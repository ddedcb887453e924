/* The reader of UFO files, on a small model of a quark and a scalar. */
#include "fixture.h"
#include "model/ufo/values.h"
#include "support/text.h"

#include <unistd.h>

static const struct {
  const char *name, *text;
} files[] = {
    {"function_library.py",
     "import cmath\n"
     "try:\n"
     "    from .object_library import Function\n"
     "except ImportError:\n"
     "    from . import object_library\n"
     "    all_functions, Function = object_library.all_functions, object_library.Function\n"
     "sq = Function(name = 'sq', arguments = ('arg'), expression = 'arg*arg')\n"},
    {"parameters.py",
     "from object_library import all_parameters, Parameter\n"
     "ZERO = Parameter('ZERO', 'internal', 'real', '0.0', '0')\n"
     "MQ = Parameter(name = 'MQ', nature = 'external', type = 'real', value = 0.1 + 0.2,\n"
     "               texname = r'\\'', lhablock = 'Mass', lhacode = [7, 010])\n"
     "y = Parameter('y', 'internal', 'complex', '''sq(MQ)''' \\\n"
     "              \"/2\", u'y')\n"},
    {"propagators.py",
     "top = 'Mass(id)'\n"
     "S = Propagator(name = 'S', numerator = '-' + top, denominator = top + '**2')\n"},
    {"particles.py",
     "import parameters as Param\n"
     "from . import propagators as Prop\n"
     "q = Particle(pdg_code = 7, name = 'q', antiname = 'q~', spin = 2, color = 3,\n"
     "             mass = Param.MQ, width = Param.ZERO, charge = 2/3)\n"
     "qx = q.anti()\n"
     "s = Particle(35, 's', 's', 1, 8, 'MQ', 'ZERO', 's', 's', 0, propagator = Prop.S)\n"
     "q.counterterm = {(1, 0): CT.q.value}; CT.q.loop_particles = [[q]], [[s]]\n"},
    {"coupling_orders.py", "NP = CouplingOrder(name = 'NP', expansion_order = 2, hierarchy = 5)\n"
                           "QED = CouplingOrder('QED', -1, 3)\n"},
    {"couplings.py",
     "A = Coupling(name = 'A', value = 'y', order = {'QED': 1, 'NP': 2})\n"
     "B = Coupling(name = 'B', value = {-1: 'pole', 0: '2*y'}, order = {'NP': 1})\n"},
    {"lorentz.py", "L = Lorentz(name = 'L', spins = [2, 2, 1], structure = 'ProjM(2,1)')\n"
                   "R = Lorentz('R', [2, 2, 1], 'F*ProjP(2,1)', formfactors = [ForFac.F])\n"},
    {"vertices.py", "import particles as P, couplings as C\n"
                    "from lorentz import *\n"
                    "V = Vertex(name = 'V', particles = [P.qx, P.q, P.s], color = ['T(3,2,1)'], "
                    "lorentz = [R, L],\n"
                    "           couplings = {(0, 0): C.A, (0, 1): [C.A, C.B], (0, 0): C.B})\n"}};

static Arena arena;
static UfoObjects objects;
static sk_error error;

#define CHECK_TEXT(actual, expected)                                                               \
  CHECK_MESSAGE(strcmp(actual, expected) == 0, "%s is \"%s\"", #actual, actual)

static Path path_of(const char *name) {
  Path path;
  CHECK(path_format(&path, "%s/%s", fixture_path("model").text, name));
  return path;
}

static void write_file(const char *name, const char *text) {
  CHECK(folder_create(fixture_path("model").text));
  CHECK(file_write(path_of(name).text, &(Bytes){(void *)text, strlen(text)}, 1));
}

static sk_status read_model(void) {
  return ufo_objects_read(&arena, fixture_path("model").text, &objects, &error);
}

/* Writes the model with more text at the end of one file. Returns the line where that starts. */
static int write_with(const char *name, const char *more) {
  int line = 1;
  for (size_t k = 0; k < LENGTH(files); k++) {
    const bool is_chosen = strcmp(files[k].name, name) == 0;
    Text text = {.arena = &arena};
    text_add(&text, "%s%s", files[k].text, is_chosen ? more : "");
    write_file(files[k].name, text.data);
    for (const char *at = files[k].text; is_chosen && *at; at++)
      line += *at == '\n';
  }
  return line;
}

static void check_parameters(void) {
  CHECK(objects.parameters.count == 3 && objects.functions.count == 1);
  const UfoParameter mass = objects.parameters.at[1], y = objects.parameters.at[2];
  CHECK(mass.external && !mass.is_complex && !mass.origin.fault);
  CHECK_TEXT(mass.value, "0.30000000000000004");
  CHECK_TEXT(mass.block, "MASS");
  CHECK(mass.keys.count == 2 && mass.keys.at[0] == 7 && mass.keys.at[1] == 8);
  CHECK(!y.external && y.is_complex && y.origin.line == 5);
  CHECK_TEXT(y.value, "sq(MQ)/2");
  CHECK(objects.functions.at[0].arguments.count == 1);
  CHECK_TEXT(objects.functions.at[0].arguments.at[0], "arg");
  CHECK_TEXT(objects.functions.at[0].expression, "arg*arg");
}

static void check_particles(void) {
  CHECK(objects.particles.count == 3 && objects.propagators.count == 1);
  const UfoParticle anti = objects.particles.at[1], scalar = objects.particles.at[2];
  CHECK_TEXT(anti.name, "q~");
  CHECK_TEXT(anti.anti_name, "q");
  CHECK(anti.pdg == -7 && anti.spin == 2 && anti.colour == -3 && anti.charge == -2.0 / 3);
  CHECK(anti.mass == 1 && anti.width == -1 && anti.origin.line == 5 && !anti.origin.fault);
  CHECK(anti.is_propagating && !anti.is_unphysical && !anti.propagator);
  CHECK(scalar.mass == 1 && scalar.width == -1 && scalar.colour == 8 && !scalar.origin.fault);
  CHECK_TEXT(scalar.propagator, "S");
  CHECK_TEXT(objects.propagators.at[0].numerator, "-Mass(id)");
  CHECK_TEXT(objects.propagators.at[0].denominator, "Mass(id)**2");
}

static void check_interactions(void) {
  CHECK(objects.orders.count == 2 && objects.couplings.count == 2 && objects.lorentz.count == 2);
  CHECK(objects.orders.at[1].hierarchy == 3 && objects.orders.at[1].expansion_order == -1);
  const UfoCoupling a = objects.couplings.at[0];
  CHECK(a.orders.count == 2 && a.orders.at[1].order == 0 && a.orders.at[1].power == 2);
  CHECK_TEXT(objects.couplings.at[1].value, "2*y");
  CHECK(!objects.lorentz.at[0].has_form_factors && objects.lorentz.at[1].has_form_factors);
  CHECK_TEXT(objects.lorentz.at[0].structure, "ProjM(2,1)");
  CHECK(objects.vertices.count == 1);
  const UfoVertex vertex = objects.vertices.at[0];
  CHECK(!vertex.origin.fault && vertex.particles.count == 3 && vertex.lorentz.at[0] == 1);
  CHECK(memcmp(vertex.particles.at, (int[]){1, 0, 2}, 3 * sizeof(int)) == 0);
  CHECK_TEXT(vertex.colours.at[0], "T(3,2,1)");
  const UfoVertexTerm terms[] = {{0, 0, 1}, {0, 1, 0}, {0, 1, 1}};
  CHECK(vertex.terms.count == 3 && memcmp(vertex.terms.at, terms, sizeof terms) == 0);
}

static void spelling_does_not_matter(void) {
  static const struct {
    const char *start, *blank, *line_end;
  } styles[] = {{"", " ", "\n"},
                {"\xEF\xBB\xBF", " ", "\r\n"},
                {"", "\t", "\r"},
                {"", "  \t", " # caf\xC3\xA9, caf\xE9's (\n"}};
  for (size_t style = 0; style < LENGTH(styles); style++) {
    for (size_t k = 0; k < LENGTH(files); k++) {
      Text text = {.arena = &arena};
      text_add(&text, "%s", styles[style].start);
      for (const char *at = files[k].text; at[1]; at++)
        if (*at == ' ')
          text_add(&text, "%s", styles[style].blank);
        else if (*at == '\n' && (at[-1] != '\\' || !strchr(styles[style].line_end, '#')))
          text_add(&text, "%s", styles[style].line_end);
        else
          text_add_bytes(&text, at, 1);
      write_file(files[k].name, text.data);
    }
    CHECK_OK(read_model());
    check_parameters();
    check_particles();
    check_interactions();
  }
}

static void old_models_get_orders(void) {
  write_with("couplings.py", "G = Coupling('G', '1', {'QCD': 1})");
  CHECK(unlink(path_of("coupling_orders.py").text) == 0);
  CHECK_OK(read_model());
  CHECK(objects.orders.count == 3);
  CHECK_TEXT(objects.orders.at[0].name, "QED");
  for (int k = 0; k < 3; k++)
    CHECK(objects.orders.at[k].hierarchy == (k ? 1 : 2) &&
          objects.orders.at[k].expansion_order == 99);
}

static void fields_can_change_later(void) {
  write_with("particles.py",
             "def unused(a, b=1):\n  if a: return b\n"
             "s.width = Param.y\ns.propagating = False\n"
             "Particle(9, 'G+', 'G-', 1, 1, 0, 'undeclared', 'G', 'G', 1, goldstone = True)");
  CHECK_OK(read_model());
  CHECK(objects.particles.at[2].width == 2 && !objects.particles.at[2].is_propagating);
  CHECK(objects.particles.count == 5);
  const UfoParticle added = objects.particles.at[4];
  CHECK(added.pdg == -9 && added.is_unphysical && !added.origin.fault);
}

static void check_refused(const char *name, const char *more, sk_status status, const char *cause) {
  Text place = {.arena = &arena};
  text_add(&place, "%s, line %d: ", path_of(name).text, write_with(name, more));
  CHECK_FAILS(read_model(), status, place.data);
  CHECK_MESSAGE(strstr(error.message, cause), "\"%s\" lacks \"%s\"", error.message, cause);
}

static void refusals_name_file_and_line(void) {
  static const char *const cases[][3] = {
      {"vertices.py", "for p in [P.q]:\n  pass", "'for'"},
      {"vertices.py", "if True: V.color = ['1']", "'if'"},
      {"vertices.py", "del V", "'del'"},
      {"vertices.py", "all_vertices.remove(V)", "call of remove"},
      {"vertices.py", "import more_vertices", "module more_vertices"},
      {"vertices.py", "V.couplings[(0, 0)] = C.A", "can be assigned"},
      {"vertices.py", "V.color += ['1']", "expected a value"},
      {"vertices.py", "P.other.mass = 0", "can be assigned"},
      {"vertices.py", "Vertex('W', [P.other], [], [], {})", "other is not defined"},
      {"vertices.py", "Vertex('W', [C.A], [], [], {})", "class Particle"},
      {"couplings.py", "try: X = Coupling('X', '1', {})", "only imports"},
      {"couplings.py", "X = Coupling('X', '1', {}, 4)", "only 3 arguments"},
      {"couplings.py", "X = Coupling('X', name = 'Y')", "given twice"},
      {"couplings.py", "X = [Coupling(n) for n in 'ab']", "found 'for'"},
      {"lorentz.py", "X = Lorentz(name = 'X',", "end of the file"},
      {"lorentz.py", "x = '''open\n\n", "not closed"},
      {"lorentz.py", "x = 'open\n'", "not closed"},
      {"lorentz.py", "  x = 1", "indented"},
      {"parameters.py", "caf\xE9 = 1", "0xE9"}};
  for (size_t k = 0; k < LENGTH(cases); k++)
    check_refused(cases[k][0], cases[k][1], SK_ERROR_ARGUMENT, cases[k][2]);
  write_with("", "");
  CHECK(unlink(path_of("lorentz.py").text) == 0);
  CHECK_FAILS(read_model(), SK_ERROR_IO, "lorentz.py: No such file");
}

#define CHECK_FAULT(list, name, more, cause)                                                       \
  do {                                                                                             \
    const int line = write_with(name, more);                                                       \
    CHECK_OK(read_model());                                                                        \
    check_fault(objects.list.at[objects.list.count - 1].origin, name, line, cause);                \
    CHECK(!objects.list.at[0].origin.fault);                                                       \
  } while (0)

static void check_fault(UfoOrigin origin, const char *name, int line, const char *cause) {
  CHECK_MESSAGE(origin.fault && strstr(origin.fault, cause), "no fault with \"%s\"", cause);
  CHECK_TEXT(origin.file, name);
  CHECK(origin.line == line);
}

static void faults_name_file_and_line(void) {
  CHECK_FAULT(parameters, "parameters.py", "Parameter('x', 'external', 'real', 1)",
              "lhablock is missing");
  CHECK_FAULT(parameters, "parameters.py", "Parameter('x', 'internal', 'real', 1/0)", "finite");
  CHECK_FAULT(parameters, "parameters.py", "Parameter('x', 'inner', 'real', 1)", "nature");
  CHECK_FAULT(particles, "particles.py", "Particle(9, 'x', 'x', 1, 1, 'MX', 0, '', '', 0)", "mass");
  CHECK_FAULT(particles, "particles.py", "Particle(9, 'x', 'x', 1, 1, 0, 5, '', '', 0)", "width");
  CHECK_FAULT(particles, "particles.py", "Particle(9, 'x', 'x', 1, 10, 0, 0, '', '', 0)", "color");
  CHECK_FAULT(orders, "coupling_orders.py", "CouplingOrder('X', 1, 1.5)", "hierarchy");
  CHECK_FAULT(couplings, "couplings.py", "Coupling('X', '1', {'QCD': 1})", "coupling_orders.py");
  CHECK_FAULT(couplings, "couplings.py", "Coupling('X', {-1: 'y'}, {})", "finite part");
  CHECK_FAULT(couplings, "couplings.py", "Coupling('X', '%s' % 2, {})", "only Python");
  CHECK_FAULT(lorentz, "lorentz.py", "Lorentz('X', [1, 1, 1])", "structure is missing");
  CHECK_FAULT(functions, "function_library.py", "Function('f', ('x',), cmath.pi)", "expression");
  CHECK_FAULT(propagators, "propagators.py", "Propagator('X', bottom)", "bottom is not defined");
  CHECK_FAULT(vertices, "vertices.py", "Vertex('W', [P.s], ['1'], [L], {(0, 1): C.A})", "keyed");
  CHECK_FAULT(vertices, "vertices.py", "Vertex('W', [P.s], ['1'], [L], {(0, 0): C.X})",
              "X is not defined");
}

static void check_limit(const char *start, const char *repeated, int count, const char *cause) {
  Text text = {.arena = &arena};
  text_add(&text, "%s", start);
  for (int k = 0; k < count; k++)
    text_add_bytes(&text, repeated, strlen(repeated));
  check_refused("lorentz.py", text.data, SK_ERROR_LIMIT, cause);
  arena_clear(&arena);
}

static void limits_hold(void) {
  check_limit("x = ", "[", UFO_MOST_NESTING + 1, "nested");
  check_limit("x = ", "-", UFO_MOST_NESTING + 1, "nested");
  check_limit("x", "x", UFO_MOST_NAME_BYTES, "a name has");
  check_limit("x = 'a'", "; x = x + x", 40, "expand");
  check_limit("x = [1]", "; x = [x, x]", 40, "expand");
  check_limit("pass", ";pass", UFO_MOST_FILE_TOKENS / 2, "tokens");
  Text fields = {.arena = &arena};
  for (int k = 0; k < UFO_MOST_FIELDS; k++)
    text_add(&fields, "L.field%d = 1; ", k);
  check_refused("lorentz.py", fields.data, SK_ERROR_LIMIT, "fields");
  CHECK(truncate(path_of("lorentz.py").text, UFO_MOST_FILE_BYTES + 1) == 0);
  CHECK_FAILS(read_model(), SK_ERROR_LIMIT, "lorentz.py is larger than 64 MiB");
}

int main(void) {
  static jmp_buf exhausted;
  arena.exhausted = &exhausted;
  if (setjmp(exhausted))
    CHECK_MESSAGE(false, "out of memory");
  RUN(spelling_does_not_matter);
  RUN(old_models_get_orders);
  RUN(fields_can_change_later);
  RUN(refusals_name_file_and_line);
  RUN(faults_name_file_and_line);
  RUN(limits_hold);
  arena_clear(&arena);
  return 0;
}
