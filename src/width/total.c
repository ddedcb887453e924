#include "width/total.h"

#include "support/error.h"
#include "width/final_states.h"
#include "width/partial.h"

#include <math.h>

/* In GeV. With less energy than a pion's mass to spare, quarks and gluons can make no hadron. */
static const double hadron_threshold = 0.14;

/* Four-body decays are tried only if the shorter ones leave the width below this share of the mass.
 * With couplings of weak strength they are far narrower than that. */
static const double four_bodies_below = 1e-6;

/* A decay with more than two products is dropped below this branching ratio. */
static const double least_branching_ratio = 1e-6;

typedef ARRAY(double) Limits;

int particle_of_width(const Model *model, ParameterId width) {
  const CardPlace *place = &model->parameters[width].place;
  int found = NO_PARTICLE;
  for (int id = 0; id < model->particle_count; id++)
    if (model->particles[id].width == width &&
        (found == NO_PARTICLE || model->particles[id].pdg == place->key[0]))
      found = id;
  return found;
}

/* ---- Which decays count */

static bool lacks_energy_for_hadrons(const Parent *parent, const FinalState *state) {
  bool has_parton = false;
  for (int k = 0; k < state->count; k++) {
    const Role role = parent->model->particles[state->particle[k]].role;
    has_parton |= role == ROLE_GLUON || role == ROLE_LIGHT_QUARK;
  }
  return has_parton && parent->mass - parent_summed_mass(parent, state->particle, state->count) <
                           hadron_threshold;
}

/* The products that are not among `legs`. */
static FinalState products_without(const Decay *decay, unsigned legs) {
  FinalState state = {0};
  for (unsigned rest = decay_products(decay) & ~legs; rest; rest &= rest - 1)
    final_state_add(&state, decay->process.particle[lowest_bit(rest)]);
  return state;
}

/* The width of the shorter decay in which the line's particle is a product. */
static double width_up_to(const DecayTable *table, const Decay *decay, DecayLine line) {
  FinalState wanted = products_without(decay, line.legs);
  final_state_add(&wanted, line.particle);
  for (const Decay *other = table->decays.at; other < table->decays.at + table->decays.count;
       other++) {
    const FinalState own = products_without(other, 0);
    if (memcmp(&own, &wanted, sizeof own) == 0)
      return other->width;
  }
  return 0;
}

/* Where a product of a shorter decay can radiate a light vector boson, some diagrams of the same
 * radiation remain: a squark emits a W and turns into its partner, off shell, before it decays.
 * Alone, they are not gauge invariant, and grow as the squared ratio of the masses. Returns the
 * width that such radiation can reach with a weak coupling. A decay counts only if it is wider,
 * which it is if it has a cause of its own. */
static double radiation_limit(const DecayTable *table, const Decay *decay) {
  const Parent *parent = table->parent;
  const double coupling_squared = 0.4;
  double limit = 0;
  for (int leg = 1; leg < decay->process.legs; leg++) {
    const double mass = decay_least_mass(parent, decay, 1U << leg);
    if (process_particle(&decay->process, leg)->spin != SPIN_VECTOR || 2 * mass > parent->mass)
      continue;
    double radiating = 0;
    for (int k = 0; k < decay->lines.count; k++)
      if (has_bit(decay->lines.at[k].legs, leg))
        radiating += width_up_to(table, decay, decay->lines.at[k]);
    if (radiating > 0 && mass == 0)
      return INFINITY;
    if (radiating > 0)
      limit += radiating * coupling_squared * pow(parent->mass / mass, 2) / (32 * M_PI * M_PI);
  }
  return limit;
}

static void forbid_cascades_and_radiation(WidthSolver *solver, const Parent *parent, Decay *decay) {
  ParticleSet forbidden = decay->idle;
  particle_set_add(&forbidden, parent->particle);
  particle_set_add(&forbidden, parent->model->particles[parent->particle].antiparticle);
  for (int k = 0; k < decay->lines.count; k++)
    if (decay_reaches(parent, decay, decay->lines.at[k]))
      particle_set_add(&forbidden, decay->lines.at[k].particle);
  decay_forbid(solver->arena, solver->scratch, parent, &forbidden, decay);
}

/* Products are written as in MadGraph's tables, particles before antiparticles. */
static sk_status read_decay(Arena *arena, const Parent *parent, const FinalState *state,
                            Process *process, sk_error *error) {
  const Particle *particles = parent->model->particles;
  Text text = {.arena = arena};
  text_add(&text, "%s >", particles[parent->particle].name);
  for (int anti = 0; anti < 2; anti++)
    for (int k = 0; k < state->count; k++)
      if ((particles[state->particle[k]].pdg < 0) == anti)
        text_add(&text, " %s", particles[state->particle[k]].name);
  return process_parse(parent->model, text.data, process, error);
}

/* Appends the decays with so many products, and for each its radiation_limit. */
static sk_status list_decays(WidthSolver *solver, DecayTable *table, int products, Limits *limits,
                             sk_error *error) {
  const Parent *parent = table->parent;
  const FinalStates states = final_states_find(solver->arena, parent, products);
  for (const FinalState *state = states.at; state < states.at + states.count; state++) {
    if (lacks_energy_for_hadrons(parent, state))
      continue;
    Decay decay = {0};
    TRY(read_decay(solver->scratch, parent, state, &decay.process, error));
    decay_find_diagrams(solver->arena, solver->scratch, parent, &decay);
    const double limit = radiation_limit(table, &decay);
    if (products > 2 && isfinite(limit))
      forbid_cascades_and_radiation(solver, parent, &decay);
    if (!decay.vertices.count || isinf(limit))
      continue;
    PUSH(solver->arena, table->decays, decay);
    PUSH(solver->arena, *limits, limit);
  }
  return SK_OK;
}

