#include "helas/factored_dot.h"

#include <stdlib.h>

enum { VECTOR_REALS = 8, MOST_PARTS = 6 };

/* A wave as a sum of vectors, each times a real number. */
typedef struct {
  int count;
  Value weight[MOST_PARTS];
  Wave vector[MOST_PARTS];
} VectorSum;

/* A real as factor[0] * factor[1] + rest. The factors are 0 if its last operation is no such. */
typedef struct {
  Value factor[2], rest;
} LastStep;

static LastStep last_step(const Graph *graph, Value value) {
  const Node node = graph->nodes.at[abs(value)];
  const int sign = value < 0 ? -1 : 1;
  if (node.op == OP_ADD)
    return (LastStep){{VALUE_ONE, sign * node.in[0]}, sign * node.in[1]};
  if (node.op == OP_MULTIPLY || node.op == OP_FMA)
    return (LastStep){{node.in[0], sign * node.in[1]}, sign * node.in[2]};
  return (LastStep){.rest = value};
}

/* Returns what the step multiplies `weight` by, or 0 if that is not one of its factors. */
static Value cofactor(LastStep step, Value weight) {
  for (int k = 0; k < 2; k++)
    if (abs(step.factor[k]) == weight)
      return step.factor[k] < 0 ? -step.factor[!k] : step.factor[!k];
  return 0;
}

/* Returns the number that most of the steps multiply by, or 0 if none serves three of them. */
static Value common_weight(const LastStep *steps) {
  Value best = 0;
  for (int k = 0, most = 2; k < 2 * VECTOR_REALS; k++) {
    const Value weight = abs(steps[k / 2].factor[k % 2]);
    int count = 0;
    for (int real = 0; real < VECTOR_REALS && weight; real++)
      count += cofactor(steps[real], weight) != 0;
    if (count > most) {
      most = count;
      best = weight;
    }
  }
  return best;
}

/* Undoes the wave's last steps, for as long as they add a number times a vector. */
static VectorSum take_apart(const Graph *graph, Wave wave, int most_parts) {
  VectorSum sum = {0};
  for (; sum.count < most_parts - 1; sum.count++) {
    LastStep steps[VECTOR_REALS];
    for (int real = 0; real < VECTOR_REALS; real++)
      steps[real] = last_step(graph, *wave_real(&wave, real));
    const Value weight = common_weight(steps);
    if (!weight)
      break;
    sum.weight[sum.count] = weight;
    for (int real = 0; real < VECTOR_REALS; real++) {
      const Value component = cofactor(steps[real], weight);
      *wave_real(&sum.vector[sum.count], real) = component;
      if (component)
        *wave_real(&wave, real) = steps[real].rest;
    }
    /* A sum of momenta is split only once, since more dot products would cost more than it. */
    if (weight == VALUE_ONE)
      most_parts = 0;
  }
  sum.weight[sum.count] = VALUE_ONE;
  sum.vector[sum.count++] = wave;
  return sum;
}

Complex factored_dot(Graph *graph, Factoring factoring, const Wave *a, const Wave *b) {
  const VectorSum first = take_apart(graph, *a, factoring >= FACTOR_FIRST ? MOST_PARTS : 1);
  const VectorSum second = take_apart(graph, *b, factoring >= FACTOR_BOTH ? MOST_PARTS : 1);
  Complex total = {0};
  for (int i = first.count - 1; i >= 0; i--) {
    Complex inner = {0};
    for (int k = second.count - 1; k >= 0; k--) {
      const Complex dot =
          wave_contract(graph, SPIN_VECTOR, &first.vector[i], &second.vector[k], (Complex){0});
      inner = complex_fma(graph, complex_real(second.weight[k]), dot, inner);
    }
    total = complex_fma(graph, complex_real(first.weight[i]), inner, total);
  }
  return total;
}
