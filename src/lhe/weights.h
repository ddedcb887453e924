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

/* The id must need no escapes in XML. The description is plain text. */
typedef struct {
  const char *id, *description;
} WeightLabel;

/* The caller sets the first four fields. It may take the text away, and set its length to 0, at any
 * time. The thread must be in the C locale while it writes. */
typedef struct {
  Text text;
  const WeightLabel *labels;
  int count;
  bool like_madgraph; /* the weights go into the group mg_reweighting, which CMSSW reads */
  const char *line_end;
  const LheBlock *block;
  size_t copied;
} WeightWriter;

/* The highest number that follows `prefix` anywhere in the bytes, or 0. */
long weights_highest_id(const char *data, size_t bytes, const char *prefix);

/* Whether a header has an element with this id. */
bool weights_are_declared(Arena *arena, const char *header, size_t bytes, const char *id);

/* Starts the copy of a block. Then call weights_declare if it is the file's first block,
 * weights_add for each event in turn, and weights_finish, which leaves the new block in the
 * writer's text. */
void weights_start(WeightWriter *writer, const LheBlock *block);

void weights_declare(WeightWriter *writer, const LheHead *head);
void weights_add(WeightWriter *writer, const LheEvent *event, const double *weights);
void weights_finish(WeightWriter *writer);

#endif
