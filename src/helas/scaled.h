/* Wavefunctions in factored form: a complex number, such as a coupling times a denominator, times a
 * bare wave.
 *
 * If the wave is only going to be contracted, it is cheaper to apply the number to the one result
 * than to four components. Currents that differ only in the number then also share their products.
 * For example, the photon and the Z from one pair of leptons are contracted with the rest of a
 * diagram only once. */
#ifndef SIGMAKIN_HELAS_SCALED_H
#define SIGMAKIN_HELAS_SCALED_H

#include "helas/factored_dot.h"
#include "helas/rules.h"

/* {0} means that the wave has no factored form. */
typedef struct {
  Complex scale;
  Wave bare;
} Scaled;

static inline bool scaled_exists(const Scaled *scaled) {
  return scaled->scale.re || scaled->scale.im;
}

/* Returns the factored form of a sum that has only this term. Only a RULE_BILINEAR whose
 * coefficient is not 1 or -1 has one. */
Scaled scaled_term(Graph *graph, const RuleTerm *term);

/* Like propagate, but the denominator goes into the scale. */
Scaled scaled_propagate(Graph *graph, Spin spin, const Scaled *source, const Wave *line,
                        Complex constant);

/* Whether the rule contracts its operands a and b to a number. */
bool scaled_may_close(Rule rule);

/* Like rule_add for such a rule, but an element of `operands` that is not NULL replaces a or b,
 * and its scale is applied after the contraction. Such an operand is the first for `factoring`. */
void scaled_add_contraction(Graph *graph, RuleSum *sum, RuleTerm term,
                            const Scaled *const operands[2], Factoring factoring);

#endif
