#include "colour/network.h"

#include "support/bits.h"

enum { NO_NODE = -1 };

static uint64_t only(int pair) {
  return (uint64_t)1 << pair;
}

static int lowest_pair(uint64_t pairs) {
  return __builtin_ctzll(pairs);
}

/* ---- Flows */

void flow_add_link(Flow *flow, int from, int to) {
  const int first = (int)flow->next[from];
  flow->next[from] = (signed char)(first == NO_LEG ? to : smaller(first, to));
  if (first != NO_LEG)
    flow->second[from] = (signed char)larger(first, to);
}

int flow_add_junction(Flow *flow, const int legs[3], bool starts) {
  const int order = (legs[1] - legs[0]) * (legs[2] - legs[0]) * (legs[2] - legs[1]);
  const unsigned junction =
      1U << legs[0] | 1U << legs[1] | 1U << legs[2] | (starts ? JUNCTION_STARTS : 0);
  int place = MAX_JUNCTIONS - 1;
  for (; place && flow->junction[place - 1] < junction; place--)
    flow->junction[place] = flow->junction[place - 1];
  flow->junction[place] = (uint16_t)junction;
  return (order > 0) - (order < 0);
}

/* ---- Building */

Network network_create(void) {
  Network network = {.pairs = FLOW_LEGS, .numerator = 1, .denominator = 1};
  memset(network.next, NO_NODE, sizeof network.next);
  return network;
}

int network_add_pair(Network *network) {
  return 2 * network->pairs++;
}

void network_sum_over(Network *network, int node, int colours) {
  network->summed |= only(node / 2);
  network->octets |= colours == 8 ? only(node / 2) : 0;
  network->sextets |= colours == 6 ? only(node / 2) : 0;
}

void network_add_junction(Network *network, const int nodes[3], bool starts) {
  const int first = network_add_pair(network);
  network_add_pair(network);
  *(starts ? &network->starting : &network->ending) |= only(first / 2);
  for (int k = 0; k < 3; k++)
    network_link(network, starts ? first + k : nodes[k], starts ? nodes[k] : first + k);
}

/* Returns the node of a leg's next string. `used` has a bit for each leg that has had its first. */
static int take_node(const int *nodes, int leg, bool leaves, unsigned used[2]) {
  const bool is_second = has_bit(used[leaves], leg);
  used[leaves] |= 1U << leg;
  return leaves != is_second ? node_partner(nodes[leg]) : nodes[leg];
}

void network_add_flow(Network *network, const Flow *flow, const int nodes[FLOW_LEGS],
                      bool conjugate) {
  unsigned used[2] = {0};
  for (int leg = 0; leg < FLOW_LEGS; leg++) {
    const int followers[] = {flow->next[leg], flow->second[leg]};
    for (int k = 0; k < 2 && followers[k] != NO_LEG; k++) {
      const int from = take_node(nodes, leg, true, used);
      const int to = take_node(nodes, followers[k], false, used);
      network_link(network, conjugate ? to : from, conjugate ? from : to);
    }
  }
  for (int j = 0; j < MAX_JUNCTIONS && flow->junction[j]; j++) {
    const bool starts = flow->junction[j] & JUNCTION_STARTS;
    int own[3];
    unsigned legs = flow->junction[j];
    for (int k = 0; k < 3; k++, legs &= legs - 1)
      own[k] = take_node(nodes, lowest_bit(legs), !starts, used);
    network_add_junction(network, own, starts != conjugate);
  }
}

/* ---- Reducing */

static bool is_summed(const Network *network, int node) {
  return network->summed & only(node / 2);
}

/* Returns the first node after this one that is not summed over. */
static int end_of_line(const Network *network, int node) {
  do
    node = (int)network->next[node];
  while (is_summed(network, node));
  return node;
}

/* Removes the links up to that node and returns it, or those of a closed line. */
static int remove_line(Network *network, int node) {
  do {
    const int next = (int)network->next[node];
    network->next[node] = NO_NODE;
    node = next;
  } while (is_summed(network, node) && network->next[node] != NO_NODE);
  return node;
}

