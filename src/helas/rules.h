/* The Feynman rules, as operations on symbolic wavefunctions.
 *
 * A rule is what a vertex computes once one of its fields is chosen as the result and the others as
 * operands. The quark-gluon vertex, for example, gives RULE_BILINEAR if the result is the gluon,
 * and RULE_SLASH if it is one of the quarks. A rule holds only the Lorentz structure. The caller
 * supplies the coupling and colour factor as a coefficient, adds a current's terms to a RuleSum,
 * and then applies the propagator. */
#ifndef SIGMAKIN_HELAS_RULES_H
#define SIGMAKIN_HELAS_RULES_H

#include "helas/wave.h"
#include "model/model.h"

enum { MAX_OPERANDS = MAX_FIELDS - 1 };

/* The operands are a, b and c, and pa is the momentum of a. [c] is a scalar that may be absent. */
typedef enum {
  RULE_SLASH,    /* spinor a times slash(b) */
  RULE_BILINEAR, /* row a gamma^mu column b; a column a stands for its conjugate */
  RULE_CUBIC,    /* (a.b) (pa - pb) + b (2 pb + pa).a - a (2 pa + pb).b */
  RULE_QUARTIC,  /* (a.b) c */
  RULE_CONTRACT, /* a.b [c], for two bosons of one spin, or two spinors as above */
  RULE_SCALE,    /* a b [c], for a scalar b */
  RULE_COPY,     /* a */
  RULE_TENSOR    /* any other; its operands are the other fields in their order */
} RuleKind;

/* Rules are compared as bytes, so there must be no padding. */
typedef struct {
  RuleKind kind;
  Chirality chirality;
  Spin spin; /* of operand a */
  int operands;
  uint16_t tensor, result; /* RULE_TENSOR: its number in the model, and the field it computes */
  uint8_t is_imaginary;    /* 1 if the result is multiplied by i */
  /* Bit k says that operand k is a row or a column, and is replaced by its charge conjugate. Bit
   * MAX_OPERANDS says so of the result. */
  uint8_t conjugated_rows, conjugated_columns;
  uint8_t keeps_antisymmetric; /* 1 if a result of spin 2 needs that part; see spin_two.h */
} Rule;

/* Whether the rule is one that the Standard Model could have. */
static inline bool rule_is_plain(Rule rule) {
  return rule.kind != RULE_TENSOR && !rule.is_imaginary && !rule.conjugated_rows &&
         !rule.conjugated_columns &&
         (rule.chirality == CHIRALITY_BOTH || rule.kind == RULE_SLASH ||
          rule.kind == RULE_BILINEAR);
}

/* Whether the rule needs the momenta of its operands. */
static inline bool rule_has_momenta(Rule rule) {
  return rule.kind == RULE_CUBIC || rule.kind == RULE_TENSOR;
}

/* Returns the rule that computes field `result` of a vertex, and sets field[k] to the field that is
 * operand k. */
Rule rule_for_field(const Vertex *vertex, int result, int field[MAX_OPERANDS]);

/* Returns the rule that contracts a current of `spin` with its conjugate, to give an amplitude. For
 * fermions, operand a is the row. */
Rule rule_closing(Spin spin);

/* Returns 1 if the rule is symmetric in a and b, -1 if it is antisymmetric, and otherwise 0. */
int rule_symmetry(Rule rule);

/* Whether the rule joins two columns, of which the first stands for a row. */
static inline bool rule_joins_columns(Rule rule) {
  return (rule.kind == RULE_BILINEAR || rule.kind == RULE_CONTRACT) && rule.spin == SPIN_COLUMN;
}

/* One term of a current: a rule with its operands and its coefficient. */
typedef struct {
  Rule rule;
  const Wave *operand[MAX_OPERANDS];
  const Tensor *tensors;          /* the model's */
  const Wave *line[MAX_OPERANDS]; /* of each operand, if rule_has_momenta */
  bool transverse[2];             /* with momenta: whether pa.a and pb.b are known to vanish */
  Value coefficient;
  /* A sign that is known only at run time, as the column of the task's table that holds it. It is
   * NO_COLUMN if there is none. */
  int flip;
  int carrier; /* the operand that takes that sign, 0 for a or 1 for b: the cheaper one */
} RuleTerm;

typedef struct {
  const Wave *vector;
  Complex weight;
} WeightedVector;

/* The contraction of two waves, times a number. */
typedef struct {
  Spin spin;
  Wave a, b;
  Complex weight;
} WeightedProduct;

/* A running sum of terms, which starts as {0}. Many terms of gluon vertices are a number times an
 * operand. For those, `waiting` adds up the numbers of each operand, so that rule_total multiplies
 * its four components only once. `pending` does the same for consecutive terms that differ only in
 * a propagator's denominator and couplings; see scaled.h. */
typedef struct {
  Wave direct;
  LightCone bilinears;
  ARRAY(WeightedVector) waiting;
  WeightedProduct pending;
} RuleSum;

void rule_add(Graph *graph, RuleSum *sum, const RuleTerm *term);
/* Adds the weighted product, times `coefficient`. */
void rule_add_product(Graph *graph, RuleSum *sum, const WeightedProduct *product,
                      Value coefficient);
Wave rule_total(Graph *graph, const RuleSum *sum);

#endif
