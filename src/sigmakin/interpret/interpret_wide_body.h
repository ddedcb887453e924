/* Defines the WideInterpreter called INTERPRETER_NAME, for the includer's LANES and LANES_TARGET.
 */
#define DOUBLE_DOUBLE

#include "lanes/real.h"
#include "sigmakin/interpret/interpret_wide.h"
#include "sigmakin/schedule/schedule.h"

_Static_assert(sizeof(Real) <= LANES * sizeof(long double), "the scratch memory holds Reals");

typedef struct {
  const Schedule *schedule;
  const long double *arguments;
  const WideArrays *arrays;
  u64 event;
  Real *workspace, *values; /* the second by node */
  Lanes alpha_s_ratio, result;
} WideState;

PORTABLE Real real_of_long(long double x) {
  const double high = (double)x;
  return (Real){every_lane(high), every_lane((double)(x - high))};
}

PORTABLE Real operand(const Real *values, Value value) {
  const Real x = values[value < 0 ? -value : value];
  const u64 sign = (u64)(value < 0) << 63;
  return (Real){lanes_from_bits(lanes_bits(x.high) ^ sign),
                lanes_from_bits(lanes_bits(x.low) ^ sign)};
}

/* A node that names a column, or has an effect. */
PORTABLE Real run_access(WideState *machine, const Codelet *codelet, const Node *node, int task) {
  const Real a = operand(machine->values, node->in[0]);
  const int column = node->column == NO_COLUMN ? 0 : codelet_column(codelet, node->column, task);
  const int place = schedule_place(machine->schedule, column, node->offset);
  const Paged breakdown = machine->arrays->breakdown;
  switch (node->op) {
  case OP_LOAD:
    return machine->workspace[place];
  case OP_STORE:
    return machine->workspace[place] = a;
  case OP_FLIP:
    return column ? real_negate(a) : a;
  case OP_MOMENTUM:
    return load_real(machine->arrays->momenta, machine->event, 4 * column + node->offset);
  case OP_ARGUMENT:
    return real_of_long(machine->arguments[column]);
  case OP_BREAKDOWN:
    store_lanes(breakdown, machine->event, column,
                load_lanes(breakdown, machine->event, column) + rounded(a));
    return a;
  case OP_RESULT:
    machine->result += rounded(a);
    return a;
  default:
    return a;
  }
}

PORTABLE Real run_node(WideState *machine, const Codelet *codelet, const Node *node, int task) {
  const Real *x = machine->values;
  const Value *in = node->in;
  switch (node->op) {
  case OP_FMA:
    return real_fma(operand(x, in[0]), operand(x, in[1]), operand(x, in[2]));
  case OP_MULTIPLY:
    return real_multiply(operand(x, in[0]), operand(x, in[1]));
  case OP_ADD:
    return real_add(operand(x, in[0]), operand(x, in[1]));
  case OP_INVERSE:
    return real_divide(real_constant(1), operand(x, in[0]));
  case OP_SQRT:
    return real_sqrt(operand(x, in[0]));
  case OP_SELECT:
    return real_choose(rounded(operand(x, in[0])) < 0, operand(x, in[1]), operand(x, in[2]));
  case OP_CONSTANT:
    return real_of_long(codelet->code.constants[node->offset]);
  case OP_ALPHA_S_RATIO:
    return real_of(machine->alpha_s_ratio);
  default:
    return run_access(machine, codelet, node, task);
  }
}

PORTABLE void run_schedule(WideState *machine) {
  const Schedule *schedule = machine->schedule;
  for (int phase = 0; phase < schedule->phases.count; phase++)
    for (int k = 0; k < schedule->phases.at[phase].count; k++) {
      const Run run = schedule->phases.at[phase].at[k];
      const Codelet *codelet = &schedule->codelets.at[run.codelet];
      for (int task = run.first_task; task < run.first_task + run.tasks; task++)
        for (int index = 1; index < codelet->code.nodes.count; index++)
          machine->values[index] = run_node(machine, codelet, &codelet->code.nodes.at[index], task);
    }
}

#ifdef LANES_TARGET
__attribute__((target(LANES_TARGET)))
#endif
void INTERPRETER_NAME(const Schedule *schedule, const long double *arguments,
                      const WideArrays *arrays, void *scratch) {
  WideState machine = {schedule, arguments, arrays, .workspace = scratch};
  machine.values = machine.workspace + schedule_places(schedule);
  machine.values[0] = real_constant(0);
  for (; machine.event < arrays->events; machine.event += LANES) {
    machine.result = every_lane(0);
    machine.alpha_s_ratio = every_lane(1);
    if (arrays->alpha_s.data)
      machine.alpha_s_ratio = load_lanes(arrays->alpha_s, machine.event, 0) *
                              (double)arguments[INVERSE_ALPHA_S_ARGUMENT];
    run_schedule(&machine);
    for (int power = 0; power < schedule->strong_order; power++)
      machine.result *= machine.alpha_s_ratio;
    store_lanes(arrays->values, machine.event, 0,
                machine.result * (double)arguments[NORMALISATION_ARGUMENT]);
  }
}
