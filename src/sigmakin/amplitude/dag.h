/* A process as a graph of currents, before any schedule is chosen.
 *
 * Every leg counts as incoming. A current is the sum of all trees on a set of legs that end in one
 * particle with one colour structure and coupling order. Currents that differ by a factor are one.
 */
#ifndef SIGMAKIN_SIGMAKIN_AMPLITUDE_DAG_H
#define SIGMAKIN_SIGMAKIN_AMPLITUDE_DAG_H

#include "colour/blocks.h"
#include "helas/external.h"
#include "helas/propagator.h"
#include "helas/rules.h"
#include "sigmakin/amplitude/request.h"
#include "support/table.h"

enum { NO_CURRENT = -1 };

typedef struct {
  int particle; /* as if incoming */
  ExternalKind kind;
  int states;
} Leg;

enum { MAX_LATE_LINES = 3 };

/* Lines whose denominators are still to be applied, in ascending order. See mirror.h. */
typedef struct {
  int count;
  int line[MAX_LATE_LINES];
} LateLines;

typedef struct {
  Rule rule;
  int operand[MAX_OPERANDS];
  LateLines late; /* in a partial amplitude */
  Factor factor;
} Term;

typedef enum {
  CURRENT_LINE,       /* no wavefunction: the momentum of some legs and its denominator */
  CURRENT_EXTERNAL,   /* one leg */
  CURRENT_PROPAGATED, /* a sum of terms, then a propagator */
  CURRENT_AMPUTATED,  /* a sum of terms, which a partial amplitude closes with another current */
  CURRENT_AMPLITUDE   /* a partial amplitude */
} CurrentKind;

/* What tells currents apart, beside their terms. No padding. */
typedef struct {
  CurrentKind kind;
  Spin spin;
  unsigned legs;
  ParameterId mass, width; /* of the leg or the propagator; PARAMETER_NONE if zero */
  Gauge gauge;
} CurrentKey;

/* A current's operands and line come before it in the DAG. */
typedef struct {
  CurrentKey key;
  int line;                    /* of an external or propagated current */
  bool transverse;             /* a vector with p.J = 0 */
  signed char order[MAX_LEGS]; /* its legs, as flow_order() lists them */
  Term *terms;
  int term_count;
  /* A few related currents that stand side by side make a bundle, which one task computes. These
   * count the other members. */
  int before, after;
} Current;

typedef ARRAY(Current) Currents;

typedef struct {
  Arena *arena;
  const Request *request;
  const Model *model;
  int leg_count;
  Leg legs[MAX_LEGS];
  unsigned fermions; /* a bit for each such leg */
  bool late_widths;
  int mirror_leg; /* or NO_LEG */
  Table known;
  Currents currents;
  Integers amplitudes; /* the current of each partial amplitude */
  BasisFlows flows;
  const ColourBlock *colour;
  Factor normalisation; /* couplings, averages and the symmetry factor */
} Dag;

static inline const Particle *dag_particle(const Dag *dag, int leg) {
  return &dag->model->particles[dag->legs[leg].particle];
}

/* Whether the current is a combination of others with its key, which are propagated already. */
static inline bool current_is_sum(const Current *current) {
  return current->term_count && current->terms[0].rule.kind == RULE_COPY;
}

static inline Type request_current_type(const Request *request) {
  return request_current_bytes(request) == sizeof(float) ? TYPE_FLOAT : TYPE_DOUBLE;
}

/* Whether amplitudes become floats, both parts in the room of one real. A lone amplitude has no
 * colour sum that could repay the conversion. */
static inline bool dag_narrows_amplitudes(const Dag *dag) {
  return dag->request->narrowed == NARROW_COLOUR_SUM && dag->amplitudes.count > 1;
}

/* A float below 10 to this power has lost all but three digits. */
enum { LEAST_FLOAT_EXPONENT = -42 };

/* |M|^2 falls as E^(8 - 2 legs), so with many legs a float can sink that low. The kernel then gives
 * NaN, since a zero would pass for a result. */
static inline bool dag_checks_underflow(const Dag *dag) {
  const bool floats =
      request_current_type(dag->request) == TYPE_FLOAT || dag_narrows_amplitudes(dag);
  return floats && dag->leg_count >= 7;
}

/* Roughly the reals of one of the current's states. */
int current_reals(const Dag *dag, const Current *current);

ColouredLegs dag_coloured_legs(const Dag *dag);

/* A leg's wavefunction, in the basis that the request needs. */
External dag_external(const Dag *dag, Graph *graph, ExternalKind kind, Spin spin, bool outgoing,
                      int state, const Value momentum[4], Value mass);

/* The parameter, or PARAMETER_NONE if it is zero. */
ParameterId dag_nonzero(const Dag *dag, ParameterId parameter);

#endif
