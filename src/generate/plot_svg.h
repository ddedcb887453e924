/* Histograms as a sheet of SVG. */
#ifndef SIGMAKIN_GENERATE_PLOT_SVG_H
#define SIGMAKIN_GENERATE_PLOT_SVG_H

#include "generate/plot.h"

enum { MOST_BINS = 50 };

typedef struct {
  const char *symbol; /* "pT", "mass" or "rapidity" */
  char subject[64];
  bool in_gev;
  double least, width;
  int bins;
  double sum[MOST_BINS], squares[MOST_BINS], outside; /* of the events' weights */
} Histogram;

typedef struct {
  PlotTitle title;
  double total_weight;
  const Histogram *histograms;
  int count;
} Sheet;

/* The least of 1, 2 and 5 times a power of ten that is not below `least`. */
double round_step(double least);

sk_status sheet_draw(const Sheet *sheet, char **svg, sk_error *error);

#endif
