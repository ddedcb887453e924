#include "sigmakin/amplitude/roots.h"

#include "sigmakin/amplitude/dag.h"
#include "support/bits.h"

#include <string.h>

/* The particles of the core process, in which one that decays counts once. Each has its first leg,
 * and its particle taken as incoming. */
typedef struct {
  int count;
  int leg[MAX_LEGS];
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
    core.incoming[core.count] =
        &particles[leg < process->incoming ? particle : particles[particle].antiparticle];
    leg += legs;
  }
  return core;
}

/* Writes the weights of root `wanted`, and returns how many sets of weights there are. Root 0 has
 * equal weights, which close trees at their centre. Each other root takes two fermions that can be
 * the ends of one line, and makes them so heavy that trees close on the path between them. */
static int list_roots(const Process *process, int wanted, int *weight) {
  const CoreParticles core = core_particles(process);
  memset(weight, 0, sizeof(int) * MAX_LEGS);
  /* This particle gets one more if the total would be even. It is a fermion if possible, or else a
   * triplet or a sextet, so that all gluons keep equal weights and their currents can share code.
   */
  int raised = 0;
  for (int k = core.count - 1; k >= 0; k--)
    raised = core.incoming[k]->colours % COLOURS == 0 ? k : raised;
  for (int k = core.count - 1; k >= 0; k--) {
    weight[core.leg[k]] = 1;
    raised = core.incoming[k]->spin == SPIN_ROW ? k : raised;
  }
  int roots = 1;
  for (int row = 0; row < core.count; row++)
    for (int column = 0; column < core.count; column++)
      if (core.incoming[row]->spin == SPIN_ROW && core.incoming[column]->spin == SPIN_COLUMN &&
          core.incoming[row]->family == core.incoming[column]->family && roots++ == wanted) {
        weight[core.leg[row]] = weight[core.leg[column]] = core.count;
        raised = row;
      }
  weight[core.leg[raised]] += core.count % 2 == 0;
  return roots;
}

static int weightings(const Process *process) {
  int weight[MAX_LEGS];
  return list_roots(process, 0, weight);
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

int root_count(const Process *process) {
  return weightings(process) * (may_have_late_widths(process) ? 2 : 1);
}

bool root_has_late_widths(const Process *process, int root) {
  return root >= weightings(process);
}

void root_weights(const Process *process, int root, int weight[MAX_LEGS]) {
  list_roots(process, root % weightings(process), weight);
}
