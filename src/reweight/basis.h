/* Finds the few cards from whose matrix elements those of all others follow.
 *
 * If an amplitude is a polynomial of degree n in some couplings (insertions.h), |M|^2 is one of
 * degree 2n, for any momenta and helicities. A card's |M|^2 is then linear in the monomials of its
 * couplings. So if its monomials are a linear combination of other cards', its |M|^2 is the same
 * combination of theirs. With one insertion of three Wilson coefficients there are ten monomials,
 * and ten cards serve for any number. */
#ifndef SIGMAKIN_REWEIGHT_BASIS_H
#define SIGMAKIN_REWEIGHT_BASIS_H

#include "reweight/insertions.h"

typedef struct {
  int card;
  double coefficient;
} BasisTerm;

/* It is empty for a card that must be evaluated. */
typedef ARRAY(BasisTerm) Combination;

/* Returns a combination for each card. The first card is always evaluated, and so are all if there
 * are too many monomials. */
Combination *basis_find(Arena *arena, const Insertions *insertions, int card_count);

#endif
