#include "phasespace/graph.h"

#include "phasespace/bounds.h"
#include "phasespace/vegas.h"

#include <string.h>

/* A set has at most a smooth law and the peaks of the Z and the Higgs boson. */
enum { MOST_LAWS = 3, NO_NODE = -1 };

_Static_assert(729 + MOST_LAWS * MOST_SETS < MOST_NODES && MOST_OUTGOING == 6,
               "a chain's node is one of three parts of the legs");

typedef struct {
  double field[NODE_FIELDS];
} Node;

typedef struct {
  double field[SPLIT_CHANCE];
} Split;

typedef ARRAY(Split) Splits;

/* The nodes that can stand for one set in one place. */
typedef struct {
  int count, node[MOST_LAWS + 1];
} Parts;

typedef struct {
  Arena *arena;
  const Sampler *sampler;
  const Pole *poles;
  int pole_count;
  unsigned all;
  double least_pt; /* of the softest cut, which is where massless poles end; or 0 */
  MassBounds bounds;
  ARRAY(Node) nodes;
  Splits splits;
  Parts decaying[MOST_SETS];       /* s-channel nodes, and legs */
  int chain[MOST_SETS][MOST_SETS]; /* t-channel nodes, by their legs and those before them */
} Graph;

static int add_node(Graph *graph, unsigned legs, unsigned before, double peak, double spread,
                    Splits splits) {
  const Node node = {{[NODE_LEGS] = legs,
                      [NODE_BEFORE] = before,
                      [NODE_SLOT] = __builtin_ctz(legs),
                      [NODE_FIRST_SPLIT] = graph->splits.count,
                      [NODE_SPLITS] = splits.count,
                      [NODE_LEAST] = graph->bounds.least[legs],
                      [NODE_MOST] = graph->bounds.most[legs],
                      [NODE_PEAK] = peak,
                      [NODE_SPREAD] = spread}};
  for (int k = 0; k < splits.count; k++)
    PUSH(graph->arena, graph->splits, splits.at[k]);
  PUSH(graph->arena, graph->nodes, node);
  return graph->nodes.count - 1;
}

/* A peak is drawn first, so that the other part cannot take its energy. Where both parts have one,
 * either may be the one that is on shell. */
static void add_splits(const Graph *graph, Splits *splits, Parts near, Parts far, double pole) {
  for (int i = 0; i < near.count; i++)
    for (int j = 0; j < far.count; j++) {
      const int a = near.node[i], b = far.node[j];
      const bool far_peaks = graph->nodes.at[b].field[NODE_PEAK] > 0;
      if (graph->nodes.at[a].field[NODE_PEAK] > 0 || !far_peaks)
        PUSH(graph->arena, *splits, (Split){{a, b, 0, pole}});
      if (far_peaks)
        PUSH(graph->arena, *splits, (Split){{b, a, 1, pole}});
    }
}

/* ---- s-channels */

static Splits decays(const Graph *graph, unsigned legs) {
  const double isotropic = 1e100;
  Splits splits = {0};
  for (unsigned part = (legs - 1) & legs; part > (legs ^ part); part = (part - 1) & legs)
    add_splits(graph, &splits, graph->decaying[part], graph->decaying[legs ^ part], isotropic);
  return splits;
}

/* How far above its least mass a set leaves the pole's singularity behind. */
static double spread_above(const Graph *graph, unsigned legs, const Pole *pole) {
  const double soft = graph->least_pt > 0 ? graph->least_pt : 1e-4 * sqrt(graph->sampler->s);
  const double distance = graph->bounds.least[legs] - squared(pole->mass);
  if (pole->mass == 0 && distance > 0)
    return distance;
  return fabs(distance) + pole->mass * fmax(soft, pole->width) + 0.1 * soft * soft;
}

static void add_decaying(Graph *graph, unsigned legs) {
  const Splits splits = decays(graph, legs);
  if (!splits.count)
    return;
  Parts *parts = &graph->decaying[legs];
  const bool varies = legs != graph->all || graph->sampler->hadrons;
  double spread = INFINITY;
  for (int k = 0; k < graph->pole_count; k++) {
    const Pole *pole = &graph->poles[k];
    if (pole->legs != legs << 2)
      continue;
    /* The margin keeps out a leg's own pole, which is at the very threshold. */
    const double peak = squared(pole->mass);
    const bool peaks = varies && pole->width > 0 && parts->count < MOST_LAWS - 1 &&
                       peak > graph->bounds.least[legs] * (1 + 1e-9);
    if (peaks)
      parts->node[parts->count++] =
          add_node(graph, legs, 0, peak, pole->mass * pole->width, splits);
    /* A matrix element's tails can be far heavier than a peak's, so a smooth law goes with it. */
    spread = fmin(spread, peaks ? peak : spread_above(graph, legs, pole));
  }
  if (spread < INFINITY)
    parts->node[parts->count++] = add_node(graph, legs, 0, 0, spread, splits);
}

/* ---- t-channels */

/* Where the cuts end the pole of the exchange after leg 0 has given off `legs`. A lone leg on
 * either side has the exchange's pT; elsewhere the softest cut is a guess, which must not hide a
 * narrow peak. */
static double exchange_cut_off(const Graph *graph, unsigned legs) {
  bool has_lone_leg = false;
  for (int leg = 2; leg < graph->sampler->legs; leg++)
    if (legs << 2 == 1U << leg || (graph->all ^ legs) << 2 == 1U << leg) {
      if (graph->sampler->cuts.least_pt[leg] > 0)
        return graph->least_pt;
      has_lone_leg = true;
    }
  return has_lone_leg || graph->sampler->double_double ? 0 : graph->least_pt;
}

