#include "model/complex_masses.h"

#include "model/builder.h"
#include "model/card_entries.h"
#include "model/parameters.h"
#include "support/error.h"

#include <math.h>
#include <stdlib.h>

enum { CODE_Z = 23, CODE_W = 24 };

/* Arrays are indexed by the base model's parameters. */
typedef struct {
  const Model *base;
  ModelBuilder *builder;
  Arena *kept, scratch;
  ParameterId w_mass, fermi_constant; /* both PARAMETER_NONE unless they change roles */
  ParameterId inverse_alpha, z_mass;  /* the other two that relate them */
  ParameterId *renumbered;
  /* What stands for each parameter in the new model's parameters, and in its couplings. */
  const Formula **real, **continued;
  FormulaSubstitution to_real, to_continued;
  ParameterSet complex_inputs; /* the base model's inputs that have become complex */
  /* Numbers the distinct products of parameters that vertices have. */
  Table products;
  ARRAY(ParameterId) parts; /* the couplings for each product's real and imaginary part */
} Continuation;

/* ---- Formulas */

/* Returns a formula for each parameter, which is NaN until it is given a meaning. */
static const Formula **formula_list(Continuation *work) {
  // NOLINTNEXTLINE(bugprone-sizeof-expression)
  const Formula **list = NEW(&work->scratch, const Formula *, work->base->parameter_count);
  const Formula *unknown = formula_number(work->kept, NAN);
  for (ParameterId id = 0; id < work->base->parameter_count; id++)
    list[id] = unknown;
  return list;
}

static sk_status resolve_letter(void *context, const char *name, const Formula *const *arguments,
                                int count, const Formula **formula, sk_error *error) {
  (void)count, (void)error;
  const Formula *const *meanings = context;
  *formula = arguments || name[1] ? NULL : meanings[name[0] - 'a'];
  return SK_OK;
}

/* Returns the formula of a text in which a, b and c stand for the three given ones. */
static const Formula *formula_of(Continuation *work, const char *text, const Formula *a,
                                 const Formula *b, const Formula *c) {
  ModelBuilder *builder = work->builder;
  const Formula *meanings[] = {a, b, c}, *formula = a;
  Expression expression;
  if (builder->status == SK_OK)
    builder->status = expression_parse(&work->scratch, text, &expression, builder->error);
  if (builder->status == SK_OK)
    builder->status = formula_of_expression(work->kept, &expression, resolve_letter, meanings,
                                            &formula, builder->error);
  return formula_share(work->kept, formula);
}

/* The first factor is the root of |M| with the sign of M, in a form that also holds for M = 0. */
static const Formula *complex_mass(Continuation *work, const Particle *particle) {
  return formula_of(work, "(sqrt(a).real - sqrt(a).imag) * sqrt(abs(a) - complex(0, b))",
                    work->real[particle->mass], work->real[particle->width], NULL);
}

static const Formula *fermi_constant(Continuation *work, const Formula *const *values,
                                     const Formula *w_mass) {
  return formula_of(work, "pi / (sqrt(2) * a * c**2 * (1 - c**2 / b**2))",
                    values[work->inverse_alpha], values[work->z_mass], w_mass);
}

/* ---- Parameters */

static ParameterId input_at(const Model *model, const char *block, int key) {
  for (ParameterId id = 0; id < model->input_count; id++) {
    const CardPlace place = model->parameters[id].place;
    if (card_block_is(place, block) && place.key_count == 1 && place.key[0] == key)
      return id;
  }
  return PARAMETER_NONE;
}

