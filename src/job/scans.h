/* The points of a launch whose cards hold scans. They need the C locale. */
#ifndef SIGMAKIN_JOB_SCANS_H
#define SIGMAKIN_JOB_SCANS_H

#include "job/cards.h"
#include "support/numbers.h"

typedef struct {
  const char *name, *where;
  int assignment; /* its place among the cards' assignments, or -1 for a run card's setting */
  Scan scan;
  int stride; /* the number of points after which it takes its next value */
} ScanAxis;

typedef struct {
  ARRAY(ScanAxis) axes;
  int points; /* 1 without a scan, and 0 after a problem */
} Scans;

/* The points are all combinations of the scans, except that those of one group advance together. */
Scans scans_find(Report *report, const Cards *cards);

/* Reports each scan whose points one of the user's options would make all the same. */
void scans_refuse_overridden(Report *report, const Scans *scans, const Strings *overrides);

/* Gives the cards the values of a point, and returns those as "name=value". */
Strings scans_apply(Report *report, const Scans *scans, int point, Cards *cards);

#endif
