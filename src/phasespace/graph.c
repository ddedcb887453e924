/* Builds the nodes and splits, going from small sets of outgoing legs to large ones.
 *
 * A set gets s-channel nodes if some propagator decays to exactly those legs: one for each
 * resonance, and one with a smoothly falling mass. It gets a t-channel node for each place in which
 * it can be a stretch of the chain of exchanges from leg 0 to leg 1. That place is named by the
 * legs emitted before the stretch.
 *
 * Sets here have bit 0 for the first outgoing leg, and a Pole's have bit 2 for it: hence the shifts
 * by 2. */
#include "phasespace/graph.h"

#include "phasespace/bounds.h"
#include "phasespace/surrogate.h"
#include "phasespace/vegas.h"
#include "support/bits.h"
#include "support/table.h"

#include <string.h>

/* A set has an s-channel node for each peak, and a smooth one. */
enum { MOST_MASS_MAPPINGS = MOST_PEAKS_OF_SET + 1, NO_NODE = -1 };

typedef struct {
  double field[NODE_FIELDS];
} ChannelNode;

typedef struct {
  double field[SPLIT_PROBABILITY];
} ChannelSplit;

typedef ARRAY(ChannelSplit) ChannelSplits;

/* The alternative nodes for one set of legs, as a part of a split. */
typedef struct {
  int count, node[MOST_MASS_MAPPINGS + 1];
} NodeChoices;

typedef struct {
  Arena *arena;
  const Sampler *sampler;
  const Pole *poles;
  int pole_count;
  unsigned all;
  double least_pt; /* the softest pT cut, which regulates massless propagators; 0 if none */
  MassBounds bounds;
  ARRAY(ChannelNode) nodes;
  ChannelSplits splits;
  NodeChoices *decaying; /* the s-channel nodes of each set, or its single leg */
  int **chain;           /* t-channel nodes, by their legs and those before them */
} ChannelGraph;

static int add_node(ChannelGraph *graph, unsigned legs, unsigned before, double peak, double spread,
                    ChannelSplits splits) {
  const ChannelNode node = {
      {[NODE_LEGS] = legs,
       [NODE_BEFORE] = before,
       [NODE_SLOT] = __builtin_ctz(legs),
       [NODE_FIRST_SPLIT] = graph->splits.count,
       [NODE_SPLITS] = splits.count,
       [NODE_LEAST] = graph->bounds.least[legs],
       [NODE_MOST] = graph->bounds.most[legs],
       [NODE_PEAK] = peak,
       [NODE_SPREAD] = spread,
       [NODE_LEAST_MASS] = sqrt(graph->bounds.least[legs]),
       [NODE_LEAST_ANGLE] = arc_tangent(graph->bounds.least[legs] - peak, spread)}};
  for (int k = 0; k < splits.count; k++)
    PUSH(graph->arena, graph->splits, splits.at[k]);
  PUSH(graph->arena, graph->nodes, node);
  return graph->nodes.count - 1;
}

/* Adds the splits into each pair of a near and a far node. A resonant part draws its mass first, so
 * that the other part cannot use up the energy that it needs. If both are resonant, both orders are
 * added, since there may be energy for only one to be on shell. */
static void add_splits(const ChannelGraph *graph, ChannelSplits *splits, NodeChoices near,
                       NodeChoices far, double pole) {
  for (int i = 0; i < near.count; i++)
    for (int j = 0; j < far.count; j++) {
      const int a = near.node[i], b = far.node[j];
      const bool far_peaks = graph->nodes.at[b].field[NODE_PEAK] > 0;
      if (graph->nodes.at[a].field[NODE_PEAK] > 0 || !far_peaks)
        PUSH(graph->arena, *splits, (ChannelSplit){{a, b, 0, pole}});
      if (far_peaks)
        PUSH(graph->arena, *splits, (ChannelSplit){{b, a, 1, pole}});
    }
}

/* ---- s-channels */

static ChannelSplits decays(const ChannelGraph *graph, unsigned legs) {
  ChannelSplits splits = {0};
  for (unsigned part = (legs - 1) & legs; part > (legs ^ part); part = (part - 1) & legs)
    add_splits(graph, &splits, graph->decaying[part], graph->decaying[legs ^ part], ISOTROPIC);
  return splits;
}

/* Returns the spread for a mass that no propagator shapes. The parton densities make that of
 * the whole final state fall steeply from threshold. That of a subset is drawn almost flat,
 * unless chain_spread knows better. */
static double smooth_spread(const ChannelGraph *graph, unsigned legs) {
  const double s = graph->sampler->s;
  return legs == graph->all ? fmax(graph->bounds.least[legs], 1e-8 * s) : s;
}

