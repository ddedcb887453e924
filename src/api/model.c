/* Models in the public interface: what a user needs to write processes and cards for one. */
#include "api/arguments.h"
#include "model/card.h"
#include "model/ufo/ufo.h"
#include "system/output.h"

#include <stdlib.h>
#include <string.h>

struct sk_model {
  Parameters defaults;
  sk_particle_info particles[MAX_PARTICLES];
  sk_parameter_info parameters[MAX_PARAMETERS];
  int particle_count, parameter_count;
};

static const char *name_or_empty(const Model *model, ParameterId id) {
  return id == PARAMETER_NONE ? "" : parameter_name(model, id);
}

static void list_particles(const Model *model, sk_model *listed) {
  for (int id = 0; id < model->particle_count; id++) {
    const Particle *particle = &model->particles[id];
    if (particle->antiparticle >= id)
      listed->particles[listed->particle_count++] = (sk_particle_info){
          particle->name, model->particles[particle->antiparticle].name, particle->pdg,
          name_or_empty(model, particle->mass), name_or_empty(model, particle->width)};
  }
}

static void list_parameters(const Model *model, sk_model *listed) {
  for (ParameterId id = 0; id < model->parameter_count; id++) {
    const Parameter *parameter = &model->parameters[id];
    if (!parameter->hidden)
      listed->parameters[listed->parameter_count++] =
          (sk_parameter_info){.name = parameter->name,
                              .kind = parameter->is_restricted ? "restricted"
                                      : parameter->formula     ? "derived"
                                                               : "input",
                              .value = (double)listed->defaults.value[id],
                              .block = parameter->place.block ? parameter->place.block : "",
                              .key_count = parameter->place.key_count,
                              .keys = parameter->place.key};
  }
}

sk_status sk_model_open(const char *name, sk_model **model, sk_error *error) {
  REQUIRE(model, error);
  *model = NULL;
  const Model *opened;
  TRY(model_open(name, &opened, error));
  sk_model *listed = calloc(1, sizeof *listed);
  if (!listed) {
    model_release(opened);
    return FAIL(error, SK_ERROR_MEMORY, "out of memory");
  }
  listed->defaults = parameters_default(opened);
  list_particles(opened, listed);
  list_parameters(opened, listed);
  *model = listed;
  return SK_OK;
}

void sk_model_destroy(sk_model *model) {
  if (model)
    model_release(model->defaults.model);
  free(model);
}

const sk_particle_info *sk_model_particle(const sk_model *model, int index) {
  return model && index >= 0 && index < model->particle_count ? &model->particles[index] : NULL;
}

const sk_parameter_info *sk_model_parameter(const sk_model *model, int index) {
  return model && index >= 0 && index < model->parameter_count ? &model->parameters[index] : NULL;
}

const char *sk_model_order(const sk_model *model, int index, int *hierarchy, int *cap) {
  if (!model || index < 0 || index >= model->defaults.model->order_count)
    return NULL;
  const CouplingOrder *order = &model->defaults.model->orders[index];
  if (hierarchy)
    *hierarchy = order->hierarchy;
  if (cap)
    *cap = order->cap;
  return order->name;
}

static void print_card(Text *text, const void *parameters) {
  card_print(text, parameters);
}

sk_status sk_model_write_card(const sk_model *model, const char *path, sk_error *error) {
  REQUIRE(model, error);
  REQUIRE(path, error);
  char *text;
  TRY(compose(print_card, &model->defaults, &text, error));
  Output *output = NULL;
  sk_status status = output_open(path, (const char *const[]){NULL}, &output, error);
  if (status == SK_OK)
    status = output_close(output, output_write(output, text, strlen(text), error), error);
  free(text);
  return status;
}
