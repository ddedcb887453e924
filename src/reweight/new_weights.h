/* The weights that a job adds: one for each of its param cards, or for each point of its reweight
 * card. */
#ifndef SIGMAKIN_REWEIGHT_NEW_WEIGHTS_H
#define SIGMAKIN_REWEIGHT_NEW_WEIGHTS_H

#include "lhe/weights.h"
#include "reweight/comparison.h"

/* Where a weight's ratio is. */
typedef struct {
  int comparison, card;
} WeightSource;

/* Start from all zeros. */
typedef struct {
  Comparison *comparisons;
  int comparison_count;
  int count;
  WeightSource *sources;
  WeightLabel *labels;
} NewWeights;

/* `block` is the file's first, whose weights the ids must not repeat. */
sk_status new_weights_of_cards(const Origin *origin, const LheBlock *block,
                               const char *const *paths, NewWeights *weights, sk_error *error);
sk_status new_weights_of_points(const Origin *origin, const ReweightCard *card, NewWeights *weights,
                                sk_error *error);

void new_weights_close(NewWeights *weights);

#endif
