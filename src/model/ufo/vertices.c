/* A UFO vertex is a sum of couplings times Lorentz structures times colour factors, for outgoing
 * particles, and is i times a term of the Lagrangian. Its structures and factors are multiplied
 * out, and the couplings of equal parts are added. So the Z vertex that FeynRules writes as
 * a (left) + b (left - 2 right) becomes one left-handed and one right-handed term. */
#include "model/ufo/vertices.h"

#include "model/ufo/colour.h"
#include "model/ufo/couplings.h"
#include "model/ufo/lorentz.h"

#include <complex.h>

/* It bounds the depth of a sum's formula. */
enum { MAX_VERTEX_TERMS = 1000 };

/* What the parts of a vertex must have in common to be added. It is compared as bytes. */
typedef struct {
  VertexOrders orders;
  int strong_power;
  VertexColour colour;
  LorentzForm form;
  int tensor;
} PartKey;

typedef struct {
  bool is_done;
  const char *fault;
  LorentzParts parts;
} TranslatedLorentz;

typedef struct {
  const char *fault;
  ColourTerms terms;
} TranslatedColour;

typedef struct {
  UfoTranslation *ufo;
  CouplingProbes *probes;
  TranslatedLorentz *lorentz; /* by place */
  Table colour_keys;
  ARRAY(TranslatedColour) colours;
  /* The rest is for the vertex that is being translated. */
  const UfoVertex *declared;
  FieldOrder order;
  Vertex blank; /* it has only the particles */
  Table keys;
  ARRAY(CouplingSum) sums;
} VertexTranslation;

static const UfoParticle *declared_particle(const VertexTranslation *translation, int k) {
  return &translation->ufo->objects.particles.at[translation->declared->particles.at[k]];
}

static const TranslatedLorentz *get_lorentz(VertexTranslation *translation, int place) {
  UfoTranslation *ufo = translation->ufo;
  const UfoLorentz *lorentz = &ufo->objects.lorentz.at[place];
  TranslatedLorentz *own = &translation->lorentz[place];
  sk_error cause;
  if (!own->is_done && ufo_lorentz(ufo, lorentz, &own->parts, &cause) != SK_OK)
    own->fault = ufo_fault(ufo, lorentz->origin, lorentz->name, "%s", cause.message);
  own->is_done = true;
  return own;
}

static TranslatedColour get_colour(VertexTranslation *translation, const char *text) {
  UfoTranslation *ufo = translation->ufo;
  int colours[MAX_FIELDS];
  Text key = {.arena = ufo->scratch};
  for (int k = 0; k < translation->order.count; k++) {
    colours[k] = declared_particle(translation, k)->colour;
    text_add(&key, "%d ", colours[k]);
  }
  text_add(&key, ": %s", text);
  const int number = table_intern(ufo->scratch, &translation->colour_keys, key.data, key.length);
  if (number == translation->colours.count) {
    TranslatedColour colour = {0};
    sk_error cause;
    ColourTerms terms;
    if (ufo_colour(ufo->brief, text, colours, translation->order.count, &terms, &cause) != SK_OK)
      colour.fault = arena_copy(ufo->scratch, cause.message, strlen(cause.message) + 1);
    for (int k = 0; k < terms.count; k++)
      PUSH(ufo->scratch, colour.terms, terms.at[k]);
    arena_clear(ufo->brief);
    PUSH(ufo->scratch, translation->colours, colour);
  }
  return translation->colours.at[number];
}

static CouplingSum *sum_at(VertexTranslation *translation, const PartKey *key) {
  Arena *arena = translation->ufo->scratch;
  const int number = table_intern(arena, &translation->keys, key, sizeof *key);
  if (number == translation->sums.count)
    PUSH(arena, translation->sums, (CouplingSum){0});
  return &translation->sums.at[number];
}

static bool has_spins(const VertexTranslation *translation, const UfoLorentz *lorentz) {
  bool equal = lorentz->spins.count == translation->order.count;
  for (int k = 0; k < lorentz->spins.count && equal; k++)
    equal = lorentz->spins.at[k] == declared_particle(translation, k)->spin;
  return equal;
}