/* Finds out whether the W mass is the usual function of 1 / alpha, Gf and MZ. */
static void find_weak_inputs(Continuation *work, const Parameters *defaults) {
  const Model *base = work->base;
  work->w_mass = work->fermi_constant = PARAMETER_NONE;
  work->inverse_alpha = input_at(base, "SMINPUTS", 1);
  work->z_mass = input_at(base, BLOCK_MASS, CODE_Z);
  const ParameterId fermi = input_at(base, "SMINPUTS", 2);
  const int w = model_particle_of_pdg(base, CODE_W);
  const ParameterId mass = w == NO_PARTICLE ? PARAMETER_NONE : base->particles[w].mass;
  if (mass < base->input_count || fermi == PARAMETER_NONE || work->z_mass == PARAMETER_NONE ||
      work->inverse_alpha == PARAMETER_NONE)
    return;
  ParameterSet usual = parameter_set_of(fermi);
  parameter_set_add(&usual, work->inverse_alpha);
  parameter_set_add(&usual, work->z_mass);
  const Formula **values = formula_list(work);
  for (ParameterId id = 0; id < base->parameter_count; id++)
    values[id] = formula_parameter(work->kept, id);
  const long double found = formula_value(fermi_constant(work, values, values[mass]),
                                          &(FormulaEvaluator){.values = defaults->value});
  if (parameter_set_equal(&base->parameters[mass].inputs, &usual) &&
      fabsl(found / defaults->value[fermi] - 1) < 1e-12L) {
    work->w_mass = mass;
    work->fermi_constant = fermi;
  }
}

/* Returns the particle whose Yukawa mass the input is, or NULL. */
static const Particle *particle_of_yukawa(const Model *base, ParameterId id) {
  const CardPlace place = base->parameters[id].place;
  const int particle =
      id < base->input_count && card_block_is(place, BLOCK_YUKAWA) && place.key_count == 1
          ? model_particle_of_pdg(base, place.key[0])
          : NO_PARTICLE;
  return particle == NO_PARTICLE ? NULL : &base->particles[particle];
}

static void add_parameter(Continuation *work, ParameterId id, Parameter parameter) {
  parameter.inputs = (ParameterSet){0};
  work->renumbered[id] = parameter.formula ? builder_add_formula(work->builder, parameter)
                                           : builder_add_input(work->builder, parameter);
  work->continued[id] = work->real[id] = formula_parameter(work->kept, work->renumbered[id]);
}

static void add_inputs(Continuation *work, const Parameters *defaults) {
  const Model *base = work->base;
  for (ParameterId id = 0; id < base->input_count; id++) {
    if (id == work->fermi_constant) {
      Parameter mass = base->parameters[work->w_mass];
      mass.formula = NULL;
      mass.may_vanish = false;
      mass.default_value = (double)defaults->value[work->w_mass];
      add_parameter(work, work->w_mass, mass);
    } else if (!particle_of_yukawa(base, id)) {
      add_parameter(work, id, base->parameters[id]);
    }
  }
}

static void add_derived(Continuation *work, ParameterId id, const Formula *formula) {
  Parameter parameter = work->base->parameters[id];
  parameter.formula = formula;
  add_parameter(work, id, parameter);
}

/* A restricted mass or width is a constant or a copy of an input, so it counts as an input here. */
static bool is_given(const Continuation *work, ParameterId id) {
  const Parameter *parameter = &work->base->parameters[id];
  return !parameter->formula || id == work->w_mass ||
         (parameter->is_restricted && !parameter->is_coupling);
}

static bool has_width(const Continuation *work, const Particle *particle) {
  if (particle->mass == PARAMETER_NONE || particle->width == PARAMETER_NONE)
    return false;
  const Formula *formula = work->base->parameters[particle->width].formula;
  return !formula || !formula_is_zero(formula);
}

static void add_given_masses(Continuation *work) {
  const Model *base = work->base;
  for (ParameterId id = base->input_count; id < base->parameter_count; id++)
    if (is_given(work, id) && id != work->w_mass)
      add_derived(work, id, formula_substitute(&work->to_real, base->parameters[id].formula));
  /* Of particles that share a mass, the first gives it its width. */
  for (const Particle *p = base->particles; p < base->particles + base->particle_count; p++)
    if (has_width(work, p) && is_given(work, p->mass) && is_given(work, p->width) &&
        work->continued[p->mass] == work->real[p->mass]) {
      work->continued[p->mass] = complex_mass(work, p);
      parameter_set_add(&work->complex_inputs, p->mass);
    }
}