/* Of the lightest propagator after leg 0 has given off `legs`; INFINITY if there is none. */
static double exchange_pole(const Graph *graph, unsigned legs) {
  double least = INFINITY;
  for (int k = 0; k < graph->pole_count; k++) {
    const Pole *pole = &graph->poles[k];
    if (pole->legs == (legs << 2 | 1))
      least = fmin(least, squared(fmax(pole->mass, exchange_cut_off(graph, legs))));
  }
  return least;
}

static Parts chain_part(const Graph *graph, unsigned legs, unsigned before) {
  const int node = graph->chain[legs][before];
  return (Parts){node != NO_NODE, {node}};
}

/* The partons' energy falls steeply from its threshold. That of a part of them does not. */
static double smooth_spread(const Graph *graph, unsigned legs) {
  const double s = graph->sampler->s;
  return legs == graph->all ? fmax(graph->bounds.least[legs], 1e-8 * s) : s;
}

/* An almost real photon has the spectrum dx / x, and so has the squared mass that it makes. */
static double chain_spread(const Graph *graph, unsigned legs, unsigned before) {
  if (exchange_pole(graph, before) != 0 && exchange_pole(graph, before | legs) != 0)
    return smooth_spread(graph, legs);
  const double least = graph->bounds.least[legs];
  return least > 0 ? least : 1e-4 * graph->sampler->s;
}

/* A chain gives off a leg or an s-channel at either of its ends. */
static void add_chain(Graph *graph, unsigned legs, unsigned before) {
  graph->chain[legs][before] = NO_NODE;
  if ((before && exchange_pole(graph, before) == INFINITY) ||
      ((before | legs) != graph->all && exchange_pole(graph, before | legs) == INFINITY))
    return;
  Splits splits = {0};
  for (unsigned near = (legs - 1) & legs; near; near = (near - 1) & legs) {
    const unsigned far = legs ^ near;
    const double pole = exchange_pole(graph, before | near);
    if (pole == INFINITY)
      continue;
    add_splits(graph, &splits, graph->decaying[near], graph->decaying[far], pole);
    add_splits(graph, &splits, graph->decaying[near], chain_part(graph, far, before | near), pole);
    add_splits(graph, &splits, chain_part(graph, near, before), graph->decaying[far], pole);
  }
  if (splits.count)
    graph->chain[legs][before] =
        add_node(graph, legs, before, 0, chain_spread(graph, legs, before), splits);
}

/* ---- The whole */

/* A channel with no structure, for diagrams whose vertices of four fields leave it none. */
static int add_plain(Graph *graph, unsigned legs) {
  const unsigned first = legs & -legs;
  if (first == legs)
    return __builtin_ctz(legs);
  Splits splits = {0};
  add_splits(graph, &splits, graph->decaying[first], (Parts){1, {add_plain(graph, legs ^ first)}},
             graph->sampler->s);
  return add_node(graph, legs, 0, 0, smooth_spread(graph, legs), splits);
}

static void add_collision(Graph *graph) {
  const Sampler *sampler = graph->sampler;
  Parts whole = graph->decaying[graph->all];
  if (graph->chain[graph->all][0] != NO_NODE)
    whole.node[whole.count++] = graph->chain[graph->all][0];
  if (!whole.count)
    whole = (Parts){1, {add_plain(graph, graph->all)}};
  bool has_order[2] = {false, false};
  for (int k = 0; k < sampler->term_count; k++)
    has_order[sampler->terms[k].swapped] = true;
  Splits splits = {0};
  for (int swapped = 0; swapped < 2; swapped++)
    for (int k = 0; k < whole.count && has_order[swapped]; k++)
      PUSH(graph->arena, splits,
           (Split){{[SPLIT_FIRST] = whole.node[k], [SPLIT_REVERSED] = swapped}});
  add_node(graph, graph->all, 0, 0, 0, splits);
}

static double *write_table(const Graph *graph, Channels *channels) {
  *channels = (Channels){graph->nodes.count, graph->splits.count, 1};
  double *table = NEW(graph->arena, double, channels_numbers(*channels));
  for (int k = 0; k < graph->nodes.count; k++) {
    memcpy(table + NODE_AT(k), &graph->nodes.at[k], sizeof(Node));
    while (channels->widest < graph->nodes.at[k].field[NODE_SPLITS])
      channels->widest *= 2;
  }
  for (int k = 0; k < graph->splits.count; k++)
    memcpy(table + SPLIT_AT(*channels, k), &graph->splits.at[k], sizeof(Split));
  vegas_start(*channels, table);
  return table;
}

double *channels_build(Arena *arena, Sampler *sampler, const Pole *poles, int pole_count) {
  Graph *graph = NEW(arena, Graph, 1);
  graph->arena = arena;
  graph->sampler = sampler;
  graph->poles = poles;
  graph->pole_count = pole_count;
  graph->all = (1U << (sampler->legs - 2)) - 1;
  if (!mass_bounds_find(sampler, &graph->bounds))
    return NULL;
  for (int leg = 2; leg < sampler->legs; leg++) {
    const unsigned legs = 1U << (leg - 2);
    graph->decaying[legs] = (Parts){1, {add_node(graph, legs, 0, 0, 1, (Splits){0})}};
    const double pt = sampler->cuts.least_pt[leg];
    if (pt > 0 && (graph->least_pt == 0 || pt < graph->least_pt))
      graph->least_pt = pt;
  }
  for (unsigned legs = 1; legs <= graph->all; legs++) {
    add_decaying(graph, legs);
    for (unsigned before = 0; before <= graph->all; before++)
      if (!(before & legs))
        add_chain(graph, legs, before);
  }
  add_collision(graph);
  return write_table(graph, &sampler->channels);
}
