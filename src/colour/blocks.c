#include "colour/blocks.h"

#include "colour/triples.h"
#include "support/bits.h"
#include "support/table.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LARGE_BLOCK = 128 };

typedef struct {
  Arena *arena;
  int amplitudes;
  Symmetries symmetries;
  unsigned reserved; /* legs whose swaps are not used, so that triples can use them */
  long double scale; /* the largest entry of the whole matrix */
} Splitter;

/* Finds how a permutation of the amplitudes acts on the block's elements: image[i] becomes j + 1 if
 * element i goes to element j, and -(j + 1) if it goes to its negative. Returns false if some
 * element does neither. */
static bool induce(const Splitter *splitter, const QuadraticForm *form, Symmetry symmetry,
                   int *image) {
  memset(image, 0, sizeof *image * (size_t)form->size);
  for (int amplitude = 0; amplitude < splitter->amplitudes; amplitude++) {
    const int from = form->member[amplitude];
    const int to = symmetry.sign[amplitude] * form->member[symmetry.image[amplitude]];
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

/* Whether applying the signed permutation twice gives the identity. */
static bool is_swap(const QuadraticForm *form, const int *image) {
  for (int i = 0; i < form->size; i++)
    if (image[abs(image[i]) - 1] != (image[i] < 0 ? -(i + 1) : i + 1))
      return false;
  return true;
}

/* Returns the subspace that the swap multiplies by `parity`: the sums of the swapped pairs for 1,
 * and their differences for -1. */
static Subspace eigenspace(Arena *arena, int size, const int *image, int parity) {
  Subspace subspace = subspace_create(arena, size);
  for (int i = 0; i < size; i++) {
    const int partner = abs(image[i]) - 1;
    const int sign = image[i] < 0 ? -parity : parity;
    if (partner < i || (partner == i && sign < 0))
      continue;
    combination_add(&subspace.elements[subspace.size], i, 1);
    combination_add(&subspace.duals[subspace.size], i, partner == i ? 1 : 0.5L);
    if (partner > i) {
      combination_add(&subspace.elements[subspace.size], partner, sign);
      combination_add(&subspace.duals[subspace.size], partner, 0.5L * sign);
    }
    subspace.size++;
  }
  return subspace;
}

static int *members_of_subspace(Arena *scratch, const Splitter *splitter, const QuadraticForm *form,
                                const Subspace *subspace) {
  int *moved = NEW(scratch, int, form->size + 1);
  for (int i = 0; i < subspace->size; i++)
    for (int k = 0; k < subspace->elements[i].count; k++)
      moved[subspace->elements[i].element[k] + 1] =
          subspace->elements[i].weight[k] < 0 ? -(i + 1) : i + 1;
  int *member = NEW(scratch, int, splitter->amplitudes);
  for (int amplitude = 0; amplitude < splitter->amplitudes; amplitude++) {
    const int old = form->member[amplitude];
    member[amplitude] = old < 0 ? -moved[-old] : moved[old];
  }
  return member;
}

/* Factors the block as L D L^T, and overwrites `matrix`. A block can be singular, so the largest
 * pivot is taken first, and the factorisation stops at the block's rank. */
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
    for (int i = 0; i < size; i++) {
      const long double share = pivot * row[i];
      for (int j = 0; j < size && share != 0; j++)
        matrix[i * size + j] -= share * row[j];
    }
    for (int i = 0; i < size; i++)
      matrix[i * size + best] = matrix[best * size + i] = 0;
    block->pivot[block->rank] = pivot;
  }
}

/* Whether the matrix has no entries between the two subspaces, and forming their elements takes no
 * more additions than the number of entries that this saves. */
