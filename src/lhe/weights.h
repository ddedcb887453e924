/* Copies the blocks of an event file with more weights in them. No other byte changes. */
#ifndef SIGMAKIN_LHE_WEIGHTS_H
#define SIGMAKIN_LHE_WEIGHTS_H

#include "lhe/read.h"
#include "support/text.h"

#define WEIGHT_ID_PREFIX "sigmakin_"

/* The new weights have the numbers first, first + 1, and so on. Needs the C locale. */
typedef struct {
  Text text;
  const char *line_end;
  const LheBlock *block;
  size_t copied;
  long first;
  int count;
} WeightWriter;

/* The highest number that follows WEIGHT_ID_PREFIX anywhere in the block, or 0. */
long weights_highest_id(const LheBlock *block);

/* Then come weights_declare for a file's first block, weights_add for each event in turn, and
 * weights_finish, which leaves the new block in the writer's text. */
void weights_start(WeightWriter *writer, const LheBlock *block);

/* `descriptions` are plain text. */
void weights_declare(WeightWriter *writer, const LheHead *head, const char *const *descriptions);
void weights_add(WeightWriter *writer, const LheEvent *event, const double *weights);
void weights_finish(WeightWriter *writer);

#endif
