/* Keeps the table of labels: the model's own, and those that a user or a banner defines. */
#include "process/labels.h"

#include "support/error.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

_Static_assert((int)MAX_MODEL_LABELS < MAX_LABELS, "users can add labels to those of any model");

Labels labels_default(const Model *model, const ParameterSet *zeros) {
  ParticleSet massless_bottoms = {0};
  for (int id = 0; id < model->particle_count; id++) {
    const Particle *particle = &model->particles[id];
    if (particle->role == ROLE_BOTTOM &&
        (particle->mass == PARAMETER_NONE || parameter_set_has(zeros, particle->mass)))
      particle_set_add(&massless_bottoms, id);
  }
  Labels labels = {.count = model->label_count};
  for (int k = 0; k < labels.count; k++) {
    snprintf(labels.at[k].name, sizeof labels.at[k].name, "%s", model->labels[k].name);
    labels.at[k].particles = model->labels[k].particles;
    if (model->labels[k].partons)
      particle_set_add_all(&labels.at[k].particles, &massless_bottoms);
  }
  if (model_find_particle(model, LABEL_OF_ALL, strlen(LABEL_OF_ALL)) == NO_PARTICLE) {
    Label *all = &labels.at[labels.count++];
    *all = (Label){.name = LABEL_OF_ALL};
    for (int id = 0; id < model->particle_count; id++)
      particle_set_add(&all->particles, id);
  }
  return labels;
}

const Label *labels_find(const Labels *labels, const char *name, size_t length) {
  for (const Label *label = labels->at; label < labels->at + labels->count; label++)
    if (strlen(label->name) == length && strncasecmp(label->name, name, length) == 0)
      return label;
  return NULL;
}

sk_status labels_add(Labels *labels, const Label *label, sk_error *error) {
  int place = 0;
  while (place < labels->count && strcasecmp(labels->at[place].name, label->name) != 0)
    place++;
  if (place == MAX_LABELS)
    return FAIL(error, SK_ERROR_LIMIT, "there are more than %d labels", MAX_LABELS);
  labels->at[place] = *label;
  labels->count = larger(labels->count, place + 1);
  return SK_OK;
}
