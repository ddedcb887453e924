/* Reads all the files first, since a later one may change a field, and then checks each object's
 * fields and copies them to the plain structs. */
#include "model/ufo/objects.h"

#include "model/ufo/fields.h"
#include "model/ufo/statements.h"
#include "support/error.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { UNLIMITED_EXPANSION = 99 };

/* Finds an object's place by its name. */
typedef struct {
  Table names;
  Integers places;
} NameIndex;

typedef struct {
  Arena *arena;
  PyReader reader;
  UfoObjects *objects;
  NameIndex parameters, particles, orders;
  bool infers_orders;
} Conversion;

/* The name's place, which is -1 until it is set. */
static int *place_of(Arena *arena, NameIndex *index, const char *name) {
  const int number = table_intern(arena, &index->names, name, strlen(name));
  if (number == index->places.count)
    PUSH(arena, index->places, -1);
  return &index->places.at[number];
}

static const char *name_of(Arena *arena, PyObject *object) {
  return ufo_field_string(ufo_field(arena, object, "name"));
}

/* Whether the field is the word `yes`. Otherwise it must be `no`. */
static bool is_first_word(UfoField field, const char *yes, const char *no, const char *wanted) {
  const char *word = ufo_field_string(field);
  if (strcasecmp(word, yes) != 0 && strcasecmp(word, no) != 0)
    ufo_field_fault(field, wanted);
  return strcasecmp(word, yes) == 0;
}

static const char *in_capitals(Arena *arena, const char *text) {
  char *copy = arena_copy(arena, text, strlen(text) + 1);
  for (char *at = copy; *at; at++)
    *at = (char)toupper((unsigned char)*at);
  return copy;
}

static void add_function(Conversion *conversion, PyObject *object) {
  Arena *arena = conversion->arena;
  UfoFunction function = {.name = name_of(arena, object)};
  function.expression = ufo_field_formula(ufo_field(arena, object, "expression"));
  const UfoField arguments = ufo_field(arena, object, "arguments");
  /* FeynRules writes ('z') for the tuple ('z',). */
  if (ufo_field_is(arguments, PY_STRING))
    PUSH(arena, function.arguments, ufo_field_string(arguments));
  else
    for (int k = 0; k < ufo_field_count(arguments, PY_LIST); k++)
      PUSH(arena, function.arguments, ufo_field_string(ufo_field_item(arguments, k)));
  function.origin = object->origin;
  PUSH(arena, conversion->objects->functions, function);
}

static void add_parameter(Conversion *conversion, PyObject *object) {
  Arena *arena = conversion->arena;
  UfoParameter parameter = {.name = name_of(arena, object)};
  parameter.external = is_first_word(ufo_field(arena, object, "nature"), "external", "internal",
                                     "'external' or 'internal'");
  parameter.is_complex =
      is_first_word(ufo_field(arena, object, "type"), "complex", "real", "'real' or 'complex'");
  parameter.value = ufo_field_formula(ufo_field(arena, object, "value"));
  if (parameter.external) {
    parameter.block = in_capitals(arena, ufo_field_string(ufo_field(arena, object, "lhablock")));
    parameter.keys = ufo_field_integers(ufo_field(arena, object, "lhacode"));
  }
  parameter.origin = object->origin;
  *place_of(arena, &conversion->parameters, parameter.name) = object->index;
  PUSH(arena, conversion->objects->parameters, parameter);
}

static void add_propagator(Conversion *conversion, PyObject *object) {
  static const char breit_wigner[] =
      "P('mu', id) * P('mu', id) - Mass(id) * Mass(id) + complex(0,1) * Mass(id) * Width(id)";
  Arena *arena = conversion->arena;
  UfoPropagator propagator = {.name = name_of(arena, object)};
  propagator.numerator = ufo_field_formula(ufo_field(arena, object, "numerator"));
  const UfoField denominator = ufo_field(arena, object, "denominator");
  propagator.denominator = denominator.value ? ufo_field_formula(denominator) : breit_wigner;
  propagator.origin = object->origin;
  PUSH(arena, conversion->objects->propagators, propagator);
}

/* A mass or a width is a parameter, or in old models its name. The one named ZERO gives -1. */
static int mass_or_width(Conversion *conversion, UfoField field) {
  if (ufo_field_is(field, PY_NUMBER) && field.value->number == 0)
    return -1;
  if (!ufo_field_is(field, PY_STRING)) {
    const int place = ufo_field_reference(field, UFO_PARAMETER);
    return place < 0 || strcasecmp(conversion->objects->parameters.at[place].name, "ZERO") == 0
               ? -1
               : place;
  }
  if (strcasecmp(field.value->text, "ZERO") == 0)
    return -1;
  const int place = *place_of(conversion->arena, &conversion->parameters, field.value->text);
  if (place < 0)
    ufo_field_fault(field, "the name of a parameter");
  return place;
}

