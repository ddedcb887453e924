/* A model: particles, parameters, vertices and coupling orders, as one immutable value.
 *
 * Everything else refers to a particle or a parameter by its number in the model, and asks the
 * model what it is. For example, the top quark is the Particle with PDG code 6, and its `mass` is
 * the number of the Parameter MT, which a card gives in Block MASS 6. Its coupling to gluons is a
 * Vertex of t~, t and g, with the coupling -gs and the order QCD=1.
 *
 * The model holds no parameter's current value: parameters.h does. A Process and a set of
 * Parameters each point to their model, which must outlive them. builder.h makes a model,
 * standard_model.c and built_in/ describe those that are built in, and ufo/ufo.h reads others. */
#ifndef SIGMAKIN_MODEL_MODEL_H
#define SIGMAKIN_MODEL_MODEL_H

#include "model/colour_flow.h"
#include "model/custom_propagator.h"
#include "model/factor.h"
#include "model/formula.h"
#include "model/tensor.h"

#include <stdatomic.h>

enum { MAX_FIELDS = 6, MAX_CHARGES = 12, MAX_CARD_KEYS = 4, MAX_NAME_BYTES = 32 };
enum { MAX_MODEL_LABELS = 32, MAX_MODEL_NAME_BYTES = 128, MAX_VERTEX_ORDERS = 8 };

/* ---- Parameters */

/* An entry of a param card, such as Block MASS 6. Block names are in capitals, and the DECAY lines
 * count as one block of that name. */
typedef struct {
  const char *block; /* NULL for none */
  int key_count;
  int key[MAX_CARD_KEYS];
} CardPlace;

typedef struct {
  const char *name;
  const Formula *formula; /* NULL for an input */
  ParameterSet inputs;    /* the inputs that it depends on; for an input, itself */
  ParameterSet factors;   /* of a coupling: parameters of which a zero makes it vanish */
  double default_value;   /* of an input */
  CardPlace place;        /* an input's entry, or one that repeats a derived value */
  CardPlace repeat;       /* a second entry that some cards have for it, which has no effect */
  ParameterId magnitude;  /* for a mass: itself, or its absolute value if it may be negative */
  int dimension;          /* in powers of GeV; needed only if it is in a coupling */
  bool may_vanish;        /* otherwise an input must be positive, and a derived value nonzero */
  bool may_be_negative;   /* for an input */
  bool is_coupling;       /* a value of zero removes nothing from a kernel, so it can be scanned */
  bool is_restricted;   /* an input of a UFO model that its restriction fixes or ties to another */
  bool zero_if_missing; /* an input that the cards of MadGraph's default restriction leave out */
  bool auto_by_default; /* a width that the restriction gives as Auto */
  bool broad;           /* a width that is large enough to spoil gauge cancellations */
  bool hidden;          /* a step of a derivation, which users are not shown */
} Parameter;

/* ---- Particles */

/* An incoming fermion is a column spinor, and an incoming antifermion a row. A Majorana fermion is
 * always a column. */
typedef enum { SPIN_SCALAR, SPIN_VECTOR, SPIN_COLUMN, SPIN_ROW, SPIN_TWO } Spin;

/* How cuts, beams and the choice of a gauge treat a particle and its antiparticle. */
typedef enum {
  ROLE_OTHER,
  ROLE_GLUON,
  ROLE_PHOTON,
  ROLE_LIGHT_QUARK, /* always a jet */
  ROLE_BOTTOM,      /* a jet if it is massless */
  ROLE_CHARGED_LEPTON,
  ROLE_NEUTRINO
} Role;

enum { ELECTRIC_CHARGE = 0 }; /* the index of the electric charge in Particle.charges */

typedef struct {
  const char *name;
  int pdg;
  int antiparticle;
  Spin spin;
  int declared_spin; /* 2S+1 as a UFO file has it, even if it is not supported; else 0 */
  int colours;       /* 1, 3, 6 or 8 */
  bool anticolour;   /* an antitriplet or an antisextet */
  Role role;
  int charges[MAX_CHARGES]; /* every vertex conserves these; the electric charge is in thirds */
  /* Two fermions can be the ends of one fermion line only if their families are equal. */
  int family;
  /* The like particle of another generation, such as c for u, or else the particle itself. Swapping
   * all coloured particles with their counterparts changes no vertex as long as their masses and
   * Yukawa masses are zero. The same holds for all colourless ones. */
  int counterpart;
  ParameterId mass, width, yukawa_mass; /* PARAMETER_NONE for one that is always zero */
  /* In the complex-mass scheme, two couplings in a row hold the real and the imaginary part of a
   * fermion's complex mass, or of the inverse of a boson's squared one. This is the first, or 0. */
  ParameterId complex_numerator;
  const char *fault;                  /* NULL, or why no diagram may have it as a propagator */
  const CustomPropagator *propagator; /* NULL for the usual one */
} Particle;

