/* The planner's driver. It runs the passes for one strategy, and answers questions about the
 * result. */
#include "sigmakin/program.h"

#include "helas/helicity.h"
#include "sigmakin/amplitude/build.h"
#include "sigmakin/amplitude/bundles.h"
#include "sigmakin/amplitude/outputs.h"
#include "sigmakin/apply_switches.h"
#include "sigmakin/emit/print.h"
#include "sigmakin/interpret/interpret.h"
#include "sigmakin/judge.h"
#include "support/bits.h"
#include "support/error.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Many blocks for each multiprocessor, so that few multiprocessors are idle as a launch ends. */
enum { MOST_STAGED_BLOCKS = 4224 };

static ProgramInfo describe(const Schedule *schedule) {
  const Dag *dag = schedule->instances->dag;
  const Strategy *strategy = &schedule->strategy;
  ProgramInfo info = {.staged = strategy->staged,
                      .root = strategy->root,
                      .helicities = dag_all_states(dag, (1U << dag->leg_count) - 1),
                      .nonzero_helicities = instances_nonzero_states(schedule->instances),
                      .colour_structures = dag->flows.count,
                      .breakdown = breakdown_count(dag),
                      .operations = schedule_operations(schedule),
                      .workspace_reals = schedule->workspace_reals,
                      .arguments = schedule->arguments.keys.count};

  if (dag->request->machine.kind != MACHINE_GPU)
    return info;
  info.block_threads = strategy->block_threads;
  info.block_events = strategy->staged ? schedule->warp_layout.events : strategy->block_threads;
  info.most_blocks = MOST_BLOCKS;
  info.is_long = schedule_is_long(schedule);
  info.processor_blocks = strategy->processor_blocks;
  if (!strategy->staged)
    return info;
  const int bytes = request_current_bytes(dag->request) * info.block_events * info.workspace_reals;
  info.most_blocks = MOST_STAGED_BLOCKS;
  if (strategy->global_workspace) {
    info.block_global = (size_t)bytes;
    info.most_blocks = larger(1, smaller(MOST_STAGED_BLOCKS / 4, MOST_GLOBAL_BYTES / bytes));
  }
  return info;
}

static sk_status build(Program *program, const Strategy *strategy, sk_error *error) {
  if (setjmp(program->exhausted))
    return FAIL(error, SK_ERROR_MEMORY, "out of memory while planning '%s'",
                program->request.process.text);
  const Dag *dag = dag_build(&program->arena, &program->request, strategy->root);
  if (strategy->merged_shapes)
    dag = bundles_dissolve(&program->arena, dag);
  const Instances *instances =
      instances_for_pass(&program->arena, dag, strategy->outer_legs, strategy->uniform_states);
  program->schedule =
      (program->request.guard == GUARD_JUDGE ? judge_schedule : schedule_with_switches)(
          &program->arena, &program->scratch, instances, strategy);
  program->info = describe(program->schedule);
  if (program->request.machine.kind != MACHINE_GPU)
    return SK_OK;
  return describe_with_switches(&program->scratch, program->schedule, &program->info, error);
}

sk_status program_build(const Request *request, const Strategy *strategy, Program **program,
                        sk_error *error) {
  Program *built = calloc(1, sizeof *built);
  if (!built)
    return FAIL(error, SK_ERROR_MEMORY, "out of memory while planning '%s'", request->process.text);
  built->arena.exhausted = built->scratch.exhausted = &built->exhausted;
  built->request = *request;
  const sk_status status = build(built, strategy, error);
  if (status == SK_OK)
    *program = built;
  else
    program_destroy(built);
  return status;
}

void program_destroy(Program *program) {
  if (!program)
    return;
  arena_clear(&program->arena);
  arena_clear(&program->scratch);
  free(program);
}

const ProgramInfo *program_info(const Program *program) {
  return &program->info;
}

/* A smaller kernel waits for memory or for its double-precision invariants, and gains nothing. */
bool program_gains_from_guard(const Program *program) {
  enum { FEWEST_LEGS = 5, FEWEST_OPERATIONS = 4000 };
  return program->request.process.legs >= FEWEST_LEGS &&
         program->info.operations >= FEWEST_OPERATIONS &&
         judge_knows(program->schedule->instances->dag);
}

const Factor *program_argument(const Program *program, int index) {
  return program->schedule->arguments.keys.at[index].data;
}

ParameterId program_leg_mass(const Program *program, int leg) {
  const Dag *dag = program->schedule->instances->dag;
  return dag_nonzero(dag, dag_particle(dag, leg)->mass);
}