static void add_fermi_constant(Continuation *work) {
  /* The model's formula gives MW back only if MW^2 > MZ^2 / 2. Going through the root of their
   * difference leaves Gf without a value otherwise, so that such masses are refused. */
  const Formula *z_mass = work->real[work->z_mass];
  const Formula *root = formula_must_be_real(
      work->kept, formula_of(work, "sqrt(a**2 - b**2 / 2)", work->real[work->w_mass], z_mass, NULL),
      0);
  const Formula *w_mass = formula_of(work, "sqrt(a**2 + b**2 / 2)", root, z_mass, NULL);
  add_derived(work, work->fermi_constant, fermi_constant(work, work->real, w_mass));
  work->continued[work->fermi_constant] =
      fermi_constant(work, work->continued, work->continued[work->w_mass]);
  parameter_set_add(&work->complex_inputs, work->fermi_constant);
}

static sk_status add_yukawa_mass(Continuation *work, ParameterId id, ParameterId mass) {
  const Model *base = work->base;
  if (mass != PARAMETER_NONE && !is_given(work, mass))
    return FAIL(work->builder->error, SK_ERROR_ARGUMENT,
                "%s has no complex-mass scheme: the Yukawa mass %s cannot follow the mass %s, "
                "which is no input",
                base->title, parameter_name(base, id), parameter_name(base, mass));
  add_derived(work, id, mass == PARAMETER_NONE ? formula_number(work->kept, 0) : work->real[mass]);
  if (parameter_set_has(&work->complex_inputs, mass)) {
    work->continued[id] = work->continued[mass];
    parameter_set_add(&work->complex_inputs, id);
  }
  return SK_OK;
}

static bool is_complex(const Continuation *work, ParameterId id) {
  ParameterSet inputs = model_parameter(work->base, id)->inputs;
  if (id < FIRST_COUPLING)
    parameter_set_add(&inputs, id);
  parameter_set_keep(&inputs, &work->complex_inputs);
  return !parameter_set_is_empty(&inputs);
}

static ParameterId renumbered(const Continuation *work, ParameterId id) {
  return id == PARAMETER_NONE ? PARAMETER_NONE : work->renumbered[id];
}

static sk_status add_parameters(Continuation *work) {
  const Model *base = work->base;
  Parameters *defaults = NEW(&work->scratch, Parameters, 1);
  *defaults = parameters_default(base);
  find_weak_inputs(work, defaults);
  add_inputs(work, defaults);
  add_given_masses(work);
  if (work->fermi_constant != PARAMETER_NONE)
    add_fermi_constant(work);
  for (ParameterId id = 0; id < base->input_count; id++)
    if (particle_of_yukawa(base, id))
      TRY(add_yukawa_mass(work, id, particle_of_yukawa(base, id)->mass));
  for (ParameterId id = base->input_count; id < base->parameter_count; id++) {
    if (is_given(work, id))
      continue;
    const Formula *formula = base->parameters[id].formula;
    add_derived(work, id, formula_substitute(&work->to_real, formula));
    if (is_complex(work, id))
      work->continued[id] =
          formula_share(work->kept, formula_substitute(&work->to_continued, formula));
  }
  TRY(work->builder->status);
  for (ParameterId id = 0; id < base->parameter_count; id++)
    work->builder->parameters.at[work->renumbered[id]].magnitude =
        work->renumbered[base->parameters[id].magnitude];
  return SK_OK;
}

/* ---- Particles and vertices */

/* Adds two couplings in a row, for a formula's real and imaginary part. Returns the first. */
static ParameterId add_parts(Continuation *work, const char *name, const Formula *formula) {
  formula = formula_share(work->kept, formula);
  const ParameterId first =
      builder_add_coupling(work->builder, name, formula_apply(work->kept, ".real", formula));
  builder_add_coupling(work->builder, name, formula_apply(work->kept, ".imag", formula));
  return first;
}

