/* This is a canonical labelling of a graph, by refinement. The forks of the trees, with each
 * stage's orders, determine the amplitude. The hash of a subprocess is the sum of its forks'
 * hashes, in which a leg appears only by its mark: at first a hash of its kind of particle and its
 * cuts. Legs with equal marks are told apart by the forks around them. One leg after another is
 * given the next place in the order, which enters its mark, until all marks differ.
 *
 * To test two amplitudes for a constant ratio, each fork's kinematics is replaced by a random
 * number that follows from its hash. The sum over diagrams is then a number too, which the forks
 * give by recursion. If two draws give the same ratio of sums, all diagrams have that ratio. */
#include "collision/shape.h"

#include "cuts/fingerprint.h"
#include "support/bits.h"
#include "support/hash.h"

#include <complex.h>
#include <math.h>
#include <string.h>

typedef struct {
  const Process *process;
  const Trees *trees;
  const Cuts *cuts;
  uint64_t kind[MAX_PARTICLES];
  bool has_alike_lines[LEG_SETS]; /* two propagators from the set are of one kind */
  uint64_t mark[MAX_LEGS];
  /* These are by fork, and NULL unless the shape is loose. */
  uint64_t *structures; /* the hash without the coupling, or 0 for a fork that keeps its own */
  uint64_t *hashes;     /* the result of the last hash_subprocess */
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
      particle->propagator || (massive && shares_mass(model, id)))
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
  uint64_t marks[LEG_SETS], seen[LEG_SETS];
  memset(seen, 0, (all + 1) * sizeof *seen);
  marks[0] = 0;
  for (unsigned legs = 1; legs <= all; legs++)
    marks[legs] = marks[legs & (legs - 1)] + labelling->mark[lowest_bit(legs)];
  uint64_t total = hash_pair(marks[all], (uint64_t)process->symmetry);
  for (int k = 0; k < labelling->trees->forks.count; k++) {
    const Fork *fork = &labelling->trees->forks.at[k];
    const uint64_t structure = labelling->structures ? labelling->structures[k] : 0;
    uint64_t fields[MAX_FIELDS], sum = structure ? structure : fork->interaction->couplings;
    const bool by_kind = kinds_suffice(labelling, fork);
    for (int field = 0; field < fork->fields; field++) {
      const int particle = fork->particle[field];
      fields[field] = hash_pair(marks[fork->legs[field]],
                                by_kind ? labelling->kind[particle] : (uint64_t)particle);
      sum += fields[field];
    }
    total += hash_one(sum);
    if (labelling->hashes)
      labelling->hashes[k] = sum;
    for (int field = 0; field < fork->fields; field++)
      seen[fork->legs[field]] += hash_pair(sum, fields[field]);
  }
  for (int number = 0; number < process->stage_count; number++) {
    const Stage *stage = &process->stages[number];
    const int parent = number == CORE_STAGE ? NO_PARTICLE : stage->parent;
    uint64_t hash = hash_pair(hash_pair(marks[stage->legs], (uint64_t)parent),
                              hash_orders(labelling->trees->orders[number]));
    /* Unlike the other conditions on s-channels, a veto leaves the trees as they are. */
    for (int vetoed = -1; particle_set_next(&stage->s_channels.vetoed, &vetoed);)
      hash = hash_pair(hash, (uint64_t)vetoed);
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
  total += cuts_fingerprint(labelling->cuts, marks, seen);
  for (unsigned legs = 1; legs <= all; legs++)
    for (unsigned rest = legs; rest; rest &= rest - 1)
      around[lowest_bit(rest)] += seen[legs];
  return total;
}

