/* The objects that the files of a UFO model declare, as plain data. The files are Python, but they
 * are only read and never run. Formulas stay text here; ufo.h makes a Model of them. */
#ifndef SIGMAKIN_MODEL_UFO_OBJECTS_H
#define SIGMAKIN_MODEL_UFO_OBJECTS_H

#include "sigmakin.h"
#include "support/arena.h"

/* Where an object is declared. Objects refer to each other by their places in UfoObjects' lists. */
typedef struct {
  const char *file; /* such as "couplings.py" */
  int line;
  const char
      *fault; /* NULL, or why the object could not be read; its other fields are then unsure */
} UfoOrigin;

typedef struct {
  UfoOrigin origin;
  const char *name;
  bool external, is_complex;
  const char *value; /* a formula; a number is spelt as one, with all its digits */
  const char *block; /* of an external one, in capitals */
  Integers keys;
} UfoParameter;

/* A particle and its antiparticle each have an entry. */
typedef struct {
  UfoOrigin origin;
  const char *name, *anti_name; /* as the file has them */
  int pdg;
  int spin;   /* 2 s + 1, or -1 for a ghost */
  int colour; /* 1, 3, -3, 6, -6 or 8 */
  double charge;
  int mass, width;        /* parameters, or -1 for 0 and for the parameter ZERO */
  bool is_unphysical;     /* a ghost or a Goldstone boson, whose width is not read */
  bool is_propagating;    /* false for an auxiliary field, which is not drawn in diagrams */
  const char *propagator; /* NULL, or the name of one that the model defines for it */
} UfoParticle;

typedef struct {
  UfoOrigin origin;
  const char *name;
  int hierarchy, expansion_order;
} UfoOrder;

typedef struct {
  int order, power;
} UfoOrderPower;

typedef struct {
  UfoOrigin origin;
  const char *name, *value;
  ARRAY(UfoOrderPower) orders;
} UfoCoupling;

typedef struct {
  UfoOrigin origin;
  const char *name, *structure;
  Integers spins;
  bool has_form_factors;
} UfoLorentz;

typedef struct {
  int colour, lorentz; /* places in the vertex's own lists */
  int coupling;
} UfoVertexTerm;

typedef struct {
  UfoOrigin origin;
  const char *name;
  Integers particles, lorentz;
  ARRAY(const char *) colours;
  ARRAY(UfoVertexTerm) terms;
} UfoVertex;

/* From function_library.py. */
typedef struct {
  UfoOrigin origin;
  const char *name, *expression;
  ARRAY(const char *) arguments;
} UfoFunction;

typedef struct {
  UfoOrigin origin;
  const char *name, *numerator, *denominator;
} UfoPropagator;

/* Each list is in the order of its file. */
typedef struct {
  ARRAY(UfoParameter) parameters;
  ARRAY(UfoParticle) particles;
  ARRAY(UfoOrder) orders;
  ARRAY(UfoCoupling) couplings;
  ARRAY(UfoLorentz) lorentz;
  ARRAY(UfoVertex) vertices;
  ARRAY(UfoFunction) functions;
  ARRAY(UfoPropagator) propagators;
} UfoObjects;

/* Fails, with the file and the line, only for what could change any process: a file that is
 * missing, past a limit or not understood, or a vertex whose particles are not known. Any other
 * object that cannot be read gets a fault, so that only the processes that need it are refused. */
sk_status ufo_objects_read(Arena *arena, const char *folder, UfoObjects *objects, sk_error *error);

#endif