static const Formula *continued_product(Continuation *work, const Factor *product) {
  const Formula *formula = formula_number(work->kept, 1);
  for (int k = 0; k < factor_length(product); k++) {
    const ParameterId id = product->parameter[k];
    const Formula *base =
        id < FIRST_COUPLING
            ? work->continued[id]
            : formula_substitute(is_complex(work, id) ? &work->to_continued : &work->to_real,
                                 model_parameter(work->base, id)->formula);
    for (int times = abs(product->power[k]); times; times--)
      formula = formula_combine(work->kept, formula, product->power[k] > 0 ? '*' : '/', base);
  }
  return formula;
}

/* A coupling that is the real or the imaginary part of a formula stays real. */
static bool product_is_complex(const Continuation *work, const Factor *product) {
  for (int k = 0; k < factor_length(product); k++) {
    const ParameterId id = product->parameter[k];
    if (is_complex(work, id) &&
        (id < FIRST_COUPLING || !formula_is_a_part(model_parameter(work->base, id)->formula)))
      return true;
  }
  return false;
}

/* Returns the couplings for the real and the imaginary part of a product of parameters. The second
 * is PARAMETER_NONE if the product stays real. */
static const ParameterId *parts_of(Continuation *work, const Factor *product) {
  ModelBuilder *builder = work->builder;
  const int number = 2 * table_intern(&work->scratch, &work->products, product, sizeof *product);
  if (number < work->parts.count)
    return &work->parts.at[number];
  const char *name = parameter_name(work->base, product->parameter[0]);
  const Formula *formula = continued_product(work, product);
  const bool has_both = product_is_complex(work, product);
  const ParameterId first =
      has_both ? add_parts(work, name, formula) : builder_add_coupling(builder, name, formula);
  PUSH(&work->scratch, work->parts, first);
  PUSH(&work->scratch, work->parts, has_both ? first + 1 : PARAMETER_NONE);
  for (int added = first - FIRST_COUPLING; added < builder->couplings.count; added++)
    for (int k = 0; k < factor_length(product); k++)
      if (product->parameter[k] < FIRST_COUPLING && product->power[k] > 0)
        parameter_set_add(&builder->couplings.at[added].factors,
                          work->renumbered[product->parameter[k]]);
  return &work->parts.at[number];
}

/* All of a vertex's coupling but its fraction and g_s becomes one coupling of the new model. */
static void add_vertex(Continuation *work, Vertex vertex) {
  const Model *base = work->base;
  const int strong_power = model_strong_power(base, &vertex.coupling);
  const Factor weak = factor_with(vertex.coupling, base->strong_coupling, -strong_power);
  const Factor product = factor_with_powers_of(factor_fraction(1, 1), &weak);
  vertex.coupling = factor_with(factor_fraction(weak.numerator, weak.denominator),
                                work->renumbered[base->strong_coupling], strong_power);
  if (factor_is_fraction(&product)) {
    builder_add_vertex(work->builder, vertex);
    return;
  }
  const ParameterId *parts = parts_of(work, &product);
  for (int part = 0; part < 2 && parts[part] != PARAMETER_NONE; part++) {
    Vertex term = vertex;
    term.coupling = factor_with(vertex.coupling, parts[part], 1);
    term.coupling.numerator *= part && vertex.is_imaginary ? -1 : 1;
    term.is_imaginary ^= part;
    builder_add_vertex(work->builder, term);
  }
}

/* Returns why the scheme cannot give the particle a propagator, or NULL. */
static const char *find_obstacle(const Continuation *work, const Particle *particle) {
  const CustomPropagator *custom = particle->propagator;
  bool changes = has_width(work, particle);
  for (int k = 0; custom && k < custom->coupling_count; k++)
    changes |= is_complex(work, custom->couplings[k]);
  if (custom && changes)
    return "its propagator is the model's own, which the complex-mass scheme cannot change";
  if (particle->mass != PARAMETER_NONE && !is_given(work, particle->mass) &&
      (changes || is_complex(work, particle->mass)))
    return "the complex-mass scheme needs its mass to be an input";
  return NULL;
}

