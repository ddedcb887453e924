/* Collects the parts of a model, checks that they are consistent, and computes its digest. */
#include "model/builder.h"

#include "support/error.h"
#include "support/hash.h"
#include "support/legs.h"

#include <stdlib.h>

#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
#define WORD LETTERS "0123456789_"

/* Records a fault unless there is one already, since later faults may only follow from the
 * first. */
#define REFUSE(builder, code, ...)                                                                 \
  do {                                                                                             \
    if ((builder)->status == SK_OK)                                                                \
      (builder)->status = FAIL((builder)->error, code, __VA_ARGS__);                               \
  } while (0)

/* Names reach generated source and event files, so they hold only harmless characters. */
static void check_long_name(ModelBuilder *builder, const char *name, const char *allowed,
                            size_t bytes) {
  if (!*name || name[strspn(name, allowed)] || strlen(name) >= bytes)
    REFUSE(builder, SK_ERROR_ARGUMENT, "the model cannot have the name '%.100s'", name);
}

static void check_name(ModelBuilder *builder, const char *name, const char *allowed) {
  check_long_name(builder, name, allowed, MAX_NAME_BYTES);
}

/* ---- Parameters */

static ParameterId add_parameter(ModelBuilder *builder, Parameter parameter) {
  Arena *arena = &builder->model->memory;
  check_name(builder, parameter.name, WORD);
  for (ParameterId id = 0; id < builder->parameters.count; id++)
    if (strcmp(builder->parameters.at[id].name, parameter.name) == 0)
      REFUSE(builder, SK_ERROR_ARGUMENT, "the model has two parameters %.100s", parameter.name);
  if (builder->parameters.count == MAX_PARAMETERS) {
    REFUSE(builder, SK_ERROR_LIMIT, "the model has more than %d parameters", MAX_PARAMETERS);
    return 0;
  }
  if (!parameter.formula)
    parameter_set_add(&parameter.inputs, builder->parameters.count);
  parameter.magnitude = builder->parameters.count;
  PUSH(arena, builder->parameters, parameter);
  return builder->parameters.count - 1;
}

ParameterId builder_add_input(ModelBuilder *builder, Parameter input) {
  if (builder->model->input_count++ < builder->parameters.count)
    REFUSE(builder, SK_ERROR_ARGUMENT, "the input %.100s follows a derived parameter", input.name);
  if (!input.place.block || input.place.key_count < 1 || input.place.key_count > MAX_CARD_KEYS)
    REFUSE(builder, SK_ERROR_ARGUMENT, "the input %.100s has no place in a card", input.name);
  return add_parameter(builder, input);
}

static void find_inputs(const ModelBuilder *builder, Parameter *derived) {
  ParameterSet named = {0};
  formula_parameters(derived->formula, &named);
  for (ParameterId id = -1; parameter_set_next(&named, &id);)
    parameter_set_add_all(&derived->inputs, &builder->parameters.at[id].inputs);
}

ParameterId builder_add_formula(ModelBuilder *builder, Parameter derived) {
  find_inputs(builder, &derived);
  return add_parameter(builder, derived);
}

static sk_status resolve_parameter(void *context, const char *name, const Formula *const *arguments,
                                   int count, const Formula **formula, sk_error *error) {
  (void)count, (void)error;
  ModelBuilder *builder = context;
  const ParameterId id = arguments ? PARAMETER_NONE : builder_find_parameter(builder, name);
  *formula = id == PARAMETER_NONE ? NULL : formula_parameter(&builder->model->memory, id);
  return SK_OK;
}

const Formula *builder_formula(ModelBuilder *builder, const char *text) {
  Arena *arena = &builder->model->memory;
  Expression expression;
  const Formula *formula = NULL;
  if (builder->status == SK_OK)
    builder->status = expression_parse(arena, text, &expression, builder->error);
  if (builder->status == SK_OK)
    builder->status = formula_of_expression(arena, &expression, resolve_parameter, builder,
                                            &formula, builder->error);
  return builder->status == SK_OK ? formula : formula_number(arena, 0);
}

