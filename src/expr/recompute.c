#include "expr/recompute.h"

#include "support/bits.h"

#include <stdlib.h>

enum { SHORTEST_GAP = 100, MOST_COST = 12, UNIT = 32 };

/* The stretch of code between two uses of a value. */
typedef struct {
  int value, from, to;
  double price; /* operations for each node of the stretch */
} Gap;

typedef ARRAY(Gap) Gaps;

typedef struct {
  Arena *scratch;
  const Code *old;
  int *last_use;
  int *seen, visit;
  Integers *dropped; /* for each node, the values that are dropped after it */
  Code code;
  int *copy;    /* the node that holds each value in the new code, or 0 */
  int *expires; /* the old node after which a recomputed value is dropped again */
  int now;
} Recomputer;

static bool is_cheap(Op op) {
  return op == OP_ADD || op == OP_MULTIPLY || op == OP_FMA || op == OP_SELECT;
}

/* Counts the operations that give the value from those that are live at node `when`. */
static int cost_at(Recomputer *recomputer, int value, int when, int most) {
  const Node *node = &recomputer->old->nodes.at[value];
  if (!is_cheap(node->op) || most < 1)
    return most + 1;
  int cost = 1;
  for (int k = 0; k < 3 && cost <= most; k++) {
    const int operand = abs(node->in[k]);
    if (!op_takes_register(recomputer->old->nodes.at[operand].op) ||
        recomputer->last_use[operand] >= when || recomputer->seen[operand] == recomputer->visit)
      continue;
    recomputer->seen[operand] = recomputer->visit;
    cost += cost_at(recomputer, operand, when, most - cost);
  }
  return cost;
}

static int by_price(const void *left, const void *right) {
  const Gap *a = left, *b = right;
  if (a->price != b->price)
    return a->price < b->price ? -1 : 1;
  return a->value != b->value ? a->value - b->value : a->from - b->from;
}

static Gaps find_gaps(Recomputer *recomputer) {
  const Code *code = recomputer->old;
  int *previous = NEW(recomputer->scratch, int, code->nodes.count);
  Gaps gaps = {0};
  for (int index = 1; index < code->nodes.count; index++) {
    previous[index] = index;
    for (int k = 0; k < 3; k++) {
      const int value = abs(code->nodes.at[index].in[k]), from = previous[value];
      previous[value] = index;
      if (index - from < SHORTEST_GAP)
        continue;
      recomputer->visit++;
      const int cost = cost_at(recomputer, value, index, MOST_COST);
      if (cost <= MOST_COST)
        PUSH(recomputer->scratch, gaps, (Gap){value, from, index, (double)cost / (index - from)});
    }
  }
  if (gaps.count)
    qsort(gaps.at, (size_t)gaps.count, sizeof *gaps.at, by_price);
  return gaps;
}

/* Live values are counted at every UNIT-th node only. */
static void choose_gaps(Recomputer *recomputer, int most_live) {
  const Code *code = recomputer->old;
  int *live = NEW(recomputer->scratch, int, code->nodes.count / UNIT + 1);
  for (int index = 1; index < code->nodes.count; index++)
    for (int at = divide_up(index, UNIT);
         at * UNIT < recomputer->last_use[index] && op_takes_register(code->nodes.at[index].op);
         at++)
      live[at]++;
  const Gaps gaps = find_gaps(recomputer);
  for (const Gap *gap = gaps.at; gap < gaps.at + gaps.count; gap++) {
    bool helps = false;
    for (int at = divide_up(gap->from, UNIT); at * UNIT < gap->to; at++)
      helps |= live[at] > most_live;
    for (int at = divide_up(gap->from, UNIT); at * UNIT < gap->to && helps; at++)
      live[at]--;
    if (helps)
      PUSH(recomputer->scratch, recomputer->dropped[gap->from], gap->value);
  }
}

static int add_copy(Recomputer *recomputer, int value);

/* A value that is recomputed only for another's sake serves that one's neighbours too, such as the
 * other components of a wavefunction. */
static int fetch(Recomputer *recomputer, int value, bool is_own_use) {
  const bool is_stale = !recomputer->copy[value] || recomputer->expires[value] < recomputer->now;
  if (value && is_stale && is_cheap(recomputer->old->nodes.at[value].op)) {
    recomputer->copy[value] = add_copy(recomputer, value);
    recomputer->expires[value] = recomputer->now + SHORTEST_GAP;
  }
  if (is_own_use)
    recomputer->expires[value] = recomputer->last_use[value] + SHORTEST_GAP;
  return recomputer->copy[value];
}

static int add_copy(Recomputer *recomputer, int value) {
  Node node = recomputer->old->nodes.at[value];
  for (int k = 0; k < 3; k++) {
    const int operand = fetch(recomputer, abs(node.in[k]), value == recomputer->now);
    node.in[k] = node.in[k] < 0 ? -operand : operand;
  }
  PUSH(recomputer->scratch, recomputer->code.nodes, node);
  return recomputer->code.nodes.count - 1;
}

Code recompute_values(Arena *arena, Arena *scratch, const Code *code, int most_live) {
  const int count = code->nodes.count;
  if (code->peak_live <= most_live)
    return *code;
  Recomputer recomputer = {.scratch = scratch,
                           .old = code,
                           .last_use = NEW(scratch, int, count),
                           .seen = NEW(scratch, int, count),
                           .dropped = NEW(scratch, Integers, count),
                           .code = {.constants = code->constants, .notes = code->notes},
                           .copy = NEW(scratch, int, count),
                           .expires = NEW(scratch, int, count)};
  for (int index = 1; index < count; index++)
    for (int k = 0; k < 3; k++)
      recomputer.last_use[abs(code->nodes.at[index].in[k])] = index;
  choose_gaps(&recomputer, most_live);
  for (int index = 0; index < count; index++) {
    recomputer.now = index;
    recomputer.copy[index] = add_copy(&recomputer, index);
    recomputer.expires[index] = recomputer.last_use[index] + SHORTEST_GAP;
    for (int k = 0; k < recomputer.dropped[index].count; k++)
      recomputer.expires[recomputer.dropped[index].at[k]] = index + SHORTEST_GAP / 2;
  }
  return code_without_dead_nodes(arena, scratch, &recomputer.code);
}
