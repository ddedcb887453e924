#include "colour/blocks.h"

#include "colour/triples.h"
#include "support/bits.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
  Arena *arena;
  int amplitudes;
  Symmetries symmetries;
  unsigned reserved; /* legs that are kept for triples */
  long double scale; /* the largest entry of the whole matrix */
} Splitter;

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

static bool is_swap(const Form *form, const int *image) {
  for (int i = 0; i < form->size; i++)
    if (image[abs(image[i]) - 1] != (image[i] < 0 ? -(i + 1) : i + 1))
      return false;
  return true;
}

/* The elements of the half that the swap multiplies by `parity`. */
static Half half_of(Arena *arena, int size, const int *image, int parity) {
  Half half = half_create(arena, size);
  for (int i = 0; i < size; i++) {
    const int partner = abs(image[i]) - 1;
    const int sign = image[i] < 0 ? -parity : parity;
    if (partner < i || (partner == i && sign < 0))
      continue;
    mixture_add(&half.elements[half.size], i, 1);
    mixture_add(&half.duals[half.size], i, partner == i ? 1 : 0.5L);
    if (partner > i) {
      mixture_add(&half.elements[half.size], partner, sign);
      mixture_add(&half.duals[half.size], partner, 0.5L * sign);
    }
    half.size++;
  }
  return half;
}

static int *members_of_half(const Splitter *splitter, const Form *form, const Half *half) {
  int *moved = NEW(splitter->arena, int, form->size + 1);
  for (int i = 0; i < half->size; i++)
    for (int k = 0; k < half->elements[i].count; k++)
      moved[half->elements[i].element[k] + 1] = half->elements[i].weight[k] < 0 ? -(i + 1) : i + 1;
  int *member = NEW(splitter->arena, int, splitter->amplitudes);
  for (int amplitude = 0; amplitude < splitter->amplitudes; amplitude++) {
    const int old = form->member[amplitude];
    member[amplitude] = old < 0 ? -moved[-old] : moved[old];
  }
  return member;
}

/* L D L^T with the largest pivot first, since a block can be singular. */
static void factorise(const Splitter *splitter, ColourBlock *block, long double *matrix) {
  const int size = block->size;
  block->pivot = NEW(splitter->arena, long double, size);
  block->rows = NEW(splitter->arena, long double, size *size);
  for (; block->rank < size; block->rank++) {
    int best = 0;
    for (int i = 1; i < size; i++)
      if (matrix[i * size + i] > matrix[best * size + best] * (1 + COLOUR_NEGLIGIBLE))
        best = i;
    const long double pivot = matrix[best * size + best];
    if (pivot <= COLOUR_NEGLIGIBLE * splitter->scale)
      break;
    long double *row = block->rows + (ptrdiff_t)block->rank * size;
    for (int j = 0; j < size; j++)
      if (fabsl(matrix[best * size + j]) > COLOUR_NEGLIGIBLE * pivot)
        row[j] = matrix[best * size + j] / pivot;
    for (int i = 0; i < size; i++)
      for (int j = 0; j < size; j++)
        matrix[i * size + j] =
            i == best || j == best ? 0 : matrix[i * size + j] - pivot * row[i] * row[j];
    block->pivot[block->rank] = pivot;
  }
}

/* Whether the additions cost less than the entries that they clear, and do clear them. */
static bool is_worth_splitting(const Splitter *splitter, const Form *form, const Half halves[2]) {
  int additions = 0;
  for (int side = 0; side < 2; side++)
    for (int i = 0; i < halves[side].size; i++)
      additions += halves[side].elements[i].count - 1;
  if (!additions || halves[0].size * halves[1].size < additions)
    return false;
  for (int i = 0; i < halves[0].size; i++)
    for (int j = 0; j < halves[1].size; j++)
      if (fabsl(mixture_product(&halves[0].duals[i], form->matrix, form->size,
                                &halves[1].duals[j])) > COLOUR_NEGLIGIBLE * splitter->scale)
        return false;
  return true;
}

