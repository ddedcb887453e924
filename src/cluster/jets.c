#include "cluster/jets.h"

#include "support/bits.h"

#include <math.h>

static bool has_colour(const Strand *strand) {
  return strand->colours != 1;
}

bool merging_is_strong(const History *history, int number) {
  const Merging *merging = &history->mergings[number];
  const Strand *strands = history->strands;
  return has_colour(&strands[merging->into]) && has_colour(&strands[merging->from[0]]) &&
         has_colour(&strands[merging->from[1]]);
}

bool merging_radiates_jet(const History *history, int number) {
  if (number == history->count - 1 || !merging_is_strong(history, number))
    return false;
  const Merging *merging = &history->mergings[number];
  const Strand *into = &history->strands[merging->into];
  const Strand *a = &history->strands[merging->from[0]], *b = &history->strands[merging->from[1]];
  if (a->beam != NO_BEAM)
    return b->is_jet;
  return (a->is_jet && (into->is_jet || into->particle == b->particle)) ||
         (b->is_jet && (into->is_jet || into->particle == a->particle));
}

/* ---- Leads */

static void set_leads(int *leads, int first, int second) {
  leads[0] = first;
  leads[1] = second;
}

/* Returns which of two strands a triplet goes on as, or -1 if it does not. */
static int triplet_heir(const Strand *from[2]) {
  for (int k = 0; k < 2; k++)
    if (from[k]->colours == 3 && from[1 - k]->colours == 1)
      return k;
  for (int k = 0; k < 2; k++)
    if (from[k]->colours == 8 && from[1 - k]->colours == 3)
      return k;
  return from[0]->colours == 3 && from[1]->colours == 3 ? 0 : -1;
}

/* Returns which of two strands is the particle that they merge into, or -1. */
static int same_particle(const Strand *into, const Strand *from[2]) {
  for (int k = 0; k < 2; k++)
    if (into->particle == from[k]->particle)
      return k;
  return -1;
}

static void find_leads(const History *history, const Merging *merging, const double (*p)[4],
                       Jets *jets) {
  const Strand *into = &history->strands[merging->into];
  const Strand *from[2] = {&history->strands[merging->from[0]],
                           &history->strands[merging->from[1]]};
  const int *own[2] = {jets->leads[merging->from[0]], jets->leads[merging->from[1]]};
  const double *a = p[own[0][0]], *b = p[own[1][0]];
  const int hard = a[1] * a[1] + a[2] * a[2] > b[1] * b[1] + b[2] * b[2] ? 0 : 1;
  const bool is_pair = from[0]->colours == 3 && from[1]->colours == 3 && into->colours > 3;
  int heir = into->is_gluon ? -1 : same_particle(into, from);
  if (heir < 0 && into->colours == 3)
    heir = triplet_heir(from);
  int *leads = jets->leads[merging->into];
  if (heir >= 0) {
    set_leads(leads, own[heir][0], NO_LEAD);
  } else if (is_pair) {
    set_leads(leads, own[hard][0], own[1 - hard][0]);
  } else if (into->colours == 8 && from[0]->colours && from[1]->colours) {
    const int kept = !has_colour(from[0]) ? 1 : !has_colour(from[1]) ? 0 : hard;
    set_leads(leads, own[kept][0], own[kept][1]);
  } else {
    set_leads(leads, own[0][0], own[1][0]);
  }
}

/* ---- Radiated jets */

/* The beams' lines fall into stretches, which are numbered from 1 and end at each vertex that has
 * something other than jets. A quark that leaves a later stretch is radiation only if that stretch
 * turns out to reach the other beam. */
enum { NOT_A_JET, SURELY_A_JET };

typedef struct {
  const History *history;
  Jets *jets;
  int stretch_of[MAX_LEGS]; /* one of the two above, or a later stretch */
  int stretch;
  bool stretch_has_ended;
  bool is_parton[2], is_coloured[2]; /* whether each beam's line still is */
} JetFinder;

/* The beam's strand `before` gives off `emitted`, and goes on as `after`. */
static void follow_beam(JetFinder *finder, int number, int before, int emitted, int after) {
  const Strand *strands = finder->history->strands;
  const int beam = strands[before].beam;
  const bool emits_jets = finder->jets->is_all_jets[emitted];
  BeamPath *line = &finder->jets->beams[beam];
  if (line->first == NO_MERGING)
    line->first = number;
  if (finder->is_parton[beam]) {
    line->last_as_parton = number;
    finder->is_parton[beam] = emits_jets && strands[after].is_jet;
  }
  if (finder->is_coloured[beam]) {
    line->last_with_colour = number;
    finder->is_coloured[beam] = has_colour(&strands[after]);
  }
  const bool ends = !emits_jets || !strands[before].is_jet || !strands[after].is_jet;
  finder->stretch += ends || finder->stretch_has_ended;
  finder->stretch_has_ended = ends;
  if (emits_jets)
    finder->stretch_of[finder->jets->leads[emitted][0]] =
        finder->is_parton[beam] || strands[emitted].is_gluon ? SURELY_A_JET : finder->stretch;
}

/* The jets that lead up to a vertex with a colourless line are its products, and no radiation.
 * Gluons stay radiation, unless the vertex is a gluon's. */
