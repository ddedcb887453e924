#include "sigmakin/details.h"

#include "helas/helicity.h"
#include "sigmakin/program.h"

#include <string.h>

enum { FIRST_COLOUR_TAG = 501 }; /* as in Les Houches files */

int detail_of_states(const Plan *plan, States states) {
  int number = 0;
  for (int leg = 0; leg < plan->leg_count; leg++)
    number = number * plan->legs[leg].states + state_of(states, leg);
  return number;
}

int detail_of_flow(const Plan *plan, int flow) {
  return states_count(plan, (1U << plan->leg_count) - 1) + flow;
}

int detail_count(const Plan *plan) {
  return plan->request->details ? detail_of_flow(plan, plan->flows.count) : 0;
}

void program_helicities(const Program *program, int combination, int *helicities) {
  const Plan *plan = program->schedule->instances->plan;
  for (int leg = plan->leg_count - 1; leg >= 0; leg--) {
    helicities[leg] = helicity_of_state(plan->legs[leg].kind, combination % plan->legs[leg].states);
    combination /= plan->legs[leg].states;
  }
}

/* A string runs from an outgoing colour or an incoming anticolour to the opposite. */
void program_colour_flow(const Program *program, int flow, int tags[][2]) {
  const Plan *plan = program->schedule->instances->plan;
  const int incoming = plan->request->process.incoming;
  memset(tags, 0, sizeof *tags * (size_t)plan->leg_count);
  for (int leg = 0, tag = FIRST_COLOUR_TAG; leg < plan->leg_count; leg++) {
    const int next = (int)plan->flows.at[flow].flow.next[leg];
    if (next != NO_LEG)
      tags[leg][leg < incoming] = tags[next][next >= incoming] = tag++;
  }
}

bool program_flow_is_leading(const Program *program, int flow) {
  return program->schedule->instances->plan->flows.at[flow].leading;
}
