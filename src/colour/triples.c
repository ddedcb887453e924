#include "colour/triples.h"

#include "support/bits.h"

#include <math.h>
#include <stdlib.h>

static int sign_of(int member) {
  return member < 0 ? -1 : 1;
}

/* The elements to which the three swaps take an amplitude's element, coded as in `member`. */
typedef struct {
  int member[3];
} SwapImages;

static SwapImages images_of(const QuadraticForm *form, const Symmetry swaps[3], int amplitude) {
  SwapImages images;
  for (int k = 0; k < 3; k++)
    images.member[k] = sign_of(form->member[amplitude]) * swaps[k].sign[amplitude] *
                       form->member[swaps[k].image[amplitude]];
  return images;
}

/* Returns how often the images have a member, less how often they have its negative. */
static int net_count(const SwapImages *images, int member) {
  int count = 0;
  for (int k = 0; k < 3; k++)
    count += (images->member[k] == member) - (images->member[k] == -member);
  return count;
}

static bool have_equal_sums(const SwapImages *a, const SwapImages *b) {
  bool equal = true;
  for (int k = 0; k < 3; k++)
    equal &= net_count(a, a->member[k]) == net_count(b, a->member[k]) &&
             net_count(a, b->member[k]) == net_count(b, b->member[k]);
  return equal;
}

/* Returns the matrix by which the sum of the swaps acts on the elements. That is well defined only
 * if all amplitudes of an element give it the same column, and otherwise the result is NULL. */
static long double *sum_of_swaps(Arena *arena, const QuadraticForm *form, int amplitudes,
                                 const Symmetry swaps[3]) {
  const int size = form->size;
  SwapImages *columns = NEW(arena, SwapImages, size);
  bool *seen = NEW(arena, bool, size);
  for (int amplitude = 0; amplitude < amplitudes; amplitude++) {
    if (!form->member[amplitude])
      continue;
    const int j = abs(form->member[amplitude]) - 1;
    const SwapImages images = images_of(form, swaps, amplitude);
    if (seen[j] && !have_equal_sums(&columns[j], &images))
      return NULL;
    columns[j] = images;
    seen[j] = true;
  }
  long double *sum = NEW(arena, long double, size *size);
  for (int j = 0; j < size; j++)
    for (const int *member = columns[j].member; member < columns[j].member + 3; member++)
      if (*member)
        sum[(abs(*member) - 1) * size + j] += sign_of(*member);
  return sum;
}

void triples_find(Arena *arena, Symmetries symmetries, int amplitudes, QuadraticForm *form) {
  unsigned swapped = 0;
  for (int k = 0; k < symmetries.count; k++)
    swapped |= symmetries.at[k].legs;
  for (unsigned legs = 0; legs <= swapped; legs++) {
    Symmetry swaps[3];
    int found = 0;
    for (int k = 0; k < symmetries.count && bit_count(legs) == 3; k++)
      if (symmetries.at[k].legs && !(symmetries.at[k].legs & ~legs))
        swaps[found++] = symmetries.at[k];
    long double *sum = found == 3 ? sum_of_swaps(arena, form, amplitudes, swaps) : NULL;
    if (sum)
      PUSH(arena, form->triples, (Triple){legs, sum});
  }
}

static bool mixes(const QuadraticForm *form, int triple, int i, int j) {
  return fabsl(form->triples.at[triple].matrix[i * form->size + j]) > COLOUR_NEGLIGIBLE;
}

/* Chooses the base of a triplet: the element that is subtracted from the other two, to make the
 * elements of the large block. If another triple is to split that block again, it must map bases to
 * bases. So the elements that it mixes with a chosen base are marked as `preferred`. */
static int choose_base(const QuadraticForm *form, int triple, const LinearCombination *triplet,
                       bool *preferred) {
  for (int k = 0; k < triplet->count; k++)
    if (preferred[triplet->element[k]])
      return triplet->element[k];
  const int base = triplet->element[0];
  for (int later = 0; later < form->triples.count; later++) {
    const bool commutes = !(form->triples.at[later].legs & form->triples.at[triple].legs);
    for (int j = 0; j < form->size && commutes; j++)
      preferred[j] |= mixes(form, later, base, j);
  }
  return base;
}

/* Adds one triplet's elements and duals to both subspaces. On the triplet, the sum of swaps is the
 * outer product of the column `along` with the row `triplet`, and `norm` is their dot product. */
static void add_triplet(const LinearCombination *triplet, const LinearCombination *along, int base,
                        long double norm, Subspace subspaces[2]) {
  LinearCombination *dual = &subspaces[1].duals[subspaces[1].size];
  long double of_base = 0;
  for (int k = 0; k < triplet->count; k++) {
    combination_add(dual, triplet->element[k], along->weight[k] / norm);
    of_base = triplet->element[k] == base ? along->weight[k] : of_base;
  }
  subspaces[1].elements[subspaces[1].size++] = *triplet;
  for (int k = 0; k < triplet->count; k++) {
    if (triplet->element[k] == base)
      continue;
    LinearCombination *element = &subspaces[0].elements[subspaces[0].size];
    combination_add(element, triplet->element[k], 1);
    combination_add(element, base, -along->weight[k] / of_base);
    for (int i = 0; i < triplet->count; i++)
      combination_add(&subspaces[0].duals[subspaces[0].size], triplet->element[i],
                      (i == k) - triplet->weight[k] * dual->weight[i]);
    subspaces[0].size++;
  }
}

bool triples_split(Arena *arena, const QuadraticForm *form, int triple, Subspace subspaces[2]) {
  const int size = form->size;
  const long double *sum = form->triples.at[triple].matrix;
  bool *used = NEW(arena, bool, size);
  bool *preferred = NEW(arena, bool, size);
  subspaces[0] = subspace_create(arena, size);
  subspaces[1] = subspace_create(arena, size);
  for (int i = 0; i < size; i++) {
    if (used[i])
      continue;
    if (!mixes(form, triple, i, i)) {
      used[i] = true;
      combination_add(&subspaces[0].elements[subspaces[0].size], i, 1);
      combination_add(&subspaces[0].duals[subspaces[0].size++], i, 1);
      continue;
    }
    LinearCombination triplet = {0};
    LinearCombination along = {0};
    long double norm = 0;
    for (int j = 0; j < size; j++) {
      if (!mixes(form, triple, i, j))
        continue;
      if (used[j] || triplet.count == MAX_COMBINED || !mixes(form, triple, j, i))
        return false;
      used[j] = true;
      combination_add(&triplet, j, sum[i * size + j] / sum[i * size + i]);
      combination_add(&along, j, sum[j * size + i]);
      norm += sum[i * size + j] / sum[i * size + i] * sum[j * size + i];
    }
    if (fabsl(norm) <= COLOUR_NEGLIGIBLE)
      return false;
    add_triplet(&triplet, &along, choose_base(form, triple, &triplet, preferred), norm, subspaces);
  }
  return true;
}
