#include "sigmakin/instances/instances.h"

#include "sigmakin/amplitude/mirror.h"
#include "support/bits.h"

unsigned current_state_legs(const Current *current) {
  return current->key.kind == CURRENT_LINE ? 0 : current->key.legs;
}

bool propagator_has_constant(const Current *current) {
  return current->key.mass != PARAMETER_NONE && current->key.spin != SPIN_SCALAR &&
         !current->transverse && !current->key.custom;
}

/* A polarised particle is built from its real mass, as a leg is. */
ParameterId propagator_complex_constant(const Dag *dag, const Current *current) {
  const Model *model = dag->model;
  const CurrentKey key = current->key;
  if (!model_has_complex_masses(model) || !propagator_has_constant(current) || key.helicities)
    return 0;
  for (const Particle *p = model->particles; p < model->particles + model->particle_count; p++)
    if (p->mass == key.mass && p->width == key.width && p->spin == key.spin)
      return p->complex_numerator;
  return 0;
}

int instance_of(const Instances *instances, int current, States states) {
  const Dag *dag = instances->dag;
  int instance = instances->first[current];
  int stride = 1;
  for (unsigned legs = current_state_legs(&dag->currents.at[current]); legs; legs &= legs - 1) {
    instance += stride * state_of(states, lowest_bit(legs));
    stride *= dag->legs[lowest_bit(legs)].states;
  }
  return instance;
}

unsigned operand_legs(const Dag *dag) {
  const unsigned all = (1U << dag->leg_count) - 1;
  return dag->mirror_leg == NO_LEG ? all : all & ~(1U << dag->mirror_leg);
}

States operand_states(const Dag *dag, States states) {
  return dag->mirror_leg == NO_LEG ? states : states_with(states, dag->mirror_leg, 0);
}

States source_states(const Instances *instances, int current, States states) {
  if (instances->uniform_states)
    return states;
  const int leg = mirror_image_leg(instances->dag, &instances->dag->currents.at[current]);
  return leg == NO_LEG ? states : states_with(states, leg, 0);
}

bool term_contributes(const Instances *instances, int current, int instance, int term) {
  return term_flags(instances, current, instance)[term];
}

bool states_contribute(const Instances *instances, States states) {
  const Integers amplitudes = instances->dag->amplitudes;
  for (int k = 0; k < amplitudes.count; k++)
    if (instances->pattern[instance_of(instances, amplitudes.at[k], states)])
      return true;
  return false;
}

int instances_nonzero_states(const Instances *instances) {
  const LegList legs = leg_list(operand_legs(instances->dag));
  int count = 0;
  States states = 0;
  do
    count += states_contribute(instances, states);
  while (states_next(instances->dag, &legs, &states));
  count *= dag_all_states(instances->dag, instances->dag->outer_legs);
  return instances->dag->mirror_leg == NO_LEG ? count : 2 * count;
}

/* A product takes about one operation for each pair of reals that meet. */
static int term_operations(const Instances *instances, const Term *term, States states) {
  int reals[MAX_OPERANDS] = {0};
  for (int k = 0; k < term->rule.operands; k++) {
    const States source = source_states(instances, term->operand[k], states);
    reals[k] = bit_count(instances->pattern[instance_of(instances, term->operand[k], source)]);
  }
  const int most = larger(reals[0], reals[1]), least = smaller(reals[0], reals[1]);
  const int dot = least * (most > 4 ? 2 : 1);
  switch (term->rule.kind) {
  case RULE_COPY:
    return reals[0];
  case RULE_SCALE:
    return reals[0] * reals[1];
  case RULE_SLASH:
    return reals[0] * (reals[1] > 4 ? 4 : 3) + reals[1] / 2;
  case RULE_BILINEAR:
    return 4 * least + 6;
  case RULE_CONTRACT:
    return (spin_is_fermion(term->rule.spin) ? 2 * least : dot) + 2 * (term->late.count > 0) +
           !factor_is_fraction(&term->factor);
  case RULE_QUARTIC:
    return dot + 2;
  default:
    return dot + 4 * (reals[0] + reals[1]);
  }
}

uint64_t instances_operations(const Instances *instances) {
  const Dag *dag = instances->dag;
  uint64_t sum = (uint64_t)(dag->colour ? 2 * colour_block_operations(dag->colour) : 0) *
                 (uint64_t)instances_nonzero_states(instances) /
                 (dag->mirror_leg == NO_LEG ? 1 : 2);
  uint64_t pass = 0;
  for (int id = 0; id < dag->currents.count; id++) {
    const Current *current = &dag->currents.at[id];
    const LegList legs = leg_list(current_state_legs(current));
    States states = 0;
    for (int i = instances->first[id]; i < instances->first[id + 1]; i++) {
      const States read = operand_states(dag, states);
      for (int t = 0; t < current->term_count && instances->pattern[i]; t++)
        if (term_contributes(instances, id, i, t))
          pass += read == states ? term_operations(instances, &current->terms[t], read) : 2;
      if (current_has_propagator(current))
        pass += bit_count(instances->pattern[i]) * (spin_is_fermion(current->key.spin) ? 4 : 1);
      states_next(dag, &legs, &states);
    }
  }
  return sum + pass * (uint64_t)dag_all_states(dag, dag->outer_legs);
}
