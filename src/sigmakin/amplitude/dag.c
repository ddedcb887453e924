#include "sigmakin/amplitude/dag.h"

#include "helas/helicity.h"

ParameterId dag_nonzero(const Dag *dag, ParameterId parameter) {
  return parameter_set_has(&dag->request->zeros, parameter) ? PARAMETER_NONE : parameter;
}

int dag_all_states(const Dag *dag, unsigned legs) {
  int count = 1;
  for (int leg = 0; leg < dag->leg_count; leg++)
    count *= legs >> leg & 1 ? external_states(dag->legs[leg].kind) : 1;
  return count;
}

bool dag_has_state(const Dag *dag, int leg, int state) {
  const unsigned helicities = dag->request->process.helicities[leg];
  return !helicities || helicities & helicity_bit(helicity_of_state(dag->legs[leg].kind, state));
}

int current_reals(const Dag *dag, const Current *current) {
  const bool complex = (current->key.legs & dag->fermions) != 0;
  const Spin spin = current->key.spin;
  return (complex ? 2 : 1) * (spin == SPIN_SCALAR ? 1 : spin == SPIN_TWO ? 10 : 4);
}

ColouredLegs dag_coloured_legs(const Dag *dag) {
  ColouredLegs legs = {.chains = dag->colour_chains};
  for (int leg = 0; leg < dag->leg_count; leg++) {
    const Particle *particle = dag_particle(dag, leg);
    unsigned *kind = particle->colours == 8 ? &legs.gluons
                     : particle->anticolour ? &legs.rows
                                            : &legs.columns;
    *kind |= (unsigned)(particle->colours > 1) << leg;
    legs.sextets |= (unsigned)(particle->colours == 6) << leg;
  }
  return legs;
}
