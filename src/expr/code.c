/* Dead code elimination, and the counts that the cost models use. */
#include "expr/code.h"

#include "support/bits.h"

#include <stdlib.h>

static bool is_input(Op op) {
  return op == OP_CONSTANT || op == OP_LOAD || op == OP_MOMENTUM || op == OP_ARGUMENT ||
         op == OP_ALPHA_S_RATIO;
}

static bool *find_needed(Arena *scratch, const Code *code) {
  bool *needed = NEW(scratch, bool, code->nodes.count);
  for (int index = code->nodes.count - 1; index > 0; index--) {
    const Node *node = &code->nodes.at[index];
    needed[index] |= op_has_effect(node->op);
    for (int k = 0; k < 3 && needed[index]; k++)
      needed[abs(node->in[k])] = true;
  }
  return needed;
}

static bool is_long(long double constant) {
  return (double)constant != (float)constant;
}

static void count_costs(Code *code) {
  for (int index = 1; index < code->nodes.count; index++) {
    const Op op = code->nodes.at[index].op;
    const bool arithmetic = op == OP_ADD || op == OP_MULTIPLY || op == OP_FMA;
    code->operations += arithmetic;
    code->float_operations += arithmetic && code->nodes.at[index].type == TYPE_FLOAT;
    code->conversions += op == OP_NARROW || op == OP_WIDEN;
    code->slow_operations += op == OP_INVERSE || op == OP_SQRT;
    code->loads += op == OP_LOAD;
    code->stores += op == OP_STORE;
    code->momenta += op == OP_MOMENTUM;
    code->flips += op == OP_FLIP;
    code->long_constants +=
        op == OP_CONSTANT && is_long(code->constants[code->nodes.at[index].offset]);
  }
  code->operations += SLOW_OPERATION * code->slow_operations;
}

static int peak_live(Arena *scratch, const Code *code) {
  bool *used_later = NEW(scratch, bool, code->nodes.count);
  int live = 0;
  int peak = 0;
  for (int index = code->nodes.count - 1; index > 0; index--) {
    live -= used_later[index];
    for (int k = 0; k < 3; k++) {
      const int operand = abs(code->nodes.at[index].in[k]);
      if (!used_later[operand] && op_takes_register(code->nodes.at[operand].op)) {
        used_later[operand] = true;
        live++;
      }
    }
    peak = larger(peak, live);
  }
  return peak;
}

Code code_without_dead_nodes(Arena *arena, Arena *scratch, const Code *old) {
  const bool *needed = find_needed(scratch, old);
  int *moved_to = NEW(scratch, int, old->nodes.count);
  Code code = {.constants = old->constants, .notes = old->notes};
  code.nodes.at = NEW(arena, Node, old->nodes.count);
  code.nodes.at[code.nodes.count++] = old->nodes.at[0];
  int waiting_note = 0;
  for (int index = 1; index < old->nodes.count; index++) {
    Node node = old->nodes.at[index];
    if (node.op == OP_NOTE)
      waiting_note = index;
    if (!needed[index] || is_input(node.op))
      continue;
    if (waiting_note)
      code.nodes.at[code.nodes.count++] = old->nodes.at[waiting_note];
    waiting_note = 0;
    for (int k = 0; k < 3; k++) {
      const int operand = abs(node.in[k]);
      if (operand && !moved_to[operand]) {
        moved_to[operand] = code.nodes.count;
        code.nodes.at[code.nodes.count++] = old->nodes.at[operand];
      }
      node.in[k] = node.in[k] < 0 ? -moved_to[operand] : moved_to[operand];
    }
    moved_to[index] = code.nodes.count;
    code.nodes.at[code.nodes.count++] = node;
  }
  count_costs(&code);
  code.peak_live = peak_live(scratch, &code);
  return code;
}

Code code_from_graph(Arena *arena, const Graph *graph) {
  const Code all = {
      .nodes = {graph->nodes.at, graph->nodes.count, graph->nodes.count},
      .constants = arena_copy(arena, graph->constants.at,
                              sizeof(long double) * (size_t)graph->constants.count),
      .notes = arena_copy(arena, graph->notes.at, sizeof(char *) * (size_t)graph->notes.count)};
  return code_without_dead_nodes(arena, graph->arena, &all);
}
