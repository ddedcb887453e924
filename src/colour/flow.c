#include "colour/flow.h"

#include "support/bits.h"

enum { FIRST_TAG = 501 }; /* as in Les Houches files */

Flow flow_of_leg(int leg, const Particle *incoming) {
  Flow flow = flow_empty();
  for (int k = 0; k < particle_colour_indices(incoming, false); k++)
    flow_add_link(&flow, OPEN_LEG, leg);
  for (int k = 0; k < particle_colour_indices(incoming, true); k++)
    flow_add_link(&flow, leg, OPEN_LEG);
  return flow;
}

/* ---- Vertices */

static bool is_unit(const Flow *gluon) {
  bool unit = gluon->next[OPEN_LEG] == NO_LEG;
  for (int j = 0; j < MAX_JUNCTIONS; j++)
    unit &= !has_bit(gluon->junction[j], OPEN_LEG);
  return unit;
}

/* Multiplies by the flow of a current, and returns the node that joins it to a vertex. A gluon's
 * current has had the Fierz identity applied already. */
static int add_current(Network *network, const Flow *flow, int colours) {
  const int node = network_add_pair(network);
  int nodes[FLOW_LEGS] = {[OPEN_LEG] = node_partner(node)};
  for (int leg = 0; leg < MAX_LEGS; leg++)
    nodes[leg] = node_of_leg(leg);
  network_sum_over(network, node, colours == 6 ? 6 : COLOURS);
  network_add_flow(network, flow, nodes, false);
  if (colours == 8 && is_unit(flow))
    network_link(network, node, node_partner(node));
  return node;
}

/* Appends -Tr X / N for a term X of a gluon's current. */
static void add_unit_part(Arena *arena, WeightedFlow term, WeightedFlows *out) {
  Network network = network_create();
  const int node = add_current(&network, &term.flow, 8);
  network_link(&network, node_partner(node), node);
  network.numerator = -term.numerator;
  network.denominator = term.denominator * COLOURS;
  network_reduce(arena, &network, out);
}

void flow_through_vertex(Arena *arena, const Vertex *vertex, int result,
                         const Flow *const flows[MAX_FIELDS], bool chains, WeightedFlows *out) {
  const bool commutes = vertex->colour.kind >= COLOUR_COMMUTATOR;
  const bool gluon = result != NO_FIELD && vertex->colours[result] == 8;
  out->count = 0;
  Network network = network_create();
  int nodes[FLOW_LEGS] = {0};
  for (int field = 0; field < vertex->fields; field++) {
    if (commutes && field != result && vertex->colours[field] == 8 && is_unit(flows[field]))
      return;
    nodes[field] = field == result ? node_of_leg(OPEN_LEG)
                                   : add_current(&network, flows[field], vertex->colours[field]);
  }
  network_add_flow(&network, &vertex->colour.flow, nodes, false);
  /* If the result is a gluon, the Fierz identity gives T^a Tr(T^a X) = (X - Tr X / N) / 2. Where X
   * is a commutator, the second term cancels between the orderings. */
  network.denominator = gluon ? 2 : 1;
  network_reduce(arena, &network, out);
  for (int k = 0, count = out->count; k < count && gluon && !commutes && !chains; k++)
    add_unit_part(arena, out->at[k], out);
}

/* ---- Other views of a flow */

/* Counts the legs from this one to the end of a string that is no trace. */
static int string_length(const Flow *flow, int leg) {
  int length = 0;
  for (; leg != NO_LEG && leg != OPEN_LEG; leg = (int)flow->next[leg])
    length++;
  return length;
}

/* Returns the leg to list after this one. Of two strings it takes the longer, since that choice
 * does not depend on the numbers of the gluons. */
static int follower(const Flow *flow, int leg) {
  const int first = (int)flow->next[leg], second = (int)flow->second[leg];
  return second != NO_LEG && string_length(flow, second) > string_length(flow, first) ? second
                                                                                      : first;
}

void flow_order(const Flow *flow, unsigned legs, signed char order[MAX_LEGS]) {
  const int head = follower(flow, OPEN_LEG);
  unsigned followers = 0;
  for (int leg = 0; leg < MAX_LEGS; leg++)
    if (flow->next[leg] != NO_LEG)
      followers |= 1U << follower(flow, leg);
  for (int count = 0; legs;) {
    const unsigned starts = legs & ~followers;
    int leg = !count && head != NO_LEG ? head : lowest_bit(starts ? starts : legs);
    for (; leg != NO_LEG && has_bit(legs, leg); leg = follower(flow, leg)) {
      order[count++] = (signed char)leg;
      legs &= ~(1U << leg);
    }
  }
}

int flow_rename(const Flow *flow, const signed char name[MAX_LEGS], bool reversed, Flow *renamed) {
  *renamed = flow_empty();
  for (int leg = 0; leg < MAX_LEGS; leg++) {
    const int followers[] = {flow->next[leg], flow->second[leg]};
    for (int k = 0; k < 2 && followers[k] != NO_LEG; k++)
      flow_add_link(renamed, name[reversed ? followers[k] : leg],
                    name[reversed ? leg : followers[k]]);
  }
  int sign = 1;
  for (int j = 0; j < MAX_JUNCTIONS && flow->junction[j]; j++) {
    const bool starts = flow->junction[j] & JUNCTION_STARTS;
    int legs[3];
    unsigned rest = flow->junction[j];
    for (int k = 0; k < 3; k++, rest &= rest - 1)
      legs[k] = (int)name[lowest_bit(rest)];
    sign *= flow_add_junction(renamed, legs, starts != reversed);
  }
  return sign;
}

int flow_junction_pairs(const Flow *flow) {
  int count[2] = {0};
  for (int j = 0; j < MAX_JUNCTIONS && flow->junction[j]; j++)
    count[!(flow->junction[j] & JUNCTION_STARTS)]++;
  return smaller(count[0], count[1]);
}

/* A string leaves a leg as an outgoing colour or an incoming anticolour, and arrives at one as an
 * outgoing anticolour or an incoming colour. */
static void add_tag(int tags[][2], int leg, int incoming, bool leaves, int tag) {
  const int side = leaves == (leg < incoming);
  if (tags[leg][side])
    tags[leg][1 - side] = -tag;
  else
    tags[leg][side] = tag;
}

void flow_tags(const Flow *flow, int legs, int incoming, int tags[][2]) {
  memset(tags, 0, sizeof *tags * (size_t)legs);
  int tag = FIRST_TAG;
  for (int leg = 0; leg < legs; leg++) {
    const int followers[] = {flow->next[leg], flow->second[leg]};
    for (int k = 0; k < 2 && followers[k] != NO_LEG; k++, tag++) {
      add_tag(tags, leg, incoming, true, tag);
      add_tag(tags, followers[k], incoming, false, tag);
    }
  }
  for (int j = 0; j < MAX_JUNCTIONS; j++)
    for (int leg = 0; leg < legs; leg++)
      if (has_bit(flow->junction[j], leg))
        add_tag(tags, leg, incoming, !(flow->junction[j] & JUNCTION_STARTS), tag++);
}
