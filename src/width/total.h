/* A particle's total width and its decay table, at tree level and for narrow widths.
 *
 * The total is the sum of all two-body decays, and of the longer ones that none of those accounts
 * for. A diagram is left out if the parent is heavy enough to make one of its propagators on shell,
 * since it is then a cascade such as t > b w+, w+ > e+ ve, or radiation such as z > u u~ g. So
 * h > w+ e- ve~ counts, and t > b e+ ve does not. */
#ifndef SIGMAKIN_WIDTH_TOTAL_H
#define SIGMAKIN_WIDTH_TOTAL_H

#include "width/decay.h"

/* The relative error of a total that has decays with more than two products. */
#define DEFAULT_WIDTH_ACCURACY 1e-3

typedef struct {
  const Parent *parent;
  ARRAY(Decay) decays; /* the widest first */
  double width;        /* their sum, in GeV */
} DecayTable;

/* Sets the table's width from its decays. */
void decay_table_add_up(DecayTable *table);

/* Computes tables on demand, and keeps them. The two arrays start as zeros. */
typedef struct {
  Arena *arena, *scratch;
  WidthInputs inputs;
  double accuracy; /* relative, of a total */
  uint64_t seed;
  double alpha_s; /* as for parent_create */
  /* By particle: the sums of the two-body decays, and the whole tables. */
  const double *two_body[MAX_PARTICLES];
  const DecayTable *tables[MAX_PARTICLES];
} WidthSolver;

/* The result does not depend on which tables were asked for earlier, nor on any values that the
 * card's Auto widths have by now. */
sk_status total_width(WidthSolver *solver, int particle, const DecayTable **table, sk_error *error);

/* Returns the particle whose width an input is, or NO_PARTICLE. */
int particle_of_width(const Model *model, ParameterId width);

#endif
