/* A list scheduler for straight-line code, which weighs register pressure against stalls. */
#include "simd/order.h"

#include "support/bits.h"

#include <math.h>
#include <string.h>

enum { MOST_CANDIDATES = 64 };

Dependencies dependencies_find(Arena *arena, const SimdNodes *nodes) {
  Dependencies found = {nodes, NEW(arena, int, nodes->count + 1), NEW(arena, int, 3 * nodes->count),
                        NEW(arena, int, nodes->count), NEW(arena, bool, nodes->count)};
  for (int index = 1; index < nodes->count; index++)
    for (int k = 0; k < 3; k++)
      found.first_user[nodes->at[index].in[k]] += simd_new_input(&nodes->at[index], k);
  for (int index = 0; index < nodes->count; index++)
    found.first_user[index + 1] += found.first_user[index];
  for (int index = nodes->count - 1; index > 0; index--) {
    const SimdNode *node = &nodes->at[index];
    found.height[index] += simd_latency(node->op);
    found.before_division[index] |= node->op == SIMD_DIVIDE || node->op == SIMD_SQRT;
    for (int k = 0; k < 3; k++) {
      const int input = node->in[k];
      if (!simd_new_input(node, k))
        continue;
      found.users[--found.first_user[input]] = index;
      found.height[input] = larger(found.height[input], found.height[index]);
      found.before_division[input] |= found.before_division[index];
    }
  }
  return found;
}

Integers order_by_groups(Arena *arena, const SimdNodes *nodes, unsigned mask) {
  int *group = NEW(arena, int, nodes->count); /* the first group that needs the node */
  int stores = 0;
  for (int index = 1; index < nodes->count; index++)
    group[index] = nodes->at[index].op == SIMD_STORE ? (int)(stores++ & mask) : nodes->count - 1;
  int *next_place = NEW(arena, int, nodes->count + 1);
  for (int index = nodes->count - 1; index > 0; index--) {
    const SimdNode *node = &nodes->at[index];
    next_place[group[index] + 1] += node->op != SIMD_LOAD;
    for (int k = 0; k < 3; k++)
      group[node->in[k]] = smaller(group[node->in[k]], group[index]);
  }
  for (int k = 0; k < nodes->count; k++)
    next_place[k + 1] += next_place[k];
  const int count = next_place[nodes->count];
  Integers order = {NEW(arena, int, count), count, count};
  for (int index = 1; index < nodes->count; index++)
    if (nodes->at[index].op != SIMD_LOAD)
      order.at[next_place[group[index]]++] = index;
  return order;
}

typedef struct {
  int uses_left, inputs_left;
  int rank;    /* the node's position in the guide */
  int touched; /* the step of its last use if it is presumably in a register, else 0 */
  float ready; /* the cycle in which its inputs are ready */
  float bias;  /* the fixed part of its score; the lowest score is scheduled first */
  float pull;  /* what it adds to the score of each of its users */
} NodeState;

typedef struct {
  const Dependencies *dependencies;
  const float *weight;
  NodeState *states;
  Integers candidates; /* the nodes whose inputs are scheduled, by falling rank */
  int held[MOST_REGISTERS], held_count, registers;
  int step;
  float clock;
} Scheduler;

static void add_candidate(Scheduler *scheduler, int index) {
  int *candidates = scheduler->candidates.at;
  int k = scheduler->candidates.count++;
  for (; k && scheduler->states[candidates[k - 1]].rank < scheduler->states[index].rank; k--)
    candidates[k] = candidates[k - 1];
  candidates[k] = index;
}

static void update_pull(const Scheduler *scheduler, NodeState *value) {
  const float *weight = scheduler->weight;
  if (!value->touched)
    value->pull = weight[PRIORITY_MISS];
  else if (value->uses_left == 1)
    value->pull = -weight[PRIORITY_RELEASE] - weight[PRIORITY_FINISH];
  else
    value->pull = -weight[PRIORITY_FINISH] / (float)larger(1, value->uses_left);
}

static void drop_held(Scheduler *scheduler, int k) {
  NodeState *value = &scheduler->states[scheduler->held[k]];
  value->touched = 0;
  update_pull(scheduler, value);
  scheduler->held[k] = scheduler->held[--scheduler->held_count];
}

/* Records a use. The rest of the order is not known yet, so the registers are modelled as a cache
 * that evicts the least recently used value. */
static void touch(Scheduler *scheduler, int index) {
  NodeState *states = scheduler->states;
  if (!states[index].uses_left) {
    for (int k = 0; k < scheduler->held_count && states[index].touched; k++)
      if (scheduler->held[k] == index)
        drop_held(scheduler, k);
    return;
  }
  if (!states[index].touched && scheduler->held_count == scheduler->registers) {
    int oldest = 0;
    for (int k = 1; k < scheduler->held_count; k++)
      if (states[scheduler->held[k]].touched < states[scheduler->held[oldest]].touched)
        oldest = k;
    drop_held(scheduler, oldest);
  }
  if (!states[index].touched)
    scheduler->held[scheduler->held_count++] = index;
  states[index].touched = scheduler->step;
  update_pull(scheduler, &states[index]);
}