ParameterId builder_add_derived(ModelBuilder *builder, Parameter derived, const char *formula) {
  derived.formula = builder_formula(builder, formula);
  return builder->status == SK_OK ? builder_add_formula(builder, derived) : 0;
}

ParameterId builder_add_coupling(ModelBuilder *builder, const char *name, const Formula *formula) {
  check_name(builder, name, WORD);
  if (builder->couplings.count == MAX_COUPLINGS) {
    REFUSE(builder, SK_ERROR_LIMIT, "the model has more than %d couplings", MAX_COUPLINGS);
    return FIRST_COUPLING;
  }
  Parameter coupling = {.name = name, .formula = formula, .hidden = true};
  find_inputs(builder, &coupling);
  PUSH(&builder->model->memory, builder->couplings, coupling);
  return FIRST_COUPLING + builder->couplings.count - 1;
}

ParameterId builder_find_parameter(const ModelBuilder *builder, const char *name) {
  for (ParameterId id = 0; id < builder->parameters.count && name; id++)
    if (strcmp(builder->parameters.at[id].name, name) == 0)
      return id;
  return PARAMETER_NONE;
}

ParameterId builder_parameter(ModelBuilder *builder, const char *name) {
  const ParameterId id = builder_find_parameter(builder, name);
  if (!name || id != PARAMETER_NONE)
    return id;
  REFUSE(builder, SK_ERROR_ARGUMENT, "the model has no parameter %.100s", name);
  return 0;
}

/* ---- Particles */

static void add_particle(ModelBuilder *builder, Particle particle) {
  check_name(builder, particle.name, WORD "+-~");
  for (int id = 0; id < builder->particles.count; id++) {
    if (builder->particles.at[id].pdg == particle.pdg)
      REFUSE(builder, SK_ERROR_ARGUMENT, "two particles have the PDG code %d", particle.pdg);
    if (strcmp(builder->particles.at[id].name, particle.name) == 0)
      REFUSE(builder, SK_ERROR_ARGUMENT, "two particles have the name %.100s", particle.name);
  }
  if (builder->particles.count == MAX_PARTICLES)
    REFUSE(builder, SK_ERROR_LIMIT, "the model has more than %d particles", MAX_PARTICLES);
  particle.counterpart = builder->particles.count;
  PUSH(&builder->model->memory, builder->particles, particle);
}

int builder_add_particle(ModelBuilder *builder, Particle particle, const char *anti_name) {
  const int id = builder->particles.count;
  particle.antiparticle = id + (anti_name != NULL);
  add_particle(builder, particle);
  if (!anti_name)
    return id;
  particle.name = anti_name;
  particle.pdg = -particle.pdg;
  particle.antiparticle = id;
  particle.spin = spin_conjugate(particle.spin);
  particle.anticolour = particle.colours % 3 == 0 && !particle.anticolour;
  for (int k = 0; k < MAX_CHARGES; k++)
    particle.charges[k] = -particle.charges[k];
  add_particle(builder, particle);
  return id;
}

int builder_particle(ModelBuilder *builder, const char *name) {
  for (int id = 0; id < builder->particles.count; id++)
    if (strcmp(builder->particles.at[id].name, name) == 0)
      return id;
  REFUSE(builder, SK_ERROR_ARGUMENT, "the model has no particle %.100s", name);
  return 0;
}

void builder_pair(ModelBuilder *builder, int first, int second) {
  Particle *a = &builder->particles.at[first], *b = &builder->particles.at[second];
  a->counterpart = second;
  b->counterpart = first;
  builder->particles.at[a->antiparticle].counterpart = b->antiparticle;
  builder->particles.at[b->antiparticle].counterpart = a->antiparticle;
}

