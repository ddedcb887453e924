/* The second stage of a weight, for the clustered scale and for MLM merging.
 *
 * Clustering branches at every step, and can need the square of every diagram, so it suits neither
 * SIMD lanes nor all trials. The sampler therefore weighs trials with a provisional scale. Only a
 * few survive a first unweighting (survivors.h). Those are clustered on the host (exact_weight.h),
 * which gives the ratio of the exact weight to the provisional one.
 *
 * This file decides what each integrand needs. For g g > t t~ that is nothing, since the clustered
 * scale is the top quark's transverse mass, which the sampler can take itself. */
#ifndef SIGMAKIN_INTEGRATE_SECOND_STAGE_H
#define SIGMAKIN_INTEGRATE_SECOND_STAGE_H

#include "cluster/diagram_set.h"
#include "integrate/integrand.h"
#include "sigmakin/diagram_squares.h"

/* What the survey finds out about the ratio of exact to provisional weights. Any values leave the
 * results unbiased, and good ones make them cheap. */
typedef struct {
  double mean;
  double bound; /* few ratios are larger in size */
} RatioRange;

typedef struct {
  Arena arena;
  const DiagramSet *diagrams; /* NULL if no point is ever clustered */
  DiagramSquares *squares;    /* NULL unless diagrams are drawn by their squares */
  bool reweighs;              /* whether the sampler's weights are only provisional */
  /* Whether a trial needs a diagram drawn for its history, and whether an event does. */
  bool draws_for_history, draws_for_event;
  bool crosses_scales;  /* half of the points exchange the scales of their densities */
  int strong_powers[2]; /* the least and the highest power of alpha_s in |M|^2 */
  RatioRange ratio;
} SecondStage;

/* Also gives the integrand's sampler its provisional scales. `for_events` says that trials will be
 * completed into events. The caller must destroy the stage even if this fails. */
sk_status second_stage_create(const sk_collision *collision, Integrand *integrand, bool for_events,
                              SecondStage *stage, sk_error *error);
void second_stage_destroy(SecondStage *stage);

/* Whether it should have the diagrams' squares, and their denominators have to stand in. */
bool second_stage_lacks_squares(const SecondStage *stage);

#endif