/* Adds a term of the declared vertex to the sums, or returns why it cannot. */
static const char *add_term(VertexTranslation *translation, UfoVertexTerm term,
                            const ProbedCoupling *coupling) {
  UfoTranslation *ufo = translation->ufo;
  const UfoVertex *declared = translation->declared;
  const int place = declared->lorentz.at[term.lorentz];
  const UfoLorentz *structure = &ufo->objects.lorentz.at[place];
  if (structure->origin.fault)
    return ufo_fault(ufo, structure->origin, structure->name, "%s", structure->origin.fault);
  if (!has_spins(translation, structure))
    return ufo_fault(ufo, declared->origin, declared->name, "%.100s is for other spins",
                     structure->name);
  const TranslatedLorentz *lorentz = get_lorentz(translation, place);
  if (lorentz->fault)
    return lorentz->fault;
  const char *text = declared->colours.at[term.colour];
  const TranslatedColour colour = get_colour(translation, text);
  if (colour.fault)
    return ufo_fault(ufo, declared->origin, declared->name, "'%.100s': %s", text, colour.fault);
  for (int k = 0; k < colour.terms.count; k++)
    for (LorentzForm form = 0; form < LORENTZ_FORMS; form++) {
      const ColourTerm own = colour_term_renamed(colour.terms.at[k], translation->order.of_particle,
                                                 translation->order.count);
      const ComplexNumber factor = own.coefficient * lorentz->parts.coefficient[form];
      const PartKey key = {coupling->orders, coupling->strong_power, own.colour, form,
                           form == FORM_TENSOR ? lorentz->parts.tensor : 0};
      if (factor != 0)
        coupling_sum_add(ufo->kept, sum_at(translation, &key), -I * factor, &coupling->value);
    }
  return NULL;
}

/* ---- Making the model's vertices */

static void add_vertex(VertexTranslation *translation, const PartKey *key, Lorentz lorentz,
                       const CouplingSum *sum) {
  ModelBuilder *builder = translation->ufo->builder;
  Vertex vertex = translation->blank;
  vertex.lorentz = lorentz;
  vertex.tensor = key->tensor;
  vertex.colour = key->colour;
  vertex.orders = key->orders;
  Factor parts[2];
  couplings_factor(translation->probes, sum, parts);
  for (vertex.is_imaginary = 0; vertex.is_imaginary < 2; vertex.is_imaginary++) {
    vertex.coupling =
        factor_with(parts[vertex.is_imaginary], builder->model->strong_coupling, key->strong_power);
    builder_add_vertex(builder, vertex);
  }
}

static void add_sum(VertexTranslation *translation, int number) {
  const PartKey *key = translation->keys.keys.at[number].data;
  const CouplingSum sum = translation->sums.at[number];
  if (key->form > FORM_RIGHT) {
    add_vertex(translation, key,
               key->form == FORM_TENSOR    ? LORENTZ_TENSOR
               : key->form == FORM_SCALARS ? LORENTZ_SCALARS
               : key->form == FORM_VVV     ? LORENTZ_VVV
                                           : LORENTZ_VVVV + (key->form - FORM_VVVV),
               &sum);
    return;
  }
  static const Lorentz chiral[2][3] = {{LORENTZ_FFS_LEFT, LORENTZ_FFS_RIGHT, LORENTZ_SCALARS},
                                       {LORENTZ_FFV_LEFT, LORENTZ_FFV_RIGHT, LORENTZ_FFV}};
  PartKey other = *key;
  other.form = key->form == FORM_LEFT ? FORM_RIGHT : FORM_LEFT;
  const bool has_both = coupling_sums_equal(&sum, sum_at(translation, &other));
  if (!has_both || key->form == FORM_LEFT)
    add_vertex(translation, key, chiral[translation->order.vectors][has_both ? 2 : key->form],
               &sum);
}

/* The vertex stands in the diagrams for what could not be translated, so that they are refused. */
static void add_faulty(const VertexTranslation *translation, const char *fault,
                       VertexOrders orders) {
  Vertex vertex = translation->blank;
  vertex.coupling = factor_fraction(1, 1);
  vertex.colour = colour_of_string(COLOUR_GENERAL, "");
  vertex.orders = orders;
  vertex.fault = builder_add_fault(translation->ufo->builder, fault);
  builder_add_vertex(translation->ufo->builder, vertex);
}

/* Fermions that one vertex joins belong to one family. */
static void join_families(const VertexTranslation *translation) {
  ModelBuilder *builder = translation->ufo->builder;
  const int *particle = translation->blank.particle;
  const int to = builder->particles.at[particle[0]].family;
  const int from = builder->particles.at[particle[1]].family;
  for (int id = 0; id < builder->particles.count && translation->order.fermions == 2; id++)
    if (builder->particles.at[id].family == from)
      builder->particles.at[id].family = to;
}

