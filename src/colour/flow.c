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
  if (incoming->colours > 1 && !incoming->anticolour)
    flow.head = (signed char)leg;
  if (incoming->colours == 8 || incoming->anticolour)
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

/* Returns the next field of the string that is not the unit matrix, or `field` itself if there is
 * no other. `units` has a bit for each field that is. */
static int next_field(const Vertex *vertex, unsigned units, int field) {
  int next = vertex->colour.follower[field];
  while (next != field && next != NO_FIELD && has_bit(units, next))
    next = vertex->colour.follower[next];
  return next;
}

/* Returns N for each of the vertex's traces that holds nothing but unit matrices. */
static int empty_traces(const Vertex *vertex, unsigned units) {
  int factor = 1;
  for (unsigned rest = units; rest;) {
    const int first = lowest_bit(rest);
    factor *= next_field(vertex, units, first) == first ? COLOURS : 1;
    for (int field = first; field != NO_FIELD && has_bit(rest, field);
         field = vertex->colour.follower[field])
      rest &= ~(1U << field);
  }
  return factor;
}

/* Whether the flow has the trace of a single generator, which is zero. */
static bool vanishes(const Flow *flow) {
  for (int leg = 0; leg < MAX_LEGS; leg++)
    if (flow->next[leg] == leg)
      return true;
  return false;
}

int flow_through_vertex(const Vertex *vertex, int result, const Flow *const flows[MAX_FIELDS],
                        bool chains, WeightedFlow out[2]) {
  const bool commutes = vertex->colour.kind >= COLOUR_COMMUTATOR;
  unsigned units = 0;
  for (int field = 0; field < vertex->fields; field++)
    units |= (unsigned)(field != result && vertex->colours[field] == 8 && is_unit(flows[field]))
             << field;
  if (units && commutes)
    return 0;
  Flow product = side_by_side(vertex, result, flows);
  for (int field = 0; field < vertex->fields; field++) {
    const int next = next_field(vertex, units, field);
    if (next == NO_FIELD || has_bit(units, field))
      continue;
    if (field == result && next == result)
      return 0; /* the trace of the resulting gluon's generator alone */
    if (field == result)
      product.head = flows[next]->head;
    else if (next == result)
      product.tail = flows[field]->tail;
    else
      join(&product, flows[field]->tail, flows[next]->head);
  }
  if (vanishes(&product))
    return 0;
  /* If the result is a gluon, the Fierz identity gives T^a Tr(T^a X) = (X - Tr X / N) / 2. Where X
   * is a commutator, the second term cancels between the orderings. */
  const bool gluon = result != NO_FIELD && vertex->colours[result] == 8;
  const int traces = empty_traces(vertex, units);
  out[0] = (WeightedFlow){product, traces, gluon ? 2 : 1};
  if (!gluon || commutes || chains)
    return 1;
  out[1] = (WeightedFlow){product, -traces, 2 * COLOURS};
  join(&out[1].flow, product.tail, product.head);
  out[1].flow.head = out[1].flow.tail = NO_LEG;
  return vanishes(&out[1].flow) ? 1 : 2;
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
