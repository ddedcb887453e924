/* The graph's constructors. Each puts its node in a canonical form, with sorted operands and the
 * sign pulled out, so that b + a and -a - b both find the node of a + b. */
#include "expr/graph.h"

#include <math.h>
#include <stdlib.h>

static Value intern(Graph *graph, Node node) {
  const int index = table_intern(graph->arena, &graph->shared, &node, sizeof node);
  if (index == graph->nodes.count)
    PUSH(graph->arena, graph->nodes, node);
  return index;
}

static int sign(Value value) {
  return value < 0 ? -1 : 1;
}

static Value arithmetic(Graph *graph, Op op, Value a, Value b, Value c) {
  return intern(graph, (Node){op, {a, b, c}, NO_COLUMN, 0, graph->type});
}

Graph graph_create(Arena *arena) {
  Graph graph = {.arena = arena};
  graph_note(&graph, NULL); /* occupies index 0, since the Value 0 means zero */
  graph_constant(&graph, 1);
  return graph;
}

/* Constants that were derived along different paths agree only to rounding. */
static int find_constant(Graph *graph, long double size) {
  const float rough = (float)size;
  const int number = table_intern(graph->arena, &graph->roughly, &rough, sizeof rough);
  if (number == graph->alike.count)
    PUSH(graph->arena, graph->alike, (Integers){0});
  Integers *alike = &graph->alike.at[number];
  for (int k = 0; k < alike->count; k++)
    if (fabsl(graph->constants.at[alike->at[k]] - size) <= 1e-18L * size)
      return alike->at[k];
  PUSH(graph->arena, *alike, graph->constants.count);
  PUSH(graph->arena, graph->constants, size);
  return graph->constants.count - 1;
}

Value graph_constant(Graph *graph, long double number) {
  if (number == 0)
    return 0;
  const int index = find_constant(graph, fabsl(number));
  const Value value = intern(graph, (Node){OP_CONSTANT, {0}, NO_COLUMN, index, TYPE_DOUBLE});
  return number < 0 ? -value : value;
}

Value graph_input(Graph *graph, Op op, int column, int offset) {
  return intern(graph, (Node){op, {0}, column, offset, graph->type});
}

Value graph_add(Graph *graph, Value a, Value b) {
  if (!a || !b || a == -b)
    return a + b;
  const Value first = abs(a) < abs(b) ? a : b;
  const Value second = a + b - first;
  return sign(first) * arithmetic(graph, OP_ADD, abs(first), sign(first) * second, 0);
}

Value graph_multiply(Graph *graph, Value a, Value b) {
  return graph_fma(graph, a, b, 0);
}

Value graph_fma(Graph *graph, Value a, Value b, Value c) {
  if (!a || !b)
    return c;
  const int product_sign = sign(a) * sign(b);
  const Value first = abs(a) < abs(b) ? abs(a) : abs(b);
  const Value second = abs(a) + abs(b) - first;
  if (first == VALUE_ONE)
    return graph_add(graph, product_sign * second, c);
  return product_sign *
         arithmetic(graph, c ? OP_FMA : OP_MULTIPLY, first, second, product_sign * c);
}

Value graph_inverse(Graph *graph, Value a) {
  return abs(a) == VALUE_ONE ? a : sign(a) * arithmetic(graph, OP_INVERSE, abs(a), 0, 0);
}

Value graph_sqrt(Graph *graph, Value a) {
  return arithmetic(graph, OP_SQRT, a, 0, 0);
}

Value graph_select(Graph *graph, Value test, Value if_negative, Value otherwise) {
  if (if_negative == otherwise)
    return otherwise;
  const int lead = sign(otherwise ? otherwise : if_negative);
  return lead * arithmetic(graph, OP_SELECT, test, lead * if_negative, lead * otherwise);
}

Value graph_flip(Graph *graph, Value a, int column) {
  if (!a || column == NO_COLUMN)
    return a;
  return sign(a) * intern(graph, (Node){OP_FLIP, {abs(a)}, column, 0, graph->type});
}

Value graph_narrow(Graph *graph, Value low, Value high) {
  const int lead = sign(low ? low : high);
  const Node node = {OP_NARROW, {lead * low, lead * high}, NO_COLUMN, 0, TYPE_FLOAT};
  return low || high ? lead * intern(graph, node) : 0;
}

Value graph_widen(Graph *graph, Value a, int half) {
  return a ? sign(a) * intern(graph, (Node){OP_WIDEN, {abs(a)}, NO_COLUMN, half, TYPE_DOUBLE}) : 0;
}

Value graph_pack(Graph *graph, Value low, Value high) {
  return intern(graph, (Node){OP_PACK, {low, high}, NO_COLUMN, 0, TYPE_DOUBLE});
}

Value graph_unpack(Graph *graph, Value a, int half) {
  return intern(graph, (Node){OP_UNPACK, {a}, NO_COLUMN, half, TYPE_FLOAT});
}

void graph_store(Graph *graph, Value a, int column, int offset) {
  intern(graph, (Node){OP_STORE, {a}, column, offset, graph->type});
}

void graph_breakdown(Graph *graph, Value a, int column, int half) {
  intern(graph, (Node){OP_BREAKDOWN, {a}, column, half, graph->type});
}

void graph_result(Graph *graph, Value a, int half) {
  intern(graph, (Node){OP_RESULT, {a}, NO_COLUMN, half, graph->type});
}

void graph_note(Graph *graph, const char *text) {
  intern(graph, (Node){OP_NOTE, {0}, NO_COLUMN, graph->notes.count, TYPE_DOUBLE});
  PUSH(graph->arena, graph->notes, text);
}