static bool is_worth_splitting(const Splitter *splitter, const QuadraticForm *form,
                               const Subspace subspaces[2]) {
  int additions = 0;
  for (int side = 0; side < 2; side++)
    for (int i = 0; i < subspaces[side].size; i++)
      additions += subspaces[side].elements[i].count - 1;
  if (!additions || subspaces[0].size * subspaces[1].size < additions)
    return false;
  for (int i = 0; i < subspaces[0].size; i++)
    for (int j = 0; j < subspaces[1].size; j++)
      if (fabsl(combination_product(&subspaces[0].duals[i], form->matrix, form->size,
                                    &subspaces[1].duals[j])) > COLOUR_NEGLIGIBLE * splitter->scale)
        return false;
  return true;
}

static ColourBlock *add_child(Arena *arena, ColourBlock *block, int side,
                              const Subspace *subspace) {
  ColourBlock *child = NEW(arena, ColourBlock, 1);
  *child = (ColourBlock){.parent = block, .size = subspace->size, .elements = subspace->elements};
  block->child[side] = child;
  return child;
}

static void factorise_copy(const Splitter *splitter, ColourBlock *block,
                           const QuadraticForm *form) {
  const size_t bytes = sizeof(long double) * (size_t)(form->size * form->size);
  Arena *scratch = arena_nest(splitter->arena);
  factorise(splitter, block, arena_copy(scratch, form->matrix, bytes));
  arena_clear(scratch);
}

/* Splits the block by the first triple that applies, unless the two children would take more
 * operations than the whole. A large block always gains, which spares factoring it. */
static void split_by_triples(const Splitter *splitter, ColourBlock *block,
                             const QuadraticForm *form) {
  Arena *arena = splitter->arena;
  const bool is_large = form->size > LARGE_BLOCK;
  if (!is_large)
    factorise_copy(splitter, block, form);
  const int whole = is_large ? INT_MAX : colour_block_operations(block);
  for (int k = 0; k < form->triples.count; k++) {
    Subspace subspaces[2];
    if (!triples_split(arena, form, k, subspaces) || !is_worth_splitting(splitter, form, subspaces))
      continue;
    Arena *scratch = arena_nest(arena);
    for (int side = 0; side < 2; side++) {
      const QuadraticForm smaller =
          form_on_subspace(scratch, form, &subspaces[side], form->triples.at[k].legs);
      split_by_triples(splitter, add_child(arena, block, side, &subspaces[side]), &smaller);
      arena_clear(scratch);
    }
    if (colour_block_operations(block) >= whole)
      block->child[0] = block->child[1] = NULL;
    return;
  }
  if (is_large)
    factorise_copy(splitter, block, form);
}

/* Splits the block recursively by swaps, and by triples once no swap is worth using. */
static void split(const Splitter *splitter, ColourBlock *block, QuadraticForm *form) {
  Arena *arena = splitter->arena, *scratch = arena_nest(arena);
  int *image = NEW(arena, int, form->size);
  for (int k = 0; k < splitter->symmetries.count; k++) {
    const Symmetry symmetry = splitter->symmetries.at[k];
    if (symmetry.legs & splitter->reserved || !induce(splitter, form, symmetry, image) ||
        !is_swap(form, image))
      continue;
    const Subspace subspaces[2] = {eigenspace(arena, form->size, image, 1),
                                   eigenspace(arena, form->size, image, -1)};
    if (!is_worth_splitting(splitter, form, subspaces))
      continue;
    for (int side = 0; side < 2; side++) {
      QuadraticForm smaller = form_on_subspace(scratch, form, &subspaces[side], 0);
      smaller.member = members_of_subspace(scratch, splitter, form, &subspaces[side]);
      split(splitter, add_child(arena, block, side, &subspaces[side]), &smaller);
      arena_clear(scratch);
    }
    return;
  }
  triples_find(scratch, splitter->symmetries, splitter->amplitudes, form);
  split_by_triples(splitter, block, form);
  arena_clear(scratch);
}

static const ColourBlock *split_whole(const Splitter *splitter, QuadraticForm form) {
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
    operations += (block->rows[i] != 0) + (block->other_rows && block->other_rows[i] != 0);
  return operations + block->rank;
}

