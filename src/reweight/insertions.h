/* How a subprocess's amplitude depends on the cards of a reweighting.
 *
 * A diagram is a product of its vertices' couplings, times a function of the momenta, masses and
 * widths. So among cards that agree in their propagators, the amplitude is a polynomial in the
 * couplings that differ. Its degree is the most insertions of those that one diagram has. This
 * rests on the diagrams and on the couplings' values alone, so it holds for any model. */
#ifndef SIGMAKIN_REWEIGHT_INSERTIONS_H
#define SIGMAKIN_REWEIGHT_INSERTIONS_H

#include "model/parameters.h"
#include "process/trees.h"

typedef ARRAY(double) Numbers;

/* Lists all that a card gives the diagrams apart from their vertices' couplings. It includes
 * alpha_s, since kernels rescale the couplings from the card's value to the event's. */
void insertions_list_rest(Arena *arena, const Trees *trees, const Parameters *parameters,
                          Numbers *rest);

typedef struct {
  int count;           /* of the couplings that differ among the cards */
  long double *values; /* [card][coupling] */
  int degree;
} Insertions;

Insertions insertions_find(Arena *arena, const Process *process, const Trees *trees,
                           const Parameters *const *cards, int card_count);

#endif