/* Appends a network that has nothing left to sum but plain lines. */
static void add_term(Arena *arena, Network *network, WeightedFlows *terms) {
  WeightedFlow term = {flow_empty(), network->numerator, network->denominator};
  int legs[2 * MAX_PAIRS]; /* the leg next to each node of a junction */
  for (int node = 0; node < 2 * FLOW_LEGS; node++) {
    if (network->next[node] == NO_NODE || is_summed(network, node))
      continue;
    const int end = remove_line(network, node);
    if (end / 2 == node / 2)
      return; /* The trace of one generator is zero. */
    if (end < 2 * FLOW_LEGS)
      flow_add_link(&term.flow, node / 2, end / 2);
    else
      legs[end] = node / 2;
  }
  for (uint64_t rest = network->starting | network->ending; rest; rest &= rest - 1) {
    const int first = 2 * lowest_pair(rest);
    const bool starts = network->starting & only(first / 2);
    for (int k = 0; k < 3 && starts; k++)
      legs[first + k] = remove_line(network, first + k) / 2;
    term.numerator *= flow_add_junction(&term.flow, legs + first, starts);
  }
  for (int node = 0; node < 2 * network->pairs; node++)
    if (network->next[node] != NO_NODE) {
      remove_line(network, node);
      term.numerator *= COLOURS;
    }
  if (term.numerator)
    PUSH(arena, *terms, term);
}

/* Returns the node that comes `steps` after this one in the cyclic order of its junction. */
static int turned(uint64_t junctions, int node, int steps) {
  const int first = 2 * (node / 2 - !(junctions & only(node / 2)));
  return first + (node - first + steps) % 3;
}

/* Replaces each two junctions that a line joins by the two ways to link their other lines. */
static void remove_junction_pairs(Arena *arena, Network *network, WeightedFlows *terms) {
  for (uint64_t rest = network->starting; rest; rest &= rest - 1)
    for (int first = 2 * lowest_pair(rest), start = first; start < first + 3; start++) {
      const int end = end_of_line(network, start);
      if (end < 2 * FLOW_LEGS)
        continue;
      remove_line(network, start);
      const int from[] = {turned(network->ending, end, 1), turned(network->ending, end, 2)};
      const int to[] = {turned(network->starting, start, 1), turned(network->starting, start, 2)};
      network->summed |= only(end / 2) | only(from[0] / 2) | only(from[1] / 2) | only(first / 2) |
                         only(first / 2 + 1);
      network->starting &= ~network->summed;
      network->ending &= ~network->summed;
      for (int crossed = 0; crossed < 2; crossed++) {
        Network linked = *network;
        network_link(&linked, from[0], to[crossed]);
        network_link(&linked, from[1], to[!crossed]);
        linked.numerator *= crossed ? -1 : 1;
        remove_junction_pairs(arena, &linked, terms);
      }
      return;
    }
  add_term(arena, network, terms);
}

/* For an octet as for a sextet, the second term of the sum exchanges the successors of its nodes.
 */
void network_reduce(Arena *arena, const Network *network, WeightedFlows *terms) {
  Network straight = *network;
  if (!(network->octets | network->sextets)) {
    remove_junction_pairs(arena, &straight, terms);
    return;
  }
  const int pair = lowest_pair(network->octets | network->sextets), node = 2 * pair;
  const bool is_octet = network->octets & only(pair);
  straight.octets &= ~only(pair);
  straight.sextets &= ~only(pair);
  straight.denominator *= is_octet ? 2 * COLOURS : 2;
  Network crossed = straight;
  network_link(&crossed, node, network->next[node + 1]);
  network_link(&crossed, node + 1, network->next[node]);
  straight.numerator *= is_octet ? COLOURS : 1;
  crossed.numerator *= is_octet ? -1 : 1;
  network_reduce(arena, &straight, terms);
  network_reduce(arena, &crossed, terms);
}
