#include "sigmakin/interpret/interpret.h"

#include "support/bits.h"

#include <math.h>

typedef struct {
  const long double *arguments, *momenta;
  long double *workspace;
  long double *values; /* of the nodes, mirrored: values[-k] = -values[k] */
  const Schedule *schedule;
  long double alpha_s_ratio, *breakdown;
  long double result;
} Interpreter;

static int most_nodes(const Schedule *schedule) {
  int most = 0;
  for (int k = 0; k < schedule->codelets.count; k++)
    most = larger(most, schedule->codelets.at[k].code.nodes.count);
  return most;
}

size_t interpret_scratch_bytes(const Schedule *schedule) {
  return sizeof(long double) *
         ((size_t)schedule_places(schedule) + 2 * (size_t)most_nodes(schedule));
}

typedef union {
  double both;
  float half[2];
} Packed;

static long double run_node(Interpreter *machine, const Codelet *codelet, const Node *node,
                            int task) {
  const long double *x = machine->values;
  const Value *in = node->in;
  const int column = node->column == NO_COLUMN ? 0 : codelet_column(codelet, node->column, task);
  const int place = schedule_place(machine->schedule, column, node->offset);
  switch (node->op) {
  case OP_CONSTANT:
    return codelet->code.constants[node->offset];
  case OP_LOAD:
    return machine->workspace[place];
  case OP_MOMENTUM:
    return machine->momenta[4 * column + node->offset];
  case OP_ARGUMENT:
    return machine->arguments[column];
  case OP_ALPHA_S_RATIO:
    return machine->alpha_s_ratio;
  case OP_ADD:
    return x[in[0]] + x[in[1]];
  case OP_MULTIPLY:
    return x[in[0]] * x[in[1]];
  case OP_FMA:
    return x[in[0]] * x[in[1]] + x[in[2]];
  case OP_INVERSE:
    return 1 / x[in[0]];
  case OP_SQRT:
    return sqrtl(x[in[0]]);
  case OP_SELECT:
    return x[in[0]] < 0 ? x[in[1]] : x[in[2]];
  case OP_FLIP:
    return column ? -x[in[0]] : x[in[0]];
  case OP_NARROW:
  case OP_WIDEN:
    return x[in[0]];
  case OP_PACK:
    return (Packed){.half = {(float)x[in[0]], (float)x[in[1]]}}.both;
  case OP_UNPACK:
    return (Packed){.both = (double)x[in[0]]}.half[node->offset];
  case OP_STORE:
    return machine->workspace[place] = x[in[0]];
  case OP_BREAKDOWN:
    return machine->breakdown[column] += x[in[0]];
  case OP_RESULT:
    return machine->result += x[in[0]];
  default:
    return 0;
  }
}

long double interpret_event(const Schedule *schedule, const long double *arguments,
                            const long double *momenta, void *scratch, const long double *alpha_s,
                            long double *breakdown) {
  Interpreter machine = {.arguments = arguments,
                         .momenta = momenta,
                         .workspace = scratch,
                         .schedule = schedule,
                         .alpha_s_ratio =
                             alpha_s ? *alpha_s * arguments[INVERSE_ALPHA_S_ARGUMENT] : 1,
                         .breakdown = breakdown};
  machine.values = machine.workspace + schedule_places(schedule) + most_nodes(schedule);
  machine.values[0] = 0;
  for (int phase = 0; phase < schedule->phases.count; phase++)
    for (int k = 0; k < schedule->phases.at[phase].count; k++) {
      const Run run = schedule->phases.at[phase].at[k];
      const Codelet *codelet = &schedule->codelets.at[run.codelet];
      for (int task = run.first_task; task < run.first_task + run.tasks; task++)
        for (int index = 1; index < codelet->code.nodes.count; index++) {
          const Node *node = &codelet->code.nodes.at[index];
          long double value = run_node(&machine, codelet, node, task);
          if (node->type == TYPE_FLOAT)
            value = (float)value;
          machine.values[index] = value;
          machine.values[-index] = -value;
        }
    }
  if (dag_checks_underflow(schedule->instances->dag) &&
      machine.result < powl(10, LEAST_FLOAT_EXPONENT))
    return NAN;
  return arguments[NORMALISATION_ARGUMENT] * powl(machine.alpha_s_ratio, schedule->strong_order) *
         machine.result;
}
