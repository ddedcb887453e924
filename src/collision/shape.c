/* This is a canonical labelling of a graph, by refinement. The forks of the trees, with each
 * stage's orders, determine the amplitude. The hash of a subprocess is the sum of its forks'
 * hashes, in which a leg appears only by its mark: at first a hash of its kind of particle and its
 * cuts. Legs with equal marks are told apart by the forks around them. One leg after another is
 * given the next place in the order, which enters its mark, until all marks differ. */
#include "collision/shape.h"

#include "support/bits.h"
#include "support/hash.h"

#include <string.h>

typedef struct {
  const Process *process;
  const Trees *trees;
  const Cuts *cuts;
  uint64_t kind[MAX_PARTICLES];
  bool has_alike_lines[LEG_SETS]; /* two propagators from the set are of one kind */
  uint64_t mark[MAX_LEGS];
} Labelling;

/* Whether another particle than its antiparticle has the same parameter as its mass. */
static bool shares_mass(const Model *model, int id) {
  const Particle *particle = &model->particles[id];
  for (int other = 0; other < model->particle_count; other++)
    if (other != id && other != particle->antiparticle &&
        model->particles[other].mass == particle->mass)
      return true;
  return false;
}

/* A Dirac fermion is known only by what its propagator needs, so that flavours can be alike. Two
 * with one mass stay apart, since the events of a group all list the same resonances. */
static uint64_t hash_kind(const Model *model, int id, const ParameterSet *zeros) {
  const Particle *particle = &model->particles[id];
  const bool massive =
      particle->mass != PARAMETER_NONE && !parameter_set_has(zeros, particle->mass);
  if (!spin_is_fermion(particle->spin) || particle->antiparticle == id || particle->fault ||
      (massive && shares_mass(model, id)))
    return hash_one((uint64_t)id);
  return hash_pair(hash_pair(particle->spin, (uint64_t)particle->colours),
                   massive ? hash_pair((uint64_t)particle->mass, (uint64_t)particle->width) : 0);
}

/* Whether a fork's kinds tell which of its lines is which field of the vertex. They do not for
 * u~ u d~ d, which may be left-handed in u and right-handed in d. Nor do they tell which two forks
 * a propagator joins if the same legs can become both d and s, as with quark mixing. */
static bool kinds_suffice(const Labelling *labelling, const Fork *fork) {
  int rows = 0, columns = 0;
  for (int field = 0; field < fork->fields; field++) {
    const Spin spin = labelling->process->model->particles[fork->particle[field]].spin;
    rows += spin == SPIN_ROW;
    columns += spin == SPIN_COLUMN;
    if (labelling->has_alike_lines[fork->legs[field]])
      return false;
  }
  return rows < 2 && columns < 2;
}

static bool has_alike(const Labelling *labelling, const ParticleSet *lines) {
  for (int first = -1; particle_set_next(lines, &first);)
    for (int second = first; particle_set_next(lines, &second);)
      if (labelling->kind[first] == labelling->kind[second])
        return true;
  return false;
}

static uint64_t hash_orders(OrdersList list) {
  uint64_t sum = 0;
  for (int k = 0; k < list.count; k++)
    sum += hash_bytes(0, &list.at[k], sizeof(Orders));
  return sum;
}

static uint64_t hash_numbers(double first, double second) {
  uint64_t bits[2];
  memcpy(&bits[0], &first, sizeof first);
  memcpy(&bits[1], &second, sizeof second);
  return hash_pair(bits[0], bits[1]);
}

/* Hashes the subprocess, and adds to `around` what each leg sees of it. */
static uint64_t hash_subprocess(const Labelling *labelling, uint64_t around[MAX_LEGS]) {
  const Process *process = labelling->process;
  const unsigned all = (1U << process->legs) - 1;
  uint64_t marks[LEG_SETS] = {0}, seen[LEG_SETS] = {0};
  for (unsigned legs = 1; legs <= all; legs++)
    marks[legs] = marks[legs & (legs - 1)] + labelling->mark[lowest_bit(legs)];
  uint64_t total = hash_pair(marks[all], (uint64_t)process->symmetry);
  for (int k = 0; k < labelling->trees->forks.count; k++) {
    const Fork *fork = &labelling->trees->forks.at[k];
    uint64_t fields[MAX_FIELDS], sum = fork->interaction->couplings;
    const bool by_kind = kinds_suffice(labelling, fork);
    for (int field = 0; field < fork->fields; field++) {
      const int particle = fork->particle[field];
      fields[field] = hash_pair(marks[fork->legs[field]],
                                by_kind ? labelling->kind[particle] : (uint64_t)particle);
      sum += fields[field];
    }
    total += hash_one(sum);
    for (int field = 0; field < fork->fields; field++)
      seen[fork->legs[field]] += hash_pair(sum, fields[field]);
  }
  for (int number = 0; number < process->stage_count; number++) {
    const Stage *stage = &process->stages[number];
    const int parent = number == CORE_STAGE ? NO_PARTICLE : stage->parent;
    const uint64_t hash = hash_pair(hash_pair(marks[stage->legs], (uint64_t)parent),
                                    hash_orders(labelling->trees->orders[number]));
    total += hash * (2 * stage->helicities + 1);
    seen[stage->legs] += hash * (2 * stage->helicities + 1);
  }
  for (int i = 0; i < process->legs; i++)
    for (int j = 0; j < i; j++) {
      const unsigned pair = 1U << i | 1U << j;
      const uint64_t hash =
          hash_pair(marks[pair], hash_numbers(labelling->cuts->least_mass[i][j],
                                              labelling->cuts->least_distance[i][j]));
      total += hash;
      seen[pair] += hash;
    }
  for (unsigned legs = 1; legs <= all; legs++)
    for (unsigned rest = legs; rest; rest &= rest - 1)
      around[lowest_bit(rest)] += seen[legs];
  return total;
}

Shape shape_find(const Process *process, const Trees *trees, const Cuts *cuts,
                 const ParameterSet *zeros) {
  Labelling labelling = {.process = process, .trees = trees, .cuts = cuts};
  for (int id = 0; id < process->model->particle_count; id++)
    labelling.kind[id] = hash_kind(process->model, id, zeros);
  for (unsigned legs = 1; legs < 1U << process->legs; legs++)
    labelling.has_alike_lines[legs] = has_alike(&labelling, &trees->lines[legs]);
  for (int leg = 0; leg < process->legs; leg++)
    labelling.mark[leg] =
        hash_pair(labelling.kind[process->particle[leg]] + (leg < process->incoming),
                  hash_numbers(cuts->least_pt[leg], cuts->most_rapidity[leg]));
  for (int leg = 0; leg < process->legs; leg++)
    labelling.mark[leg] += process->helicities[leg];
  if (process_has_spin_along_beam(process))
    labelling.mark[0] = hash_one(labelling.mark[0]);
  Shape shape = {0};
  unsigned unplaced = (1U << process->legs) - 1;
  for (int place = 0; unplaced; place++) {
    uint64_t around[MAX_LEGS] = {0};
    hash_subprocess(&labelling, around);
    int next = lowest_bit(unplaced);
    for (int leg = next; leg < (place < process->incoming ? process->incoming : process->legs);
         leg++)
      if (has_bit(unplaced, leg) && around[leg] < around[next])
        next = leg;
    shape.order[place] = next;
    labelling.mark[next] = hash_pair(labelling.mark[next], (uint64_t)place);
    unplaced &= ~(1U << next);
  }
  shape.hash = hash_subprocess(&labelling, (uint64_t[MAX_LEGS]){0});
  return shape;
}
