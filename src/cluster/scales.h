/* The scales that a history gives: MadEvent's choice -1, the cut xqcut, and the scales at which MLM
 * merging takes alpha_s and the parton densities. All are in GeV, and arrays go by incoming leg.
 *
 * Each beam has two scales: where its line stops being a light parton, and where it stops being
 * coloured. Its density is taken at their geometric mean, and alpha_s at that of all four. */
#ifndef SIGMAKIN_CLUSTER_SCALES_H
#define SIGMAKIN_CLUSTER_SCALES_H

#include "cluster/jets.h"

/* The scales that do not come from the history. Zero leaves one to it, times `factor`. */
typedef struct {
  double factor;
  double renormalisation, factorisation[2];
  bool is_fixed[2]; /* whether that factorisation scale is the same for all events */
} GivenScales;

/* A factor f(x, to) / f(x, from) of a beam's density. x is the incoming leg's times `share`. The
 * parton is the particle of `leg`, or with `conjugate` its antiparticle, so that it suits every
 * subprocess of a group. If `leg` is NO_LEAD, it is `particle`. */
typedef struct {
  int leg, particle;
  bool conjugate;
  double share, share_before; /* after and before the merging at which the factor arises */
  double from, to;
} DensityStep;

typedef struct {
  double renormalisation, factorisation[2];
  /* The rest is for MLM. Without it the densities start at `factorisation`, and the counts are 0.
   */
  double density_start[2];
  int step_count[2];
  DensityStep steps[2][MOST_MERGINGS];
  int emission_count;
  double emissions[MOST_MERGINGS]; /* each replaces one alpha_s, at alpsfact times this scale */
  double jet_scale[MAX_LEGS];      /* a radiated jet's largest merging scale; else 0 */
} HistoryScales;

/* Returns false if the point fails xqcut. */
bool history_scales(const ClusterSettings *settings, const History *history, const Jets *jets,
                    const GivenScales *given, HistoryScales *scales);

#endif
