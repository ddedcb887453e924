/* Marks the nodes to negate, and then flips the signs of their terms and of their uses. */
#include "expr/signs.h"

#include <stdlib.h>

static bool can_negate(const Node *node) {
  return node->op == OP_ADD || node->op == OP_MULTIPLY || node->op == OP_FMA;
}

void signs_absorb(Arena *scratch, Code *code) {
  Node *nodes = code->nodes.at;
  bool *negated = NEW(scratch, bool, code->nodes.count);
  for (int index = 1; index < code->nodes.count; index++)
    if (nodes[index].op == OP_STORE && nodes[index].in[0] < 0)
      negated[-nodes[index].in[0]] = can_negate(&nodes[-nodes[index].in[0]]);
  for (int index = 1; index < code->nodes.count; index++) {
    Value *in = nodes[index].in;
    for (int k = 0; k < 3; k++) {
      /* A product's sign goes into its first factor. */
      const bool term = k != 1 || nodes[index].op == OP_ADD;
      if (negated[abs(in[k])] != (negated[index] && term))
        in[k] = -in[k];
    }
  }
}
