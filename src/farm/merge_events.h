/* Copies the events of a block, and multiplies all their weights by a factor. */
#ifndef SIGMAKIN_FARM_MERGE_EVENTS_H
#define SIGMAKIN_FARM_MERGE_EVENTS_H

#include "lhe/read.h"
#include "support/text.h"

/* Copies the bytes from the offset `start` on, up to </LesHouchesEvents> and the blanks before it.
 * The weights are XWGTUP and those in <wgt>, <weight> and <weights>. */
void merge_events_copy(Text *text, const LheBlock *block, size_t start, double factor);

#endif
