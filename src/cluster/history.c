#include "cluster/history.h"

#include "support/bits.h"

#include <math.h>
#include <stdlib.h>

/* Breaks ties, in favour of the beam in whose direction a particle moves. */
static const double HANDICAP = 1 + 1e-6;

/* In GeV^2. A pair of beams with less energy is too nearly lightlike for a boost. */
static const double LEAST_BOOSTED = 100;

/* A strand that has not merged yet. `mass2` is that of a leg or resonance, or the largest of those
 * that it holds. */
typedef struct {
  double p[4], mass2;
  unsigned legs;
  int strand;
} Cluster;

/* A boost to the rest frame of `total`, and then a rotation about `axis`. */
typedef struct {
  bool is_set;
  double total[4], mass;
  double axis[3], cosine, sine;
} Frame;

typedef struct {
  const DiagramSet *set;
  uint64_t *alive; /* the diagrams that have all the mergings so far */
  int resonance_count;
  unsigned resonances[MAX_LEGS - 3];
  int count;
  Cluster clusters[MAX_LEGS]; /* the beams come first */
  Frame frame;                /* the change that the latest merging with a beam made */
} Clusterer;

/* ---- Kinematics */

static double space_product(const double *a, const double *b) {
  return a[1] * b[1] + a[2] * b[2] + a[3] * b[3];
}

static double pair_invariant(const double *a, const double *b) {
  const double sum[4] = {a[0] + b[0], a[1] + b[1], a[2] + b[2], a[3] + b[3]};
  return sum[0] * sum[0] - space_product(sum, sum);
}

/* `sign` is 1 for the way into the frame, and -1 for the way back. */
static void boost(const Frame *frame, double sign, double *p) {
  const double *total = frame->total, along = -sign * space_product(total, p);
  const double step = (along / (total[0] + frame->mass) + p[0]) / frame->mass;
  p[0] = (p[0] * total[0] + along) / frame->mass;
  for (int k = 1; k < 4; k++)
    p[k] -= sign * step * total[k];
}

static void rotate(const Frame *frame, double sign, double *p) {
  const double *n = frame->axis, v[3] = {p[1], p[2], p[3]};
  const double along = (n[0] * v[0] + n[1] * v[1] + n[2] * v[2]) * (1 - frame->cosine);
  for (int k = 0; k < 3; k++) {
    const double across = n[(k + 1) % 3] * v[(k + 2) % 3] - n[(k + 2) % 3] * v[(k + 1) % 3];
    p[k + 1] = frame->cosine * v[k] + sign * frame->sine * across + along * n[k];
  }
}

/* Goes to the rest frame of the two beams, with the one that has just merged along +z. */
static void follow_beams(Clusterer *state, int beam) {
  Frame *frame = &state->frame;
  const double *own = state->clusters[beam].p, *other = state->clusters[1 - beam].p;
  const double s = pair_invariant(own, other);
  *frame = (Frame){.is_set = s > LEAST_BOOSTED, .cosine = 1};
  if (!frame->is_set)
    return;
  frame->mass = sqrt(s);
  for (int mu = 0; mu < 4; mu++)
    frame->total[mu] = own[mu] + other[mu];
  for (int k = 0; k < state->count; k++)
    boost(frame, 1, state->clusters[k].p);
  const double across = sqrt(own[1] * own[1] + own[2] * own[2]);
  if (across == 0)
    return;
  const double size = sqrt(space_product(own, own));
  frame->axis[0] = own[2] / across;
  frame->axis[1] = -own[1] / across;
  frame->cosine = own[3] / size;
  frame->sine = across / size;
  for (int k = 0; k < state->count; k++)
    rotate(frame, 1, state->clusters[k].p);
}

/* ---- Squared distances */

static double to_beam(const Clusterer *state, const double *p) {
  if (state->set->settings->has_fixed_energy)
    return p[0] > 0 ? p[0] * p[0] : 0;
  return (p[0] - p[3]) * (p[0] + p[3]);
}