ParameterSet program_parameters(const Program *program) {
  ParameterSet used = {0};
  for (int k = 0; k < program->info.arguments; k++) {
    const Factor *factor = program_argument(program, k);
    for (int place = factor_length(factor) - 1; place >= 0; place--) {
      const ParameterId id = factor->parameter[place];
      if (id < FIRST_COUPLING)
        parameter_set_add(&used, id);
      else
        parameter_set_add_all(&used, &model_parameter(program->request.process.model, id)->inputs);
    }
  }
  for (int leg = 0; leg < program->request.process.legs; leg++)
    parameter_set_add(&used, program_leg_mass(program, leg));
  return used;
}

void program_arguments(const Program *program, const Parameters *parameters,
                       long double *arguments) {
  FormulaEvaluator evaluator = {.values = parameters->value};
  for (int k = 0; k < program->info.arguments; k++)
    arguments[k] = parameters_factor(parameters, &evaluator, program_argument(program, k));
}

sk_status program_check_couplings(const Program *program, const Parameters *parameters,
                                  sk_error *error) {
  FormulaEvaluator evaluator = {.values = parameters->value};
  for (int k = 0; k < program->info.arguments; k++) {
    const Factor *factor = program_argument(program, k);
    for (int place = factor_length(factor) - 1;
         place >= 0 && factor->parameter[place] >= FIRST_COUPLING; place--) {
      const Parameter *coupling = model_parameter(parameters->model, factor->parameter[place]);
      if (isfinite((double)formula_value(coupling->formula, &evaluator)))
        continue;
      char inputs[400];
      model_spell_parameters(parameters->model, &coupling->inputs, "and", inputs, sizeof inputs);
      return FAIL(error, SK_ERROR_ARGUMENT,
                  "'%s' needs the coupling %s, for which no usable value follows from %s",
                  program->request.process.text, coupling->name, inputs);
    }
  }
  return SK_OK;
}

void program_set_literals(Program *program, const long double *arguments) {
  program->literals = arguments;
}

sk_status program_source(Program *program, const char **source, sk_error *error) {
  if (setjmp(program->exhausted))
    return FAIL(error, SK_ERROR_MEMORY, "out of memory while printing the kernel of '%s'",
                program->request.process.text);
  if (!program->source)
    program->source = print_kernel(&program->arena, program->schedule, program->literals);
  *source = program->source;
  return SK_OK;
}

sk_status program_assembly(Program *program, bool searches, Arena *arena, const char **source,
                           sk_error *error) {
  if (setjmp(program->exhausted))
    return FAIL(error, SK_ERROR_MEMORY, "out of memory while printing the kernel of '%s'",
                program->request.process.text);
  arena->exhausted = &program->exhausted;
  *source = print_assembly_kernel(arena, &program->scratch, program->schedule, searches);
  return SK_OK;
}

size_t program_scratch_bytes(const Program *program) {
  return interpret_scratch_bytes(program->schedule);
}

long double program_interpret(const Program *program, const long double *arguments,
                              const long double *momenta, void *scratch, const long double *alpha_s,
                              long double *breakdown) {
  return interpret_event(program->schedule, arguments, momenta, scratch, alpha_s, breakdown);
}

void program_helicities(const Program *program, int combination, int *helicities) {
  const Dag *dag = program->schedule->instances->dag;
  for (int leg = dag->leg_count - 1; leg >= 0; leg--) {
    const int states = external_states(dag->legs[leg].kind);
    helicities[leg] = helicity_of_state(dag->legs[leg].kind, combination % states);
    combination /= states;
  }
}

bool program_has_helicity(const Program *program, int leg, int helicity) {
  const ExternalKind kind = program->schedule->instances->dag->legs[leg].kind;
  for (int state = 0; state < external_states(kind); state++)
    if (helicity_of_state(kind, state) == helicity)
      return true;
  return false;
}

void program_colour_flow(const Program *program, int flow, int tags[][2]) {
  const Dag *dag = program->schedule->instances->dag;
  flow_tags(&dag->flows.at[flow].flow, dag->leg_count, dag->request->process.incoming, tags);
}

int program_flow_junction_pairs(const Program *program, int flow) {
  return flow_junction_pairs(&program->schedule->instances->dag->flows.at[flow].flow);
}

bool program_flow_is_leading(const Program *program, int flow) {
  return program->schedule->instances->dag->flows.at[flow].leading;
}
