/* Makes a Model from a description: a function that adds its parameters, particles and vertices one
 * by one. The builder remembers the first fault, so a description need not check each step. Names
 * are not copied, and must outlive the model. */
#ifndef SIGMAKIN_MODEL_BUILDER_H
#define SIGMAKIN_MODEL_BUILDER_H

#include "model/model.h"

typedef struct {
  Model *model; /* the description sets its names, its orders and its named parameters directly */
  ARRAY(Parameter) parameters;
  ARRAY(const char *) parameter_names;
  ARRAY(Particle) particles;
  ARRAY(Vertex) vertices;
  ARRAY(ModelLabel) labels;
  sk_status status;
  sk_error *error;
} ModelBuilder;

/* Refuses a model that is inconsistent, or past a limit. */
sk_status model_build(void (*describe)(ModelBuilder *), const Model **model, sk_error *error);
void model_destroy(const Model *model);

/* All inputs come before the first derived parameter, whose formula names only earlier ones. */
ParameterId builder_add_input(ModelBuilder *builder, Parameter input);
ParameterId builder_add_derived(ModelBuilder *builder, Parameter derived, const char *formula);

/* An earlier parameter by its name; PARAMETER_NONE for NULL. */
ParameterId builder_parameter(ModelBuilder *builder, const char *name);

/* Returns the particle's number. With `anti_name`, its antiparticle gets the next one. */
int builder_add_particle(ModelBuilder *builder, Particle particle, const char *anti_name);

/* An earlier particle by its name. */
int builder_particle(ModelBuilder *builder, const char *name);

/* Makes two particles, and their antiparticles, each other's counterpart. */
void builder_pair(ModelBuilder *builder, int first, int second);

void builder_add_vertex(ModelBuilder *builder, Vertex vertex);

/* `names` ends with NULL. */
void builder_add_label(ModelBuilder *builder, const char *name, bool partons,
                       const char *const *names);

#endif
