/* The running of alpha_s in the MS-bar scheme. */
#ifndef SIGMAKIN_PDF_RUNNING_H
#define SIGMAKIN_PDF_RUNNING_H

#include "pdf/metadata.h"

enum { QUARKS = 6, MOST_LOOPS = 5 };

typedef struct {
  int loops;
  int fewest_flavours, most_flavours;
  bool continuous; /* no jump at thresholds, as up to two loops in MadEvent */
  double mass[QUARKS + 1], threshold[QUARKS + 1]; /* in GeV, by PDG code */
} Running;

/* The coefficient beta_index in d alpha_s / d log Q^2 = -(beta_0 alpha_s^2 + beta_1 alpha_s^3 +
 * ...). */
double running_beta(int index, int flavours);

/* The number of active flavours at `q`. A quark is active above its threshold, not at it. */
int running_flavours(const Running *running, double q);

/* alpha_s at rising knots in Q, from its value at `reference_q`. At a repeated knot it jumps by the
 * decoupling of a quark. Infinite where it has grown past 2. */
PdfNumbers running_solve(const Running *running, double reference_q, double reference_alpha_s,
                         PdfNumbers knots, Arena *arena);

#endif