/* A name for several particles that every process string may use, such as l+. */
typedef struct {
  const char *name;
  ParticleSet particles;
  bool partons; /* the label also holds the b quark if that is massless */
} ModelLabel;

/* ---- Vertices */

typedef struct {
  const char *name; /* such as QCD */
  int hierarchy; /* its weight in the order WEIGHTED, whose lowest value is a process's default */
  int cap;       /* the most that a diagram may have, or 0 for no limit */
} CouplingOrder;

/* The powers of the coupling orders that a vertex has, sorted by order and followed by zeros. */
typedef struct {
  int16_t order[MAX_VERTEX_ORDERS], power[MAX_VERTEX_ORDERS];
} VertexOrders;

/* The Lorentz structures. Digits are the numbers of the vertex's fields, so V2 is the vector that
 * is field 2, and p0 is the momentum of field 0. */
typedef enum {
  LORENTZ_FFV,       /* row0 slash(V2) column1 */
  LORENTZ_FFV_LEFT,  /* the same, for the column's left-handed part */
  LORENTZ_FFV_RIGHT, /* and its right-handed part */
  LORENTZ_VVV,       /* (V0.V1) (p0 - p1).V2 + cyclic */
  LORENTZ_VVVV,      /* (V0.V1) (V2.V3) */
  LORENTZ_VVVV_02,   /* (V0.V2) (V1.V3) */
  LORENTZ_VVVV_03,   /* (V0.V3) (V1.V2) */
  LORENTZ_SCALARS,   /* fields 0 and 1 contracted, times the others, which are scalars */
  LORENTZ_FFS_LEFT,  /* row0 column1 times a scalar, for the column's left-handed part */
  LORENTZ_FFS_RIGHT, /* and its right-handed part */
  LORENTZ_TENSOR     /* any other */
} Lorentz;

enum { NO_FIELD = -1 };

/* Structure constants alone are worth knowing, since the unit matrix commutes with all others. */
typedef enum {
  COLOUR_GENERAL,
  COLOUR_OCTET_PAIR, /* the trace of two octets */
  COLOUR_COMMUTATOR, /* a part of a product of structure constants */
  COLOUR_CHAIN       /* the same, if those are joined as one tree */
} ColourKind;

/* The legs of the flow are the vertex's fields, so the quark-gluon vertex of (q~, q, g) has the
 * string 0 > 2 > 1. */
typedef struct {
  ColourKind kind;
  Flow flow;
} VertexColour;

_Static_assert(sizeof(VertexColour) == sizeof(ColourKind) + sizeof(Flow),
               "it is compared and hashed as bytes");

/* A term of the Lagrangian: a coupling times a Lorentz and a colour structure of its fields. Its
 * Feynman rule is the sum over all permutations of identical fields. With the covariant derivative
 * D = d + i g A and plane waves of incoming momentum, the Standard Model's couplings are real.
 *
 * Fermions come first, and are a row and a column in turn. Where such a field's particle is a
 * spinor of the other kind, it enters through its charge conjugate. */
typedef struct {
  int fields;
  int particle[MAX_FIELDS]; /* all incoming */
  Lorentz lorentz;
  int tensor; /* for LORENTZ_TENSOR, its number in the model */
  VertexColour colour;
  Factor coupling;
  int is_imaginary; /* 1 if the coupling is to be multiplied by i */
  int is_rule;      /* 1 if the sum over identical fields is in the term already, as in UFO files */
  int fault;        /* 0, or the number of the model's reason why it cannot be computed */
  VertexOrders orders;
  /* The builder fills these in. */
  Spin spin[MAX_FIELDS];
  int colours[MAX_FIELDS];
} Vertex;

/* A Factor refers to coupling k as the parameter FIRST_COUPLING + k. Models have thousands of
 * couplings, of which a process needs few, so their values are computed only on demand. Any of them
 * may be zero, so the planner never divides by one. */
enum { FIRST_COUPLING = MAX_PARAMETERS, MAX_COUPLINGS = INT16_MAX - FIRST_COUPLING };

/* ---- The model */

