#include "width/parent.h"

#include "pdf/running.h"
#include "support/error.h"

#include <math.h>

/* Runs at two loops with at most five flavours. A lighter particle than 1 GeV gets the value there,
 * since the coupling would soon diverge. */
static double run_alpha_s(Arena *arena, double at_z_mass, double mass) {
  const double z_mass = 91.188, lowest_scale = 1;
  const Running running = {.loops = 2,
                           .fewest_flavours = 3,
                           .most_flavours = 5,
                           .continuous = true,
                           .threshold = {[4] = 1.4, [5] = 4.7}};
  double scale = fmax(mass, lowest_scale);
  const double value =
      running_solve(&running, z_mass, at_z_mass, (PdfNumbers){&scale, 1, 1}, arena).at[0];
  return isfinite(value) ? value : NAN;
}

/* A coupling that is unknown, or that the model cannot translate, counts as present. */
static const bool *find_coupled(Arena *arena, const Parameters *parameters, int most_fields) {
  const Model *model = parameters->model;
  bool *is_coupled = NEW(arena, bool, model->vertex_count);
  FormulaEvaluator evaluator = {.values = parameters->value};
  for (int k = 0; k < model->vertex_count; k++) {
    const Vertex *vertex = &model->vertices[k];
    is_coupled[k] = vertex->fields <= most_fields &&
                    parameters_factor(parameters, &evaluator, &vertex->coupling) != 0;
  }
  return is_coupled;
}

sk_status parent_create(Arena *arena, WidthInputs inputs, int particle, int most_products,
                        double alpha_s, Parent **parent, sk_error *error) {
  const Model *model = inputs.parameters->model;
  TRY(card_require(inputs.card, inputs.parameters,
                   parameter_set_of(model->particles[particle].mass),
                   model->particles[particle].name, error));
  Parent *created = *parent = NEW(arena, Parent, 1);
  *created = (Parent){.model = model,
                      .particle = particle,
                      .mass = particle_mass(particle, inputs.parameters),
                      .parameters = *inputs.parameters,
                      .card = inputs.card,
                      .ignored_blocks = inputs.ignored_blocks};
  if (model->alpha_s != PARAMETER_NONE) {
    long double *value = &created->parameters.value[model->alpha_s];
    if (alpha_s > 0)
      *value = alpha_s;
    else if (*value > 0)
      *value = run_alpha_s(arena, (double)*value, created->mass);
    parameters_derive(&created->parameters);
  }
  const ParameterSet zeros = parameters_zeros(&created->parameters);
  created->interactions = interactions_create(arena, model, &zeros, most_products + 1);
  created->is_coupled = find_coupled(arena, &created->parameters, most_products + 1);
  return SK_OK;
}

double parent_summed_mass(const Parent *parent, const int *particles, int count) {
  double sum = 0;
  for (int k = 0; k < count; k++)
    sum += fmax(particle_mass(particles[k], &parent->parameters), 0);
  return sum;
}
