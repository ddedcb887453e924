#include "cluster/scales.h"

#include "support/bits.h"

#include <math.h>

/* In GeV^2. A softer last pair leaves the last merging its own scale. */
static const double LEAST_PAIR = 4;

typedef struct {
  const ClusterSettings *settings;
  const History *history;
  const Jets *jets;
  double at[MOST_MERGINGS]; /* the scale of each merging */
} ScaleFinder;

/* ---- The scale of each merging */

/* Where a beam's colour ends, the scale is the transverse mass of what it gives off. An s-channel
 * of QCD, as in u u~ > t t~, gets the transverse mass of its products in place of its own. */
static void take_scales(ScaleFinder *finder) {
  const History *history = finder->history;
  const BeamPath *beams = finder->jets->beams;
  const int last = history->count - 1;
  for (int k = 0; k <= last; k++) {
    const Merging *merging = &history->mergings[k];
    const bool ends_colour = k == beams[0].last_with_colour || k == beams[1].last_with_colour;
    const double square =
        ends_colour && merging->emitted2 > 0 ? merging->emitted2 : merging->scale2;
    finder->at[k] = square > 0 ? sqrt(square) : 0;
  }
  if (history->last_pair2 > LEAST_PAIR && beams[0].last_as_parton == last &&
      beams[1].last_as_parton == last && merging_is_strong(history, last - 1))
    finder->at[last] = sqrt(history->last_pair2);
}

static bool passes_xqcut(const ScaleFinder *finder) {
  const History *history = finder->history;
  for (int k = 0; k < history->count - 1; k++)
    for (const int *from = history->mergings[k].from, *end = from + 2; from < end; from++)
      if (*from < history->leg_count && has_bit(finder->jets->radiated, *from) &&
          finder->at[k] < finder->settings->xqcut)
        return false;
  return true;
}

static void raise_scales(ScaleFinder *finder, const GivenScales *given) {
  const BeamPath *beams = finder->jets->beams;
  for (int k = 0; k < finder->history->count; k++)
    finder->at[k] = fmax(finder->at[k], finder->settings->least_scale);
  for (const BeamPath *beam = beams; beam < beams + 2; beam++)
    if (beam->last_as_parton != NO_MERGING)
      finder->at[beam->last_as_parton] =
          fmax(finder->at[beam->last_as_parton], finder->at[beam->first]);
  if (!finder->settings->mlm || given->factorisation[0] == 0 || given->factorisation[1] == 0)
    return;
  for (int beam = 1; beam >= 0; beam--)
    if (beams[beam].last_with_colour != NO_MERGING)
      finder->at[beams[beam].last_with_colour] = given->factorisation[beam];
}

/* ---- The central scales */

static bool is_coloured(const BeamPath *beam) {
  return beam->last_with_colour != NO_MERGING;
}

static void find_central(const ScaleFinder *finder, const GivenScales *given,
                         HistoryScales *scales) {
  const BeamPath *beams = finder->jets->beams;
  const double *at = finder->at, core = at[finder->history->count - 1];
  const int coloured = is_coloured(&beams[0]) + is_coloured(&beams[1]);
  double own[2];
  for (int k = 0; k < 2; k++)
    own[k] = is_coloured(&beams[k])
                 ? sqrt(at[beams[k].last_as_parton] * at[beams[k].last_with_colour])
             : coloured ? at[beams[k].first]
                        : core;
  const double mean = coloured == 1 ? own[is_coloured(&beams[1])] : sqrt(own[0] * own[1]);
  scales->renormalisation =
      given->renormalisation > 0 ? given->renormalisation : given->factor * mean;
  if (coloured == 2 && beams[0].last_with_colour == beams[1].last_with_colour &&
      !given->is_fixed[0] && !given->is_fixed[1])
    own[0] = own[1] = fmax(own[0], own[1]);
  for (int k = 0; k < 2; k++)
    scales->density_start[k] = scales->factorisation[k] =
        given->factorisation[k] > 0 ? given->factorisation[k] : given->factor * own[k];
}

/* ---- MLM */

/* A vertex counts if a beam's line has had only radiated partons up to it, or if it is one of QCD
 * between outgoing strands of which one is all radiated partons. */
static void list_emissions(const ScaleFinder *finder, HistoryScales *scales) {
  const History *history = finder->history;
  const Strand *strands = history->strands;
  bool is_clean[MOST_STRANDS] = {0};
  for (int leg = 0; leg < history->leg_count; leg++)
    is_clean[leg] = strands[leg].is_parton &&
                    (leg < 2 || !strands[leg].is_jet || has_bit(finder->jets->radiated, leg));
  for (int k = 0; k < history->count - 1; k++) {
    const int a = history->mergings[k].from[0], b = history->mergings[k].from[1];
    const int into = history->mergings[k].into;
    is_clean[into] = strands[into].is_parton && is_clean[a] && is_clean[b];
    if (strands[into].beam != NO_BEAM
            ? is_clean[into]
            : merging_is_strong(history, k) && (is_clean[a] || is_clean[b]))
      scales->emissions[scales->emission_count++] = finder->at[k];
  }
}

