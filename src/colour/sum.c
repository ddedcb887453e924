#include "colour/sum.h"

#include "support/bits.h"

/* Independent chains of multiply-adds that advance together, to hide their latency. */
enum { ROWS_AT_ONCE = 8 };

/* `parts` has a value for each of the mixture's elements. */
static Value mix(Graph *graph, const Mixture *mixture, const Value *parts) {
  Value sum = 0;
  for (int k = 0; k < mixture->count; k++)
    sum = graph_fma(graph, graph_constant(graph, mixture->weight[k]), parts[k], sum);
  return sum;
}

static Value element_of(Graph *graph, const ColourBlock *block, int i, const Value *amplitudes) {
  if (!block->parent)
    return amplitudes[i];
  const Mixture *mixture = &block->elements[i];
  Value parts[MAX_MIXED] = {0};
  for (int k = 0; k < mixture->count; k++)
    parts[k] = element_of(graph, block->parent, mixture->element[k], amplitudes);
  return mix(graph, mixture, parts);
}

static int least_element(const Mixture *mixture) {
  int least = mixture->element[0];
  for (int k = 1; k < mixture->count; k++)
    least = smaller(least, mixture->element[k]);
  return least;
}

Value colour_sum_total(Graph *graph, ColourSum *sum) {
  for (int k = 0; k < sum->open; k++)
    sum->closed = graph_fma(graph, sum->pivot[k], sum->squares[k], sum->closed);
  sum->open = 0;
  return sum->closed;
}

void colour_sum_add_square(Graph *graph, ColourSum *sum, Value pivot, Value y) {
  int k = 0;
  while (k < sum->open && sum->pivot[k] != pivot)
    k++;
  if (k == OPEN_PIVOTS) {
    colour_sum_total(graph, sum);
    k = 0;
  }
  if (k == sum->open) {
    sum->pivot[sum->open] = pivot;
    sum->squares[sum->open++] = 0;
  }
  sum->squares[k] = graph_fma(graph, y, y, sum->squares[k]);
}

static void add_leaf(Graph *graph, ColourSum *sum, const ColourBlock *block, const Value *x) {
  for (int first = 0; first < block->rank; first += ROWS_AT_ONCE) {
    const int count = smaller(ROWS_AT_ONCE, block->rank - first);
    const long double *rows = block->rows + (ptrdiff_t)first * block->size;
    Value y[ROWS_AT_ONCE] = {0};
    for (int ones = 1; ones >= 0; ones--) /* a row that starts from its 1 saves an operation */
      for (int j = 0; j < block->size; j++)
        for (int k = 0; k < count; k++)
          if ((rows[k * block->size + j] == 1) == ones)
            y[k] = graph_fma(graph, graph_constant(graph, rows[k * block->size + j]), x[j], y[k]);
    for (int k = 0; k < count; k++)
      colour_sum_add_square(graph, sum, graph_constant(graph, block->pivot[first + k]), y[k]);
  }
}

static void add_block(Graph *graph, ColourSum *sum, const ColourBlock *block, const Value *x) {
  if (!block->child[0]) {
    add_leaf(graph, sum, block, x);
    return;
  }
  /* Each sum stands beside its difference, so that the two take the place of their operands. */
  Value *halves[2] = {NEW(graph->arena, Value, block->size), NEW(graph->arena, Value, block->size)};
  int done[2] = {0};
  for (int i = 0; i < block->size; i++)
    for (int side = 0; side < 2; side++) {
      const ColourBlock *half = block->child[side];
      while (done[side] < half->size && least_element(&half->elements[done[side]]) <= i) {
        const Mixture *mixture = &half->elements[done[side]];
        Value parts[MAX_MIXED] = {0};
        for (int k = 0; k < mixture->count; k++)
          parts[k] = x[mixture->element[k]];
        halves[side][done[side]++] = mix(graph, mixture, parts);
      }
    }
  for (int side = 0; side < 2; side++)
    add_block(graph, sum, block->child[side], halves[side]);
}

void colour_sum_add(Graph *graph, ColourSum *sum, const ColourBlock *block,
                    const Value *amplitudes) {
  Value *x = NEW(graph->arena, Value, block->size);
  for (int i = 0; i < block->size; i++)
    x[i] = element_of(graph, block, i, amplitudes);
  add_block(graph, sum, block, x);
}
