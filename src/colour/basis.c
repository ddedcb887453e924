#include "colour/basis.h"

#include "support/bits.h"
#include "support/table.h"

#include <string.h>

static int highest_bit(unsigned mask) {
  return 31 - __builtin_clz(mask);
}

bool basis_keeps(ColouredLegs legs, const Flow *flow) {
  return !legs.chains || flow->next[highest_bit(legs.gluons)] == lowest_bit(legs.gluons);
}

static long long power(long long base, int exponent) {
  long long result = 1;
  while (exponent-- > 0)
    result *= base;
  return result;
}

/* Returns the product of a with the conjugate of b, summed over colours. The sum is done in
 * integers, and so is exact. `terms` is room to work in. */
static long double contract_flows(Arena *arena, ColouredLegs legs, const Flow *a, const Flow *b,
                                  WeightedFlows *terms) {
  Network network = network_create();
  int nodes[FLOW_LEGS] = {0};
  for (int leg = 0; leg < MAX_LEGS; leg++) {
    nodes[leg] = node_of_leg(leg);
    network_sum_over(&network, nodes[leg],
                     has_bit(legs.gluons, leg)    ? 8
                     : has_bit(legs.sextets, leg) ? 6
                                                  : COLOURS);
  }
  network_add_flow(&network, a, nodes, false);
  network_add_flow(&network, b, nodes, true);
  terms->count = 0;
  network_reduce(arena, &network, terms);
  long long sum = 0;
  for (int k = 0; k < terms->count; k++)
    sum += terms->at[k].numerator;
  return sum ? (long double)sum / (long double)terms->at[0].denominator : 0;
}

/* Counts the closed colour lines in the product of one trace of all gluons with the conjugate of
 * another, if each gluon is a double line. */
static int count_loops(unsigned gluons, const Flow *a, const Flow *b) {
  int backward[MAX_LEGS] = {0};
  for (unsigned rest = gluons; rest; rest &= rest - 1)
    backward[b->next[lowest_bit(rest)]] = lowest_bit(rest);
  int loops = 0;
  for (unsigned rest = gluons; rest; loops++)
    for (int leg = lowest_bit(rest); has_bit(rest, leg); leg = backward[a->next[leg]])
      rest &= ~(1U << leg);
  return loops;
}

/* A chain of structure constants is the nested commutator Tr(first [g1, [g2, ... last]]). This
 * returns one trace of its expansion: that in which the gluons in `behind` come after the last. */
static Flow commutator_term(ColouredLegs legs, const Flow *chain, unsigned behind) {
  const int first = lowest_bit(legs.gluons);
  const int last = highest_bit(legs.gluons);
  Flow trace = *chain;
  int front = first;
  int back = first;
  for (int leg = (int)chain->next[first]; leg != last; leg = (int)chain->next[leg]) {
    if (has_bit(behind, leg)) {
      trace.next[leg] = (signed char)back;
      back = leg;
    } else {
      trace.next[front] = (signed char)leg;
      front = leg;
    }
  }
  trace.next[front] = (signed char)last;
  trace.next[last] = (signed char)back;
  return trace;
}

/* Returns the product of two chains of structure constants, summed over colours. Each gluon is
 * half a double line here, because the 1 / N terms of the Fierz identity cancel in commutators. */
static long double contract_chains(ColouredLegs legs, const Flow *a, const Flow *b) {
  const unsigned inner =
      legs.gluons & ~(1U << lowest_bit(legs.gluons)) & ~(1U << highest_bit(legs.gluons));
  long long sum = 0;
  for (unsigned in_a = 0; in_a <= inner; in_a++)
    for (unsigned in_b = 0; in_b <= inner && !(in_a & ~inner); in_b++) {
      if (in_b & ~inner)
        continue;
      const Flow trace_a = commutator_term(legs, a, in_a);
      const Flow trace_b = commutator_term(legs, b, in_b);
      sum += power(-1, bit_count(in_a ^ in_b)) *
             power(COLOURS, count_loops(legs.gluons, &trace_a, &trace_b));
    }
  return (long double)sum / (long double)power(2, bit_count(legs.gluons));
}

static void keep_names(signed char *name) {
  for (int leg = 0; leg < MAX_LEGS; leg++)
    name[leg] = (signed char)leg;
}

/* Finds the renaming of the legs that puts the gluons of `flow` in ascending order. */
static void sort_gluons(ColouredLegs legs, const Flow *flow, signed char *name) {
  signed char order[MAX_LEGS] = {0};
  const unsigned coloured = legs.gluons | legs.rows | legs.columns;
  flow_order(flow, coloured, order);
  keep_names(name);
  unsigned unused = legs.gluons;
  for (int k = 0; k < bit_count(coloured); k++)
    if (has_bit(legs.gluons, order[k])) {
      name[order[k]] = (signed char)lowest_bit(unused);
      unused &= unused - 1;
    }
}

