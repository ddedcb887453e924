#include "collision/resonances.h"

#include "lhe/colour_tags.h"
#include "process/veto.h"
#include "support/bits.h"

/* Few sets of legs have the charges of a resonance, and few particles can share one. */
enum { MAX_CANDIDATES = 128 };

/* A bit for each candidate. */
__extension__ typedef unsigned __int128 CandidateSet;

typedef struct {
  unsigned legs;
  int particle;
  double mass, width;
  CandidateSet companions; /* those that can be in one event with it */
} ResonanceCandidate;

/* The resonances that a group's events may list. Each comes before those that it can decay to. */
struct ResonanceCandidates {
  int count;
  ResonanceCandidate *at;
  CandidateSet parents; /* of the decay chain */
  double range;         /* in widths */
};

static CandidateSet only(int candidate) {
  return (CandidateSet)1 << candidate;
}

/* ---- For each group */

static double summed_mass(const Group *group, unsigned legs) {
  double sum = 0;
  for (; legs; legs &= legs - 1)
    sum += group->mass[lowest_bit(legs)];
  return sum;
}

/* Returns false if there are too many. */
static bool list_candidates(const Group *group, const Parameters *parameters,
                            ResonanceCandidates *list) {
  const Process *process = &group->process;
  for (unsigned legs = (1U << process->legs) - 1; legs; legs--) {
    if ((legs & BEAM_LEGS) || bit_count(legs) < 2)
      continue;
    const bool parent = process->stages[process_stage_of(process, legs, false)].legs == legs;
    for (int line = -1; particle_set_next(&group->trees->lines[legs], &line);) {
      const int particle = process->model->particles[line].antiparticle;
      const double mass = particle_mass(particle, parameters);
      const double width = particle_width(particle, parameters);
      if (!parent && (!has_narrow_peak(particle, parameters) || mass <= summed_mass(group, legs) ||
                      process_vetoes(process, legs, line)))
        continue;
      if (list->count == MAX_CANDIDATES)
        return false;
      if (parent)
        list->parents |= only(list->count);
      list->at[list->count++] = (ResonanceCandidate){legs, particle, mass, width, 0};
    }
  }
  return true;
}

static void join(ResonanceCandidates *list, CandidateSet first, CandidateSet second) {
  for (int k = 0; k < list->count && first && second; k++)
    list->at[k].companions |= (first & only(k) ? second : 0) | (second & only(k) ? first : 0);
}

/* Two resonances can be in one event only if one diagram has both: if one decays to the other, or
 * their branches meet at a vertex. */
static void find_companions(Arena *arena, const Group *group, ResonanceCandidates *list) {
  const Particle *particles = group->process.model->particles;
  CandidateSet(*below)[group->process.model->particle_count] =
      arena_allocate(arena, sizeof *below << group->process.legs);
  const unsigned all = (1U << group->process.legs) - 1;
  for (int k = 0; k < list->count; k++)
    below[list->at[k].legs][particles[list->at[k].particle].antiparticle] = only(k);
  for (int k = 0; k < group->trees->forks.count; k++) {
    const Fork *fork = &group->trees->forks.at[k];
    CandidateSet branches = 0;
    for (int field = 1; field < fork->fields; field++) {
      join(list, branches, below[fork->legs[field]][fork->particle[field]]);
      branches |= below[fork->legs[field]][fork->particle[field]];
    }
    below[all & ~fork->legs[0]][particles[fork->particle[0]].antiparticle] |= branches;
  }
  for (int k = 0; k < list->count; k++) {
    const ResonanceCandidate *outer = &list->at[k];
    const CandidateSet held = below[outer->legs][particles[outer->particle].antiparticle];
    for (int inner = k + 1; inner < list->count; inner++) {
      const double threshold =
          list->at[inner].mass + summed_mass(group, outer->legs & ~list->at[inner].legs);
      if ((held & only(inner)) && (outer->mass > threshold || (list->parents & only(k))))
        join(list, only(k), only(inner));
    }
  }
}

