/* Finds the live ranges of a fused kernel's values, ranks them, and inserts the spill code. */
#include "sigmakin/schedule/placement.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
  int node, reads;
  int first_step, last_step; /* the steps that compute the value, and that last read it */
  /* Whether a later step reads the value, and whether it is spilled to `slot` until then. */
  bool live_out, stored;
  int slot;
  int copy, copy_step; /* the node that now holds the value in the new code, and that node's step */
} LiveRange;

static bool is_computed(Op op) {
  return op != OP_NOTE && op != OP_CONSTANT && op != OP_ARGUMENT && op != OP_ALPHA_S_RATIO;
}

/* Returns the live range of each node. Only values of type `real`, that of the currents, can be
 * spilled, because the workspace holds no other type. */
static LiveRange *find_live_ranges(Arena *scratch, const Code *code, Type real) {
  LiveRange *ranges = NEW(scratch, LiveRange, code->nodes.count);
  for (int index = 1, step = 0; index < code->nodes.count; index++) {
    const Node *node = &code->nodes.at[index];
    step += node->op == OP_NOTE;
    ranges[index] = (LiveRange){.node = index, .first_step = step, .last_step = step};
    for (int k = 0; k < 3; k++) {
      const Node *operand = &code->nodes.at[abs(node->in[k])];
      LiveRange *range = &ranges[abs(node->in[k])];
      range->reads++;
      range->last_step = step;
      range->live_out = node->in[k] && is_computed(operand->op) && operand->type == real &&
                        step > range->first_step;
    }
  }
  return ranges;
}

/* Puts the most often read values first. Among equals the shorter live range wins, since it
 * occupies a register for fewer steps. */
static int compare_priorities(const void *left, const void *right) {
  const LiveRange *a = left;
  const LiveRange *b = right;
  const int longer = (a->last_step - a->first_step) - (b->last_step - b->first_step);
  return a->reads != b->reads ? b->reads - a->reads : longer ? longer : a->node - b->node;
}

static void promote(Arena *scratch, LiveRange *ranges, int count, int budget) {
  LiveRange *ranked = arena_copy(scratch, ranges, sizeof *ranges * (size_t)count);
  qsort(ranked, (size_t)count, sizeof *ranked, compare_priorities);
  int *held = NEW(scratch, int, count); /* the registers in use at the end of each step */
  for (const LiveRange *next = ranked; next < ranked + count; next++) {
    if (!next->live_out)
      continue;
    bool full = false;
    for (int step = next->first_step; step < next->last_step && !full; step++)
      full = held[step] >= budget;
    for (int step = next->first_step; step < next->last_step && !full; step++)
      held[step]++;
    ranges[next->node].stored = full;
  }
}

/* Finds or adds the row of the report for one kind of step. The kind is the note up to its comma:
 * "three-vector vertex, legs (1) (2)" counts under "three-vector vertex". */
static sk_placement *row_for(Arena *arena, Schedule *schedule, const char *note) {
  const size_t length = strcspn(note, ",");
  for (int k = 0; k < schedule->placements.count; k++) {
    sk_placement *row = &schedule->placements.at[k];
    if (strlen(row->step) == length && strncmp(row->step, note, length) == 0)
      return row;
  }
  char *step = memcpy(NEW(arena, char, length + 1), note, length);
  PUSH(arena, schedule->placements, (sk_placement){.step = step});
  return &schedule->placements.at[schedule->placements.count - 1];
}

static void list_placements(Arena *arena, Schedule *schedule, const LiveRange *ranges) {
  const Code *code = &schedule->codelets.at[0].code;
  const char *note = "start";
  for (int index = 1; index < code->nodes.count; index++) {
    const LiveRange *range = &ranges[index];
    if (code->nodes.at[index].op == OP_NOTE)
      note = code->notes[code->nodes.at[index].offset];
    if (!range->live_out)
      continue;
    sk_placement *row = row_for(arena, schedule, note);
    *(range->stored ? &row->stored_values : &row->private_values) += 1;
    *(range->stored ? &row->stored_reads : &row->private_reads) += range->reads;
  }
}

typedef struct {
  Arena *arena, *scratch;
  Code code;
  Type real;
  Integers free_slots;
  int slots;
} SpillRewriter;

static int add_node(SpillRewriter *rewriter, Node node) {
  PUSH(rewriter->arena, rewriter->code.nodes, node);
  rewriter->code.loads += node.op == OP_LOAD;
  rewriter->code.stores += node.op == OP_STORE;
  return rewriter->code.nodes.count - 1;
}

static void store(SpillRewriter *rewriter, LiveRange *range) {
  Integers *spare = &rewriter->free_slots;
  range->slot = spare->count ? spare->at[--spare->count] : rewriter->slots++;
  add_node(rewriter, (Node){OP_STORE, {range->copy}, NO_COLUMN, range->slot, rewriter->real});
}

/* Returns the node that holds a value in `step`. A spilled value is loaded at its first use in each
 * step, and its slot is freed after the last. */
static int fetch(SpillRewriter *rewriter, LiveRange *range, int step) {
  if (!range->stored || range->copy_step == step)
    return range->copy;
  range->copy = add_node(rewriter, (Node){OP_LOAD, {0}, NO_COLUMN, range->slot, rewriter->real});
  range->copy_step = step;
  if (step == range->last_step)
    PUSH(rewriter->scratch, rewriter->free_slots, range->slot);
  return range->copy;
}

void placement_apply(Arena *arena, Arena *scratch, Schedule *schedule, int budget) {
  Code *code = &schedule->codelets.at[0].code;
  const Type real = request_current_type(schedule->instances->dag->request);
  LiveRange *ranges = find_live_ranges(scratch, code, real);
  promote(scratch, ranges, code->nodes.count, budget);
  list_placements(arena, schedule, ranges);

  SpillRewriter rewriter = {.arena = arena, .scratch = scratch, .code = *code, .real = real};
  memset(&rewriter.code.nodes, 0, sizeof rewriter.code.nodes);
  for (int index = 0; index < code->nodes.count; index++) {
    LiveRange *range = &ranges[index];
    Node node = code->nodes.at[index];
    for (int k = 0; k < 3; k++) {
      const int operand = fetch(&rewriter, &ranges[abs(node.in[k])], range->first_step);
      node.in[k] = node.in[k] < 0 ? -operand : operand;
    }
    range->copy = add_node(&rewriter, node);
    range->copy_step = range->first_step;
    if (range->stored)
      store(&rewriter, range);
  }
  *code = rewriter.code;
  schedule->workspace_reals = rewriter.slots;
}