/* The entry 0 of a list or a dict, or the field itself if it is neither. */
static UfoField entry_zero(UfoField field, const char *wanted) {
  if (ufo_field_is(field, PY_LIST) && field.value->items.count > 0)
    return ufo_field_item(field, 0);
  if (!ufo_field_is(field, PY_DICT))
    return field;
  for (int k = 0; k < field.value->items.count; k += 2) {
    const UfoField key = ufo_field_item(field, k);
    if (ufo_field_is(key, PY_NUMBER) && key.value->number == 0)
      return ufo_field_item(field, k + 1);
  }
  ufo_field_fault(field, wanted);
  return field;
}

static const char *propagator_name(const Conversion *conversion, UfoField field) {
  if (!field.value)
    return NULL;
  const int place =
      ufo_field_reference(entry_zero(field, "given for the unitary gauge, key 0"), UFO_PROPAGATOR);
  return place < 0 ? NULL : conversion->objects->propagators.at[place].name;
}

static bool is_ghost_or_goldstone(Arena *arena, PyObject *object) {
  static const char *const flags[] = {"GhostNumber", "goldstone", "goldstoneboson",
                                      "GoldstoneBoson"};
  for (size_t k = 0; k < sizeof flags / sizeof *flags; k++)
    if (ufo_field_flag(ufo_field(arena, object, flags[k]), false))
      return true;
  return false;
}

static void add_particle(Conversion *conversion, PyObject *object) {
  Arena *arena = conversion->arena;
  UfoParticle particle = {.name = name_of(arena, object)};
  particle.anti_name = ufo_field_string(ufo_field(arena, object, "antiname"));
  particle.pdg = ufo_field_integer(ufo_field(arena, object, "pdg_code"));
  particle.spin = ufo_field_integer(ufo_field(arena, object, "spin"));
  const UfoField colour = ufo_field(arena, object, "color");
  particle.colour = ufo_field_integer(colour);
  if (particle.colour != 1 && particle.colour != 8 && abs(particle.colour) != 3 &&
      abs(particle.colour) != 6)
    ufo_field_fault(colour, "1, 3, -3, 6, -6 or 8");
  particle.charge = ufo_field_number(ufo_field(arena, object, "charge"));
  particle.is_unphysical = particle.spin < 0 || is_ghost_or_goldstone(arena, object);
  particle.mass = mass_or_width(conversion, ufo_field(arena, object, "mass"));
  /* Old FeynRules gives ghosts and Goldstone bosons widths that it never declares. */
  particle.width =
      particle.is_unphysical ? -1 : mass_or_width(conversion, ufo_field(arena, object, "width"));
  particle.is_propagating = ufo_field_flag(ufo_field(arena, object, "propagating"), true);
  particle.propagator = propagator_name(conversion, ufo_field(arena, object, "propagator"));
  particle.origin = object->origin;
  *place_of(arena, &conversion->particles, particle.name) = object->index;
  PUSH(arena, conversion->objects->particles, particle);
}

/* A file need not declare an antiparticle that none of its vertices names. */
static void add_missing_antiparticles(Conversion *conversion) {
  const int declared = conversion->objects->particles.count;
  for (int k = 0; k < declared; k++) {
    const UfoParticle particle = conversion->objects->particles.at[k];
    if (!*particle.anti_name ||
        *place_of(conversion->arena, &conversion->particles, particle.anti_name) >= 0)
      continue;
    PyObject *anti = py_antiparticle(
        &conversion->reader, conversion->reader.objects[UFO_PARTICLE].at[k], particle.origin.line);
    anti->origin = particle.origin;
    add_particle(conversion, anti);
  }
}

static void add_order(Conversion *conversion, PyObject *object) {
  Arena *arena = conversion->arena;
  UfoOrder order = {.name = name_of(arena, object)};
  order.hierarchy = ufo_field_integer(ufo_field(arena, object, "hierarchy"));
  order.expansion_order = ufo_field_integer(ufo_field(arena, object, "expansion_order"));
  order.origin = object->origin;
  *place_of(arena, &conversion->orders, order.name) = object->index;
  PUSH(arena, conversion->objects->orders, order);
}

static int order_named(Conversion *conversion, UfoField key) {
  const char *name = ufo_field_string(key);
  int *place = place_of(conversion->arena, &conversion->orders, name);
  if (*place < 0 && *name && conversion->infers_orders) {
    const UfoOrigin origin = {.file = key.object->origin.file, .line = key.object->origin.line};
    *place = conversion->objects->orders.count;
    PUSH(conversion->arena, conversion->objects->orders,
         (UfoOrder){origin, name, strcmp(name, "QED") == 0 ? 2 : 1, UNLIMITED_EXPANSION});
  }
  if (*place < 0)
    ufo_field_fault(key, "among those of coupling_orders.py");
  return *place;
}

