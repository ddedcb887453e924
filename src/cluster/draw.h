/* Credits each point to one of its diagrams at random, as MadEvent's integration does.
 *
 * With strategy 1, a diagram's chance is its share of the sum of the single diagrams' squares. With
 * strategy 2, it comes from the denominators of its propagators alone. */
#ifndef SIGMAKIN_CLUSTER_DRAW_H
#define SIGMAKIN_CLUSTER_DRAW_H

#include "cluster/diagram_set.h"
#include "sigmakin/diagram_squares.h"

/* Diagram k of one point has the chance at[k * stride] / sum. */
typedef struct {
  const double *at;
  size_t stride;
  double sum;
} DiagramChances;

typedef struct {
  int diagram;
  /* The chances of all the diagrams of each of the set's powers; zeros where alpha_s had no say. */
  double by_power[MOST_STRONG_POWERS];
} DrawnDiagram;

/* Returns the strategy that the settings name, or else MadGraph's for this process. */
int draw_strategy(const DiagramSet *set);

typedef void ChancesUse(void *context, int point, DiagramChances chances);

/* Gives `use` the chances of each point in turn. `squares` has the set's diagrams in their order,
 * or is NULL for strategy 2. `beams_s` is the beams' squared energy. */
sk_status diagrams_weigh(const DiagramSet *set, const DiagramSquares *squares, double beams_s,
                         const DiagramPoint *points, int count, ChancesUse *use, void *context,
                         sk_error *error);

/* Several draws for one point, at evenly spaced marks that one random number places. The caller
 * sets the first three fields, and the rest to zero. */
typedef struct {
  DiagramChances chances;
  int draws;
  double uniform; /* in (0, 1) */
  int next, done;
  double below;
} DiagramDraws;

/* Gives the next diagram that is drawn at all, and its share of the draws. Returns false after the
 * last. */
bool draws_next(const DiagramSet *set, DiagramDraws *draws, int *diagram, double *share);

/* Fills in `by_power`. */
void drawn_sum_powers(const DiagramSet *set, DiagramChances chances, DrawnDiagram *drawn);

/* Returns by how much the drawn diagram's chance grows if alpha_s is `ratio` times as large. */
double drawn_chance_ratio(const DiagramSet *set, const DrawnDiagram *drawn, double ratio);

/* Raises to a whole power by products, which give the same bits on every machine. */
double whole_power(double base, int exponent);

#endif
