#include "sigmakin/amplitude/outputs.h"

int breakdown_of_states(const Dag *dag, States states) {
  int number = 0;
  for (int leg = 0; leg < dag->leg_count; leg++)
    number = number * dag_all_states(dag, 1U << leg) + state_of(states, leg);
  return number;
}

int breakdown_of_flow(const Dag *dag, int flow) {
  const int helicities = dag_all_states(dag, (1U << dag->leg_count) - 1);
  return (request_gives(dag->request, OUTPUT_HELICITIES) ? helicities : 0) + flow;
}

int breakdown_count(const Dag *dag) {
  return breakdown_of_flow(dag, breakdown_has_squares(dag) ? dag->flows.count : 0);
}
