#include "colour/blocks.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Far above long double's rounding, and far below any true entry of a colour matrix. */
static const long double negligible = 1e-14L;

typedef struct {
  Arena *arena;
  int amplitudes;
  Permutations symmetries;
  long double scale; /* the largest entry of the whole matrix */
} Splitter;

/* A block while it is being split. */
typedef struct {
  int size;
  long double *matrix;
  int *member; /* of each amplitude: plus or minus (its element + 1), or 0 if it is in none */
} Form;

/* Writes where a permutation of amplitudes takes each element, as plus or minus (element + 1).
 * Returns false unless it takes elements to elements. */
static bool induce(const Splitter *splitter, const Form *form, const int *permutation, int *image) {
  memset(image, 0, sizeof *image * (size_t)form->size);
  for (int amplitude = 0; amplitude < splitter->amplitudes; amplitude++) {
    const int from = form->member[amplitude];
    const int to = form->member[permutation[amplitude]];
    if (!from != !to)
      return false;
    if (!from)
      continue;
    const int moved = from < 0 ? -to : to;
    if (image[abs(from) - 1] && image[abs(from) - 1] != moved)
      return false;
    image[abs(from) - 1] = moved;
  }
  return true;
}

static bool is_symmetric_swap(const Splitter *splitter, const Form *form, const int *image) {
  const int size = form->size;
  for (int i = 0; i < size; i++) {
    const int to_i = abs(image[i]) - 1;
    if (image[to_i] != (image[i] < 0 ? -(i + 1) : i + 1))
      return false;
    for (int j = 0; j <= i; j++) {
      const long double moved = form->matrix[to_i * size + abs(image[j]) - 1];
      const long double entry = (image[i] < 0) == (image[j] < 0) ? moved : -moved;
      if (fabsl(entry - form->matrix[i * size + j]) > negligible * splitter->scale)
        return false;
    }
  }
  return true;
}

/* The elements of the half that the swap multiplies by `parity`. */
static ColourBlock *half_of(Arena *arena, const ColourBlock *block, const int *image, int parity) {
  ColourBlock *half = NEW(arena, ColourBlock, 1);
  half->parent = block;
  half->elements = NEW(arena, Butterfly, block->size);
  for (int i = 0; i < block->size; i++) {
    const int partner = abs(image[i]) - 1;
    const int sign = image[i] < 0 ? -parity : parity;
    if (partner > i)
      half->elements[half->size++] = (Butterfly){i, partner, sign};
    else if (partner == i && sign > 0)
      half->elements[half->size++] = (Butterfly){i, i, 0};
  }
  return half;
}

static Form form_of_half(const Splitter *splitter, const Form *form, const ColourBlock *half) {
  const int size = half->size;
  Form result = {size, NEW(splitter->arena, long double, size *size),
                 NEW(splitter->arena, int, splitter->amplitudes)};
  for (int i = 0; i < size; i++) {
    const Butterfly a = half->elements[i];
    const long double *first = form->matrix + (ptrdiff_t)a.first * form->size;
    const long double *second = form->matrix + (ptrdiff_t)a.second * form->size;
    for (int j = 0; j < size; j++) {
      const Butterfly b = half->elements[j];
      const long double sum = first[b.first] + b.sign * first[b.second] +
                              a.sign * (second[b.first] + b.sign * second[b.second]);
      result.matrix[i * size + j] = sum / ((a.sign ? 2 : 1) * (b.sign ? 2 : 1));
    }
    for (int amplitude = 0; amplitude < splitter->amplitudes; amplitude++) {
      const int member = form->member[amplitude];
      const int element = member < 0 ? -(i + 1) : i + 1;
      if (abs(member) - 1 == a.first)
        result.member[amplitude] = element;
      else if (abs(member) - 1 == a.second)
        result.member[amplitude] = a.sign * element;
    }
  }
  return result;
}

/* L D L^T with the largest pivot first, since a block can be singular. */
static void factorise(const Splitter *splitter, ColourBlock *block, long double *matrix) {
  const int size = block->size;
  block->pivot = NEW(splitter->arena, long double, size);
  block->rows = NEW(splitter->arena, long double, size *size);
  for (; block->rank < size; block->rank++) {
    int best = 0;
    for (int i = 1; i < size; i++)
      if (matrix[i * size + i] > matrix[best * size + best] * (1 + negligible))
        best = i;
    const long double pivot = matrix[best * size + best];
    if (pivot <= negligible * splitter->scale)
      break;
    long double *row = block->rows + (ptrdiff_t)block->rank * size;
    for (int j = 0; j < size; j++)
      if (fabsl(matrix[best * size + j]) > negligible * pivot)
        row[j] = matrix[best * size + j] / pivot;
    for (int i = 0; i < size; i++)
      for (int j = 0; j < size; j++)
        matrix[i * size + j] =
            i == best || j == best ? 0 : matrix[i * size + j] - pivot * row[i] * row[j];
    block->pivot[block->rank] = pivot;
  }
}

static void split(const Splitter *splitter, ColourBlock *block, const Form *form) {
  int *image = NEW(splitter->arena, int, form->size);
  for (int k = 0; k < splitter->symmetries.count; k++) {
    if (!induce(splitter, form, splitter->symmetries.at[k], image) ||
        !is_symmetric_swap(splitter, form, image))
      continue;
    ColourBlock *half[2] = {half_of(splitter->arena, block, image, 1),
                            half_of(splitter->arena, block, image, -1)};
    int additions = 0;
    for (int i = 0; i < form->size; i++)
      additions += abs(image[i]) - 1 != i;
    if (half[0]->size * half[1]->size < additions || !additions)
      continue; /* the butterflies would cost more than the entries that they clear */
    for (int side = 0; side < 2; side++) {
      const Form smaller = form_of_half(splitter, form, half[side]);
      split(splitter, half[side], &smaller);
      block->child[side] = half[side];
    }
    return;
  }
  factorise(splitter, block, form->matrix);
}

const ColourBlock *colour_blocks(Arena *arena, const ColourBasis *basis) {
  const int size = basis->amplitudes;
  Splitter splitter = {arena, size, basis_symmetries(arena, basis), 0};
  const Form form = {size, basis_matrix(arena, basis), NEW(arena, int, size)};
  for (int i = 0; i < size; i++) {
    form.member[i] = i + 1;
    splitter.scale = fmaxl(splitter.scale, form.matrix[i * size + i]);
  }
  ColourBlock *root = NEW(arena, ColourBlock, 1);
  root->size = size;
  split(&splitter, root, &form);
  return root;
}
