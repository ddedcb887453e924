#include "sigmakin/amplitude/closing.h"

#include "sigmakin/amplitude/roots.h"
#include "support/bits.h"

/* One term of the amplitude. */
typedef struct {
  int apart;  /* the branch that is set apart */
  Terms rest; /* the terms of the amputated current that it is contracted with */
} DotProduct;

typedef struct {
  Dag *dag;
  Arena *scratch;
  const signed char *order;
  DotProduct *products; /* with room for one for each contribution */
  int count;
  int settled; /* how many of the products come from earlier passes */
} Closing;

static int find_product(const Closing *closing, int current) {
  int k = 0;
  while (k < closing->count && closing->products[k].apart != current)
    k++;
  return k;
}

static CurrentKey branch_key(const Closing *closing, const Contribution *contribution, int field) {
  return closing->dag->currents.at[contribution->current[field]].key;
}

/* Returns a bit for each field that has a largest branch. Setting one of those apart leaves the
 * amputated current the fewest combinations of states. */
static unsigned largest_branches(const Closing *closing, const Contribution *contribution) {
  int most = 0;
  unsigned fields = 0;
  for (int field = 0; field < contribution->vertex->fields; field++) {
    const unsigned legs = branch_key(closing, contribution, field).legs;
    const int size = closing->dag->variant & ROOT_SIZES_BY_STATES
                         ? root_state_bits(closing->dag, legs)
                         : bit_count(legs);
    if (size > most)
      fields = 0;
    most = larger(most, size);
    fields |= (unsigned)(size == most) << field;
  }
  return fields;
}

/* A boson of gluons alone is real, and has the shortest dot product. But a fermion's is short too
 * if it is massless, and spares the dearer vertex of two spinors. So the root says which to prefer.
 */
static unsigned preferred_among(const Closing *closing, const Contribution *contribution,
                                unsigned fields) {
  const bool fermions = closing->dag->variant & ROOT_PREFERS_FERMIONS;
  for (int field = 0; field < contribution->vertex->fields; field++)
    if (spin_is_fermion(branch_key(closing, contribution, field).spin) != fermions)
      fields &= ~(1U << field);
  return fields;
}

/* Chooses the branch to set apart, among the equally large ones in `fields`. One that an earlier
 * pass has set apart is best, since it needs no further dot product. Next comes one of the
 * preferred kind. Ties go by the colour order of the legs, so that amplitudes that differ
 * by a permutation choose alike and can share code. */
static int choose_field(const Closing *closing, const Contribution *contribution, unsigned fields) {
  unsigned known = 0;
  for (int field = 0; field < contribution->vertex->fields; field++)
    if (find_product(closing, contribution->current[field]) < closing->settled)
      known |= fields & 1U << field;
  const unsigned preferred = preferred_among(closing, contribution, fields);
  fields = known ? known : preferred ? preferred : fields;
  for (int k = 0;; k++)
    for (unsigned rest = fields; rest; rest &= rest - 1)
      if (has_bit(branch_key(closing, contribution, lowest_bit(rest)).legs, closing->order[k]))
        return lowest_bit(rest);
}

/* Returns the pass in which a vertex is handled. Those with no choice go first, then those with
 * no preferred one to choose, so that the ones with more freedom can reuse their dot products. */
static int pass_of(const Closing *closing, const Contribution *contribution, unsigned fields) {
  if (bit_count(fields) == 1)
    return 0;
  return preferred_among(closing, contribution, fields) ? 2 : 1;
}

/* Returns the key of the current that is contracted with the current `apart`. */
static CurrentKey amputated_key(const Dag *dag, int apart) {
  const CurrentKey other = dag->currents.at[apart].key;
  return massless_key(CURRENT_AMPUTATED, spin_conjugate(other.spin),
                      ((1U << dag->leg_count) - 1) & ~other.legs);
}

static void assign(Closing *closing, const Contribution *contribution, int field) {
  const int k = find_product(closing, contribution->current[field]);
  if (k == closing->count)
    closing->products[closing->count++].apart = contribution->current[field];
  PUSH(closing->scratch, closing->products[k].rest,
       term_for_field(closing->dag, amputated_key(closing->dag, contribution->current[field]),
                      contribution->vertex, field, contribution->current, contribution->factor));
}

static WeightedCurrent amputated_current(const Closing *closing, const DotProduct *product) {
  Dag *dag = closing->dag;
  const CurrentKey key = amputated_key(dag, product->apart);
  signed char order[MAX_LEGS] = {0};
  for (int k = 0, count = 0; k < dag->leg_count; k++)
    if (has_bit(key.legs, closing->order[k]))
      order[count++] = closing->order[k];
  return current_sum(dag, key, order, product->rest, NULL);
}

void closing_add_terms(Dag *dag, const Contribution *contributions, int count,
                       const signed char order[MAX_LEGS], Terms *terms) {
  Arena *scratch = arena_nest(dag->arena);
  Closing closing = {
      .dag = dag, .scratch = scratch, .order = order, .products = NEW(scratch, DotProduct, count)};
  for (int pass = 0; pass < 3; pass++, closing.settled = closing.count)
    for (const Contribution *contribution = contributions; contribution < contributions + count;
         contribution++) {
      const unsigned fields = largest_branches(&closing, contribution);
      if (pass_of(&closing, contribution, fields) == pass)
        assign(&closing, contribution, choose_field(&closing, contribution, fields));
    }

  for (int k = 0; k < closing.count; k++) {
    const int apart = closing.products[k].apart;
    const WeightedCurrent rest = amputated_current(&closing, &closing.products[k]);
    if (rest.current == NO_CURRENT)
      continue;
    const Spin spin = dag->currents.at[apart].key.spin;
    Term term = term_of_rule(rule_closing(spin), rest.factor);
    term.late = contributions->late;
    term.operand[spin != SPIN_ROW] = apart;
    term.operand[spin == SPIN_ROW] = rest.current;
    PUSH(dag->arena, *terms, term);
  }
  arena_clear(scratch);
}