void builder_add_label(ModelBuilder *builder, const char *name, bool partons,
                       const char *const *names) {
  check_name(builder, name, WORD "+-~");
  if (builder->labels.count == MAX_MODEL_LABELS)
    REFUSE(builder, SK_ERROR_LIMIT, "the model has more than %d labels", MAX_MODEL_LABELS);
  ModelLabel label = {.name = name, .partons = partons};
  for (; *names && builder->status == SK_OK; names++)
    particle_set_add(&label.particles, builder_particle(builder, *names));
  PUSH(&builder->model->memory, builder->labels, label);
}

/* ---- Vertices */

int builder_add_order(ModelBuilder *builder, CouplingOrder order) {
  check_name(builder, order.name, WORD);
  if (builder->orders.count == INT16_MAX)
    REFUSE(builder, SK_ERROR_LIMIT, "the model has more than %d coupling orders", INT16_MAX);
  PUSH(&builder->model->memory, builder->orders, order);
  return builder->orders.count - 1;
}

int builder_add_tensor(ModelBuilder *builder, Tensor tensor) {
  PUSH(&builder->model->memory, builder->tensors, tensor);
  return builder->tensors.count - 1;
}

int builder_add_fault(ModelBuilder *builder, const char *reason) {
  if (!builder->faults.count)
    PUSH(&builder->model->memory, builder->faults, "");
  PUSH(&builder->model->memory, builder->faults, reason);
  return builder->faults.count - 1;
}

VertexColour colour_of_string(ColourKind kind, const char *fields) {
  VertexColour colour = {kind, flow_empty()};
  for (; fields[0] && fields[1]; fields++)
    colour.flow.next[fields[0] - '0'] = (signed char)(fields[1] - '0');
  return colour;
}

void builder_add_vertex(ModelBuilder *builder, Vertex vertex) {
  int balance[MAX_CHARGES] = {0};
  for (int field = 0; field < vertex.fields; field++) {
    const Particle *particle = &builder->particles.at[vertex.particle[field]];
    vertex.spin[field] = !spin_is_fermion(particle->spin) ? particle->spin
                         : field % 2                      ? SPIN_COLUMN
                                                          : SPIN_ROW;
    vertex.colours[field] = particle->colours;
    for (int k = 0; k < MAX_CHARGES; k++)
      balance[k] += particle->charges[k];
  }
  for (int k = 0; k < MAX_CHARGES; k++)
    if (balance[k])
      REFUSE(builder, SK_ERROR_ARGUMENT, "a vertex of %s and %s does not conserve charge number %d",
             builder->particles.at[vertex.particle[0]].name,
             builder->particles.at[vertex.particle[1]].name, k);
  if (vertex.coupling.numerator)
    PUSH(&builder->model->memory, builder->vertices, vertex);
}

/* ---- Finishing */

/* Whether a Factor has room for all parameters that the planner can multiply together. The largest
 * product is the couplings of one diagram divided by those of another, times a power of the model's
 * unit. A diagram of eight legs has at most six vertices, and the strong coupling is counted once
 * for all of them. A larger process that finds no room is refused when it is planned. */
static bool couplings_fit_a_factor(const Model *model) {
  ParameterSet used = parameter_set_of(model->unit);
  int most = 0, distinct = model->coupling_count;
  for (const Vertex *v = model->vertices; v < model->vertices + model->vertex_count; v++) {
    const int length = factor_length(&v->coupling);
    most = larger(most, length - (model_strong_power(model, &v->coupling) != 0));
    for (int k = 0; k < length; k++)
      if (v->coupling.parameter[k] < FIRST_COUPLING)
        parameter_set_add(&used, v->coupling.parameter[k]);
  }
  for (ParameterId id = -1; parameter_set_next(&used, &id);)
    distinct++;
  return smaller(distinct, 2 * 6 * most + 2) <= FACTOR_PARAMETERS;
}

/* The digest enters the keys of cached kernels and tunings. It leaves out default values and
 * formulas, which change a kernel's arguments but not its code. */
