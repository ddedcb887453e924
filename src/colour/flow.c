#include "colour/flow.h"

#include "support/bits.h"

#include <string.h>

static Flow flow_empty(void) {
  Flow flow;
  memset(&flow, NO_LEG, sizeof flow);
  return flow;
}

Flow flow_of_leg(int leg, const Particle *incoming) {
  Flow flow = flow_empty();
  if (incoming->colours > 1 && incoming->spin != SPIN_ROW)
    flow.head = (signed char)leg;
  if (incoming->colours > 1 && incoming->spin != SPIN_COLUMN)
    flow.tail = (signed char)leg;
  return flow;
}

static bool is_unit(const Flow *flow) {
  return flow->head == NO_LEG && flow->tail == NO_LEG;
}

static void join(Flow *flow, int tail, int head) {
  if (tail != NO_LEG)
    flow->next[tail] = (signed char)head;
}

/* Returns the strings of all fields but `result` as one flow, without joining any. */
static Flow side_by_side(const Vertex *vertex, int result, const Flow *const *flows) {
  Flow flow = flow_empty();
  for (int field = 0; field < vertex->fields; field++)
    for (int leg = 0; leg < MAX_LEGS && field != result; leg++)
      if (flows[field]->next[leg] != NO_LEG)
        flow.next[leg] = flows[field]->next[leg];
  return flow;
}

int flow_through_vertex(const Vertex *vertex, int result, const Flow *const flows[MAX_FIELDS],
                        WeightedFlow out[2]) {
  /* For each colour structure, the coloured fields in the cyclic order of their matrix product. */
  static const int rings[][MAX_FIELDS] = {[COLOUR_LINE] = {0, 1},
                                          [COLOUR_GENERATOR] = {0, 2, 1},
                                          [COLOUR_TRACE] = {0, 1, 2, 3},
                                          [COLOUR_TRACE_CROSSED] = {0, 2, 1, 3}};
  const int *ring = rings[vertex->colour];
  const int size = vertex->colour == COLOUR_NONE   ? 0
                   : vertex->colour == COLOUR_LINE ? 2
                                                   : vertex->fields;
  int start = 0;
  while (start < size && ring[start] != result)
    start++;
  const bool open = start < size;
  const Flow parts = side_by_side(vertex, result, flows);
  Flow product = parts;
  bool first = true;
  for (int k = open; k < size; k++) {
    const Flow *factor = flows[ring[(start + k) % size]];
    if (is_unit(factor) && vertex->colour != COLOUR_GENERATOR)
      return 0; /* gluons couple through commutators, which vanish for the unit matrix */
    if (is_unit(factor))
      continue;
    if (first)
      product.head = factor->head;
    join(&product, product.tail, factor->head);
    product.tail = factor->tail;
    first = false;
  }
  if (!open) {
    join(&product, product.tail, product.head);
    product.head = product.tail = NO_LEG;
  }
  /* If the result is a gluon, the Fierz identity gives T^a Tr(T^a X) = (X - Tr X / N) / 2. The
   * second term is needed only on a quark line: between the orderings of a gluon vertex it
   * cancels. */
  const bool gluon = open && vertex->colours[result] == 8;
  out[0] = (WeightedFlow){product, 1, gluon ? 2 : 1};
  if (!gluon || vertex->colour != COLOUR_GENERATOR)
    return 1;
  out[1] = (WeightedFlow){parts, -1, 2 * COLOURS};
  join(&out[1].flow, flows[0]->tail, flows[1]->head);
  return 2;
}

void flow_order(const Flow *flow, unsigned legs, signed char order[MAX_LEGS]) {
  unsigned followers = 0;
  for (int leg = 0; leg < MAX_LEGS; leg++)
    if (flow->next[leg] != NO_LEG)
      followers |= 1U << flow->next[leg];
  for (int count = 0; legs;) {
    const unsigned starts = legs & ~followers;
    int leg = !count && flow->head != NO_LEG ? flow->head : lowest_bit(starts ? starts : legs);
    for (; leg != NO_LEG && has_bit(legs, leg); leg = (int)flow->next[leg]) {
      order[count++] = (signed char)leg;
      legs &= ~(1U << leg);
    }
  }
}

Flow flow_renamed(const Flow *flow, const signed char name[MAX_LEGS], bool reversed) {
  Flow renamed = flow_empty();
  for (int leg = 0; leg < MAX_LEGS; leg++) {
    const int next = (int)flow->next[leg];
    if (next != NO_LEG)
      renamed.next[name[reversed ? next : leg]] = name[reversed ? leg : next];
  }
  return renamed;
}
