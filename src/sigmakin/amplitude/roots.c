#include "sigmakin/amplitude/roots.h"

#include "support/bits.h"

#include <string.h>

/* The particles of the core process, in which one that decays counts once. Each has its first leg,
 * all its legs, and its particle taken as incoming. */
typedef struct {
  int count;
  int leg[MAX_LEGS];
  unsigned legs[MAX_LEGS];
  const Particle *incoming[MAX_LEGS];
} CoreParticles;

static CoreParticles core_particles(const Process *process) {
  const Particle *particles = process->model->particles;
  CoreParticles core = {0};
  for (int leg = 0; leg < process->legs; core.count++) {
    int particle = process->particle[leg];
    int legs = 1;
    for (int stage = process->stage_count - 1; stage > CORE_STAGE; stage--)
      if (has_bit(process->stages[stage].legs, leg)) {
        particle = process->stages[stage].parent;
        legs = bit_count(process->stages[stage].legs);
      }
    core.leg[core.count] = leg;
    core.legs[core.count] = ((1U << legs) - 1) << leg;
    core.incoming[core.count] =
        &particles[leg < process->incoming ? particle : particles[particle].antiparticle];
    leg += legs;
  }
  return core;
}

int root_state_bits(const Dag *dag, unsigned legs) {
  static const int of_states[] = {[1] = 1, [2] = 4, [3] = 6, [5] = 9};
  int bits = 0;
  for (; legs; legs &= legs - 1) {
    const Leg *leg = &dag->legs[lowest_bit(legs)];
    bits += leg->kind == EXTERNAL_MASSLESS_FERMION ? 2 : of_states[leg->states];
  }
  return bits;
}

/* Finds pair `wanted`, counted from 1, of two fermions that can be the ends of one line. Returns
 * how many such pairs there are. */
static int find_line(const CoreParticles *core, int wanted, int ends[2]) {
  int lines = 0;
  for (int row = 0; row < core->count; row++)
    for (int column = 0; column < core->count; column++)
      if (core->incoming[row]->spin == SPIN_ROW && core->incoming[column]->spin == SPIN_COLUMN &&
          core->incoming[row]->family == core->incoming[column]->family && ++lines == wanted) {
        ends[0] = row;
        ends[1] = column;
      }
  return lines;
}

static int weightings(const Process *process) {
  const CoreParticles core = core_particles(process);
  return 1 + find_line(&core, 0, (int[2]){0});
}

/* Returns the particle that gets one more if the total weight would be even. It is a fermion if
 * possible, or else a triplet or a sextet, so that all gluons keep equal weights and their currents
 * can share code. */
static int particle_to_raise(const CoreParticles *core) {
  int raised = 0;
  for (int k = core->count - 1; k >= 0; k--)
    raised = core->incoming[k]->colours % COLOURS == 0 ? k : raised;
  for (int k = core->count - 1; k >= 0; k--)
    raised = core->incoming[k]->spin == SPIN_ROW ? k : raised;
  return raised;
}

/* With late widths, terms with different denominators cannot be summed into one current. That pays
 * only for unstable fermions in small processes. A tree has at most legs - 3 propagators, and a
 * term has room for MAX_LATE_LINES of them. */
static bool may_have_late_widths(const Process *process) {
  bool unstable = false;
  for (int leg = 0; leg < process->legs; leg++) {
    const Particle *particle = process_particle(process, leg);
    unstable |= spin_is_fermion(particle->spin) && particle->width != PARAMETER_NONE;
  }
  return unstable && process->legs - 3 <= MAX_LATE_LINES;
}

static int plain_roots(const Process *process) {
  return weightings(process) * (may_have_late_widths(process) ? 2 : 1);
}

int root_count(const Process *process) {
  return plain_roots(process) * ROOT_VARIANTS;
}

bool root_has_late_widths(const Process *process, int root) {
  return root % plain_roots(process) >= weightings(process);
}

unsigned root_variant(const Process *process, int root) {
  return (unsigned)(root / plain_roots(process));
}

int root_with_variant(const Process *process, int root, unsigned variant) {
  return root % plain_roots(process) + (int)variant * plain_roots(process);
}

/* The first weighting closes trees at their centre. Each other one makes the two ends of a
 * fermion's line so heavy that trees close on the path between them. */
void root_weights(const Dag *dag, int root, int weight[MAX_LEGS]) {
  const Process *process = &dag->request->process;
  const CoreParticles core = core_particles(process);
  const bool by_states = root_variant(process, root) & ROOT_WEIGHS_BY_STATES;
  memset(weight, 0, sizeof(int) * MAX_LEGS);
  int total = 0, ends[2] = {particle_to_raise(&core), 0};
  for (int k = 0; k < core.count; k++)
    total += weight[core.leg[k]] = by_states ? root_state_bits(dag, core.legs[k]) : 1;
  const int line = root % weightings(process);
  find_line(&core, line, ends);
  for (int k = 0; k < 2 && line; k++)
    weight[core.leg[ends[k]]] += total;
  weight[core.leg[ends[0]]] += total % 2 == 0;
}
