/* Finds the steps that read each value of a fused kernel, and inserts the spill code. */
#include "sigmakin/schedule/placement.h"

#include "sigmakin/schedule/workspace.h"

#include <stdlib.h>
#include <string.h>

enum { NO_SLOT = -1 };

typedef struct {
  Integers steps; /* the later steps that read it; none if it cannot be spilled */
  int next;       /* how many of those are over */
  int reads;
  int copy; /* the node that holds it in the new code, or 0 while it is in no register */
  int slot;
  bool was_stored;
} LiveRange;

static bool is_computed(Op op) {
  return op != OP_NOTE && op != OP_CONSTANT && op != OP_ARGUMENT && op != OP_ALPHA_S_RATIO;
}

/* Returns the live range of each node, in which a step is named by its first node. Only values of
 * type `real`, that of the currents, can be spilled, because the workspace holds no other type. */
static LiveRange *find_live_ranges(Arena *scratch, const Code *code, Type real) {
  LiveRange *ranges = NEW(scratch, LiveRange, code->nodes.count);
  for (int index = 1, step = 0; index < code->nodes.count; index++) {
    const Node *node = &code->nodes.at[index];
    step = node->op == OP_NOTE ? index : step;
    ranges[index].slot = NO_SLOT;
    for (int k = 0; k < 3; k++) {
      const int value = abs(node->in[k]);
      const Node *operand = &code->nodes.at[value];
      Integers *steps = &ranges[value].steps;
      ranges[value].reads++;
      if (value && value < step && is_computed(operand->op) && operand->type == real &&
          (!steps->count || steps->at[steps->count - 1] != step))
        PUSH(scratch, *steps, step);
    }
  }
  return ranges;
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
    if (!range->steps.count)
      continue;
    sk_placement *row = row_for(arena, schedule, note);
    *(range->was_stored ? &row->stored_values : &row->private_values) += 1;
    *(range->was_stored ? &row->stored_reads : &row->private_reads) += range->reads;
  }
}

typedef struct {
  int value, next_step;
} Candidate;

typedef struct {
  Arena *arena, *scratch;
  LiveRange *ranges;
  Code code;
  Type real;
  ARRAY(Candidate) live; /* the values that a later step reads */
  Integers free_slots;
  int slots;
} SpillRewriter;

static int add_node(SpillRewriter *rewriter, Node node) {
  PUSH(rewriter->arena, rewriter->code.nodes, node);
  rewriter->code.loads += node.op == OP_LOAD;
  rewriter->code.stores += node.op == OP_STORE;
  return rewriter->code.nodes.count - 1;
}

static void evict(SpillRewriter *rewriter, LiveRange *range) {
  Integers *spare = &rewriter->free_slots;
  if (range->slot == NO_SLOT) {
    range->slot = spare->count ? spare->at[--spare->count] : rewriter->slots++;
    add_node(rewriter, (Node){OP_STORE, {range->copy}, NO_COLUMN, range->slot, rewriter->real});
  }
  range->was_stored = true;
  range->copy = 0;
}

static void free_slot(SpillRewriter *rewriter, LiveRange *range) {
  if (range->slot != NO_SLOT)
    PUSH(rewriter->scratch, rewriter->free_slots, range->slot);
  range->slot = NO_SLOT;
}

static int fetch(SpillRewriter *rewriter, LiveRange *range) {
  if (!range->copy && range->was_stored)
    range->copy = add_node(rewriter, (Node){OP_LOAD, {0}, NO_COLUMN, range->slot, rewriter->real});
  return range->copy;
}

static int by_next_step(const void *left, const void *right) {
  const Candidate *a = left, *b = right;
  return a->next_step != b->next_step ? a->next_step - b->next_step : b->value - a->value;
}

