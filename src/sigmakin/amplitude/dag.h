/* A process as a directed acyclic graph of currents, before any schedule is chosen. This is the
 * planner's first intermediate representation; build.h makes it.
 *
 * Every leg counts as incoming, and a set of legs has a bit for each. A current is the sum of all
 * trees that join a set of legs to one off-shell particle, with one colour flow and one set of
 * coupling orders. It is stored as a list of terms, each a Feynman rule applied to smaller
 * currents, times an exact coefficient. Currents that differ only by a constant factor are one
 * node. Lines (helas/propagator.h) and partial amplitudes are nodes too, so that later passes treat
 * all alike.
 *
 * For example, with the legs of g g > t t~ numbered from 1, one of its two partial amplitudes is
 *
 *   J(12)   = propagator of cubic(g1, g2)
 *   J(24)   = propagator of -slash(t4, g2)
 *   A(34)   = -bilinear(t3, t4)              amputated
 *   A(13)   = slash(t3, g1)                  amputated
 *   M(1234) = J(12).A(34) + A(13).J(24)
 *
 * The DAG knows nothing of spin states. instances.h adds them. */
#ifndef SIGMAKIN_SIGMAKIN_AMPLITUDE_DAG_H
#define SIGMAKIN_SIGMAKIN_AMPLITUDE_DAG_H

#include "colour/blocks.h"
#include "helas/external.h"
#include "helas/propagator.h"
#include "helas/rules.h"
#include "sigmakin/amplitude/diagrams.h"
#include "sigmakin/amplitude/request.h"
#include "support/table.h"

enum { NO_CURRENT = -1 };

typedef struct {
  int particle; /* the antiparticle, if the leg is outgoing */
  ExternalKind kind;
  int states; /* but 1 for an outer leg; see instances_for_pass */
} Leg;

enum { MAX_LATE_LINES = 3 };

/* The lines whose complex denominators a term has yet to be multiplied by, in ascending order.
 * mirror.h explains these late widths. */
typedef struct {
  int count;
  int line[MAX_LATE_LINES];
} LateLines;

/* One term of a current: `factor` times a Feynman rule, applied to other currents. */
typedef struct {
  Rule rule;
  int operand[MAX_OPERANDS];
  LateLines late; /* empty, except in a partial amplitude */
  Factor factor;
} Term;

typedef enum {
  CURRENT_LINE,       /* no wavefunction: the momentum of some legs and its denominator */
  CURRENT_EXTERNAL,   /* one leg */
  CURRENT_PROPAGATED, /* a sum of terms, then a propagator */
  CURRENT_AMPUTATED,  /* a sum of terms, which a partial amplitude closes with another current */
  CURRENT_AMPLITUDE   /* a partial amplitude */
} CurrentKind;

/* Two currents are the same if their keys and their terms are. Keys are hashed as bytes, so the
 * struct must have no padding. */
typedef struct {
  CurrentKind kind;
  Spin spin;
  unsigned legs;
  ParameterId mass, width; /* of the leg or the propagator; PARAMETER_NONE if zero */
  Gauge gauge;
  unsigned helicities; /* of a polarised particle that decays, as in a Stage */
  int vetoed;          /* 0, or 1 plus the width by which a veto's window is measured */
  int custom; /* 0, or 1 plus a particle that has the propagator, if that is the model's own */
} CurrentKey;

static inline CurrentKey massless_key(CurrentKind kind, Spin spin, unsigned legs) {
  return (CurrentKey){
      .kind = kind, .spin = spin, .legs = legs, .mass = PARAMETER_NONE, .width = PARAMETER_NONE};
}

/* A node of the DAG. Nodes refer to each other by number, and a current's operands and line have
 * lower numbers than it. */
typedef struct {
  CurrentKey key;
  int line;                    /* of an external or propagated current */
  bool transverse;             /* a vector with p.J = 0 */
  bool is_conjugate;           /* a column that stands for a row; see columns.h */
  bool is_inner;               /* read only within its bundle, and so never stored */
  signed char order[MAX_LEGS]; /* its legs, as flow_order() lists them */
  Term *terms;
  int term_count;
  int before, after; /* the members of its bundle (bundles.h) with lower and higher numbers */
} Current;

typedef ARRAY(Current) Currents;

