/* The uncertainties of a cross section that follow from its variations. */
#ifndef SIGMAKIN_SYSTEMATICS_UNCERTAINTY_H
#define SIGMAKIN_SYSTEMATICS_UNCERTAINTY_H

#include "sigmakin.h"

typedef struct Variations Variations;

enum { MOST_UNCERTAINTIES = 128 };

/* It has no pointers, so that ranks can share it. */
typedef struct {
  int count;
  sk_uncertainty at[MOST_UNCERTAINTIES];
} Uncertainties;

/* Appends the envelopes of the scales, and the error of each whole set whose ErrorType is known,
 * as far as there is room. `sigmas` has the cross section of each variation. */
void uncertainties_find(const Variations *variations, double nominal, const double *sigmas,
                        Uncertainties *found);

#endif