static Shape find_labels(Labelling labelling, const ParameterSet *zeros) {
  const Process *process = labelling.process;
  const Cuts *cuts = labelling.cuts;
  for (int id = 0; id < process->model->particle_count; id++)
    labelling.kind[id] = hash_kind(process->model, id, zeros);
  /* The sums of a loose shape follow each propagator from fork to fork by themselves. */
  for (unsigned legs = 1; legs < 1U << process->legs && !labelling.structures; legs++)
    labelling.has_alike_lines[legs] = has_alike(&labelling, &labelling.trees->lines[legs]);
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

Shape shape_find(const Process *process, const Trees *trees, const Cuts *cuts,
                 const ParameterSet *zeros) {
  return find_labels((Labelling){.process = process, .trees = trees, .cuts = cuts}, zeros);
}

/* ---- Loose shapes */

/* The first two sums have random couplings, so that an accident of their values joins no
 * subprocesses, and another card needs no other kernels. The third has the real ones. */
enum { RANDOM_SUMS = 2, REAL_SUM = RANDOM_SUMS };

/* If the vertex is one structure of a fermion line and a boson, times a coupling that may be
 * complex, returns a hash of all but that coupling and the particles. Otherwise returns 0. */
static uint64_t hash_structure(const Model *model, const Interaction *interaction) {
  uint64_t common = 0;
  for (int k = 0; k < interaction->terms.count; k++) {
    Vertex bare = *interaction->terms.at[k];
    if (bare.fields != 3 || model->particles[bare.particle[0]].spin != SPIN_ROW ||
        model->particles[bare.particle[1]].spin != SPIN_COLUMN)
      return 0;
    const int strong_power = model_strong_power(model, &bare.coupling);
    memset(bare.particle, 0, sizeof bare.particle);
    bare.coupling = (Factor){0};
    bare.is_imaginary = 0;
    const uint64_t hash = hash_bytes((uint64_t)strong_power, &bare, sizeof bare);
    if (k && hash != common)
      return 0;
    common = hash;
  }
  return common;
}

/* Between 0.5 and 1.5. */
static long double random_number(uint64_t key, int draw) {
  return 0.5L + (long double)(hash_pair(key, (uint64_t)draw) >> 11) / (1ULL << 53);
}

static long double random_value(const Factor *factor) {
  long double value = factor_fraction_value(factor);
  for (int k = 0; k < factor_length(factor); k++)
    value *= powl(random_number((uint64_t)factor->parameter[k], 0), factor->power[k]);
  return value;
}

/* The values are random if `evaluator` is NULL. */
static ComplexNumber coupling_of(const Interaction *interaction, const Parameters *parameters,
                                 FormulaEvaluator *evaluator) {
  ComplexNumber sum = 0;
  for (int k = 0; k < interaction->terms.count; k++) {
    const Vertex *term = interaction->terms.at[k];
    /* The power of g_s is part of the structure, and a card need not give its value. */
    const Factor rest = factor_with(term->coupling, parameters->model->strong_coupling,
                                    -model_strong_power(parameters->model, &term->coupling));
    sum += (term->is_imaginary ? I : 1) *
           (evaluator ? parameters_factor(parameters, evaluator, &rest) : random_value(&rest));
  }
  return sum;
}

static ComplexNumber sum_diagrams(Arena *scratch, const Labelling *labelling,
                                  const Parameters *parameters, int sum) {
  const Model *model = parameters->model;
  const Trees *trees = labelling->trees;
  FormulaEvaluator evaluator = {.values = parameters->value};
  /* By set of legs, and then by particle. */
  ComplexNumber **currents = NEW(scratch, ComplexNumber *, trees->all + 1);
  ComplexNumber total = 0;
  for (int k = 0; k < trees->forks.count; k++) {
    const Fork *fork = &trees->forks.at[k];
    ComplexNumber value = random_number(labelling->hashes[k], sum % RANDOM_SUMS);
    if (labelling->structures[k])
      value *= coupling_of(fork->interaction, parameters, sum == REAL_SUM ? &evaluator : NULL);
    for (int field = 1; field < fork->fields; field++)
      if (currents[fork->legs[field]])
        value *= currents[fork->legs[field]][fork->particle[field]];
    const unsigned legs = trees->all & ~fork->legs[0];
    if (!currents[legs])
      currents[legs] = NEW(scratch, ComplexNumber, model->particle_count);
    currents[legs][model->particles[fork->particle[0]].antiparticle] += value;
    total += legs == trees->branch_legs ? value : 0;
  }
  return total;
}

LooseShape shape_find_loose(Arena *scratch, const Process *process, const Trees *trees,
                            const Cuts *cuts, const Parameters *parameters) {
  const Labelling labelling = {.process = process,
                               .trees = trees,
                               .cuts = cuts,
                               .structures = NEW(scratch, uint64_t, trees->forks.count),
                               .hashes = NEW(scratch, uint64_t, trees->forks.count)};
  for (int k = 0; k < trees->forks.count; k++)
    labelling.structures[k] = hash_structure(process->model, trees->forks.at[k].interaction);
  const ParameterSet zeros = parameters_zeros(parameters);
  LooseShape loose = {.shape = find_labels(labelling, &zeros)};
  for (int sum = 0; sum <= REAL_SUM; sum++)
    loose.sums[sum] = sum_diagrams(scratch, &labelling, parameters, sum);
  return loose;
}

bool shape_serves(const LooseShape *first, const LooseShape *other, double *weight) {
  /* A kernel whose couplings are smaller still could underflow in single precision. */
  const double largest_weight = 1e12;
  const ComplexNumber a = first->sums[0] * other->sums[1], b = first->sums[1] * other->sums[0];
  if (first->shape.hash != other->shape.hash || !(cabsl(a - b) < 1e-14L * cabsl(a)))
    return false;
  const long double own = cabsl(first->sums[REAL_SUM]), size = cabsl(other->sums[REAL_SUM]);
  *weight = size == own ? 1 : (double)(size / own * (size / own));
  return *weight <= largest_weight;
}