static ColourBlock *add_child(Arena *arena, ColourBlock *block, int side, const Half *half) {
  ColourBlock *child = NEW(arena, ColourBlock, 1);
  *child = (ColourBlock){.parent = block, .size = half->size, .elements = half->elements};
  block->child[side] = child;
  return child;
}

static void split_by_triples(const Splitter *splitter, ColourBlock *block, const Form *form) {
  Arena *arena = splitter->arena;
  factorise(
      splitter, block,
      arena_copy(arena, form->matrix, sizeof(long double) * (size_t)(form->size * form->size)));
  const int whole = colour_block_operations(block);
  for (int k = 0; k < form->triples.count; k++) {
    Half halves[2];
    if (!triples_halves(arena, form, k, halves) || !is_worth_splitting(splitter, form, halves))
      continue;
    for (int side = 0; side < 2; side++) {
      const Form smaller = form_of_half(arena, form, &halves[side], form->triples.at[k].legs);
      split_by_triples(splitter, add_child(arena, block, side, &halves[side]), &smaller);
    }
    if (colour_block_operations(block) >= whole)
      block->child[0] = block->child[1] = NULL;
    return;
  }
}

static void split(const Splitter *splitter, ColourBlock *block, Form *form) {
  Arena *arena = splitter->arena;
  int *image = NEW(arena, int, form->size);
  for (int k = 0; k < splitter->symmetries.count; k++) {
    const Symmetry symmetry = splitter->symmetries.at[k];
    if (symmetry.legs & splitter->reserved || !induce(splitter, form, symmetry.image, image) ||
        !is_swap(form, image))
      continue;
    const Half halves[2] = {half_of(arena, form->size, image, 1),
                            half_of(arena, form->size, image, -1)};
    if (!is_worth_splitting(splitter, form, halves))
      continue;
    for (int side = 0; side < 2; side++) {
      Form smaller = form_of_half(arena, form, &halves[side], 0);
      smaller.member = members_of_half(splitter, form, &halves[side]);
      split(splitter, add_child(arena, block, side, &halves[side]), &smaller);
    }
    return;
  }
  triples_find(arena, splitter->symmetries, splitter->amplitudes, form);
  split_by_triples(splitter, block, form);
}

static const ColourBlock *split_whole(const Splitter *splitter, Form form) {
  ColourBlock *root = NEW(splitter->arena, ColourBlock, 1);
  root->size = form.size;
  split(splitter, root, &form);
  return root;
}

int colour_block_operations(const ColourBlock *block) {
  int operations = 0;
  for (int i = 0; i < block->size && block->parent; i++)
    operations += block->elements[i].count - 1;
  if (block->child[0])
    return operations + colour_block_operations(block->child[0]) +
           colour_block_operations(block->child[1]);
  for (int i = 0; i < block->rank * block->size; i++)
    operations += block->rows[i] != 0;
  return operations + block->rank;
}

const ColourBlock *colour_blocks(Arena *arena, const ColourBasis *basis) {
  const int size = basis->amplitudes;
  Splitter splitter = {
      .arena = arena, .amplitudes = size, .symmetries = basis_symmetries(arena, basis)};
  const Form form = {
      .size = size, .matrix = basis_matrix(arena, basis), .member = NEW(arena, int, size)};
  for (int i = 0; i < size; i++) {
    form.member[i] = i + 1;
    splitter.scale = fmaxl(splitter.scale, form.matrix[i * size + i]);
  }
  const ColourBlock *paired = split_whole(&splitter, form);
  /* The last two legs that can trade places may do more as the thirds of two other pairs. */
  if (splitter.symmetries.count)
    splitter.reserved = splitter.symmetries.at[splitter.symmetries.count - 1].legs;
  if (!splitter.reserved)
    return paired;
  const ColourBlock *other = split_whole(&splitter, form);
  return colour_block_operations(other) < colour_block_operations(paired) ? other : paired;
}
