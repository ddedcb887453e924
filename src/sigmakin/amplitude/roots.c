#include "sigmakin/amplitude/roots.h"

#include "sigmakin/amplitude/dag.h"
#include "support/bits.h"

#include <string.h>

typedef struct {
  int count;
  int leg[MAX_LEGS];
  const Particle *incoming[MAX_LEGS];
} Core;

static Core core_particles(const Process *process) {
  const Particle *particles = process->model->particles;
  Core core = {0};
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

/* Cut 0 has equal weights, which close trees at their centre. Each other cut makes a row and a
 * column of one family so heavy that trees close on the path between them. Returns the count. */
static int list_roots(const Process *process, int wanted, int *weight) {
  const Core core = core_particles(process);
  memset(weight, 0, sizeof(int) * MAX_LEGS);
  int raised = 0; /* makes the total odd; a fermion, so that gluons stay alike */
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

/* Late widths split currents by their denominators, which only short lines of unstable fermions
 * repay. A tree has at most three propagators fewer than legs. */
static bool may_delay_widths(const Process *process) {
  bool unstable = false;
  for (int leg = 0; leg < process->legs; leg++) {
    const Particle *particle = process_particle(process, leg);
    unstable |= spin_is_fermion(particle->spin) && particle->width != PARAMETER_NONE;
  }
  return unstable && process->legs - 3 <= MAX_LATE_LINES;
}

int root_count(const Process *process) {
  return weightings(process) * (may_delay_widths(process) ? 2 : 1);
}

bool root_has_late_widths(const Process *process, int root) {
  return root >= weightings(process);
}

void root_weights(const Process *process, int root, int weight[MAX_LEGS]) {
  list_roots(process, root % weightings(process), weight);
}