/* Returns the spread with which 1 / (s - least + spread) follows a propagator that has no peak in
 * the allowed range. That is the distance from the least s to the pole, softened so that it cannot
 * vanish. */
static double spread_above(const ChannelGraph *graph, unsigned legs, const Pole *pole) {
  if (pole->mass == INFINITY)
    return smooth_spread(graph, legs);
  const double soft = graph->least_pt > 0 ? graph->least_pt : 1e-4 * sqrt(graph->sampler->s);
  const double distance = graph->bounds.least[legs] - squared(pole->mass);
  if (pole->mass == 0 && damping_has_pair(&graph->sampler->damping, legs << 2))
    return fmax(distance, squared(graph->sampler->damping.scale));
  if (pole->mass == 0 && distance > 0)
    return distance;
  return fabs(distance) + pole->mass * fmax(soft, pole->width) + 0.1 * soft * soft;
}

static void add_decaying(ChannelGraph *graph, unsigned legs) {
  const ChannelSplits splits = decays(graph, legs);
  if (!splits.count)
    return;
  NodeChoices *parts = &graph->decaying[legs];
  const bool varies = legs != graph->all || graph->sampler->density_count;
  double spread = INFINITY;
  for (int k = 0; k < graph->pole_count; k++) {
    const Pole *pole = &graph->poles[k];
    if (pole->legs != legs << 2)
      continue;
    /* The margin excludes a pole that lies exactly at threshold, such as the top's in (t g). */
    const double peak = squared(pole->mass);
    const bool peaks = varies && pole->width > 0 && peak > graph->bounds.least[legs] * (1 + 1e-9);
    if (peaks)
      parts->node[parts->count++] =
          add_node(graph, legs, 0, peak, pole->mass * pole->width, splits);
    /* |M|^2 can have far heavier tails than a Breit-Wigner, so a peak gets a smooth node too. */
    spread = fmin(spread, peaks ? peak : spread_above(graph, legs, pole));
  }
  if (spread < INFINITY)
    parts->node[parts->count++] = add_node(graph, legs, 0, 0, spread, splits);
}

/* ---- t-channels */

/* Returns the pT below which a leg has no weight, or hardly any. Some points that are damped below
 * xqcut pass it after all, and then weigh the more, so the maps must reach well below it. */
static double regulating_pt(const Sampler *sampler, int leg) {
  const bool is_damped = sampler->damping.legs >> leg & 1;
  return fmax(sampler->cuts.least_pt[leg], is_damped ? 0.1 * sampler->damping.scale : 0);
}

/* Returns the momentum at which the cuts regulate the t-channel propagator that follows leg 0's
 * emission of `legs`, or 0 if they do not. A leg that is alone on either side has the
 * propagator's pT, so it matters whether that leg has a cut. Otherwise the softest cut is only
 * a guess. It is not used in double-double precision, where it could hide a narrow forward
 * peak. */
static double exchange_cut_off(const ChannelGraph *graph, unsigned legs) {
  bool has_lone_leg = false;
  for (int leg = 2; leg < graph->sampler->legs; leg++)
    if (legs << 2 == 1U << leg || (graph->all ^ legs) << 2 == 1U << leg) {
      if (regulating_pt(graph->sampler, leg) > 0)
        return graph->least_pt;
      has_lone_leg = true;
    }
  return has_lone_leg || graph->sampler->double_double ? 0 : graph->least_pt;
}

/* Returns the squared mass, raised to the cuts' scale, of the lightest t-channel propagator
 * that follows leg 0's emission of `legs`. Returns INFINITY if no diagram has one. */
static double exchange_pole(const ChannelGraph *graph, unsigned legs) {
  const double cut_off = fmax(exchange_cut_off(graph, legs), graph->bounds.least_pt[legs]);
  double least = INFINITY;
  for (int k = 0; k < graph->pole_count; k++) {
    const Pole *pole = &graph->poles[k];
    if (pole->legs == (legs << 2 | 1))
      least = fmin(least, squared(fmax(pole->mass, cut_off)));
  }
  return least;
}

static NodeChoices chain_part(const ChannelGraph *graph, unsigned legs, unsigned before) {
  const int node = graph->chain[legs][before];
  return (NodeChoices){node != NO_NODE, {node}};
}

/* Whether hadrons collide not far above the softest pT cut. Their densities then keep all jets near
 * that scale. Below a much harder process, jets spread evenly over the logarithm of pT. */
static bool has_one_scale(const ChannelGraph *graph) {
  const double widest_ratio = 25;
  return graph->sampler->density_count &&
         graph->bounds.least[graph->all] < squared(widest_ratio * graph->least_pt);
}

/* Returns the spread for the mass of a t-channel node. Each further jet widens a chain by some
 * rapidity, so its squared mass falls about as ds / s. That is also so with an unregulated massless
 * exchange at either end, which is an almost real photon with the spectrum dx / x. */
