#include "sigmakin/amplitude/outputs.h"

int detail_of_states(const Dag *dag, States states) {
  int number = 0;
  for (int leg = 0; leg < dag->leg_count; leg++)
    number = number * dag->legs[leg].states + state_of(states, leg);
  return number;
}

int detail_of_flow(const Dag *dag, int flow) {
  return states_count(dag, (1U << dag->leg_count) - 1) + flow;
}

int detail_count(const Dag *dag) {
  return dag->request->details ? detail_of_flow(dag, dag->flows.count) : 0;
}