sk_status resonances_prepare(Arena *arena, const Parameters *parameters, double range, Group *group,
                             sk_error *error) {
  ResonanceCandidate found[MAX_CANDIDATES];
  ResonanceCandidates *list = NEW(arena, ResonanceCandidates, 1);
  *list = (ResonanceCandidates){.at = found, .range = range};
  if (!list_candidates(group, parameters, list))
    return FAIL(error, SK_ERROR_LIMIT, "'%s' has more than %d possible resonances",
                group->process.text, MAX_CANDIDATES);
  list->at = arena_copy(arena, found, sizeof *found * (size_t)list->count);
  if (list->count > 1)
    find_companions(arena, group, list);
  group->candidates = list;
  return SK_OK;
}

/* ---- For each event */

static double invariant(const Event *event, unsigned legs) {
  double sum[4] = {0};
  for (; legs; legs &= legs - 1)
    for (int mu = 0; mu < 4; mu++)
      sum[mu] += event->legs[lowest_bit(legs)].momentum[mu];
  return sum[0] * sum[0] - sum[1] * sum[1] - sum[2] * sum[2] - sum[3] * sum[3];
}

/* A random choice among the sets of compatible resonances to which no other can be added. For
 * u u~ > mu+ vm mu- vm~, it chooses between two W and two Z. */
typedef struct {
  const ResonanceCandidates *list;
  double weight[MAX_CANDIDATES]; /* a squared propagator, over its size far below the peak */
  double sum, target;
  CandidateSet chosen;
} ResonanceDraw;

/* Visits those sets and adds up their weights, and chooses the one at which the sum passes the
 * target. `open` are the candidates that are compatible with all that are `taken`. Those before
 * `next` have been passed over, so a set that leaves one of them open is not maximal. */
static void draw(ResonanceDraw *state, CandidateSet taken, CandidateSet open, int next,
                 double weight) {
  if (!open && state->sum <= state->target) {
    state->sum += weight;
    state->chosen = taken;
  }
  for (int k = next; k < state->list->count; k++)
    if (open & only(k))
      draw(state, taken | only(k), open & state->list->at[k].companions, k + 1,
           weight * state->weight[k]);
}

void resonances_choose(const Group *group, double random, Event *event) {
  const Model *model = group->process.model;
  const ResonanceCandidates *list = group->candidates;
  ResonanceDraw state = {.list = list, .target = INFINITY};
  CandidateSet parents = 0, open = 0, suitable = ~list->parents;
  for (int k = 0; k < list->count; k++) {
    const ResonanceCandidate *candidate = &list->at[k];
    const Particle *particle = &model->particles[candidate->particle];
    if (list->parents & only(k)) {
      parents |= colour_tags_fit(event, candidate->legs, particle, true) ? only(k) : 0;
      suitable &= candidate->companions;
      continue;
    }
    const double s = invariant(event, candidate->legs), mass = candidate->mass;
    if (fabs(sqrt(s) - mass) < list->range * candidate->width &&
        colour_tags_fit(event, candidate->legs, particle, false)) {
      const double offset = s / (mass * mass) - 1, width = candidate->width / mass;
      state.weight[k] = 1 / (offset * offset + width * width);
      open |= only(k);
    }
  }
  draw(&state, parents, open & suitable, 0, 1);
  state.target = random * state.sum;
  state.sum = 0;
  draw(&state, parents, open & suitable, 0, 1);
  event->resonance_count = 0;
  for (int k = 0; k < list->count; k++)
    if (state.chosen & only(k))
      event->resonances[event->resonance_count++] =
          (Resonance){list->at[k].legs, model->particles[list->at[k].particle].pdg, {0}};
  /* The later digits of the random number have had no say in the choice above. */
  colour_tags_complete(model, random * 4096 - floor(random * 4096), event);
}
