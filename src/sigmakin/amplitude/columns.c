#include "sigmakin/amplitude/columns.h"

#include "support/bits.h"

static bool is_row(const Dag *dag, int id) {
  return dag->currents.at[id].key.spin == SPIN_ROW;
}

/* Has the rule conjugate a row that it reads or writes, or no longer do so if it did. */
static void toggle(uint8_t *done, uint8_t *inverse, int bit) {
  *(has_bit(*done, bit) ? done : inverse) ^= (uint8_t)(1U << bit);
}

static void convert_general_term(const Dag *dag, bool gives_row, Term *term) {
  Rule *rule = &term->rule;
  for (int k = 0; k < rule->operands; k++)
    if (is_row(dag, term->operand[k]))
      toggle(&rule->conjugated_rows, &rule->conjugated_columns, k);
  if (gives_row)
    toggle(&rule->conjugated_columns, &rule->conjugated_rows, MAX_OPERANDS);
}

/* Conjugation turns a slash on a row into minus the slash on a column, with the other chirality.
 * The numerator of a propagator changes its sign too. */
static void convert_terms(const Dag *dag, Current *current) {
  const bool gives_row = current->key.spin == SPIN_ROW;
  for (Term *term = current->terms; term < current->terms + current->term_count; term++) {
    Rule *rule = &term->rule;
    if (gives_row && current_has_propagator(current))
      term->factor.numerator *= -1;
    if (rule->kind == RULE_TENSOR || rule->conjugated_rows || rule->conjugated_columns) {
      convert_general_term(dag, gives_row, term);
    } else if (rule->spin == SPIN_ROW) {
      rule->spin = SPIN_COLUMN;
      if (rule->kind == RULE_SLASH) {
        rule->chirality = chirality_opposite(rule->chirality);
        term->factor.numerator *= -1;
      }
    }
  }
}

/* A row's colour order runs towards its fermion, and a column's away from it. */
static void reverse_order(Current *current) {
  for (int first = 0, last = bit_count(current->key.legs) - 1; first < last; first++, last--) {
    const signed char leg = current->order[first];
    current->order[first] = current->order[last];
    current->order[last] = leg;
  }
}

void columns_replace_rows(Dag *dag) {
  Current *const end = dag->currents.at + dag->currents.count;
  for (const Current *current = dag->currents.at; current < end; current++)
    if (spin_is_fermion(current->key.spin) && (current->key.custom || current->key.helicities))
      return;
  for (Current *current = dag->currents.at; current < end; current++)
    convert_terms(dag, current);
  for (Current *current = dag->currents.at; current < end; current++)
    if (current->key.spin == SPIN_ROW) {
      current->key.spin = SPIN_COLUMN;
      current->is_conjugate = true;
      reverse_order(current);
    }
}