/* ---- Widths that depend on each other */

static bool is_input(const Model *model, ParameterId id) {
  return id != PARAMETER_NONE && id < model->input_count;
}

/* Every width starts as 0, and only those of propagators are supplied later. So no earlier result
 * matters, and two-body decays have real couplings even in the complex-mass scheme. */
static sk_status create_parent(WidthSolver *solver, int particle, int most_products,
                               Parent **parent, sk_error *error) {
  Parameters parameters = *solver->inputs.parameters;
  const Model *model = parameters.model;
  for (const Particle *p = model->particles; p < model->particles + model->particle_count; p++)
    if (is_input(model, p->width))
      parameters.value[p->width] = 0;
  parameters_derive(&parameters);
  WidthInputs inputs = solver->inputs;
  inputs.parameters = &parameters;
  return parent_create(solver->arena, inputs, particle, most_products, solver->alpha_s, parent,
                       error);
}

static sk_status add_decays(WidthSolver *solver, Parent *parent, DecayTable *table, int products,
                            sk_error *error);

static sk_status two_body_width(WidthSolver *solver, int particle, double *width, sk_error *error) {
  if (!solver->two_body[particle]) {
    Parent *parent;
    TRY(create_parent(solver, particle, 2, &parent, error));
    DecayTable table = {.parent = parent};
    TRY(add_decays(solver, parent, &table, 2, error));
    solver->two_body[particle] = arena_copy(solver->arena, &table.width, sizeof table.width);
  }
  *width = *solver->two_body[particle];
  return SK_OK;
}

/* Whether the line's mass can come close to its pole, where its width matters most. */
static bool nears_pole(const Parent *parent, const Decay *decay, DecayLine line) {
  const double most =
      parent->mass - decay_least_mass(parent, decay, decay_products(decay) & ~line.legs);
  return most > 0.95 * particle_mass(line.particle, &parent->parameters);
}

/* Gives the decay's propagators their widths. For an Auto width, the sum of the two-body decays
 * mostly serves, and needs no other width. Near its pole, a propagator gets its total, but only if
 * it is lighter than the parent, so that no two widths wait for each other. */
static sk_status supply_widths(WidthSolver *solver, Parent *parent, const Decay *decay,
                               sk_error *error) {
  const Model *model = parent->model;
  for (int k = 0; k < decay->lines.count; k++) {
    const ParameterId id = model->particles[decay->lines.at[k].particle].width;
    if (!parameter_set_has(&solver->inputs.card->automatic, id)) {
      if (is_input(model, id))
        parent->parameters.value[id] = solver->inputs.parameters->value[id];
      continue;
    }
    const int particle = particle_of_width(model, id);
    double width;
    if (particle_mass(particle, &parent->parameters) < parent->mass &&
        nears_pole(parent, decay, decay->lines.at[k])) {
      const DecayTable *table;
      TRY(total_width(solver, particle, &table, error));
      width = table->width;
    } else {
      TRY(two_body_width(solver, particle, &width, error));
    }
    /* If one line of the particle needs the total, which is the larger, all get it. */
    parent->parameters.value[id] = fmaxl(parent->parameters.value[id], width);
  }
  return SK_OK;
}

/* ---- The table */

void decay_table_add_up(DecayTable *table) {
  table->width = 0;
  for (int k = 0; k < table->decays.count; k++)
    table->width += table->decays.at[k].width;
}

static sk_status add_decays(WidthSolver *solver, Parent *parent, DecayTable *table, int products,
                            sk_error *error) {
  const int first = table->decays.count;
  Limits limits = {0};
  TRY(list_decays(solver, table, products, &limits, error));
  if (!limits.count)
    return SK_OK;
  Decay *added = table->decays.at + first;
  for (int k = 0; k < limits.count; k++)
    TRY(supply_widths(solver, parent, &added[k], error));
  parameters_derive(&parent->parameters);
  TRY(partial_widths_estimate(parent, added, limits.count, solver->seed, error));
  for (int k = 0; k < limits.count; k++)
    if (added[k].width <= limits.at[k])
      added[k].width = added[k].error = 0;
  decay_table_add_up(table);
  return SK_OK;
}

static void drop_negligible(DecayTable *table) {
  for (Decay *decay = table->decays.at; decay < table->decays.at + table->decays.count; decay++)
    if (decay->process.legs > 3 && decay->width < least_branching_ratio * table->width)
      decay->width = decay->error = 0;
}

sk_status total_width(WidthSolver *solver, int particle, const DecayTable **table,
                      sk_error *error) {
  if (!solver->tables[particle]) {
    Parent *parent;
    TRY(create_parent(solver, particle, MOST_PRODUCTS, &parent, error));
    DecayTable *made = NEW(solver->arena, DecayTable, 1);
    made->parent = parent;
    for (int products = 2; products <= MOST_PRODUCTS && parent->mass > 0; products++)
      if (products <= 3 || made->width < four_bodies_below * parent->mass)
        TRY(add_decays(solver, parent, made, products, error));
    drop_negligible(made);
    TRY(partial_widths_refine(parent, made->decays.at, made->decays.count, solver->seed,
                              solver->accuracy, error));
    made->decays.count = partial_widths_sort(made->decays.at, made->decays.count);
    decay_table_add_up(made);
    solver->tables[particle] = made;
  }
  *table = solver->tables[particle];
  return SK_OK;
}