static uint64_t find_digest(const Model *model) {
  uint64_t hash = hash_bytes(0, model->vertices, sizeof(Vertex) * (size_t)model->vertex_count);
  for (const Particle *p = model->particles; p < model->particles + model->particle_count; p++) {
    const int traits[] = {p->antiparticle, p->spin,   p->colours, p->anticolour,
                          p->role,         p->family, p->mass,    p->width};
    hash = hash_bytes(hash, traits, sizeof traits);
    if (p->propagator)
      hash = hash_pair(hash, p->propagator->digest);
  }
  if (model_has_complex_masses(model))
    hash = hash_pair(hash, model->base->digest);
  for (ParameterId id = 0; id < model->parameter_count; id++)
    hash = hash_pair(hash_pair(hash, (uint64_t)model->parameters[id].dimension),
                     (uint64_t)model->parameters[id].magnitude);
  for (int k = 0; k < model->tensor_count; k++)
    for (int t = 0; t < model->tensors[k].term_count; t++) {
      const TensorTerm *term = &model->tensors[k].terms[t];
      const double numbers[] = {(double)term->real, (double)term->imaginary, t};
      hash = hash_bytes(hash_bytes(hash, numbers, sizeof numbers), &term->product,
                        sizeof term->product);
    }
  for (int k = 0; k < model->order_count; k++)
    hash = hash_pair(hash, (uint64_t)model->orders[k].hierarchy);
  return hash_pair(hash_pair(hash, (uint64_t)model->strong_coupling), (uint64_t)model->unit);
}

/* Loops add a list's length to its address, which C forbids for NULL even if the list is empty. */
static void *never_null(Model *model, void *list) {
  return list ? list : arena_allocate(&model->memory, 1);
}

static sk_status run_description(ModelBuilder *builder, void (*describe)(ModelBuilder *)) {
  Model *model = builder->model;
  if (setjmp(*model->memory.exhausted))
    return FAIL(builder->error, SK_ERROR_MEMORY, "out of memory");
  describe(builder);
  TRY(builder->status);
  check_long_name(builder, model->name, WORD "-.", MAX_MODEL_NAME_BYTES);
  TRY(builder->status);
  model->orders = never_null(model, builder->orders.at);
  model->order_count = builder->orders.count;
  model->couplings = never_null(model, builder->couplings.at);
  model->coupling_count = builder->couplings.count;
  model->tensors = never_null(model, builder->tensors.at);
  model->tensor_count = builder->tensors.count;
  model->faults = builder->faults.at;
  model->particles = never_null(model, builder->particles.at);
  model->particle_count = builder->particles.count;
  model->parameters = never_null(model, builder->parameters.at);
  model->parameter_count = builder->parameters.count;
  model->vertices = never_null(model, builder->vertices.at);
  model->vertex_count = builder->vertices.count;
  model->labels = never_null(model, builder->labels.at);
  model->label_count = builder->labels.count;
  if (!couplings_fit_a_factor(model))
    return FAIL(builder->error, SK_ERROR_LIMIT,
                "the couplings of one diagram of %s could have more than %d parameters",
                model->name, FACTOR_PARAMETERS);
  model->digest = find_digest(model);
  return SK_OK;
}

sk_status model_build(void (*describe)(ModelBuilder *), void *context, const Model **model,
                      sk_error *error) {
  Model *built = calloc(1, sizeof *built);
  if (!built)
    return FAIL(error, SK_ERROR_MEMORY, "out of memory");
  jmp_buf exhausted;
  built->memory.exhausted = &exhausted;
  built->unit = PARAMETER_NONE;
  atomic_init(&built->owners, 1);
  ModelBuilder builder = {.model = built, .context = context, .error = error};
  const sk_status status = run_description(&builder, describe);
  built->memory.exhausted = NULL;
  if (status == SK_OK)
    *model = built;
  else
    model_release(built);
  return status;
}
