/* Makes a Model from a description, which is a function that adds parameters, particles and
 * vertices one by one. This one extends the Standard Model by a parameter:
 *
 *   static void describe(ModelBuilder *builder) {
 *     standard_model_inputs(builder);
 *     standard_model_rest(builder);
 *     builder_add_derived(builder, (Parameter){.name = "yt"}, "sqrt(2) * ymt / vev");
 *   }
 *
 * The builder remembers the first fault, so a description need not check each step. Names are not
 * copied, and must outlive the model. */
#ifndef SIGMAKIN_MODEL_BUILDER_H
#define SIGMAKIN_MODEL_BUILDER_H

#include "model/model.h"

typedef struct {
  /* The description fills in this model's name and special parameters directly. */
  Model *model;
  void *context; /* the description's own */
  ARRAY(Parameter) parameters, couplings;
  ARRAY(CouplingOrder) orders;
  ARRAY(Tensor) tensors;
  ARRAY(const char *) faults;
  ARRAY(Particle) particles;
  ARRAY(Vertex) vertices;
  ARRAY(ModelLabel) labels;
  sk_status status;
  sk_error *error;
} ModelBuilder;

/* Runs the description. Refuses a model that is inconsistent or exceeds a limit. */
sk_status model_build(void (*describe)(ModelBuilder *), void *context, const Model **model,
                      sk_error *error);

/* All inputs must be added before the first derived parameter. A formula may name only the
 * parameters that were added before it. */
ParameterId builder_add_input(ModelBuilder *builder, Parameter input);
ParameterId builder_add_derived(ModelBuilder *builder, Parameter derived, const char *formula);

/* Reads a formula of the parameters that have been added. */
const Formula *builder_formula(ModelBuilder *builder, const char *text);

/* As builder_add_derived, for a parameter that has its formula. */
ParameterId builder_add_formula(ModelBuilder *builder, Parameter derived);

/* Adds a coupling, whose formula must be real; see FIRST_COUPLING. */
ParameterId builder_add_coupling(ModelBuilder *builder, const char *name, const Formula *formula);

/* Looks up a parameter that has been added. Returns PARAMETER_NONE if `name` is NULL. */
ParameterId builder_parameter(ModelBuilder *builder, const char *name);

/* The same, for a parameter that the model may lack. It then returns PARAMETER_NONE too. */
ParameterId builder_find_parameter(const ModelBuilder *builder, const char *name);

/* Returns the particle's number. If `anti_name` is not NULL, the antiparticle is added too, with
 * the next number. Otherwise the particle is its own antiparticle. */
int builder_add_particle(ModelBuilder *builder, Particle particle, const char *anti_name);

/* Looks up a particle that has been added. */
int builder_particle(ModelBuilder *builder, const char *name);

/* Makes two particles, and their antiparticles, each other's counterpart. */
void builder_pair(ModelBuilder *builder, int first, int second);

/* These return the number by which a vertex refers to what they add. */
int builder_add_order(ModelBuilder *builder, CouplingOrder order);
int builder_add_tensor(ModelBuilder *builder, Tensor tensor);
int builder_add_fault(ModelBuilder *builder, const char *reason);

/* Returns the colour structure of one string, whose fields are written as digits. "021" is the
 * quark-gluon vertex, "0120" a trace of three octets, and "" no colour at all. */
VertexColour colour_of_string(ColourKind kind, const char *fields);

/* Refuses a vertex that breaks a conservation law, and drops one whose coupling is zero. */
void builder_add_vertex(ModelBuilder *builder, Vertex vertex);

/* Adds a multiparticle label. The list of particle names ends with NULL. */
void builder_add_label(ModelBuilder *builder, const char *name, bool partons,
                       const char *const *names);

#endif
