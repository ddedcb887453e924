#include "colour/sum.h"

#include "support/bits.h"

/* The dot products of this many rows are interleaved, to hide the latency of a multiply-add. */
enum { ROWS_AT_ONCE = 8 };

/* Returns the combination's value, given in `parts` the value of each of its elements. */
static Value combine(Graph *graph, const LinearCombination *combination, const Value *parts) {
  Value sum = 0;
  for (int k = 0; k < combination->count; k++)
    sum = graph_fma(graph, graph_constant(graph, combination->weight[k]), parts[k], sum);
  return sum;
}

static Value element_of(Graph *graph, const ColourBlock *block, int i, const Value *amplitudes) {
  if (!block->parent)
    return amplitudes[i];
  const LinearCombination *combination = &block->elements[i];
  Value parts[MAX_COMBINED] = {0};
  for (int k = 0; k < combination->count; k++)
    parts[k] = element_of(graph, block->parent, combination->element[k], amplitudes);
  return combine(graph, combination, parts);
}

static int least_element(const LinearCombination *combination) {
  int least = combination->element[0];
  for (int k = 1; k < combination->count; k++)
    least = smaller(least, combination->element[k]);
  return least;
}

Value colour_sum_total(Graph *graph, ColourSum *sum) {
  for (int k = 0; k < sum->open; k++)
    sum->closed = graph_fma(graph, sum->pivot[k], sum->squares[k], sum->closed);
  sum->open = 0;
  return sum->closed;
}

static void add_product(Graph *graph, ColourSum *sum, Value pivot, Value y, Value z) {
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
  sum->squares[k] = graph_fma(graph, y, z, sum->squares[k]);
}

void colour_sum_add_square(Graph *graph, ColourSum *sum, Value pivot, Value y) {
  add_product(graph, sum, pivot, y, y);
}

/* Sets y[k] to row k times x. Each row's entries that are 1 go first, since a sum that starts with
 * one saves an operation. */
static void multiply_rows(Graph *graph, const long double *rows, int count, int size,
                          const Value *x, Value *y) {
  for (int ones = 1; ones >= 0; ones--)
    for (int j = 0; j < size; j++)
      for (int k = 0; k < count; k++)
        if ((rows[k * size + j] == 1) == ones)
          y[k] = graph_fma(graph, graph_constant(graph, rows[k * size + j]), x[j], y[k]);
}

static void add_leaf(Graph *graph, ColourSum *sum, const ColourBlock *block, const Value *x) {
  for (int first = 0; first < block->rank; first += ROWS_AT_ONCE) {
    const int count = smaller(ROWS_AT_ONCE, block->rank - first);
    const ptrdiff_t start = (ptrdiff_t)first * block->size;
    Value y[ROWS_AT_ONCE] = {0}, z[ROWS_AT_ONCE] = {0};
    multiply_rows(graph, block->rows + start, count, block->size, x, y);
    if (block->other_rows)
      multiply_rows(graph, block->other_rows + start, count, block->size, x, z);
    for (int k = 0; k < count; k++)
      add_product(graph, sum, graph_constant(graph, block->pivot[first + k]), y[k],
                  block->other_rows ? z[k] : y[k]);
  }
}

static void add_block(Graph *graph, ColourSum *sum, const ColourBlock *block, const Value *x) {
  if (!block->child[0]) {
    add_leaf(graph, sum, block, x);
    return;
  }
  /* The elements of the two children are computed alternately, each sum next to its difference. The
   * pair's operands are then dead, and the results can take their registers. */
  Value *subspaces[2] = {NEW(graph->arena, Value, block->size),
                         NEW(graph->arena, Value, block->size)};
  int done[2] = {0};
  for (int i = 0; i < block->size; i++)
    for (int side = 0; side < 2; side++) {
      const ColourBlock *subspace = block->child[side];
      while (done[side] < subspace->size && least_element(&subspace->elements[done[side]]) <= i) {
        const LinearCombination *combination = &subspace->elements[done[side]];
        Value parts[MAX_COMBINED] = {0};
        for (int k = 0; k < combination->count; k++)
          parts[k] = x[combination->element[k]];
        subspaces[side][done[side]++] = combine(graph, combination, parts);
      }
    }
  for (int side = 0; side < 2; side++)
    add_block(graph, sum, block->child[side], subspaces[side]);
}

void colour_sum_add(Graph *graph, ColourSum *sum, const ColourBlock *block,
                    const Value *amplitudes) {
  Value *x = NEW(graph->arena, Value, block->size);
  for (int i = 0; i < block->size; i++)
    x[i] = element_of(graph, block, i, amplitudes);
  add_block(graph, sum, block, x);
}
