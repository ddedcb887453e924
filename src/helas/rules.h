/* The Feynman rules: what a vertex computes once one of its fields is chosen as the result. */
#ifndef SIGMAKIN_HELAS_RULES_H
#define SIGMAKIN_HELAS_RULES_H

#include "helas/wave.h"
#include "model/model.h"

enum { MAX_OPERANDS = MAX_FIELDS - 1 };

/* Operands are a, b and c. A c in brackets is a scalar that may be absent. */
typedef enum {
  RULE_SLASH,    /* spinor a times slash(b) */
  RULE_BILINEAR, /* row a gamma^mu column b */
  RULE_CUBIC,    /* (a.b) (pa - pb) + b (2 pb + pa).a - a (2 pa + pb).b */
  RULE_QUARTIC,  /* (a.b) c */
  RULE_CONTRACT, /* a.b [c], for two vectors or a row and a column */
  RULE_SCALE,    /* a b [c], for a scalar b */
  RULE_COPY      /* a */
} RuleKind;

typedef struct {
  RuleKind kind;
  Chirality chirality;
  Spin spin; /* of operand a */
  int operands;
} Rule;

/* The rule that gives field `result` of a vertex, and which field each operand is. */
Rule rule_for_field(const Vertex *vertex, int result, int field[MAX_OPERANDS]);

/* The rule that closes a current of `spin` with its conjugate. A row goes first. */
Rule rule_closing(Spin spin);

/* 1 if swapping a and b changes nothing, -1 if it changes the sign, else 0. */
int rule_symmetry(Rule rule);

typedef struct {
  Rule rule;
  const Wave *operand[MAX_OPERANDS];
  const Wave *line[2]; /* RULE_CUBIC: the lines of a and b */
  bool transverse[2];  /* RULE_CUBIC: pa.a = 0, pb.b = 0 */
  Value coefficient;
  int flip;    /* the column that holds a further sign, or NO_COLUMN */
  int carrier; /* which of a and b is cheaper to flip */
} RuleTerm;

typedef struct {
  const Wave *vector;
  Complex weight;
} WeightedVector;

/* A sum of terms; start from all zeros. Vectors that several terms multiply wait with their
 * weights, so that each is multiplied once. */
typedef struct {
  Wave direct;
  ARRAY(WeightedVector) waiting;
} RuleSum;

void rule_add(Graph *graph, RuleSum *sum, const RuleTerm *term);
Wave rule_total(Graph *graph, const RuleSum *sum);

#endif