static double chain_spread(const ChannelGraph *graph, unsigned legs, unsigned before) {
  const double least = graph->bounds.least[legs];
  if (exchange_pole(graph, before) == 0 || exchange_pole(graph, before | legs) == 0)
    return least > 0 ? least : 1e-4 * graph->sampler->s;
  if (legs == graph->all || !has_one_scale(graph))
    return smooth_spread(graph, legs);
  return 2 * fmax(least, 4 * squared(graph->least_pt));
}

/* A chain can be taken apart from one end. Taking turns between the ends gives many times the
 * splits, and no better density, unless an exchange at each end can be far softer than any cut. */
static bool is_needed(const ChannelGraph *graph, unsigned legs, unsigned before) {
  const unsigned after = graph->all & ~legs & ~before;
  return !before || !after || graph->least_pt == 0 || graph->sampler->double_double;
}

/* Adds the t-channel node for `legs` after `before`, if the diagrams have the exchanges at its
 * ends. Each split takes a single leg or an s-channel node off one end of the chain. */
static void add_chain(ChannelGraph *graph, unsigned legs, unsigned before) {
  graph->chain[legs][before] = NO_NODE;
  if (!is_needed(graph, legs, before) || (before && exchange_pole(graph, before) == INFINITY) ||
      ((before | legs) != graph->all && exchange_pole(graph, before | legs) == INFINITY))
    return;
  ChannelSplits splits = {0};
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

/* ---- The whole collision */

/* Adds a channel that takes off one leg after another, and follows no propagator. It is the
 * fallback for a process whose four-point vertices leave no other channel. */
static int add_plain(ChannelGraph *graph, unsigned legs) {
  const unsigned first = legs & -legs;
  if (first == legs)
    return __builtin_ctz(legs);
  ChannelSplits splits = {0};
  add_splits(graph, &splits, graph->decaying[first],
             (NodeChoices){1, {add_plain(graph, legs ^ first)}}, graph->sampler->s);
  return add_node(graph, legs, 0, 0, smooth_spread(graph, legs), splits);
}

/* If no beam has another kind of density than a lepton's own, most collisions have nearly all the
 * energy, and need a split of their own. Returns its largest sum of losses, or else 0. Larger
 * losses, and a return to a resonance, are left to the node's own distribution of the mass. */
static double radiation_range(const ChannelGraph *graph, int number) {
  const Sampler *sampler = graph->sampler;
  const double *node = graph->nodes.at[number].field, largest = 4;
  const int leptons =
      (sampler->beams[0].kind == DENSITY_LEPTON) + (sampler->beams[1].kind == DENSITY_LEPTON);
  if (!leptons || leptons < sampler->density_count || node[NODE_PEAK] > 0 ||
      node[NODE_MOST] < sampler->s)
    return 0;
  return fmin(largest, portable_log(sampler->s / positive(node[NODE_LEAST])));
}

static void add_collision(ChannelGraph *graph) {
  const Sampler *sampler = graph->sampler;
  NodeChoices whole = graph->decaying[graph->all];
  if (graph->chain[graph->all][0] != NO_NODE)
    whole.node[whole.count++] = graph->chain[graph->all][0];
  if (!whole.count)
    whole = (NodeChoices){1, {add_plain(graph, graph->all)}};
  bool has_order[2] = {false, false};
  for (int k = 0; k < sampler->term_count; k++)
    has_order[sampler->terms[k].swapped] = true;
  ChannelSplits splits = {0};
  for (int swapped = 0; swapped < 2; swapped++)
    for (int k = 0; k < whole.count && has_order[swapped]; k++) {
      ChannelSplit split = {{[SPLIT_FIRST] = whole.node[k], [SPLIT_REVERSED] = swapped}};
      PUSH(graph->arena, splits, split);
      split.field[SPLIT_POLE] = radiation_range(graph, whole.node[k]);
      if (split.field[SPLIT_POLE] > 0)
        PUSH(graph->arena, splits, split);
    }
  add_node(graph, graph->all, 0, 0, 0, splits);
}

/* ---- Classes */

/* A node, with each leg replaced by the first of its kind. It is compared as bytes. */
typedef struct {
  double peak, spread;
  unsigned char legs[MOST_OUTGOING], before[MOST_OUTGOING];
  int is_chain;
} NodeClass;

static NodeClass class_of_node(const ChannelGraph *graph, double number, const int *kinds) {
  const double *node = graph->nodes.at[(int)number].field;
  const unsigned legs = (unsigned)node[NODE_LEGS], before = (unsigned)node[NODE_BEFORE];
  NodeClass own = {node[NODE_PEAK], (float)node[NODE_SPREAD],
                   .is_chain = graph->chain[legs][before] == (int)number};
  for (int leg = 0; leg < graph->sampler->legs - 2; leg++) {
    int first = kinds ? 0 : leg;
    while (kinds && kinds[2 + first] != kinds[2 + leg])
      first++;
    own.legs[first] += has_bit(legs, leg);
    own.before[first] += has_bit(before, leg);
  }
  return own;
}

/* Returns each split's class. Those of the collision all stay apart. */
static int *find_classes(const ChannelGraph *graph, const int *kinds, int *count) {
  int *classes = NEW(graph->arena, int, graph->splits.count);
  Table known = {0};
  for (int node = 0; node < graph->nodes.count; node++) {
    const double *field = graph->nodes.at[node].field;
    for (int k = 0; k < field[NODE_SPLITS]; k++) {
      const int number = (int)field[NODE_FIRST_SPLIT] + k;
      const double *split = graph->splits.at[number].field;
      const struct {
        NodeClass nodes[3];
        double reversed, apart;
      } key = {{class_of_node(graph, node, kinds), class_of_node(graph, split[SPLIT_FIRST], kinds),
                class_of_node(graph, split[SPLIT_SECOND], kinds)},
               split[SPLIT_REVERSED],
               node + 1 == graph->nodes.count ? number : -1};
      classes[number] = table_intern(graph->arena, &known, &key, sizeof key);
    }
  }
  *count = known.keys.count;
  return classes;
}

/* With several jets, their pT falls faster than 1 / (pole - t) does. The steeper distribution would
 * miss the tails of a peak that is far narrower than the cuts' scale. */
static bool has_steep_angles(const ChannelGraph *graph) {
  const Sampler *sampler = graph->sampler;
  bool steep = sampler->density_count == 2 && !has_lepton_density(sampler) && sampler->legs > 4 &&
               !sampler->double_double && has_one_scale(graph) &&
               squared(graph->least_pt) > 1e-7 * sampler->s;
  for (int k = 0; k < graph->splits.count && steep; k++)
    steep = k >= graph->nodes.at[graph->nodes.count - 1].field[NODE_FIRST_SPLIT] ||
            graph->splits.at[k].field[SPLIT_POLE] >= squared(graph->least_pt);
  return steep;
}

static double *write_table(const ChannelGraph *graph, const int *kinds, Channels *channels) {
  *channels = (Channels){.nodes = graph->nodes.count,
                         .splits = graph->splits.count,
                         .widest = 1,
                         .is_steep = has_steep_angles(graph),
                         .further = SURROGATE_NUMBERS(graph->sampler->legs)};
  const int *classes = find_classes(graph, kinds, &channels->classes);
  double *table = NEW(graph->arena, double, channels_numbers(*channels));
  for (int k = 0; k < graph->nodes.count; k++) {
    memcpy(table + NODE_AT(k), &graph->nodes.at[k], sizeof(ChannelNode));
    while (channels->widest < graph->nodes.at[k].field[NODE_SPLITS])
      channels->widest *= 2;
  }
  for (int k = 0; k < graph->splits.count; k++) {
    memcpy(table + SPLIT_AT(*channels, k), &graph->splits.at[k], sizeof(ChannelSplit));
    table[SPLIT_AT(*channels, k) + SPLIT_GRIDS] = CLASS_AT(*channels, classes[k]);
  }
  vegas_start(*channels, table);
  return table;
}

double *channels_build(Arena *arena, Sampler *sampler, const Pole *poles, int pole_count,
                       const int *kinds) {
  ChannelGraph *graph = NEW(arena, ChannelGraph, 1);
  graph->arena = arena;
  graph->sampler = sampler;
  graph->poles = poles;
  graph->pole_count = pole_count;
  graph->all = (1U << (sampler->legs - 2)) - 1;
  if (!mass_bounds_find(sampler, &graph->bounds))
    return NULL;
  graph->decaying = NEW(arena, NodeChoices, graph->all + 1);
  graph->chain = NEW(arena, int *, graph->all + 1);
  for (int leg = 2; leg < sampler->legs; leg++) {
    const unsigned legs = 1U << (leg - 2);
    graph->decaying[legs] = (NodeChoices){1, {add_node(graph, legs, 0, 0, 1, (ChannelSplits){0})}};
    const double pt = regulating_pt(sampler, leg);
    if (pt > 0 && (graph->least_pt == 0 || pt < graph->least_pt))
      graph->least_pt = pt;
  }
  for (unsigned legs = 1; legs <= graph->all; legs++) {
    add_decaying(graph, legs);
    graph->chain[legs] = NEW(arena, int, graph->all + 1);
    for (unsigned before = 0; before <= graph->all; before++)
      if (!(before & legs))
        add_chain(graph, legs, before);
  }
  add_collision(graph);
  return write_table(graph, kinds, &sampler->channels);
}
