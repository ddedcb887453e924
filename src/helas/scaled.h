/* A wavefunction as a number times a bare wave. A number that waits for the end of a product costs
 * less there, and lets currents that differ only by it, such as a photon's and a Z's, share
 * products. */
#ifndef SIGMAKIN_HELAS_SCALED_H
#define SIGMAKIN_HELAS_SCALED_H

#include "helas/rules.h"

/* All zeros stand for a wave with no such form. */
typedef struct {
  Complex scale;
  Wave bare;
} Scaled;

static inline bool scaled_exists(const Scaled *scaled) {
  return scaled->scale.re || scaled->scale.im;
}

/* Of a sum that has only this term. */
Scaled scaled_term(Graph *graph, const RuleTerm *term);

/* As propagate(). */
Scaled scaled_propagate(Graph *graph, Spin spin, const Scaled *source, const Wave *line,
                        Value constant);

/* As rule_add() for RULE_CONTRACT, with the operands that are not NULL in place of a and b. */
void scaled_add_contraction(Graph *graph, RuleSum *sum, RuleTerm term,
                            const Scaled *const operands[2]);

#endif
