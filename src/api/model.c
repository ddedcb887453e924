/* Models in the public interface: what a user needs to write processes and cards for one. */
#include "api/arguments.h"
#include "model/ufo/ufo.h"
#include "plan/options.h"
#include "system/output.h"
#include "width/auto.h"

#include <stdlib.h>
#include <string.h>

struct sk_model {
  Parameters values;
  Card card; /* for its warnings */
  char *card_text;
  sk_particle_info particles[MAX_PARTICLES];
  sk_parameter_info parameters[MAX_PARAMETERS];
  int particle_count, parameter_count;
};

static const char *name_or_empty(const Model *model, ParameterId id) {
  return id == PARAMETER_NONE ? "" : parameter_name(model, id);
}

static double value_or_zero(const sk_model *listed, ParameterId id) {
  return id == PARAMETER_NONE ? 0 : (double)listed->values.value[id];
}

static void list_particles(const Model *model, sk_model *listed) {
  for (int id = 0; id < model->particle_count; id++) {
    const Particle *particle = &model->particles[id];
    if (particle->antiparticle >= id)
      listed->particles[listed->particle_count++] = (sk_particle_info){
          .name = particle->name,
          .antiparticle = model->particles[particle->antiparticle].name,
          .pdg = particle->pdg,
          .mass = name_or_empty(model, particle->mass),
          .width = name_or_empty(model, particle->width),
          .spin_states = particle_multiplicity(particle),
          .colour = particle->anticolour ? -particle->colours : particle->colours,
          .charge = particle->charges[ELECTRIC_CHARGE] / 3.0,
          .mass_gev = value_or_zero(listed, particle->mass),
          .width_gev = value_or_zero(listed, particle->width)};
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
                              .value = (double)listed->values.value[id],
                              .block = parameter->place.block ? parameter->place.block : "",
                              .key_count = parameter->place.key_count,
                              .keys = parameter->place.key};
  }
}

/* A card that is written out is meant to be complete, so every particle's Auto width is needed. */
static sk_status compute_widths(const Options *options, sk_model *listed, sk_error *error) {
  const Model *model = listed->values.model;
  Card *card = &listed->card;
  TRY(auto_widths_card(&options->ignored_blocks, card, &listed->values, 0, &listed->card_text,
                       error));
  for (const Particle *p = model->particles; p < model->particles + model->particle_count; p++)
    if (parameter_set_has(&card->automatic, p->width))
      TRY(card_require(card, &listed->values, parameter_set_of(p->width), p->name, error));
  return SK_OK;
}

static sk_status create(const Model *opened, const char *const *list, sk_model **model,
                        sk_error *error) {
  Options options;
  TRY(options_parse_among(opened, list, &options, error));
  sk_model *listed = calloc(1, sizeof *listed);
  if (!listed)
    return FAIL(error, SK_ERROR_MEMORY, "out of memory");
  listed->values = options.parameters;
  listed->card = options.card;
  model_retain(listed->values.model);
  const sk_status status = compute_widths(&options, listed, error);
  if (status != SK_OK) {
    sk_model_destroy(listed);
    return status;
  }
  list_particles(listed->values.model, listed);
  list_parameters(listed->values.model, listed);
  *model = listed;
  return SK_OK;
}

sk_status sk_model_open(const char *name, sk_model **model, sk_error *error) {
  REQUIRE(model, error);
  *model = NULL;
  const Model *opened;
  TRY(model_open(name, &opened, error));
  const sk_status status = create(opened, NULL, model, error);
  model_release(opened);
  return status;
}

sk_status sk_model_create(const char *const *options, sk_model **model, sk_error *error) {
  REQUIRE(model, error);
  *model = NULL;
  const Model *opened;
  TRY(options_open_model(options, &opened, error));
  const sk_status status = create(opened, options, model, error);
  model_release(opened);
  return status;
}

void sk_model_destroy(sk_model *model) {
  if (!model)
    return;
  model_release(model->values.model);
  free(model->card_text);
  free(model);
}

const char *sk_model_warning(const sk_model *model, int index) {
  return model ? sk_card_warning(&model->card, index) : NULL;
}

const sk_particle_info *sk_model_particle(const sk_model *model, int index) {
  return model && index >= 0 && index < model->particle_count ? &model->particles[index] : NULL;
}

const sk_parameter_info *sk_model_parameter(const sk_model *model, int index) {
  return model && index >= 0 && index < model->parameter_count ? &model->parameters[index] : NULL;
}

const char *sk_model_order(const sk_model *model, int index, int *hierarchy, int *cap) {
  if (!model || index < 0 || index >= model->values.model->order_count)
    return NULL;
  const CouplingOrder *order = &model->values.model->orders[index];
  if (hierarchy)
    *hierarchy = order->hierarchy;
  if (cap)
    *cap = order->cap;
  return order->name;
}

sk_status sk_model_write_card(const sk_model *model, const char *path, sk_error *error) {
  REQUIRE(model, error);
  REQUIRE(path, error);
  const char *text = model->card_text;
  Output *output = NULL;
  TRY(output_open(path, (const char *const[]){NULL}, &output, error));
  return output_close(output, output_write(output, text, strlen(text), error), error);
}
