#include "sigmakin/amplitude/dag.h"

#include "helas/helicity.h"

ParameterId dag_nonzero(const Dag *dag, ParameterId parameter) {
  return parameter_set_has(&dag->request->zeros, parameter) ? PARAMETER_NONE : parameter;
}

External dag_external(const Dag *dag, Graph *graph, ExternalKind kind, Spin spin, bool outgoing,
                      int state, const Value momentum[4], Value mass) {
  return request_gives(dag->request, OUTPUT_HELICITIES)
             ? helicity_wave(graph, kind, spin, outgoing, state, momentum, mass)
             : external_wave(graph, kind, spin, state, momentum, mass);
}

int current_reals(const Dag *dag, const Current *current) {
  const bool complex = (current->key.legs & dag->fermions) != 0;
  return (complex ? 2 : 1) * (current->key.spin == SPIN_SCALAR ? 1 : 4);
}

ColouredLegs dag_coloured_legs(const Dag *dag) {
  ColouredLegs legs = {.chains = dag->colour_chains};
  for (int leg = 0; leg < dag->leg_count; leg++) {
    const Particle *particle = dag_particle(dag, leg);
    unsigned *kind = particle->colours == 8 ? &legs.gluons
                     : particle->anticolour ? &legs.rows
                                            : &legs.columns;
    *kind |= (unsigned)(particle->colours > 1) << leg;
  }
  return legs;
}