/* With pseudorapidities, cosh(eta - eta') - cos(phi - phi') is (|p| |p'| - p.p') / (pT pT'). */
static double between_outgoing(const Clusterer *state, const Cluster *a, const Cluster *b) {
  const ClusterSettings *settings = state->set->settings;
  const double sizes = sqrt(space_product(a->p, a->p) * space_product(b->p, b->p));
  const double opening = sizes - space_product(a->p, b->p);
  if (settings->has_fixed_energy)
    return sizes > 0 ? 2 * fmin(a->p[0] * a->p[0], b->p[0] * b->p[0]) * opening / sizes : 0;
  const Cluster *light = a->mass2 < b->mass2 ? a : b, *heavy = light == a ? b : a;
  if (light->mass2 < 1 && heavy->mass2 >= 1 && settings->jet_flavours > 3)
    return to_beam(state, light->p) * HANDICAP;
  const double first = a->p[1] * a->p[1] + a->p[2] * a->p[2];
  const double second = b->p[1] * b->p[1] + b->p[2] * b->p[2];
  return heavy->mass2 + 2 * opening * sqrt(first < second ? first / second : second / first);
}

static bool is_resonance(const Clusterer *state, unsigned legs) {
  for (int k = 0; k < state->resonance_count; k++)
    if (state->resonances[k] == legs)
      return true;
  return false;
}

static double distance(const Clusterer *state, int first, int second) {
  const Cluster *a = &state->clusters[first], *b = &state->clusters[second];
  if (first < 2)
    return to_beam(state, b->p) * ((a->p[3] < 0) == (b->p[3] < 0) ? 1 : HANDICAP);
  return is_resonance(state, a->legs | b->legs) ? pair_invariant(a->p, b->p)
                                                : between_outgoing(state, a, b);
}

/* ---- Diagrams */

static bool any_alive(const Clusterer *state, const uint64_t *bits) {
  for (int k = 0; bits && k < state->set->word_count; k++)
    if (state->alive[k] & bits[k])
      return true;
  return false;
}

static void keep_only(Clusterer *state, const uint64_t *bits) {
  for (int k = 0; k < state->set->word_count; k++)
    state->alive[k] &= bits[k];
}

static void start_diagrams(Clusterer *state, int diagram, bool alone, const double (*p)[4]) {
  const DiagramSet *set = state->set;
  const Tree *tree = &set->trees[diagram];
  for (int k = 0; k < set->word_count; k++)
    state->alive[k] = alone ? 0 : set->of_power[tree->power][k];
  state->alive[diagram / 64] |= (uint64_t)1 << diagram % 64;
  for (unsigned lines = tree_resonances(set, tree, p); lines; lines &= lines - 1) {
    const unsigned legs = tree->lines[lowest_bit(lines)].legs;
    state->resonances[state->resonance_count++] = legs;
    keep_only(state, set->with_width[legs]);
  }
}

static int surviving_diagram(const Clusterer *state, int preferred) {
  if (state->alive[preferred / 64] >> preferred % 64 & 1)
    return preferred;
  int word = 0;
  while (!state->alive[word])
    word++;
  return 64 * word + __builtin_ctzll(state->alive[word]);
}

/* ---- Merging */

/* Returns the squared distance of the nearest pair that a diagram allows. Every living diagram
 * allows one, and that is taken even if no distance is a number. */
static double find_nearest(const Clusterer *state, int pair[2]) {
  double least = NAN;
  for (int second = 2; second < state->count; second++)
    for (int first = 0; first < second; first++) {
      const unsigned legs = state->clusters[first].legs | state->clusters[second].legs;
      if (!any_alive(state, state->set->with_line[legs]))
        continue;
      const double own = distance(state, first, second);
      if (own < least || isnan(least)) {
        least = own;
        pair[0] = first;
        pair[1] = second;
      }
    }
  return least;
}

static void merge_with_beam(Clusterer *state, int beam, const Cluster *emitted, Merging *merging) {
  double *own = state->clusters[beam].p;
  const double *other = state->clusters[1 - beam].p, before = pair_invariant(own, other);
  for (int mu = 0; mu < 4; mu++)
    own[mu] -= emitted->p[mu];
  const double after = pair_invariant(own, other);
  merging->emitted2 = to_beam(state, emitted->p);
  merging->share = after >= 1 && after < before ? after / before : 1;
  if (state->count > 3)
    follow_beams(state, beam);
}

