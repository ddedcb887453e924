#include "colour/triples.h"

#include "support/bits.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static int sign_of(int member) {
  return member < 0 ? -1 : 1;
}

/* NULL unless every amplitude of an element gives that element the same column. */
static long double *sum_of_swaps(Arena *arena, const Form *form, int amplitudes,
                                 const int *const swaps[3]) {
  const int size = form->size;
  long double *sum = NEW(arena, long double, size *size);
  bool *seen = NEW(arena, bool, size);
  int *column = NEW(arena, int, size);
  for (int amplitude = 0; amplitude < amplitudes; amplitude++) {
    const int member = form->member[amplitude];
    if (!member)
      continue;
    memset(column, 0, sizeof *column * (size_t)size);
    for (int k = 0; k < 3; k++) {
      const int moved = form->member[swaps[k][amplitude]];
      if (moved)
        column[abs(moved) - 1] += sign_of(member) * sign_of(moved);
    }
    const int j = abs(member) - 1;
    for (int i = 0; i < size; i++) {
      if (seen[j] && sum[i * size + j] != column[i])
        return NULL;
      sum[i * size + j] = column[i];
    }
    seen[j] = true;
  }
  return sum;
}

void triples_find(Arena *arena, Symmetries symmetries, int amplitudes, Form *form) {
  for (unsigned legs = 0; legs < 1U << MAX_LEGS; legs++) {
    const int *swaps[3];
    int found = 0;
    for (int k = 0; k < symmetries.count && bit_count(legs) == 3; k++)
      if (symmetries.at[k].legs && !(symmetries.at[k].legs & ~legs))
        swaps[found++] = symmetries.at[k].image;
    long double *sum = found == 3 ? sum_of_swaps(arena, form, amplitudes, swaps) : NULL;
    if (sum)
      PUSH(arena, form->triples, (Triple){legs, sum});
  }
}

static bool mixes(const Form *form, int triple, int i, int j) {
  return fabsl(form->triples.at[triple].matrix[i * form->size + j]) > COLOUR_NEGLIGIBLE;
}

/* Each three has a base, which is taken from the other two. The bases of threes that a later triple
 * mixes must correspond, for it to find threes again. */
static int choose_base(const Form *form, int triple, const Mixture *three, bool *preferred) {
  for (int k = 0; k < three->count; k++)
    if (preferred[three->element[k]])
      return three->element[k];
  const int base = three->element[0];
  for (int later = 0; later < form->triples.count; later++) {
    const bool commutes = !(form->triples.at[later].legs & form->triples.at[triple].legs);
    for (int j = 0; j < form->size && commutes; j++)
      preferred[j] |= mixes(form, later, base, j);
  }
  return base;
}

/* On the three, the sum is `along` times the row `three`. */
static void add_three(const Mixture *three, const Mixture *along, int base, long double norm,
                      Half halves[2]) {
  Mixture *dual = &halves[1].duals[halves[1].size];
  long double of_base = 0;
  for (int k = 0; k < three->count; k++) {
    mixture_add(dual, three->element[k], along->weight[k] / norm);
    of_base = three->element[k] == base ? along->weight[k] : of_base;
  }
  halves[1].elements[halves[1].size++] = *three;
  for (int k = 0; k < three->count; k++) {
    if (three->element[k] == base)
      continue;
    Mixture *element = &halves[0].elements[halves[0].size];
    mixture_add(element, three->element[k], 1);
    mixture_add(element, base, -along->weight[k] / of_base);
    for (int i = 0; i < three->count; i++)
      mixture_add(&halves[0].duals[halves[0].size], three->element[i],
                  (i == k) - three->weight[k] * dual->weight[i]);
    halves[0].size++;
  }
}

bool triples_halves(Arena *arena, const Form *form, int triple, Half halves[2]) {
  const int size = form->size;
  const long double *sum = form->triples.at[triple].matrix;
  bool *used = NEW(arena, bool, size);
  bool *preferred = NEW(arena, bool, size);
  halves[0] = half_create(arena, size);
  halves[1] = half_create(arena, size);
  for (int i = 0; i < size; i++) {
    if (used[i])
      continue;
    if (!mixes(form, triple, i, i)) {
      used[i] = true;
      mixture_add(&halves[0].elements[halves[0].size], i, 1);
      mixture_add(&halves[0].duals[halves[0].size++], i, 1);
      continue;
    }
    Mixture three = {0};
    Mixture along = {0};
    long double norm = 0;
    for (int j = 0; j < size; j++) {
      if (!mixes(form, triple, i, j))
        continue;
      if (used[j] || three.count == MAX_MIXED || !mixes(form, triple, j, i))
        return false;
      used[j] = true;
      mixture_add(&three, j, sum[i * size + j] / sum[i * size + i]);
      mixture_add(&along, j, sum[j * size + i]);
      norm += sum[i * size + j] / sum[i * size + i] * sum[j * size + i];
    }
    if (fabsl(norm) <= COLOUR_NEGLIGIBLE)
      return false;
    add_three(&three, &along, choose_base(form, triple, &three, preferred), norm, halves);
  }
  return true;
}
