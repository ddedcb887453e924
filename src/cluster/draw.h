/* Credits each point to one of its diagrams at random, as MadEvent's integration does.
 *
 * With strategy 1, a diagram's chance is its share of the sum of the single diagrams' squares. With
 * strategy 2, it comes from the denominators of its propagators alone. */
#ifndef SIGMAKIN_CLUSTER_DRAW_H
#define SIGMAKIN_CLUSTER_DRAW_H

#include "cluster/diagram_set.h"
#include "sigmakin/diagram_squares.h"

typedef struct {
  int diagram;
  /* The chances of all the diagrams of each of the set's powers; zeros where alpha_s had no say. */
  double by_power[MOST_STRONG_POWERS];
} DrawnDiagram;

/* Returns the strategy that the settings name, or else MadGraph's for this process. */
int draw_strategy(const DiagramSet *set);

/* Draws for `count` points, each with its random number in (0, 1). `squares` has the set's diagrams
 * in their order, or is NULL for strategy 2. `beams_s` is the beams' squared energy. */
sk_status diagrams_draw(const DiagramSet *set, const DiagramSquares *squares, double beams_s,
                        const DiagramPoint *points, const double *uniforms, int count,
                        DrawnDiagram *drawn, sk_error *error);

/* Returns by how much the drawn diagram's chance grows if alpha_s is `ratio` times as large. */
double drawn_chance_ratio(const DiagramSet *set, const DrawnDiagram *drawn, double ratio);

/* Raises to a whole power by products, which give the same bits on every machine. */
double whole_power(double base, int exponent);

#endif
