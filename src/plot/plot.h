/* Plots the distributions of pT, rapidity and mass of a run's events. */
#ifndef SIGMAKIN_PLOT_PLOT_H
#define SIGMAKIN_PLOT_PLOT_H

#include "lhe/event.h"

typedef struct Plot Plot;

/* Refuses a name that asks for another format than SVG. */
sk_status plot_check_name(const char *path, sk_error *error);

/* Returns NULL if memory runs out. The caller releases the plot with free(). */
Plot *plot_create(const Model *model);
void plot_add(Plot *plot, const Event *event);

typedef struct {
  const char *process;
  double beams[2], sigma, error;
  uint64_t events;
  double unit; /* pb, of an event whose own weight is 1 */
} PlotTitle;

/* Draws the plot as SVG. It must have at least one event. The caller frees the text. */
sk_status plot_draw(Plot *plot, PlotTitle title, char **svg, sk_error *error);

#endif
