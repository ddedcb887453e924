#include "sigmakin/schedule/placement.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
  int node, reads;
  int first_step, last_step; /* that computes it, and that last reads it */
  bool handed_on, stored;
  int slot;
  int copy, copy_step; /* the node that holds it in the new code, and that node's step */
} Life;

static bool is_computed(Op op) {
  return op != OP_NOTE && op != OP_CONSTANT && op != OP_ARGUMENT && op != OP_STRENGTH;
}

/* Of each node. The workspace holds only the currents' type. */
static Life *find_lives(Arena *scratch, const Code *code, Type real) {
  Life *lives = NEW(scratch, Life, code->nodes.count);
  for (int index = 1, step = 0; index < code->nodes.count; index++) {
    const Node *node = &code->nodes.at[index];
    step += node->op == OP_NOTE;
    lives[index] = (Life){.node = index, .first_step = step, .last_step = step};
    for (int k = 0; k < 3; k++) {
      const Node *operand = &code->nodes.at[abs(node->in[k])];
      Life *life = &lives[abs(node->in[k])];
      life->reads++;
      life->last_step = step;
      life->handed_on = node->in[k] && is_computed(operand->op) && operand->type == real &&
                        step > life->first_step;
    }
  }
  return lives;
}

/* Of two that are read equally often, the shorter life costs less of the budget. */
static int compare_claims(const void *left, const void *right) {
  const Life *a = left;
  const Life *b = right;
  const int longer = (a->last_step - a->first_step) - (b->last_step - b->first_step);
  return a->reads != b->reads ? b->reads - a->reads : longer ? longer : a->node - b->node;
}

static void promote(Arena *scratch, Life *lives, int count, int budget) {
  Life *claims = arena_copy(scratch, lives, sizeof *lives * (size_t)count);
  qsort(claims, (size_t)count, sizeof *claims, compare_claims);
  int *held = NEW(scratch, int, count); /* at the end of each step */
  for (const Life *claim = claims; claim < claims + count; claim++) {
    if (!claim->handed_on)
      continue;
    bool full = false;
    for (int step = claim->first_step; step < claim->last_step && !full; step++)
      full = held[step] >= budget;
    for (int step = claim->first_step; step < claim->last_step && !full; step++)
      held[step]++;
    lives[claim->node].stored = full;
  }
}

/* A note names the kind of step, and after a comma its legs. */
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

static void list_placements(Arena *arena, Schedule *schedule, const Life *lives) {
  const Code *code = &schedule->codelets.at[0].code;
  const char *note = "start";
  for (int index = 1; index < code->nodes.count; index++) {
    const Life *life = &lives[index];
    if (code->nodes.at[index].op == OP_NOTE)
      note = code->notes[code->nodes.at[index].offset];
    if (!life->handed_on)
      continue;
    sk_placement *row = row_for(arena, schedule, note);
    *(life->stored ? &row->stored_values : &row->private_values) += 1;
    *(life->stored ? &row->stored_reads : &row->private_reads) += life->reads;
  }
}

typedef struct {
  Arena *arena, *scratch;
  Code code;
  Type real;
  Integers free_slots;
  int slots;
} Rewrite;

static int add_node(Rewrite *rewrite, Node node) {
  PUSH(rewrite->arena, rewrite->code.nodes, node);
  rewrite->code.loads += node.op == OP_LOAD;
  rewrite->code.stores += node.op == OP_STORE;
  return rewrite->code.nodes.count - 1;
}

static void store(Rewrite *rewrite, Life *life) {
  Integers *spare = &rewrite->free_slots;
  life->slot = spare->count ? spare->at[--spare->count] : rewrite->slots++;
  add_node(rewrite, (Node){OP_STORE, {life->copy}, NO_COLUMN, life->slot, rewrite->real});
}

static int fetch(Rewrite *rewrite, Life *life, int step) {
  if (!life->stored || life->copy_step == step)
    return life->copy;
  life->copy = add_node(rewrite, (Node){OP_LOAD, {0}, NO_COLUMN, life->slot, rewrite->real});
  life->copy_step = step;
  if (step == life->last_step)
    PUSH(rewrite->scratch, rewrite->free_slots, life->slot);
  return life->copy;
}

void placement_apply(Arena *arena, Arena *scratch, Schedule *schedule, int budget) {
  Code *code = &schedule->codelets.at[0].code;
  const Type real = request_current_type(schedule->instances->dag->request);
  Life *lives = find_lives(scratch, code, real);
  promote(scratch, lives, code->nodes.count, budget);
  list_placements(arena, schedule, lives);

  Rewrite rewrite = {.arena = arena, .scratch = scratch, .code = *code, .real = real};
  memset(&rewrite.code.nodes, 0, sizeof rewrite.code.nodes);
  for (int index = 0; index < code->nodes.count; index++) {
    Life *life = &lives[index];
    Node node = code->nodes.at[index];
    for (int k = 0; k < 3; k++) {
      const int operand = fetch(&rewrite, &lives[abs(node.in[k])], life->first_step);
      node.in[k] = node.in[k] < 0 ? -operand : operand;
    }
    life->copy = add_node(&rewrite, node);
    life->copy_step = life->first_step;
    if (life->stored)
      store(&rewrite, life);
  }
  *code = rewrite.code;
  schedule->workspace_reals = rewrite.slots;
}