static void translate_vertex(VertexTranslation *translation) {
  UfoTranslation *ufo = translation->ufo;
  const UfoVertex *declared = translation->declared;
  const int count = declared->particles.count;
  int spins[MAX_FIELDS];
  const char *fault = NULL;
  for (int k = 0; k < count; k++) {
    spins[k] = declared_particle(translation, k)->spin;
    fault = fault ? fault : ufo->particle_faults[declared->particles.at[k]];
  }
  translation->order = field_order((Integers){spins, count, count});
  translation->blank = (Vertex){.fields = count, .is_rule = 1};
  for (int k = 0; k < count; k++)
    translation->blank.particle[translation->order.of_particle[k]] =
        ufo->builder->particles.at[ufo->particle_ids[declared->particles.at[k]]].antiparticle;
  if (declared->origin.fault || declared->terms.count > MAX_VERTEX_TERMS) {
    add_faulty(translation,
               ufo_fault(ufo, declared->origin, declared->name, "%s",
                         declared->origin.fault ? declared->origin.fault : "it has too many terms"),
               (VertexOrders){0});
    return;
  }
  translation->keys = (Table){0};
  translation->sums.count = 0;
  for (int k = 0; k < declared->terms.count; k++) {
    const UfoVertexTerm term = declared->terms.at[k];
    const ProbedCoupling *coupling = couplings_get(translation->probes, term.coupling);
    if (coupling->is_zero)
      continue;
    const char *own = fault             ? fault
                      : coupling->fault ? coupling->fault
                                        : add_term(translation, term, coupling);
    if (own)
      add_faulty(translation, own, coupling->orders);
  }
  for (int number = 0, sums = translation->sums.count; number < sums; number++)
    add_sum(translation, number);
  if (translation->sums.count)
    join_families(translation);
}

/* ---- All vertices */

static bool is_physical(const UfoTranslation *ufo, const UfoVertex *vertex) {
  for (int k = 0; k < vertex->particles.count; k++)
    if (ufo->particle_ids[vertex->particles.at[k]] == NO_PARTICLE)
      return false;
  return true;
}

static bool vanishes(CouplingProbes *probes, const UfoVertex *vertex) {
  bool zero = !vertex->origin.fault;
  for (int k = 0; k < vertex->terms.count && zero; k++)
    zero = couplings_get(probes, vertex->terms.at[k].coupling)->is_zero;
  return zero;
}

/* Some models state no charges, or none in thirds. Then no process is refused for its charge. */
static void check_charges(const UfoTranslation *ufo, CouplingProbes *probes) {
  ModelBuilder *builder = ufo->builder;
  bool conserved = true;
  for (int k = 0; k < ufo->objects.vertices.count; k++) {
    const UfoVertex *vertex = &ufo->objects.vertices.at[k];
    if (!is_physical(ufo, vertex))
      continue;
    int balance = 0;
    for (int i = 0; i < vertex->particles.count; i++)
      balance += builder->particles.at[ufo->particle_ids[vertex->particles.at[i]]]
                     .charges[ELECTRIC_CHARGE];
    conserved &= !balance || vanishes(probes, vertex);
  }
  builder->model->charge_names[ELECTRIC_CHARGE] = "electric charge";
  for (int id = 0; id < builder->particles.count && !conserved; id++)
    builder->particles.at[id].charges[ELECTRIC_CHARGE] = 0;
}

sk_status ufo_add_vertices(UfoTranslation *ufo, sk_error *error) {
  ModelBuilder *builder = ufo->builder;
  VertexTranslation translation = {
      .ufo = ufo,
      .probes = couplings_probe(ufo),
      .lorentz = NEW(ufo->scratch, TranslatedLorentz, ufo->objects.lorentz.count)};
  TRY(builder->status);
  check_charges(ufo, translation.probes);
  for (int k = 0; k < ufo->objects.vertices.count && builder->status == SK_OK; k++) {
    const UfoVertex *vertex = translation.declared = &ufo->objects.vertices.at[k];
    const int count = vertex->particles.count;
    if (!is_physical(ufo, vertex) || vanishes(translation.probes, vertex))
      continue;
    if (count < 3)
      return FAIL(error, SK_ERROR_ARGUMENT, "%s",
                  ufo_fault(ufo, vertex->origin, vertex->name,
                            "vertices of fewer than three particles are not supported"));
    int *left_out = &builder->model->left_out_fields;
    if (count > MAX_FIELDS)
      *left_out = *left_out ? smaller(*left_out, count) : count;
    else
      translate_vertex(&translation);
  }
  return builder->status;
}
