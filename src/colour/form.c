#include "colour/form.h"

Half half_create(Arena *arena, int most_elements) {
  return (Half){0, NEW(arena, Mixture, most_elements), NEW(arena, Mixture, most_elements)};
}

void mixture_add(Mixture *mixture, int element, long double weight) {
  mixture->element[mixture->count] = element;
  mixture->weight[mixture->count++] = weight;
}

long double mixture_product(const Mixture *a, const long double *matrix, int size,
                            const Mixture *b) {
  long double sum = 0;
  for (int i = 0; i < a->count; i++)
    for (int j = 0; j < b->count; j++)
      sum += a->weight[i] * b->weight[j] * matrix[a->element[i] * size + b->element[j]];
  return sum;
}

static long double *restricted(Arena *arena, const Mixture *rows, const long double *matrix,
                               int size, const Half *half) {
  long double *result = NEW(arena, long double, half->size * half->size);
  for (int i = 0; i < half->size; i++)
    for (int j = 0; j < half->size; j++)
      result[i * half->size + j] = mixture_product(&rows[i], matrix, size, &half->duals[j]);
  return result;
}

Form form_of_half(Arena *arena, const Form *form, const Half *half, unsigned spent) {
  Form result = {.size = half->size,
                 .matrix = restricted(arena, half->duals, form->matrix, form->size, half)};
  for (int k = 0; k < form->triples.count; k++) {
    const Triple triple = form->triples.at[k];
    if (!(triple.legs & spent))
      PUSH(arena, result.triples,
           (Triple){triple.legs,
                    restricted(arena, half->elements, triple.matrix, form->size, half)});
  }
  return result;
}
