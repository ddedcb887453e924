#include "helas/scaled.h"

#include "helas/propagator.h"

#include <stdlib.h>

Scaled scaled_term(Graph *graph, const RuleTerm *term) {
  if (term->rule.kind != RULE_BILINEAR || !rule_is_plain(term->rule) ||
      abs(term->coefficient) == VALUE_ONE)
    return (Scaled){0};
  const Wave row = term->rule.spin == SPIN_COLUMN ? wave_conjugate(SPIN_COLUMN, term->operand[0])
                                                  : *term->operand[0];
  return (Scaled){complex_real(graph_flip(graph, term->coefficient, term->flip)),
                  wave_bilinear(graph, term->rule.chirality, &row, term->operand[1])};
}

Scaled scaled_propagate(Graph *graph, Spin spin, const Scaled *source, const Wave *line,
                        Complex constant) {
  Wave numerator = *line;
  numerator.c[LINE_DENOMINATOR] = complex_real(VALUE_ONE);
  const Wave bare = propagate(graph, spin, &source->bare, &numerator, constant);
  return (Scaled){complex_fma(graph, source->scale, line->c[LINE_DENOMINATOR], (Complex){0}), bare};
}

bool scaled_may_close(Rule rule) {
  return rule.kind == RULE_CONTRACT ||
         (rule.kind == RULE_SCALE && rule.spin == SPIN_SCALAR && rule.operands == 2);
}

void scaled_add_contraction(Graph *graph, RuleSum *sum, RuleTerm term,
                            const Scaled *const operands[2], Factoring factoring) {
  Wave factor = {{term.rule.operands == 3 ? term.operand[2]->c[0] : complex_real(VALUE_ONE)}};
  for (int k = 0; k < 2; k++) {
    if (!operands[k])
      continue;
    term.operand[k] = &operands[k]->bare;
    if (operands[k]->scale.im)
      factor.c[0] = complex_fma(graph, operands[k]->scale, factor.c[0], (Complex){0});
    else
      term.coefficient = graph_multiply(graph, term.coefficient, operands[k]->scale.re);
  }
  if (rule_is_plain(term.rule)) {
    const int first =
        (term.rule.spin == SPIN_SCALAR || (factoring && term.rule.spin == SPIN_VECTOR)) &&
        !operands[0];
    WeightedProduct product = {term.rule.spin, *term.operand[first], *term.operand[!first],
                               factor.c[0]};
    if (factoring != FACTOR_NEITHER && product.spin == SPIN_VECTOR)
      product = (WeightedProduct){SPIN_SCALAR,
                                  {{complex_real(VALUE_ONE)}},
                                  {{factored_dot(graph, factoring, &product.a, &product.b)}},
                                  product.weight};
    rule_add_product(graph, sum, &product, graph_flip(graph, term.coefficient, term.flip));
    return;
  }
  term.rule.operands = 3;
  term.operand[2] = &factor;
  rule_add(graph, sum, &term);
}