static void disown_leads(JetFinder *finder, const Merging *merging) {
  const Strand *strands = finder->history->strands, *into = &strands[merging->into];
  const int *leads = finder->jets->leads[merging->into];
  int *stretch_of = finder->stretch_of;
  const bool any_colour = has_colour(into) || has_colour(&strands[merging->from[0]]) ||
                          has_colour(&strands[merging->from[1]]);
  if (strands[leads[0]].colours == 8
          ? into->colours == 8
          : any_colour && (leads[1] == NO_LEAD || stretch_of[leads[1]] != NOT_A_JET))
    stretch_of[leads[0]] = NOT_A_JET;
  if (leads[1] != NO_LEAD && strands[leads[1]].colours != 8 && into->colours != 8)
    stretch_of[leads[1]] = NOT_A_JET;
}

/* If the harder of two gluons has turned into something else than jets, the softer one leads. */
static void prefer_jet_lead(const History *history, const Merging *merging, Jets *jets) {
  const int old[2] = {jets->leads[merging->into][0], jets->leads[merging->into][1]};
  const int leading = old[0] == jets->leads[merging->from[0]][0] ? 0 : 1;
  const int other = merging->from[1 - leading];
  if (jets->is_all_jets[merging->from[leading]] || !jets->is_all_jets[other])
    return;
  for (int k = 0; k < history->leg_count + history->count - 1; k++)
    if (jets->leads[k][0] == old[0] && jets->leads[k][1] == old[1])
      set_leads(jets->leads[k], jets->leads[other][0], jets->leads[other][1]);
}

static void follow_outgoing(JetFinder *finder, int number) {
  const History *history = finder->history;
  const Merging *merging = &history->mergings[number];
  Jets *jets = finder->jets;
  if (!merging_radiates_jet(history, number)) {
    if (!merging_is_strong(history, number))
      disown_leads(finder, merging);
    return;
  }
  bool all_jets = history->strands[merging->into].is_jet;
  bool all_octets = history->strands[merging->into].colours == 8;
  for (int k = 0; k < 2; k++) {
    const int from = merging->from[k];
    if (from < history->leg_count && history->strands[from].is_jet)
      finder->stretch_of[from] = SURELY_A_JET;
    all_jets &= jets->is_all_jets[from];
    all_octets &= history->strands[from].colours == 8;
  }
  jets->is_all_jets[merging->into] = all_jets;
  if (all_octets)
    prefer_jet_lead(history, merging, jets);
}

static void start_strands(const History *history, const double (*p)[4], Jets *jets) {
  for (int k = 0; k < history->leg_count + history->count - 1; k++) {
    const bool is_outgoing_leg = k >= 2 && k < history->leg_count;
    set_leads(jets->leads[k], is_outgoing_leg ? k : NO_LEAD, NO_LEAD);
    jets->is_all_jets[k] = is_outgoing_leg && history->strands[k].is_jet;
  }
  for (int k = 0; k < history->count - 1; k++)
    if (history->strands[history->mergings[k].into].beam == NO_BEAM)
      find_leads(history, &history->mergings[k], p, jets);
}

void jets_find(const History *history, const double (*p)[4], Jets *jets) {
  JetFinder finder = {.history = history, .jets = jets, .stretch = 1};
  start_strands(history, p, jets);
  for (int beam = 0; beam < 2; beam++) {
    jets->beams[beam] = (BeamPath){NO_MERGING, NO_MERGING, NO_MERGING};
    finder.is_parton[beam] = finder.is_coloured[beam] = has_colour(&history->strands[beam]);
  }
  const int last = history->count - 1;
  for (int k = 0; k < last; k++) {
    const Merging *merging = &history->mergings[k];
    if (history->strands[merging->into].beam == NO_BEAM)
      follow_outgoing(&finder, k);
    else
      follow_beam(&finder, k, merging->from[0], merging->from[1], merging->into);
  }
  const Merging *core = &history->mergings[last];
  for (int beam = 0; beam < 2; beam++)
    follow_beam(&finder, last, core->from[beam], core->into, core->from[1 - beam]);
  const int partons = finder.is_parton[0] + finder.is_parton[1];
  const int cut_off = partons == 2 ? 0 : finder.stretch - partons;
  jets->radiated = 0;
  for (int leg = 2; leg < history->leg_count && last > 0; leg++)
    if (finder.stretch_of[leg] == SURELY_A_JET || finder.stretch_of[leg] > cut_off)
      jets->radiated |= 1U << leg;
}

/* ---- With a diagram */

void jets_cluster(const DiagramSet *set, int diagram, const double (*p)[4], History *history,
                  Jets *jets) {
  history_find(set, diagram, false, p, history);
  jets_find(history, p, jets);
  if (bit_count(jets->radiated) == set->trees[diagram].jets || history->diagram == diagram)
    return;
  history_find(set, diagram, true, p, history);
  jets_find(history, p, jets);
}

/* The count does not depend on the order of a diagram's mergings, so any momenta will do. */
void jets_count(DiagramSet *set) {
  double p[MAX_LEGS][4] = {{1e5, 0, 0, 1e5}, {1e5, 0, 0, -1e5}};
  for (int leg = 2; leg < set->process->legs; leg++) {
    const double size = 1e3 * leg, turn = leg % 2 ? -1 : 1;
    p[leg][1] = turn * size;
    p[leg][2] = size * (leg % 3 - 1);
    p[leg][3] = 3e3 - size;
    p[leg][0] = sqrt(p[leg][1] * p[leg][1] + p[leg][2] * p[leg][2] + p[leg][3] * p[leg][3]);
  }
  for (int k = 0; k < set->count; k++) {
    History history;
    Jets jets;
    history_find(set, k, true, (const double(*)[4])p, &history);
    jets_find(&history, (const double(*)[4])p, &jets);
    set->trees[k].jets = bit_count(jets.radiated);
  }
}
