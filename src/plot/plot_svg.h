/* Draws histograms as one SVG figure. */
#ifndef SIGMAKIN_PLOT_PLOT_SVG_H
#define SIGMAKIN_PLOT_PLOT_SVG_H

#include "plot/plot.h"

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
  double total_weight; /* without signs, as is each histogram's `outside` */
  const Histogram *histograms;
  int count;
} Figure;

/* Rounds up to 1, 2 or 5 times a power of ten, as a bin width or the step between ticks. */
double round_step(double least);

sk_status figure_draw(const Figure *figure, char **svg, sk_error *error);

#endif
