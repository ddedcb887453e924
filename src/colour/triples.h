/* Splits a block of the colour matrix by the permutations of three like legs, once the swap of two
 * of them has been used. This is the step from S2 to S3 in the Fourier transform on the symmetric
 * group.
 *
 * The sum of the three swaps, (a b) + (a c) + (b c), commutes with the colour matrix, so its
 * eigenspaces are blocks. It mixes the elements in triplets, and has rank one on each. The one
 * combination of each triplet that it keeps goes to a small block, and the two that it maps to zero
 * go to a large one. */
#ifndef SIGMAKIN_COLOUR_TRIPLES_H
#define SIGMAKIN_COLOUR_TRIPLES_H

#include "colour/form.h"

/* Fills form->triples with every three legs whose sum of swaps maps the block into itself. The form
 * must have its `member` list. */
void triples_find(Arena *arena, Symmetries symmetries, int amplitudes, QuadraticForm *form);

/* Finds the two subspaces of form->triples.at[triple], the large one first. Returns false if that
 * triple does not mix the elements as described above. */
bool triples_split(Arena *arena, const QuadraticForm *form, int triple, Subspace subspaces[2]);

#endif
