/* Reads, compares and rewrites the headers of the files that are merged. It goes by lines, as
 * sigmakin and MadGraph write them. Two headers agree if all their lines do, apart from comments
 * and from those that tell one run from another: the seed, the number of events and the results. */
#ifndef SIGMAKIN_FARM_MERGE_HEADER_H
#define SIGMAKIN_FARM_MERGE_HEADER_H

#include "sigmakin.h"
#include "support/text.h"

/* The bytes of a file before the numbers of its <init>. */
typedef struct {
  const char *file, *data;
  size_t bytes;
} Header;

/* The results in <sigmakin>. */
typedef enum {
  RESULT_SIGMA,
  RESULT_ERROR,
  RESULT_TRIALS,
  RESULT_UNIT,
  RESULT_OVERWEIGHT_EVENTS,
  RESULT_OVERWEIGHT_SHARE,
  RESULT_LARGEST,
  RESULT_NEGATIVE_EVENTS,
  RESULT_COUNT
} HeaderResult;

typedef enum { MEAN_IS_SIGMA, SUM_IS_SIGMA, WEIGHTS_ARE_ONE, NORM_IS_UNKNOWN } Normalisation;

/* What a header says of its own run. */
typedef struct {
  ARRAY(uint64_t) seeds; /* several after an earlier merge, and none if it does not tell */
  uint64_t events;       /* for writing only */
  double results[RESULT_COUNT];
  Normalisation norm;
  bool has_packed_grids; /* so its cross section shares a survey with other files' */
} RunFacts;

/* These functions need the C locale. */
RunFacts header_read_facts(Arena *arena, const Header *header);

/* Fails with the first lines that differ. Numbers may differ by their rounding, since the nodes of
 * a farm do not all compute an Auto width to the same last digit. */
sk_status headers_compare(const Header *first, const Header *other, sk_error *error);

/* Copies a header, with other facts in place of its own. A result that is NaN is left out. */
void header_rewrite(Text *text, const Header *header, const RunFacts *facts);

#endif
