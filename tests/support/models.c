#include "models.h"

#include "fixture.h"
#include "model/standard_model.h"

const Model *sm(void) {
  const Model *model;
  sk_error error;
  CHECK_OK(standard_model(&model, &error));
  return model;
}

static void describe_zp(ModelBuilder *builder) {
  enum { IDLE = 80 };
  static char names[2][IDLE][8];
  standard_model_inputs(builder);
  for (int k = 0; k < IDLE; k++) {
    snprintf(names[0][k], sizeof names[0][k], "c%d", k);
    builder_add_input(builder, (Parameter){names[0][k], .may_vanish = true,
                                           .place = {"IDLE", 2, {k / 10, k % 10}}});
  }
  builder_add_input(builder, (Parameter){"aZp", .default_value = 0.01, .place = {"ZP", 1, {1}}});
  const ParameterId mass = builder_add_input(
      builder, (Parameter){"MZp", .default_value = 1000, .place = {"MASS", 1, {9000}}});
  const ParameterId width =
      builder_add_input(builder, (Parameter){"WZp", .default_value = 20,
                                             .place = {"DECAY", 1, {9000}}, .may_vanish = true});
  standard_model_rest(builder);
  const ParameterId coupling =
      builder_add_derived(builder, (Parameter){.name = "gZp"}, "sqrt(4 * pi * aZp)");
  Model *model = builder->model;
  model->name = "sm_zp";
  model->title = "the model with a zp";
  const int order = builder_add_order(builder, (CouplingOrder){"NP", .hierarchy = 3});
  Particle particle = {.colours = 1, .mass = mass, .width = width, .yukawa_mass = PARAMETER_NONE};
  for (int k = 0; k < IDLE; k++) {
    snprintf(names[1][k], sizeof names[1][k], "s%d", k);
    particle.name = names[1][k];
    particle.pdg = 9001 + k;
    particle.mass = particle.width = PARAMETER_NONE;
    builder_add_particle(builder, particle, NULL);
  }
  particle = (Particle){"zp",         9000,           .spin = SPIN_VECTOR,          .colours = 1,
                        .mass = mass, .width = width, .yukawa_mass = PARAMETER_NONE};
  const int zp = builder_add_particle(builder, particle, NULL);
  const char *const leptons[][2] = {{"e+", "e-"}, {"mu+", "mu-"}};
  for (size_t k = 0; k < LENGTH(leptons); k++)
    builder_add_vertex(builder,
                       (Vertex){3,
                                {builder_particle(builder, leptons[k][0]),
                                 builder_particle(builder, leptons[k][1]), zp},
                                LORENTZ_FFV,
                                .colour = colour_of_string(COLOUR_GENERAL, ""),
                                .coupling = factor_with(factor_fraction(1, 1), coupling, 1),
                                .orders = {{(int16_t)order}, {1}}});
}

const Model *sm_with_zp(void) {
  static const Model *model;
  sk_error error;
  if (!model)
    CHECK_OK(model_build(describe_zp, NULL, &model, &error));
  return model;
}

ParameterId sm_parameter(const char *name) {
  const ParameterId id = model_find_parameter(sm(), name);
  CHECK_MESSAGE(id != PARAMETER_NONE, "there is no parameter %s", name);
  return id;
}

int sm_particle(const char *name) {
  const int id = model_find_particle(sm(), name, strlen(name));
  CHECK_MESSAGE(id != NO_PARTICLE, "there is no particle %s", name);
  return id;
}

ParameterSet sm_zeros(void) {
  const Parameters parameters = parameters_default(sm());
  return parameters_zeros(&parameters);
}