typedef struct {
  Arena *arena;
  const Request *request;
  const Model *model;
  int leg_count;
  Leg legs[MAX_LEGS];
  unsigned fermions;   /* a bit for each leg that is a fermion */
  unsigned outer_legs; /* see instances_for_pass */
  unsigned variant;    /* of the root; see roots.h */
  bool colour_chains;  /* see ColouredLegs */
  bool late_widths;    /* see mirror.h */
  int mirror_leg;      /* see mirror.h; NO_LEG if the symmetry does not hold */
  /* Numbers the currents by their keys and terms, so that each is added once. */
  Table known;
  Arena *scratch; /* holds the key of one lookup */
  Currents currents;
  Integers amplitudes; /* the current of each partial amplitude */
  BasisFlows flows;
  const ColourBlock *colour;
  /* With squared orders, the partial amplitudes are split into groups that have these orders. */
  ARRAY(Orders) groups;
  Factor normalisation; /* couplings, averages and the symmetry factor */
  /* With OUTPUT_DIAGRAMS, each of `flows` stands for one of `diagrams`, and `colour` is NULL. */
  Subtrees subtrees;
  ARRAY(Diagram) diagrams;
  int most_fields; /* of a vertex that the recursion takes */
} Dag;

static inline bool dag_has_diagrams(const Dag *dag) {
  return request_gives(dag->request, OUTPUT_DIAGRAMS);
}

static inline const Particle *dag_particle(const Dag *dag, int leg) {
  return &dag->model->particles[dag->legs[leg].particle];
}

/* Returns the propagator that a key's `custom` stands for, or NULL. */
static inline const CustomPropagator *dag_custom_propagator(const Dag *dag, int custom) {
  return custom ? dag->model->particles[custom - 1].propagator : NULL;
}

/* Whether the current is a linear combination of others with the same legs and spin. Those have
 * their propagators already, so it gets none. */
static inline bool current_is_sum(const Current *current) {
  return current->term_count && current->terms[0].rule.kind == RULE_COPY;
}

/* Whether the sum of the current's terms has to be multiplied by a propagator. */
static inline bool current_has_propagator(const Current *current) {
  return current->key.kind == CURRENT_PROPAGATED && !current_is_sum(current);
}

static inline Type request_current_type(const Request *request) {
  return request_current_bytes(request) == sizeof(float) ? TYPE_FLOAT : TYPE_DOUBLE;
}

/* Whether the partial amplitudes are converted to float for the colour sum, so that a real and an
 * imaginary part fit in the space of one double. With only one amplitude, the colour sum is too
 * short to repay the conversion. */
static inline bool dag_narrows_amplitudes(const Dag *dag) {
  return dag->request->narrowed == NARROW_COLOUR_SUM && dag->amplitudes.count > 1;
}

/* A float below 10 to this power has lost all but three digits. */
enum { LEAST_FLOAT_EXPONENT = -42 };

/* Whether the kernel tests its result against that limit. |M|^2 falls as E^(8 - 2 legs), so with
 * many legs a float can get that small. The kernel then gives NaN, since a zero would pass for a
 * result. */
static inline bool dag_checks_underflow(const Dag *dag) {
  const bool floats =
      request_current_type(dag->request) == TYPE_FLOAT || dag_narrows_amplitudes(dag);
  return floats && dag->leg_count >= 7 && dag->request->guard != GUARD_JUDGE;
}

/* Estimates how many reals the current has for one combination of states. */
int current_reals(const Dag *dag, const Current *current);

ColouredLegs dag_coloured_legs(const Dag *dag);

/* Whether a leg's states must be true helicities. Otherwise they are the cheaper ones of
 * helas/external.h. */
static inline bool dag_has_helicity_states(const Dag *dag, int leg) {
  return request_gives(dag->request, OUTPUT_HELICITIES) || dag->request->process.helicities[leg];
}

/* Returns the combinations of the states of `legs`, counting all those of an outer leg. */
int dag_all_states(const Dag *dag, unsigned legs);

/* Whether a state is one of those that the process has for the leg. */
bool dag_has_state(const Dag *dag, int leg, int state);

/* Returns the parameter, or PARAMETER_NONE if the request has it among its zeros. */
ParameterId dag_nonzero(const Dag *dag, ParameterId parameter);

#endif