static int take_candidate(Scheduler *scheduler) {
  const NodeState *states = scheduler->states;
  Integers *candidates = &scheduler->candidates;
  const float hidden = scheduler->clock + scheduler->weight[PRIORITY_SLACK];
  int best = candidates->count - 1;
  float least = INFINITY;
  for (int k = best; k >= larger(0, candidates->count - MOST_CANDIDATES); k--) {
    const NodeState *candidate = &states[candidates->at[k]];
    const int *in = scheduler->dependencies->nodes->at[candidates->at[k]].in;
    const float stall = candidate->ready > hidden ? candidate->ready - hidden : 0;
    const int misses = !states[in[0]].touched + !states[in[1]].touched + !states[in[2]].touched;
    const float score = candidate->bias + scheduler->weight[PRIORITY_STALL] * stall +
                        scheduler->weight[PRIORITY_LOAD] * (float)(misses > 1) +
                        states[in[0]].pull + states[in[1]].pull + states[in[2]].pull;
    if (score < least) {
      least = score;
      best = k;
    }
  }
  const int index = candidates->at[best];
  memmove(candidates->at + best, candidates->at + best + 1,
          sizeof(int) * (size_t)(--candidates->count - best));
  return index;
}

static void run_node(Scheduler *scheduler, int index) {
  const Dependencies *dependencies = scheduler->dependencies;
  const SimdNode *node = &dependencies->nodes->at[index];
  NodeState *states = scheduler->states;
  scheduler->step++;
  for (int k = 0; k < 3; k++)
    if (simd_new_input(node, k)) {
      states[node->in[k]].uses_left--;
      touch(scheduler, node->in[k]);
    }
  touch(scheduler, index);
  const float ready = states[index].ready;
  const float done =
      (ready > scheduler->clock ? ready : scheduler->clock) + (float)simd_latency(node->op);
  if (ready > scheduler->clock + scheduler->weight[PRIORITY_SLACK])
    scheduler->clock = ready - scheduler->weight[PRIORITY_SLACK];
  scheduler->clock += node->op == SIMD_MULTIPLY || node->op == SIMD_FMA ? 0.5F : 0.25F;
  for (int k = dependencies->first_user[index]; k < dependencies->first_user[index + 1]; k++) {
    NodeState *user = &states[dependencies->users[k]];
    user->ready = done > user->ready ? done : user->ready;
    if (!--user->inputs_left)
      add_candidate(scheduler, dependencies->users[k]);
  }
}

Integers order_by_priority(Arena *arena, const Dependencies *dependencies, Integers guide,
                           const PriorityWeights *weights, int registers) {
  const SimdNodes *nodes = dependencies->nodes;
  const float *weight = weights->weight;
  Scheduler scheduler = {.dependencies = dependencies,
                         .weight = weight,
                         .states = NEW(arena, NodeState, nodes->count),
                         .candidates.at = NEW(arena, int, guide.count),
                         .registers = registers};
  scheduler.states[0].touched = 1; /* an absent input does not count as a miss */
  for (int index = 1; index < nodes->count; index++) {
    NodeState *value = &scheduler.states[index];
    value->uses_left = dependencies->first_user[index + 1] - dependencies->first_user[index];
    update_pull(&scheduler, value);
  }
  for (int rank = guide.count - 1; rank >= 0; rank--) {
    const int index = guide.at[rank];
    const SimdNode *node = &nodes->at[index];
    NodeState *value = &scheduler.states[index];
    const float lead = dependencies->before_division[index] ? weight[PRIORITY_DIVIDE] : 0;
    value->rank = rank - (int)lead;
    value->bias =
        weight[PRIORITY_GUIDE] * (float)value->rank -
        weight[PRIORITY_HEIGHT] * (float)dependencies->height[index] +
        weight[PRIORITY_START] * (float)((node->op == SIMD_MULTIPLY) - (node->op == SIMD_STORE));
    for (int k = 0; k < 3; k++)
      value->inputs_left += simd_new_input(node, k) && nodes->at[node->in[k]].op != SIMD_LOAD;
    if (!value->inputs_left)
      add_candidate(&scheduler, index);
  }
  Integers order = {NEW(arena, int, guide.count), guide.count, guide.count};
  for (int step = 0; step < order.count; step++) {
    order.at[step] = take_candidate(&scheduler);
    run_node(&scheduler, order.at[step]);
  }
  return order;
}