static void add_coupling(Conversion *conversion, PyObject *object) {
  Arena *arena = conversion->arena;
  UfoCoupling coupling = {.name = name_of(arena, object)};
  /* A model for NLO may give a Laurent series in the regulator, of which trees need the constant.
   */
  const UfoField value = ufo_field(arena, object, "value");
  coupling.value = ufo_field_formula(ufo_field_is(value, PY_DICT)
                                         ? entry_zero(value, "a series with a finite part, key 0")
                                         : value);
  const UfoField orders = ufo_field(arena, object, "order");
  for (int k = 0; k < ufo_field_count(orders, PY_DICT); k += 2) {
    const int order = order_named(conversion, ufo_field_item(orders, k));
    const int power = ufo_field_integer(ufo_field_item(orders, k + 1));
    if (order >= 0)
      PUSH(arena, coupling.orders, (UfoOrderPower){order, power});
  }
  coupling.origin = object->origin;
  PUSH(arena, conversion->objects->couplings, coupling);
}

static void add_lorentz(Conversion *conversion, PyObject *object) {
  Arena *arena = conversion->arena;
  UfoLorentz lorentz = {.name = name_of(arena, object)};
  lorentz.spins = ufo_field_integers(ufo_field(arena, object, "spins"));
  lorentz.structure = ufo_field_formula(ufo_field(arena, object, "structure"));
  const PyValue *factors = py_field(object, "formfactors");
  lorentz.has_form_factors = factors && (factors->type != PY_LIST || factors->items.count > 0);
  lorentz.origin = object->origin;
  PUSH(arena, conversion->objects->lorentz, lorentz);
}

/* One entry of a vertex's couplings. A list of couplings gives a term for each. */
static void add_terms(UfoVertex *vertex, UfoField key, UfoField couplings) {
  const Integers pair = ufo_field_integers(key);
  if (pair.count != 2 || pair.at[0] < 0 || pair.at[0] >= vertex->colours.count || pair.at[1] < 0 ||
      pair.at[1] >= vertex->lorentz.count) {
    ufo_field_fault(key, "keyed by places in its lists color and lorentz");
    return;
  }
  const bool is_list = ufo_field_is(couplings, PY_LIST);
  for (int k = 0; k < (is_list ? couplings.value->items.count : 1); k++) {
    const int coupling =
        ufo_field_reference(is_list ? ufo_field_item(couplings, k) : couplings, UFO_COUPLING);
    if (coupling >= 0)
      PUSH(key.arena, vertex->terms, (UfoVertexTerm){pair.at[0], pair.at[1], coupling});
  }
}

static sk_status add_vertex(Conversion *conversion, PyObject *object, const char *folder,
                            sk_error *error) {
  Arena *arena = conversion->arena;
  const UfoField particles = ufo_field(arena, object, "particles");
  UfoVertex vertex = {.particles = ufo_field_references(particles, UFO_PARTICLE)};
  if (object->origin.fault)
    return FAIL(error, SK_ERROR_ARGUMENT,
                "%s/%s, line %d: this vertex could belong to any process, as %s", folder,
                object->origin.file, object->origin.line, object->origin.fault);
  vertex.name = name_of(arena, object);
  vertex.lorentz = ufo_field_references(ufo_field(arena, object, "lorentz"), UFO_LORENTZ);
  const UfoField colours = ufo_field(arena, object, "color");
  for (int k = 0; k < ufo_field_count(colours, PY_LIST); k++)
    PUSH(arena, vertex.colours, ufo_field_formula(ufo_field_item(colours, k)));
  const UfoField couplings = ufo_field(arena, object, "couplings");
  for (int k = 0; k < ufo_field_count(couplings, PY_DICT); k += 2)
    add_terms(&vertex, ufo_field_item(couplings, k), ufo_field_item(couplings, k + 1));
  vertex.origin = object->origin;
  PUSH(arena, conversion->objects->vertices, vertex);
  return SK_OK;
}

static void add_each(Conversion *conversion, UfoKind kind, void (*add)(Conversion *, PyObject *)) {
  for (int k = 0; k < conversion->reader.objects[kind].count; k++)
    add(conversion, conversion->reader.objects[kind].at[k]);
}

sk_status ufo_objects_read(Arena *arena, const char *folder, UfoObjects *objects, sk_error *error) {
  *objects = (UfoObjects){0};
  Conversion conversion = {.arena = arena, .reader = {.arena = arena}, .objects = objects};
  PyReader *reader = &conversion.reader;
  for (UfoKind file = 0; file < UFO_KIND_COUNT; file++)
    TRY(py_read_file(reader, folder, file, error));
  conversion.infers_orders = reader->objects[UFO_ORDER].count == 0;
  add_each(&conversion, UFO_FUNCTION, add_function);
  add_each(&conversion, UFO_PARAMETER, add_parameter);
  add_each(&conversion, UFO_PROPAGATOR, add_propagator);
  add_each(&conversion, UFO_PARTICLE, add_particle);
  add_missing_antiparticles(&conversion);
  add_each(&conversion, UFO_ORDER, add_order);
  add_each(&conversion, UFO_COUPLING, add_coupling);
  add_each(&conversion, UFO_LORENTZ, add_lorentz);
  for (int k = 0; k < reader->objects[UFO_VERTEX].count; k++)
    TRY(add_vertex(&conversion, reader->objects[UFO_VERTEX].at[k], folder, error));
  return reader->tokens.status;
}
