#include "sigmakin/diagram_squares.h"

#include "sigmakin/amplitude/build.h"
#include "sigmakin/descent.h"
#include "sigmakin/lane_interpreter.h"
#include "sigmakin/program.h"
#include "support/bits.h"
#include "support/error.h"

#include <stdlib.h>

_Static_assert((int)DIAGRAM_LANES == (int)INTERPRETED_LANES, "a point takes one lane");

struct DiagramSquares {
  Program *program;
  LaneProgram *lanes;
  double arguments[];
};

/* The amplitudes of one chunk of states are all stored at once. Fixing the states of all legs but
 * four keeps them few. */
static Strategy choose_strategy(const Process *process) {
  Strategy strategy = descent_start(0);
  if (process->legs > 6)
    strategy.chunk_legs = (1U << (process->legs - 4)) - 1;
  return strategy;
}

static sk_status adopt(Program *program, const Parameters *parameters, DiagramSquares **squares,
                       sk_error *error) {
  if (!program->info.breakdown || !dag_fractions_fit(program->schedule->instances->dag))
    return FAIL(error, SK_ERROR_PROCESS, "the single diagrams of '%s' cannot be computed",
                program->request.process.text);
  TRY(program_check_couplings(program, parameters, error));
  if (setjmp(program->exhausted))
    return FAIL(error, SK_ERROR_MEMORY, "out of memory");
  LaneProgram *lanes = lane_program_create(&program->arena, program->schedule);
  DiagramSquares *created =
      calloc(1, sizeof *created + (size_t)program->info.arguments * sizeof(double));
  if (!created)
    return FAIL(error, SK_ERROR_MEMORY, "out of memory");
  created->program = program;
  created->lanes = lanes;
  FormulaEvaluator evaluator = {.values = parameters->value};
  for (int k = 0; k < program->info.arguments; k++)
    created->arguments[k] =
        (double)parameters_factor(parameters, &evaluator, program_argument(program, k));
  *squares = created;
  return SK_OK;
}

/* Squared orders select products of two diagrams, and have no meaning for one. */
Request request_for_diagrams(const Request *request) {
  Request own = {
      .process = request->process,
      .machine = {.kind = MACHINE_INTERPRETER, .page_events = 1},
      .zeros = request->zeros,
      .real_bytes = sizeof(double),
      .widths = {.rule = request->widths.rule == WIDTHS_KEPT ? WIDTHS_KEPT : WIDTHS_ZERO},
      .veto = request->veto,
      .inputs = INPUT_ALPHA_S,
      .outputs = OUTPUT_DIAGRAMS};
  own.process.stages[CORE_STAGE].squared_slots = 0;
  return own;
}

const Diagram *diagrams_list(Arena *arena, const Request *request, int *count) {
  Request *own = NEW(arena, Request, 1);
  *own = request_for_diagrams(request);
  const Dag *dag = dag_build(arena, own, choose_strategy(&own->process).root);
  *count = dag->diagrams.count;
  return dag->diagrams.at;
}

sk_status diagram_squares_create(const Request *request, const Parameters *parameters,
                                 DiagramSquares **squares, sk_error *error) {
  const Request own = request_for_diagrams(request);
  const Strategy strategy = choose_strategy(&own.process);
  Program *program;
  TRY(program_build(&own, &strategy, &program, error));
  const sk_status status = adopt(program, parameters, squares, error);
  if (status != SK_OK)
    program_destroy(program);
  return status;
}

void diagram_squares_destroy(DiagramSquares *squares) {
  if (squares)
    program_destroy(squares->program);
  free(squares);
}

int diagram_squares_count(const DiagramSquares *squares) {
  return squares->program->info.breakdown;
}

const Diagram *program_diagrams(const Program *program) {
  return program->schedule->instances->dag->diagrams.at;
}

const Diagram *diagram_squares_diagrams(const DiagramSquares *squares) {
  return program_diagrams(squares->program);
}

void *diagram_squares_scratch(const DiagramSquares *squares) {
  const size_t count = (size_t)diagram_squares_count(squares) + lane_program_room(squares->lanes);
  return aligned_alloc(sizeof(LaneValues), count * sizeof(LaneValues));
}

const double *diagram_squares_run(const DiagramSquares *squares, const DiagramPoint *points,
                                  int count, void *scratch) {
  const int diagrams = diagram_squares_count(squares);
  LaneValues *results = scratch;
  LaneJob job = {.arguments = squares->arguments, .breakdown = results, .room = results + diagrams};
  for (int lane = 0; lane < DIAGRAM_LANES; lane++) {
    const DiagramPoint *point = &points[smaller(lane, count - 1)];
    for (int k = 0; k < 4 * squares->program->request.process.legs; k++)
      job.momenta[k / 4][k % 4][lane] = point->momenta[k / 4][k % 4];
    job.alpha_s_ratio[lane] = point->alpha_s * squares->arguments[INVERSE_ALPHA_S_ARGUMENT];
  }
  lane_program_run(squares->lanes, &job);
  return scratch;
}
