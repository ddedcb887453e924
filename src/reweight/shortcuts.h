/* Lets most cards of a scan over couplings take their matrix elements from a few others. basis.h
 * says why that is exact. */
#ifndef SIGMAKIN_REWEIGHT_SHORTCUTS_H
#define SIGMAKIN_REWEIGHT_SHORTCUTS_H

#include "reweight/matrix_element.h"

/* Fills in the combinations of the subprocess's card plans. */
void shortcuts_find(CardSet *card_set, MatrixElement *element);

/* The values of a batch's events. */
typedef struct {
  int events;
  double (*values)[BATCH_EVENTS]; /* by card */
  double largest[BATCH_EVENTS];   /* the size of any of the evaluated cards' */
} CardValues;

/* Computes a card's values from those of the evaluated cards. Returns false if they are so much
 * smaller than those that rounding would show, as when the card makes the matrix element zero. */
bool shortcut_take(const MatrixElement *element, int card, CardValues *batch);

#endif