typedef struct Model {
  const char *name; /* as in MadGraph's "import model" */
  /* Messages print these two one after the other, as in "the Standard Model" and " with a unit CKM
   * matrix". The second may be empty. */
  const char *title, *restriction;
  uint64_t digest; /* a hash of all that can change a kernel's code */
  int particle_count, parameter_count, input_count, vertex_count, order_count, label_count;
  const Particle *particles;
  const Parameter *parameters; /* the inputs, and then each derived one after those that it uses */
  const Vertex *vertices;
  const ModelLabel *labels;
  const CouplingOrder *orders;
  const Parameter *couplings; /* derived, real and hidden */
  const Tensor *tensors;
  int coupling_count, tensor_count;
  /* Reasons why vertices cannot be computed, each with a file and a line. Number 0 is unused. */
  const char *const *faults;
  /* The vertices with more than MAX_FIELDS fields are left out. This is the fewest that one of them
   * has, or 0. */
  int left_out_fields;
  /* The first marks only the default model, sm with a unit CKM matrix, whose kernels and stored
   * files are those of the first release. The second marks a UFO model. */
  bool is_default, is_from_files;
  const char *charge_names[MAX_CHARGES]; /* NULL for one that messages do not speak of */
  /* The input alpha_s, and the coupling g_s that is derived from it. If an event brings its own
   * alpha_s, each term is rescaled according to its power of g_s. */
  ParameterId alpha_s, strong_coupling;
  ParameterId alpha_qed, z_mass;
  ParameterId unit; /* a mass whose powers make couplings dimensionless, or PARAMETER_NONE */
  const struct Model *base; /* the model that this is the complex-mass scheme of, or NULL */
  Arena memory;
  atomic_int owners;
} Model;

/* A new model has one owner, and is freed with its last. Both take NULL. */
const Model *model_retain(const Model *model);
void model_release(const Model *model);

/* Whether the parameters have the same names in the same order, as in two copies of a model. */
bool models_have_same_parameters(const Model *a, const Model *b);

static inline const Parameter *model_parameter(const Model *model, ParameterId id) {
  return id < FIRST_COUPLING ? &model->parameters[id] : &model->couplings[id - FIRST_COUPLING];
}

/* Look up a PDG code, or a name, whose letter case matters only if two differ in nothing else. They
 * return NO_PARTICLE or PARAMETER_NONE if the model has none. */
int model_find_particle(const Model *model, const char *name, size_t length);
ParameterId model_find_parameter(const Model *model, const char *name);
int model_particle_of_pdg(const Model *model, int pdg);

/* Numbers the parameters that are not hidden from 0, and returns the one at `index`, or
 * PARAMETER_NONE past the last. */
ParameterId model_shown_parameter(const Model *model, int index);

/* Writes the names of some parameters as a list in prose, such as "aEWM1, Gf and MZ". */
void model_spell_parameters(const Model *model, const ParameterSet *set, const char *conjunction,
                            char *text, size_t size);

/* A product of couplings, times the power of the model's unit that leaves it no mass dimension. */
Factor model_dimensionless(const Model *model, Factor factor);

/* Whether a product of couplings is zero if these parameters are. */
bool model_factor_vanishes(const Model *model, const Factor *factor, const ParameterSet *zeros);

static inline bool model_has_complex_masses(const Model *model) {
  return model->base != NULL;
}

static inline int model_strong_power(const Model *model, const Factor *factor) {
  return factor_power(factor, model->strong_coupling);
}

static inline bool particle_is_broad(const Model *model, int particle) {
  const ParameterId width = model->particles[particle].width;
  return width != PARAMETER_NONE && model->parameters[width].broad;
}

/* Counts a particle's colours, or its anticolours, as a shower does. A gluon has one of each. */
static inline int particle_colour_indices(const Particle *particle, bool anti) {
  return particle->colours == 8 ? 1 : particle->anticolour == anti ? particle->colours / 3 : 0;
}

static inline bool spin_is_fermion(Spin spin) {
  return spin == SPIN_COLUMN || spin == SPIN_ROW;
}

/* A fermion's helicities count as -1 and 1. */
static inline bool particle_has_helicity(const Particle *particle, int helicity) {
  const int most = particle->spin == SPIN_TWO ? 2 : particle->spin != SPIN_SCALAR;
  const bool has_all = !spin_is_fermion(particle->spin) && particle->mass != PARAMETER_NONE;
  return has_all ? -most <= helicity && helicity <= most : helicity == most || helicity == -most;
}

/* Returns 2S+1. */
static inline int particle_multiplicity(const Particle *particle) {
  if (particle->declared_spin)
    return particle->declared_spin;
  return spin_is_fermion(particle->spin) ? 2 : particle->spin == SPIN_VECTOR ? 3 : 1;
}

static inline Spin spin_conjugate(Spin spin) {
  return spin == SPIN_ROW ? SPIN_COLUMN : spin == SPIN_COLUMN ? SPIN_ROW : spin;
}

#endif