/* A quark keeps its flavour past a gluon, and one that a beam's gluon gives off leaves its
 * antiquark. */
static void trace_flavours(const History *history, DensityStep *flavours) {
  const Strand *strands = history->strands;
  for (int leg = 0; leg < history->leg_count; leg++)
    flavours[leg] = (DensityStep){.leg = leg};
  for (int k = 0; k < history->count - 1; k++) {
    const Merging *merging = &history->mergings[k];
    const Strand *into = &strands[merging->into];
    DensityStep *own = &flavours[merging->into];
    *own = (DensityStep){.leg = NO_LEAD, .particle = into->particle};
    for (int side = 0; side < 2; side++)
      if (into->is_jet && strands[merging->from[side]].is_jet &&
          strands[merging->from[1 - side]].is_gluon) {
        *own = flavours[merging->from[side]];
        own->conjugate ^= side == 1 && into->beam != NO_BEAM;
      }
  }
}

/* The density starts at the beam's first merging, and evolves from each one to the next. */
static void list_steps(const ScaleFinder *finder, const DensityStep *flavours, int beam,
                       HistoryScales *scales) {
  const History *history = finder->history;
  const int end = finder->jets->beams[beam].last_as_parton, last = history->count - 1;
  const double central = scales->factorisation[beam];
  double share = 1, reached = 0;
  for (int k = 0; k <= end; k++) {
    const int strand = history->mergings[k].from[k == last ? beam : 0];
    if (history->strands[strand].beam != beam)
      continue;
    if (!history->strands[strand].is_parton)
      return;
    DensityStep step = flavours[strand];
    step.share_before = share;
    step.share = share *= history->mergings[k].share;
    step.from = reached;
    step.to = k == end ? central : fmin(finder->at[k], central);
    if (reached > 0 && reached < step.to)
      scales->steps[beam][scales->step_count[beam]++] = step;
    reached = fmax(reached, step.to);
  }
}

static void evolve_densities(const ScaleFinder *finder, const GivenScales *given,
                             HistoryScales *scales) {
  const BeamPath *beams = finder->jets->beams;
  DensityStep flavours[MOST_STRANDS];
  trace_flavours(finder->history, flavours);
  for (int beam = 0; beam < 2; beam++) {
    if (is_coloured(&beams[0]) && is_coloured(&beams[1]) && !given->is_fixed[beam])
      scales->density_start[beam] =
          given->factor * fmin(finder->at[beams[beam].first], scales->factorisation[beam]);
    list_steps(finder, flavours, beam, scales);
  }
}

/* A leg is not matched to the shower's jets if the first merging that it leads into is no
 * radiation. Otherwise it gets the largest scale of those that are. */
static void find_jet_scales(const ScaleFinder *finder, HistoryScales *scales) {
  const History *history = finder->history;
  const Jets *jets = finder->jets;
  unsigned unmatched = 0;
  for (int k = 0; k < history->count - 1; k++)
    for (const int *from = history->mergings[k].from, *end = from + 2; from < end; from++) {
      bool radiates = jets->is_all_jets[*from] && merging_radiates_jet(history, k);
      for (int lead = 0; lead < 2 && jets->leads[*from][lead] != NO_LEAD; lead++) {
        const int leg = jets->leads[*from][lead];
        radiates &= has_bit(jets->radiated, leg);
        if (!radiates && scales->jet_scale[leg] == 0)
          unmatched |= 1U << leg;
        else if (radiates && !has_bit(unmatched, leg))
          scales->jet_scale[leg] = fmax(scales->jet_scale[leg], finder->at[k]);
      }
    }
}

bool history_scales(const ClusterSettings *settings, const History *history, const Jets *jets,
                    const GivenScales *given, HistoryScales *scales) {
  ScaleFinder finder = {.settings = settings, .history = history, .jets = jets};
  take_scales(&finder);
  if (!passes_xqcut(&finder))
    return false;
  raise_scales(&finder, given);
  find_central(&finder, given, scales);
  scales->emission_count = scales->step_count[0] = scales->step_count[1] = 0;
  memset(scales->jet_scale, 0, sizeof scales->jet_scale);
  if (!settings->mlm)
    return true;
  list_emissions(&finder, scales);
  if (settings->density_ratios)
    evolve_densities(&finder, given, scales);
  find_jet_scales(&finder, scales);
  return true;
}