static const ColourBlock *split_best(Splitter *splitter, QuadraticForm form) {
  const ColourBlock *paired = split_whole(splitter, form);
  /* A triple needs a swapped pair and a third leg that no swap has used. So it can pay to leave the
   * last pair unswapped, and let its two legs complete two triples. Both ways are tried. */
  if (splitter->symmetries.count)
    splitter->reserved = splitter->symmetries.at[splitter->symmetries.count - 1].legs;
  if (!splitter->reserved)
    return paired;
  const ColourBlock *other = split_whole(splitter, form);
  return colour_block_operations(other) < colour_block_operations(paired) ? other : paired;
}

const ColourBlock *colour_blocks(Arena *arena, const ColourBasis *basis) {
  const int size = basis->amplitudes;
  Arena *scratch = arena_nest(arena);
  Splitter splitter = {
      .arena = arena, .amplitudes = size, .symmetries = basis_symmetries(scratch, basis)};
  const QuadraticForm form = {
      .size = size, .matrix = basis_matrix(scratch, basis), .member = NEW(scratch, int, size)};
  for (int i = 0; i < size; i++) {
    form.member[i] = i + 1;
    splitter.scale = fmaxl(splitter.scale, form.matrix[i * size + i]);
  }
  const ColourBlock *root = split_best(&splitter, form);
  arena_clear(scratch);
  return root;
}

/* Factors the matrix of the distinct flows, and sets number[k] to the element of flow k. */
static ColourBlock factorise_flows(Arena *arena, const ColourBasis *basis, int *number) {
  ColourBasis distinct = {.legs = basis->legs};
  Table known = {0};
  for (int k = 0; k < basis->flows.count; k++) {
    const Flow flow = basis->flows.at[k].flow;
    number[k] = table_intern(arena, &known, &flow, sizeof flow);
    if (number[k] == distinct.amplitudes)
      PUSH(arena, distinct.flows,
           (BasisFlow){
               .flow = flow, .amplitude = distinct.amplitudes++, .ratio = factor_fraction(1, 1)});
  }
  ColourBlock block = {.size = distinct.amplitudes};
  long double *matrix = basis_matrix(arena, &distinct);
  Splitter splitter = {.arena = arena};
  for (int i = 0; i < block.size; i++)
    splitter.scale = fmaxl(splitter.scale, matrix[i * block.size + i]);
  factorise(&splitter, &block, matrix);
  return block;
}

const ColourBlock *colour_interference(Arena *arena, const ColourBasis *basis, int groups,
                                       const bool *interferes) {
  int *number = NEW(arena, int, basis->flows.count);
  const ColourBlock flows = factorise_flows(arena, basis, number);
  const int size = basis->amplitudes, most = flows.rank * groups;
  ColourBlock *block = NEW(arena, ColourBlock, 1);
  *block = (ColourBlock){.size = size,
                         .pivot = NEW(arena, long double, most),
                         .rows = NEW(arena, long double, most *size),
                         .other_rows = NEW(arena, long double, most *size)};
  for (int k = 0; k < most; k++) {
    const int square = k / groups, group = k % groups;
    long double *row = block->rows + (ptrdiff_t)block->rank * size;
    long double *other = block->other_rows + (ptrdiff_t)block->rank * size;
    bool has_row = false, has_other = false;
    for (int f = 0; f < basis->flows.count; f++) {
      const BasisFlow *flow = &basis->flows.at[f];
      const long double entry =
          flows.rows[square * flows.size + number[f]] * factor_fraction_value(&flow->ratio);
      const bool is_own = flow->group == group;
      const bool is_other = flow->group >= group && interferes[group * groups + flow->group];
      row[flow->amplitude] += is_own ? entry : 0;
      other[flow->amplitude] += !is_other ? 0 : is_own ? entry : 2 * entry;
      has_row |= is_own && entry != 0;
      has_other |= is_other && entry != 0;
    }
    if (has_row && has_other) {
      block->pivot[block->rank++] = flows.pivot[square];
      continue;
    }
    memset(row, 0, sizeof *row * (size_t)size);
    memset(other, 0, sizeof *other * (size_t)size);
  }
  return block;
}