static void update_live(SpillRewriter *rewriter, int step) {
  int kept = 0;
  for (int k = 0; k < rewriter->live.count; k++) {
    const int value = rewriter->live.at[k].value;
    LiveRange *range = &rewriter->ranges[value];
    range->next += range->steps.at[range->next] < step;
    if (range->next < range->steps.count)
      rewriter->live.at[kept++] = (Candidate){value, range->steps.at[range->next]};
    else
      free_slot(rewriter, range);
  }
  rewriter->live.count = kept;
  if (kept)
    qsort(rewriter->live.at, (size_t)kept, sizeof(Candidate), by_next_step);
}

/* Gives the registers to the values that are needed soonest, among those that have one already or
 * are needed before `horizon`. If slots are short, a value in a register gives up its copy. */
static void begin_step(SpillRewriter *rewriter, int step, int horizon, int budget, int most_slots) {
  update_live(rewriter, step);
  const Candidate *live = rewriter->live.at;
  int end = 0;
  for (int held = 0; end < rewriter->live.count && held < budget; end++)
    held += rewriter->ranges[live[end].value].copy || live[end].next_step < horizon;
  for (int k = end, victim = 0; k < rewriter->live.count; k++) {
    LiveRange *range = &rewriter->ranges[live[k].value];
    if (!range->copy)
      continue;
    for (; range->slot == NO_SLOT && rewriter->slots >= most_slots && !rewriter->free_slots.count &&
           victim < end;
         victim++)
      if (rewriter->ranges[live[victim].value].copy || live[victim].next_step < horizon) {
        fetch(rewriter, &rewriter->ranges[live[victim].value]);
        free_slot(rewriter, &rewriter->ranges[live[victim].value]);
      }
    evict(rewriter, range);
  }
  for (int k = 0; k < end && live[k].next_step < horizon; k++)
    fetch(rewriter, &rewriter->ranges[live[k].value]);
}

int placement_slots(const Request *request, const Strategy *strategy) {
  return workspace_block_bytes(request, strategy) /
         (strategy->block_threads * request_current_bytes(request));
}

/* With currents in float, about half of the momenta stay in registers as doubles. */
int placement_register_values(const Request *request) {
  enum { REGISTERS_WITHIN_STEP = 47 };
  const int momenta = request->narrowed == NARROW_CURRENTS ? 4 * request->process.legs : 0;
  return (GPU_THREAD_REGISTERS - REGISTERS_WITHIN_STEP - momenta) * 4 /
         request_current_bytes(request);
}

void placement_apply(Arena *arena, Arena *scratch, Schedule *schedule, int budget) {
  const int most_slots = placement_slots(schedule->instances->dag->request, &schedule->strategy);
  Code *code = &schedule->codelets.at[0].code;
  const Type real = request_current_type(schedule->instances->dag->request);
  LiveRange *ranges = find_live_ranges(scratch, code, real);
  SpillRewriter rewriter = {
      .arena = arena, .scratch = scratch, .ranges = ranges, .code = *code, .real = real};
  memset(&rewriter.code.nodes, 0, sizeof rewriter.code.nodes);
  for (int index = 0; index < code->nodes.count; index++) {
    Node node = code->nodes.at[index];
    if (node.op == OP_NOTE && budget != NO_BUDGET) {
      int horizon = index + 1;
      while (horizon < code->nodes.count && code->nodes.at[horizon].op != OP_NOTE)
        horizon++;
      begin_step(&rewriter, index, horizon, budget, most_slots);
    }
    for (int k = 0; k < 3; k++) {
      const int operand = fetch(&rewriter, &ranges[abs(node.in[k])]);
      node.in[k] = node.in[k] < 0 ? -operand : operand;
    }
    ranges[index].copy = add_node(&rewriter, node);
    if (ranges[index].steps.count)
      PUSH(scratch, rewriter.live, (Candidate){index, 0});
  }
  list_placements(arena, schedule, ranges);
  *code = rewriter.code;
  schedule->workspace_reals = rewriter.slots;
}