/* The last pair is taken back to the frame before the latest merging with a beam, in which it has a
 * transverse momentum. */
static void merge_outgoing(Clusterer *state, Cluster *kept, const Cluster *gone, Merging *merging,
                           History *history) {
  if (state->count == 3)
    history->last_pair2 = sqrt(to_beam(state, kept->p) * to_beam(state, gone->p));
  for (int mu = 0; mu < 4; mu++)
    kept->p[mu] += gone->p[mu];
  if (is_resonance(state, kept->legs))
    kept->mass2 = merging->scale2;
  if (state->count == 3 && state->frame.is_set) {
    rotate(&state->frame, -1, kept->p);
    boost(&state->frame, -1, kept->p);
  }
}

static void merge_nearest(Clusterer *state, History *history) {
  int pair[2] = {0, 2};
  const double scale2 = find_nearest(state, pair);
  Cluster *kept = &state->clusters[pair[0]];
  const Cluster gone = state->clusters[pair[1]];
  const int into = history->leg_count + history->count;
  Merging *merging = &history->mergings[history->count++];
  *merging = (Merging){{kept->strand, gone.strand}, into, scale2, 0, 1};
  state->count--;
  for (int k = pair[1]; k < state->count; k++)
    state->clusters[k] = state->clusters[k + 1];
  kept->legs |= gone.legs;
  kept->mass2 = kept->mass2 > gone.mass2 ? kept->mass2 : gone.mass2;
  kept->strand = into;
  history->strands[into] = (Strand){.legs = kept->legs, .beam = pair[0] < 2 ? pair[0] : NO_BEAM};
  keep_only(state, state->set->with_line[kept->legs]);
  if (pair[0] < 2)
    merge_with_beam(state, pair[0], &gone, merging);
  else
    merge_outgoing(state, kept, &gone, merging, history);
}

/* ---- The strands' particles */

static void name_strand(const DiagramSet *set, int particle, Strand *strand) {
  strand->particle = particle;
  if (particle == NO_PARTICLE)
    return;
  const Particle *own = &set->process->model->particles[particle];
  const int flavour = own->colours == 3 ? abs(own->pdg) : INT32_MAX;
  strand->colours = own->colours;
  strand->is_gluon = own->role == ROLE_GLUON;
  strand->is_jet = strand->is_gluon || flavour <= set->settings->jet_flavours;
  strand->is_parton = strand->is_jet || flavour <= set->settings->parton_flavours;
}

static void name_strands(const DiagramSet *set, History *history) {
  const Process *process = set->process;
  for (int leg = 0; leg < process->legs; leg++)
    name_strand(set, process->particle[leg], &history->strands[leg]);
  for (int k = 0; k < set->line_count; k++) {
    Strand *strand = &history->strands[process->legs + k];
    const int particle = tree_line(set, &set->trees[history->diagram], strand->legs)->particle;
    const bool turns = strand->beam == 0 && particle != NO_PARTICLE;
    name_strand(set, turns ? process->model->particles[particle].antiparticle : particle, strand);
  }
}

void history_find(const DiagramSet *set, int diagram, bool alone, const double (*p)[4],
                  History *history) {
  const int legs = set->process->legs;
  uint64_t alive[set->word_count];
  Clusterer state = {.set = set, .alive = alive, .count = legs};
  start_diagrams(&state, diagram, alone, p);
  history->leg_count = legs;
  history->count = 0;
  history->last_pair2 = 0;
  for (int leg = 0; leg < legs; leg++) {
    state.clusters[leg] = (Cluster){{p[leg][0], p[leg][1], p[leg][2], p[leg][3]},
                                    set->mass[leg] * set->mass[leg],
                                    1U << leg,
                                    leg};
    history->strands[leg] = (Strand){.legs = 1U << leg, .beam = leg < 2 ? leg : NO_BEAM};
  }
  while (state.count > 3)
    merge_nearest(&state, history);
  const Cluster *left = state.clusters;
  history->mergings[history->count++] =
      (Merging){{left[0].strand, left[1].strand}, left[2].strand, to_beam(&state, left[2].p), 0, 1};
  history->diagram = surviving_diagram(&state, diagram);
  name_strands(set, history);
}
