/* Copies the blocks of an event file, and adds weights to them. No other byte changes. The header's
 * <initrwgt> gets a group that declares the new weights, and each event's <rwgt> gets a line for
 * each:
 *
 *   <wgt id='sigmakin_1'> +1.2500000000000000e+00 </wgt> */
#ifndef SIGMAKIN_LHE_WEIGHTS_H
#define SIGMAKIN_LHE_WEIGHTS_H

#include "lhe/read.h"
#include "support/text.h"

#define WEIGHT_ID_PREFIX "sigmakin_"

/* The `count` new weights have the numbers first, first + 1, and so on. The thread must be in the C
 * locale while it writes. */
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

/* Starts the copy of a block. Then call weights_declare if it is the file's first block,
 * weights_add for each event in turn, and weights_finish, which leaves the new block in the
 * writer's text. */
void weights_start(WeightWriter *writer, const LheBlock *block);

/* Declares the new weights in the header. Their `descriptions` are plain text, and are escaped
 * here. */
void weights_declare(WeightWriter *writer, const LheHead *head, const char *const *descriptions);
void weights_add(WeightWriter *writer, const LheEvent *event, const double *weights);
void weights_finish(WeightWriter *writer);

#endif
