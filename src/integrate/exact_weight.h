/* Clusters single trials, and gives the ratio of each one's exact weight to its provisional weight.
 * See second_stage.h.
 *
 * The exact weight is a sum over diagrams and flavours. These are drawn, so the ratio is exact on
 * average, and the trial's event must have the diagram and the flavours that it is given. */
#ifndef SIGMAKIN_INTEGRATE_EXACT_WEIGHT_H
#define SIGMAKIN_INTEGRATE_EXACT_WEIGHT_H

#include "integrate/integrator.h"
#include "integrate/trial_point.h"

enum { MOST_CLUSTERED = MOST_REDRAWN };

typedef struct {
  u32 trial;
  double ratio; /* 0 if the point is dropped; nothing below is then set */
  const Subprocess *subprocess;
  double alpha_s;
  double factorisation;       /* the larger of the two central scales */
  EventScales scales;         /* with the densities by leg */
  double jet_scale[MAX_LEGS]; /* as in HistoryScales */
  const Tree *tree;           /* for the colour flow */
  unsigned resonances;        /* a bit for each of the tree's lines that is one */
} ClusteredTrial;

/* Fills in up to MOST_CLUSTERED trials, of which the caller sets the numbers. Only `for_event` are
 * their trees sure to be drawn. */
sk_status trials_cluster(const Integrator *integrator, int thread, Series series, bool for_event,
                         ClusteredTrial *trials, int count, sk_error *error);

#endif
