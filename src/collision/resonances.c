#include "collision/resonances.h"

#include "support/bits.h"

/* There are 57 sets of two to six outgoing legs, and few particles can share one. */
enum { MAX_CANDIDATES = 128 };

/* A bit for each candidate. */
__extension__ typedef unsigned __int128 Choice;

typedef struct {
  unsigned legs;
  int particle;
  double mass, width;
  Choice companions; /* those that can be in one event with it */
} Candidate;

/* Each before those that it may hold. */
struct Candidates {
  int count;
  Candidate *at;
  Choice parents; /* of the decay chain */
  double range;   /* in widths */
};

static Choice only(int candidate) {
  return (Choice)1 << candidate;
}

/* ---- For each group */

static double summed_mass(const Group *group, unsigned legs) {
  double sum = 0;
  for (; legs; legs &= legs - 1)
    sum += group->mass[lowest_bit(legs)];
  return sum;
}

/* Returns false if there are too many. */
static bool list_candidates(const Group *group, const Parameters *parameters, Candidates *list) {
  const Process *process = &group->process;
  for (unsigned legs = (1U << process->legs) - 1; legs; legs--) {
    if ((legs & BEAM_LEGS) || bit_count(legs) < 2)
      continue;
    const bool parent = process->stages[process_stage_of(process, legs, false)].legs == legs;
    for (int line = -1; particle_set_next(&group->trees->lines[legs], &line);) {
      const int particle = process->model->particles[line].antiparticle;
      const double mass = particle_mass(particle, parameters);
      const double width = particle_width(particle, parameters);
      if (!parent && !(width > 0 && width < mass / 10 && mass > summed_mass(group, legs)))
        continue;
      if (list->count == MAX_CANDIDATES)
        return false;
      if (parent)
        list->parents |= only(list->count);
      list->at[list->count++] = (Candidate){legs, particle, mass, width, 0};
    }
  }
  return true;
}

static void join(Candidates *list, Choice first, Choice second) {
  for (int k = 0; k < list->count && first && second; k++)
    list->at[k].companions |= (first & only(k) ? second : 0) | (second & only(k) ? first : 0);
}

/* Two lines are in one diagram if one grows from the other, or they meet at a vertex. */
static void find_companions(Arena *arena, const Group *group, Candidates *list) {
  const Particle *particles = group->process.model->particles;
  Choice(*below)[group->process.model->particle_count] = arena_allocate(arena, sizeof *below << group->process.legs);
  const unsigned all = (1U << group->process.legs) - 1;
  for (int k = 0; k < list->count; k++)
    below[list->at[k].legs][particles[list->at[k].particle].antiparticle] = only(k);
  for (int k = 0; k < group->trees->forks.count; k++) {
    const Fork *fork = &group->trees->forks.at[k];
    Choice branches = 0;
    for (int field = 1; field < fork->fields; field++) {
      join(list, branches, below[fork->legs[field]][fork->particle[field]]);
      branches |= below[fork->legs[field]][fork->particle[field]];
    }
    below[all & ~fork->legs[0]][particles[fork->particle[0]].antiparticle] |= branches;
  }
  for (int k = 0; k < list->count; k++) {
    const Candidate *outer = &list->at[k];
    const Choice held = below[outer->legs][particles[outer->particle].antiparticle];
    for (int inner = k + 1; inner < list->count; inner++) {
      const double threshold =
          list->at[inner].mass + summed_mass(group, outer->legs & ~list->at[inner].legs);
      if ((held & only(inner)) && (outer->mass > threshold || (list->parents & only(k))))
        join(list, only(k), only(inner));
    }
  }
}

sk_status resonances_prepare(Arena *arena, const Parameters *parameters, double range, Group *group, sk_error *error) {
  Candidate found[MAX_CANDIDATES];
  Candidates *list = NEW(arena, Candidates, 1);
  *list = (Candidates){.at = found, .range = range};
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

/* Finds the tags that the legs leave open. Returns whether those suit the particle. */
static bool combine_tags(const Model *model, const Event *event, const Candidate *candidate, int tags[2]) {
  const Particle *particle = &model->particles[candidate->particle];
  for (int side = 0; side < 2; side++) {
    int open = 0;
    tags[side] = 0;
    for (unsigned rest = candidate->legs; rest; rest &= rest - 1) {
      const int tag = event->legs[lowest_bit(rest)].tags[side];
      bool closed = !tag;
      for (unsigned others = candidate->legs; others; others &= others - 1)
        closed |= event->legs[lowest_bit(others)].tags[1 - side] == tag;
      open += !closed;
      tags[side] = closed ? tags[side] : tag;
    }
    if (open != (particle->colours > 1 && particle->spin != (side ? SPIN_COLUMN : SPIN_ROW)))
      return false;
  }
  return true;
}

static double invariant(const Event *event, unsigned legs) {
  double sum[4] = {0};
  for (; legs; legs &= legs - 1)
    for (int mu = 0; mu < 4; mu++)
      sum[mu] += event->legs[lowest_bit(legs)].momentum[mu];
  return sum[0] * sum[0] - sum[1] * sum[1] - sum[2] * sum[2] - sum[3] * sum[3];
}

/* Among the sets of lines to which no other can be added. */
typedef struct {
  const Candidates *list;
  double weight[MAX_CANDIDATES]; /* a squared propagator, over its size far below the peak */
  double sum, target;
  Choice chosen;
} Lottery;

/* Adds up the sets' weights, and chooses the one that passes the target. The candidates in `open`
 * suit those `taken`; the ones before `next` have been passed over. */
static void draw(Lottery *lottery, Choice taken, Choice open, int next, double weight) {
  if (!open && lottery->sum <= lottery->target) {
    lottery->sum += weight;
    lottery->chosen = taken;
  }
  for (int k = next; k < lottery->list->count; k++)
    if (open & only(k))
      draw(lottery, taken | only(k), open & lottery->list->at[k].companions, k + 1,
           weight * lottery->weight[k]);
}

void resonances_choose(const Group *group, double random, Event *event) {
  const Model *model = group->process.model;
  const Candidates *list = group->candidates;
  Lottery lottery = {.list = list, .target = INFINITY};
  int tags[MAX_CANDIDATES][2];
  Choice parents = 0, open = 0, suitable = ~list->parents;
  for (int k = 0; k < list->count; k++) {
    const Candidate *candidate = &list->at[k];
    if (list->parents & only(k)) {
      parents |= combine_tags(model, event, candidate, tags[k]) ? only(k) : 0;
      suitable &= candidate->companions;
      continue;
    }
    const double s = invariant(event, candidate->legs), mass = candidate->mass;
    if (fabs(sqrt(s) - mass) < list->range * candidate->width &&
        combine_tags(model, event, candidate, tags[k])) {
      const double offset = s / (mass * mass) - 1, width = candidate->width / mass;
      lottery.weight[k] = 1 / (offset * offset + width * width);
      open |= only(k);
    }
  }
  draw(&lottery, parents, open & suitable, 0, 1);
  lottery.target = random * lottery.sum;
  lottery.sum = 0;
  draw(&lottery, parents, open & suitable, 0, 1);
  event->resonance_count = 0;
  for (int k = 0; k < list->count; k++)
    if (lottery.chosen & only(k))
      event->resonances[event->resonance_count++] = (Resonance){
          list->at[k].legs, model->particles[list->at[k].particle].pdg, {tags[k][0], tags[k][1]}};
}