long double *basis_matrix(Arena *arena, const ColourBasis *basis) {
  const int size = basis->amplitudes;
  long double *matrix = NEW(arena, long double, size *size);
  /* Renaming the gluons of both flows does not change their product, so each pair is brought to a
   * standard form, and each such form is computed once. */
  Table known = {0};
  WeightedFlows terms = {0};
  long double *entries = NEW(arena, long double, basis->flows.count * basis->flows.count);
  for (int i = 0; i < basis->flows.count; i++) {
    const BasisFlow *a = &basis->flows.at[i];
    signed char name[MAX_LEGS];
    sort_gluons(basis->legs, &a->flow, name);
    Flow pair[2];
    const int sign_of_a = flow_rename(&a->flow, name, false, &pair[0]);
    for (int j = 0; j < basis->flows.count; j++) {
      const BasisFlow *b = &basis->flows.at[j];
      const int sign = sign_of_a * flow_rename(&b->flow, name, false, &pair[1]);
      const int seen = known.keys.count;
      const int entry = table_intern(arena, &known, pair, sizeof pair);
      if (entry == seen)
        entries[entry] = basis->legs.chains
                             ? contract_chains(basis->legs, &pair[0], &pair[1])
                             : contract_flows(arena, basis->legs, &pair[0], &pair[1], &terms);
      matrix[a->amplitude * size + b->amplitude] += sign * factor_fraction_value(&a->ratio) *
                                                    factor_fraction_value(&b->ratio) *
                                                    entries[entry];
    }
  }
  return matrix;
}

/* Adds the renaming as a symmetry if it maps every flow of the basis to a flow of the basis. If no
 * legs are `swapped`, it is charge conjugation, which also reverses the strings. */
static void add_if_closed(Arena *arena, const ColourBasis *basis, const signed char *name,
                          unsigned swapped, Symmetries *found) {
  int *image = NEW(arena, int, basis->amplitudes), *sign = NEW(arena, int, basis->amplitudes);
  Table known = {0};
  Integers amplitudes = {0}; /* of the first entry that has each of the known flows */
  for (const BasisFlow *own = basis->flows.at; own < basis->flows.at + basis->flows.count; own++)
    if (table_intern(arena, &known, &own->flow, sizeof own->flow) == amplitudes.count)
      PUSH(arena, amplitudes, own->amplitude);
  for (const BasisFlow *own = basis->flows.at; own < basis->flows.at + basis->flows.count; own++) {
    Flow renamed;
    sign[own->amplitude] = flow_rename(&own->flow, name, !swapped, &renamed);
    const int number = table_intern(arena, &known, &renamed, sizeof renamed);
    if (!amplitudes.at || number == amplitudes.count)
      return;
    image[own->amplitude] = amplitudes.at[number];
  }
  PUSH(arena, *found, (Symmetry){swapped, image, sign});
}

static void swap_names(signed char *name, int a, int b) {
  name[a] = (signed char)b;
  name[b] = (signed char)a;
}

Symmetries basis_symmetries(Arena *arena, const ColourBasis *basis) {
  const ColouredLegs legs = basis->legs;
  Symmetries found = {0};
  signed char name[MAX_LEGS];
  const unsigned alike[] = {legs.gluons, legs.rows & ~legs.sextets, legs.columns & ~legs.sextets,
                            legs.rows & legs.sextets, legs.columns & legs.sextets};
  const size_t kinds = sizeof alike / sizeof *alike;
  keep_names(name); /* charge conjugation */
  for (size_t kind = 1; kind < kinds; kind += 2)
    for (unsigned rows = alike[kind], columns = alike[kind + 1]; rows && columns;
         rows &= rows - 1, columns &= columns - 1)
      swap_names(name, lowest_bit(rows), lowest_bit(columns));
  if (legs.chains)
    swap_names(name, lowest_bit(legs.gluons), highest_bit(legs.gluons));
  add_if_closed(arena, basis, name, 0, &found);
  for (size_t kind = 0; kind < kinds; kind++)
    for (int a = 0; a < MAX_LEGS; a++)
      for (int b = a + 1; b < MAX_LEGS; b++)
        if (has_bit(alike[kind], a) && has_bit(alike[kind], b)) {
          keep_names(name);
          swap_names(name, a, b);
          add_if_closed(arena, basis, name, 1U << a | 1U << b, &found);
        }
  return found;
}
