/* What the steps of translating a UFO model share; see ufo.h. */
#ifndef SIGMAKIN_MODEL_UFO_TRANSLATION_H
#define SIGMAKIN_MODEL_UFO_TRANSLATION_H

#include "model/builder.h"
#include "model/ufo/objects.h"
#include "support/error.h"
#include "support/table.h"

/* A formula, or else the reason why there is none. */
typedef struct {
  const Formula *formula;
  const char *fault;
} UfoValue;

typedef struct {
  ModelBuilder *builder;
  Arena *kept;    /* the model's memory */
  Arena *scratch; /* freed when the model is complete */
  Arena *brief;   /* freed after each Lorentz structure or colour factor, which may be large */
  UfoObjects objects;
  const char *restriction; /* the path of its card, or NULL */
  /* By the objects' places. */
  UfoValue *values;             /* of the parameters */
  ParameterId *parameter_ids;   /* PARAMETER_NONE for a parameter that only formulas use */
  int *particle_ids;            /* NO_PARTICLE for a ghost or a Goldstone boson */
  const char **particle_faults; /* NULL, or why no vertex of the particle can be computed */
  /* The place of the parameter that has each name. */
  Table parameter_names;
  Integers named_parameters;
  int function_calls;
} UfoTranslation;

/* Returns "FILE, line N: NAME: " and the reason, in the model's memory. */
const char *ufo_fault(const UfoTranslation *ufo, UfoOrigin origin, const char *name,
                      const char *format, ...) __attribute__((format(printf, 4, 5)));

/* Copies a name to the model's memory, with "_" for each character that is not a letter, a digit or
 * one of `marks`. */
char *ufo_harmless_name(const UfoTranslation *ufo, const char *name, const char *marks,
                        size_t most_bytes);

#endif
