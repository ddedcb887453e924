#include "colour/form.h"

Subspace subspace_create(Arena *arena, int most_elements) {
  return (Subspace){0, NEW(arena, LinearCombination, most_elements),
                    NEW(arena, LinearCombination, most_elements)};
}

void combination_add(LinearCombination *combination, int element, long double weight) {
  combination->element[combination->count] = element;
  combination->weight[combination->count++] = weight;
}

long double combination_product(const LinearCombination *a, const long double *matrix, int size,
                                const LinearCombination *b) {
  long double sum = 0;
  for (int i = 0; i < a->count; i++)
    for (int j = 0; j < b->count; j++)
      sum += a->weight[i] * b->weight[j] * matrix[a->element[i] * size + b->element[j]];
  return sum;
}

static long double *restricted(Arena *arena, const LinearCombination *rows,
                               const long double *matrix, int size, const Subspace *subspace) {
  long double *result = NEW(arena, long double, subspace->size * subspace->size);
  for (int i = 0; i < subspace->size; i++)
    for (int j = 0; j < subspace->size; j++)
      result[i * subspace->size + j] =
          combination_product(&rows[i], matrix, size, &subspace->duals[j]);
  return result;
}

QuadraticForm form_on_subspace(Arena *arena, const QuadraticForm *form, const Subspace *subspace,
                               unsigned spent) {
  QuadraticForm result = {
      .size = subspace->size,
      .matrix = restricted(arena, subspace->duals, form->matrix, form->size, subspace)};
  for (int k = 0; k < form->triples.count; k++) {
    const Triple triple = form->triples.at[k];
    if (!(triple.legs & spent))
      PUSH(arena, result.triples,
           (Triple){triple.legs,
                    restricted(arena, subspace->elements, triple.matrix, form->size, subspace)});
  }
  return result;
}