static const CustomPropagator *renumbered_propagator(Continuation *work,
                                                     const CustomPropagator *custom) {
  CustomPropagator *copy = arena_copy(work->kept, custom, sizeof *custom);
  for (int k = 0; k < copy->coupling_count; k++) {
    const Factor alone = factor_with(factor_fraction(1, 1), custom->couplings[k], 1);
    copy->couplings[k] = parts_of(work, &alone)[0];
  }
  return copy;
}

static void add_particle(Continuation *work, const Particle *own) {
  Particle particle = *own;
  particle.mass = renumbered(work, own->mass);
  particle.width = renumbered(work, own->width);
  particle.yukawa_mass = renumbered(work, own->yukawa_mass);
  const char *obstacle = find_obstacle(work, own);
  if (obstacle && !own->fault) {
    Text fault = {.arena = work->kept};
    text_add(&fault, "%s: %s", own->name, obstacle);
    particle.fault = fault.data;
  }
  if (own->propagator)
    particle.propagator = renumbered_propagator(work, own->propagator);
  if (has_width(work, own)) {
    const Formula *mass = complex_mass(work, own);
    particle.complex_numerator = add_parts(
        work, parameter_name(work->base, own->mass),
        spin_is_fermion(own->spin) ? mass : formula_of(work, "1 / a**2", mass, NULL, NULL));
  }
  PUSH(work->kept, work->builder->particles, particle);
}

/* ---- The whole */

static void copy_the_rest(Continuation *work) {
  const Model *base = work->base;
  ModelBuilder *builder = work->builder;
  Model *model = builder->model;
  Text restriction = {.arena = work->kept};
  text_add(&restriction, "%s in the complex-mass scheme", base->restriction);
  model->name = base->name;
  model->title = base->title;
  model->restriction = restriction.data;
  model->is_from_files = base->is_from_files;
  model->left_out_fields = base->left_out_fields;
  memcpy(model->charge_names, base->charge_names, sizeof model->charge_names);
  model->alpha_s = renumbered(work, base->alpha_s);
  model->strong_coupling = renumbered(work, base->strong_coupling);
  model->alpha_qed = renumbered(work, base->alpha_qed);
  model->z_mass = renumbered(work, base->z_mass);
  for (int k = 0; k < base->order_count; k++)
    builder_add_order(builder, base->orders[k]);
  for (int k = 0; k < base->tensor_count; k++)
    builder_add_tensor(builder, base->tensors[k]);
  for (int k = 0; k < base->label_count; k++)
    PUSH(work->kept, builder->labels, base->labels[k]);
  builder->faults.at = (const char **)base->faults;
}

static void describe(ModelBuilder *builder) {
  Continuation *work = builder->context;
  const Model *base = builder->model->base = model_retain(work->base);
  work->builder = builder;
  work->kept = &builder->model->memory;
  work->scratch.exhausted = work->kept->exhausted;
  work->renumbered = NEW(&work->scratch, ParameterId, base->parameter_count);
  work->real = formula_list(work);
  work->continued = formula_list(work);
  work->to_real =
      (FormulaSubstitution){.kept = work->kept, .scratch = &work->scratch, .meanings = work->real};
  work->to_continued = work->to_real;
  work->to_continued.meanings = work->continued;
  work->to_continued.may_be_complex = true;
  const sk_status status = add_parameters(work);
  if (status != SK_OK) {
    builder->status = status;
    return;
  }
  copy_the_rest(work);
  for (int id = 0; id < base->particle_count; id++)
    add_particle(work, &base->particles[id]);
  for (int k = 0; k < base->vertex_count && builder->status == SK_OK; k++)
    add_vertex(work, base->vertices[k]);
}

sk_status model_make_masses_complex(const Model **model, sk_error *error) {
  Continuation work = {.base = *model};
  *model = NULL;
  const sk_status status = model_build(describe, &work, model, error);
  arena_clear(&work.scratch);
  model_release(work.base);
  return status;
}
