/* Looks up a model's particles and parameters, and computes with its couplings and orders. */
#include "model/model.h"

#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

const Model *model_retain(const Model *model) {
  if (model)
    atomic_fetch_add(&((Model *)model)->owners, 1);
  return model;
}

void model_release(const Model *model) {
  Model *owned = (Model *)model;
  if (!owned || atomic_fetch_sub(&owned->owners, 1) > 1)
    return;
  model_release(owned->base);
  arena_clear(&owned->memory);
  free(owned);
}

bool models_have_same_parameters(const Model *a, const Model *b) {
  bool same = a->parameter_count == b->parameter_count && a->input_count == b->input_count;
  for (ParameterId id = 0; id < a->parameter_count && same; id++)
    same = strcmp(a->parameters[id].name, b->parameters[id].name) == 0;
  return same;
}

int model_find_particle(const Model *model, const char *name, size_t length) {
  int found = NO_PARTICLE;
  for (int id = 0; id < model->particle_count; id++) {
    const char *own = model->particles[id].name;
    if (strlen(own) == length && strncasecmp(own, name, length) == 0 &&
        (found == NO_PARTICLE || strncmp(own, name, length) == 0))
      found = id;
  }
  return found;
}

ParameterId model_find_parameter(const Model *model, const char *name) {
  ParameterId found = PARAMETER_NONE;
  for (ParameterId id = 0; id < model->parameter_count; id++) {
    const Parameter *own = &model->parameters[id];
    if (!own->hidden && strcasecmp(name, own->name) == 0 &&
        (found == PARAMETER_NONE || strcmp(name, own->name) == 0))
      found = id;
  }
  return found;
}

int model_particle_of_pdg(const Model *model, int pdg) {
  for (int id = 0; id < model->particle_count; id++)
    if (model->particles[id].pdg == pdg)
      return id;
  return NO_PARTICLE;
}

ParameterId model_shown_parameter(const Model *model, int index) {
  for (ParameterId id = 0; id < model->parameter_count && index >= 0; id++)
    if (!model->parameters[id].hidden && index-- == 0)
      return id;
  return PARAMETER_NONE;
}

void model_spell_parameters(const Model *model, const ParameterSet *set, const char *conjunction,
                            char *text, size_t size) {
  *text = '\0';
  for (ParameterId id = -1; parameter_set_next(set, &id);) {
    ParameterId following = id;
    const bool last = !parameter_set_next(set, &following);
    const size_t used = strlen(text);
    const char *name = model->parameters[id].name;
    if (used && last)
      snprintf(text + used, size - used, " %s %s", conjunction, name);
    else
      snprintf(text + used, size - used, "%s%s", used ? ", " : "", name);
  }
}

Factor model_dimensionless(const Model *model, Factor factor) {
  int dimension = 0;
  for (int k = factor_length(&factor) - 1; k >= 0; k--)
    dimension += factor.power[k] * model_parameter(model, factor.parameter[k])->dimension;
  return model->unit == PARAMETER_NONE ? factor : factor_with(factor, model->unit, -dimension);
}

bool model_factor_vanishes(const Model *model, const Factor *factor, const ParameterSet *zeros) {
  for (int k = factor_length(factor) - 1; k >= 0 && factor->parameter[k] >= FIRST_COUPLING; k--) {
    ParameterSet vanishing = model_parameter(model, factor->parameter[k])->factors;
    parameter_set_keep(&vanishing, zeros);
    if (!parameter_set_is_empty(&vanishing))
      return true;
  }
  return factor_vanishes(factor, zeros);
}
