/* Walks a recipe's steps in order, and applies the Feynman rules of helas/ to symbolic reals.
 *
 * Up to three floating-point types meet here: that of the kernel's arrays (momenta, arguments and
 * results), that of the currents, and that of the colour sum. In mixed precision the arrays are
 * double, and the currents or the colour sum are "narrowed" to float. A CPU's vector of floats has
 * twice the lanes of one of doubles. With float currents it therefore holds the events of two
 * vectors of doubles, which are called its halves. */
#include "sigmakin/recipe/expand.h"

#include "colour/sum.h"
#include "helas/custom_propagator.h"
#include "helas/helicity.h"
#include "helas/propagator.h"
#include "helas/scaled.h"
#include "support/bits.h"
#include "support/text.h"

#include <string.h>

/* A wavefunction is often a scalar, such as a propagator's denominator, times a simpler one. If it
 * enters at most this many contractions, it is cheaper to scale their results than its
 * components. */
enum { MOST_LATE_PRODUCTS = 2 };

typedef struct {
  Graph *graph;
  Arena *notes;
  const Dag *dag;
  const Step *steps;
  const ColumnUse *uses;
  Shortcuts shortcuts;
  Wave *waves;    /* the result of each step */
  Wave *lines[2]; /* for each half, the steps' momenta and denominators in the arrays' type */
  Scaled *scaled; /* each step's result as a scalar times a wavefunction, if it has that form */
  int *products;  /* how many contractions use each step; above the limit if anything else does */
  RuleSum **sums; /* for each STEP_TERM, the sum that it adds to */
  PropagatorValues custom; /* for the next STEP_CUSTOM_LINE */
  Value *amplitudes[2];
  ColourSum colour;
  Integers norms; /* the distinct squared norms that the result is still to be divided by */
} StepExpander;

/* Sets the type of the nodes that are added from now on, and returns the previous type. */
static Type use_type(Graph *graph, Type type) {
  const Type before = graph->type;
  graph->type = type;
  return before;
}

static Type use_array_type(const StepExpander *expander) {
  const bool single = expander->dag->request->real_bytes == sizeof(float);
  return use_type(expander->graph, single ? TYPE_FLOAT : TYPE_DOUBLE);
}

static int halves(const StepExpander *expander) {
  return request_halves(expander->dag->request);
}

static bool has_vectors(const StepExpander *expander) {
  return expander->dag->request->machine.kind == MACHINE_CPU;
}

/* Converts a number from the arrays' type to the currents'. `high` is its second half, which only a
 * CPU with float currents uses. */
static Value in_current_type(const StepExpander *expander, Value low, Value high) {
  if (expander->dag->request->narrowed != NARROW_CURRENTS)
    return low;
  return graph_narrow(expander->graph, low, has_vectors(expander) ? high : 0);
}

static Value array_input(const StepExpander *expander, Op op, int column, int offset) {
  if (column == NO_COLUMN)
    return 0;
  const Type before = use_array_type(expander);
  const Value value = graph_input(expander->graph, op, expander->uses[column].column, offset);
  use_type(expander->graph, before);
  return value;
}

static Value argument(const StepExpander *expander, int column) {
  const Value value = array_input(expander, OP_ARGUMENT, column, 0);
  return in_current_type(expander, value, value);
}

static Value fraction(Graph *graph, const Step *step) {
  return graph_constant(graph, (long double)step->numerator / step->denominator);
}

static Value momentum(const StepExpander *expander, const Step *step, int mu, int half) {
  return array_input(expander, OP_MOMENTUM, step->column[0], mu * halves(expander) + half);
}

static Wave expand_external(StepExpander *expander, const Step *step) {
  Graph *graph = expander->graph;
  graph_note(graph, "external wavefunction");
  Value p[4];
  for (int mu = 0; mu < 4; mu++)
    p[mu] = in_current_type(expander, momentum(expander, step, mu, 0),
                            momentum(expander, step, mu, halves(expander) - 1));
  External external =
      wave_of_state(graph, step->helicities, (ExternalKind)step->external, step->rule.spin,
                    step->outgoing, step->number, p, argument(expander, step->column[1]));
  if (step->rule.conjugated_rows)
    external.wave = wave_conjugate(SPIN_ROW, &external.wave);
  /* The norms of helicity states can differ within a leg, and be equal between two. */
  if (!expander->shortcuts.late_norms || step->helicities)
    return external_normalised(graph, &external);
  int k = 0;
  while (k < expander->norms.count && expander->norms.at[k] != external.squared_norm)
    k++;
  if (k == expander->norms.count)
    PUSH(graph->arena, expander->norms, external.squared_norm);
  return external.wave;
}

static Wave expand_momentum(const StepExpander *expander, const Step *step, int half) {
  Graph *graph = expander->graph;
  Wave line = {0};
  if (step->previous == NO_STEP)
    graph_note(graph, "momentum of a line");
  else
    line = expander->lines[half][step->previous];
  const ColumnUse sign = expander->uses[step->column[1]];
  for (int mu = 0; mu < 4; mu++) {
    const Value p = graph_flip(graph, momentum(expander, step, mu, half), sign.column);
    *wave_real(&line, mu) = graph_add(graph, *wave_real(&line, mu), sign.negated ? -p : p);
  }
  return line;
}

static Wave expand_denominator(const StepExpander *expander, const Step *step, int half) {
  graph_note(expander->graph, step->kind == STEP_VETO ? "veto" : "denominator");
  const Wave *line = &expander->lines[half][step->previous];
  const Value mass = array_input(expander, OP_ARGUMENT, step->column[0], 0);
  const Value width = array_input(expander, OP_ARGUMENT, step->column[1], 0);
  if (step->kind == STEP_VETO)
    return line_with_veto(expander->graph, line, mass, width);
  return line_with_denominator(
      expander->graph, line,
      (Denominator){mass, width, expander->dag->request->widths.near_peaks, step->number});
}

static Wave expand_custom_line(const StepExpander *expander, const Step *step, int half) {
  graph_note(expander->graph, "denominator and coefficients of the model's own propagator");
  PropagatorValues values = expander->custom;
  values.width = array_input(expander, OP_ARGUMENT, step->column[1], 0);
  if (expander->dag->request->widths.near_peaks)
    values.peak = array_input(expander, OP_ARGUMENT, step->column[0], 0);
  return custom_line(expander->graph, dag_custom_propagator(expander->dag, step->custom),
                     &expander->lines[half][step->previous], &values);
}

/* Computes a propagator's momentum or denominator. The square of a sum of momenta suffers from
 * cancellation, so it is computed in the arrays' type, and only the result is narrowed. */
static Wave expand_line(const StepExpander *expander, const Step *step, int number) {
  const Type before = use_array_type(expander);
  for (int half = 0; half < halves(expander); half++)
    expander->lines[half][number] =
        step->kind == STEP_MOMENTUM      ? expand_momentum(expander, step, half)
        : step->kind == STEP_CUSTOM_LINE ? expand_custom_line(expander, step, half)
                                         : expand_denominator(expander, step, half);
  use_type(expander->graph, before);
  Wave line;
  for (int k = 0; k < WAVE_REALS; k++)
    *wave_real(&line, k) = in_current_type(expander, *wave_real(&expander->lines[0][number], k),
                                           *wave_real(&expander->lines[1][number], k));
  return line;
}

static void expand_note(const StepExpander *expander, const Step *step) {
  static const char *const names[] = {
      [RULE_SLASH] = "spinor and vector",   [RULE_BILINEAR] = "vector of two spinors",
      [RULE_CUBIC] = "three-vector vertex", [RULE_QUARTIC] = "four-vector vertex",
      [RULE_CONTRACT] = "product",          [RULE_SCALE] = "product with a scalar",
      [RULE_COPY] = "related current",      [RULE_TENSOR] = "general vertex"};
  Text text = {.arena = expander->notes};
  text_add(&text, "%s%s", names[step->rule.kind], step->wave[0] ? ", legs" : "");
  for (int k = 0; k < step->rule.operands && step->wave[0]; k++) {
    _Static_assert(MAX_LEGS == 12, "each leg has a digit");
    char digits[MAX_LEGS + 1] = {0};
    const LegList legs = leg_list((unsigned)step->wave[k]);
    for (int i = 0; i < legs.count; i++)
      digits[i] = "123456789abc"[legs.leg[i]];
    text_add(&text, " (%s)", digits);
  }
  graph_note(expander->graph, text.data);
}

static int *count_products(Arena *arena, const Step *steps, int count) {
  int *products = NEW(arena, int, count);
  for (const Step *step = steps; step < steps + count; step++) {
    const int operands = step->kind == STEP_TERM
                             ? step->rule.operands
                             : step->kind == STEP_STORE || step->kind == STEP_MIRROR;
    const bool contracts = step->kind == STEP_TERM && scaled_may_close(step->rule);
    /* A scalar is scaled once however many products it enters. */
    for (int k = 0; k < operands; k++)
      products[step->wave[k]] +=
          contracts ? step->rule.spin != SPIN_SCALAR : MOST_LATE_PRODUCTS + 1;
  }
  return products;
}

/* Returns the step's result in factored form if its scalar should be applied after the contraction
 * (see MOST_LATE_PRODUCTS), and otherwise NULL. */
static const Scaled *late_operand(const StepExpander *expander, int number) {
  const Scaled *scaled = &expander->scaled[number];
  return scaled_exists(scaled) && expander->products[number] <= MOST_LATE_PRODUCTS ? scaled : NULL;
}

static RuleSum *expand_term(const StepExpander *expander, const Step *step, int number) {
  Graph *graph = expander->graph;
  const Wave *waves = expander->waves;
  const ColumnUse sign = expander->uses[step->column[1]];
  const Factor *known =
      step->column[0] == NO_COLUMN ? NULL : expander->uses[step->column[0]].fraction;
  const bool is_argument = step->column[0] != NO_COLUMN && !known;
  /* An argument takes the sign itself, which is cheaper than giving it to an operand. */
  Value size = is_argument ? graph_flip(graph, argument(expander, step->column[0]), sign.column)
               : known     ? graph_constant(graph, factor_fraction_value(known))
                           : fraction(graph, step);
  for (int power = step->number; power > 0; power -= 2) {
    const Value ratio = graph_input(graph, OP_ALPHA_S_RATIO, NO_COLUMN, 0);
    size = graph_multiply(graph, size, power > 1 ? ratio : graph_sqrt(graph, ratio));
  }
  RuleTerm term = {.rule = step->rule,
                   .tensors = expander->dag->model->tensors,
                   .transverse = {step->transverse[0], step->transverse[1]},
                   .coefficient = sign.negated ? -size : size,
                   .flip = is_argument ? NO_COLUMN : sign.column,
                   .carrier = step->carrier};
  for (int k = 0; k < MAX_OPERANDS; k++) {
    term.operand[k] = &waves[step->wave[k]];
    term.line[k] = &waves[step->line[k]];
  }
  RuleSum *sum =
      step->previous == NO_STEP ? NEW(graph->arena, RuleSum, 1) : expander->sums[step->previous];
  const Scaled *const late[2] = {late_operand(expander, step->wave[0]),
                                 late_operand(expander, step->wave[1])};
  if (scaled_may_close(term.rule) && (late[0] || late[1]))
    scaled_add_contraction(graph, sum, term, late, expander->shortcuts.factoring);
  else
    rule_add(graph, sum, &term);
  if (step->previous == NO_STEP)
    expander->scaled[number] = scaled_term(graph, &term);
  return sum;
}

static Wave expand_propagator(const StepExpander *expander, const Step *step, int number) {
  graph_note(expander->graph, "propagator");
  Wave line = expander->waves[step->line[0]];
  if (step->custom)
    return custom_propagate(expander->graph, dag_custom_propagator(expander->dag, step->custom),
                            step->rule.spin, step->gauge, &expander->waves[step->wave[0]], &line);
  if (step->number)
    line.c[LINE_DENOMINATOR] = complex_real(VALUE_ONE);
  if (step->helicities) {
    const Wave numerator = polarised_numerator(expander->graph, step->rule.spin, step->helicities,
                                               &expander->waves[step->wave[0]], &line,
                                               argument(expander, step->column[0]));
    return wave_scale(expander->graph, line.c[LINE_DENOMINATOR], &numerator);
  }
  Scaled source = expander->scaled[step->wave[0]];
  if (!scaled_exists(&source))
    source = (Scaled){complex_real(VALUE_ONE), expander->waves[step->wave[0]]};
  source.bare = source_in_gauge(expander->graph, step->gauge, &source.bare, &line);
  const Complex constant = {argument(expander, step->column[0]),
                            argument(expander, step->column[1])};
  const Scaled result =
      scaled_propagate(expander->graph, step->rule.spin, &source, &line, constant);
  expander->scaled[number] = result;
  return wave_scale(expander->graph, result.scale, &result.bare);
}

/* Returns the real or the imaginary part of the product of the complex denominators that a term has
 * left to the end (its late lines). */
static Value expand_weight(const StepExpander *expander, const Step *step) {
  _Static_assert((int)MAX_LATE_LINES <= MAX_OPERANDS, "a step names every late line");
  Complex product = complex_real(VALUE_ONE);
  for (int k = 0; k < MAX_LATE_LINES && step->wave[k] != NO_STEP; k++)
    product = complex_fma(expander->graph, product,
                          expander->waves[step->wave[k]].c[LINE_DENOMINATOR], (Complex){0});
  return step->number ? product.im : product.re;
}

/* Blocks are numbered as in a binary heap: the root is 1, and block n has children 2n and 2n +
 * 1. */
/* Converts an amplitude to float. On a CPU one vector of floats holds the real and the imaginary
 * part side by side. The colour sum treats both alike, so that vector is returned as a real. */
static Complex narrow_amplitude(const StepExpander *expander, Complex z) {
  Graph *graph = expander->graph;
  if (has_vectors(expander))
    return complex_real(graph_narrow(graph, z.re, z.im));
  const Value re = graph_narrow(graph, z.re, 0);
  return (Complex){re, graph_narrow(graph, z.im, 0)};
}

static void store_narrowed(const StepExpander *expander, const Step *step) {
  const Complex z = narrow_amplitude(expander, expander->waves[step->wave[0]].c[0]);
  graph_store(expander->graph, graph_pack(expander->graph, z.re, z.im),
              expander->uses[step->column[0]].column, 0);
}

/* Returns the amplitude that the step reads, in the type of the colour sum. */
static Complex amplitude(const StepExpander *expander, const Step *step) {
  const Complex z = expander->waves[step->wave[0]].c[0];
  const Step *source = &expander->steps[step->wave[0]];
  if (!dag_narrows_amplitudes(expander->dag))
    return z;
  if (source->kind != STEP_LOAD)
    return narrow_amplitude(expander, z);
  const Pattern parts = has_vectors(expander) ? 1 : source->pattern;
  const Value re = has_bit(parts, 0) ? graph_unpack(expander->graph, z.re, 0) : 0;
  return (Complex){re, has_bit(parts, 1) ? graph_unpack(expander->graph, z.re, 1) : 0};
}

static void expand_amplitude(const StepExpander *expander, const Step *step) {
  const Complex z = amplitude(expander, step);
  expander->amplitudes[0][step->number] = z.re;
  expander->amplitudes[1][step->number] = z.im;
}

static Type use_colour_type(const StepExpander *expander) {
  Graph *graph = expander->graph;
  return use_type(graph, dag_narrows_amplitudes(expander->dag) ? TYPE_FLOAT : graph->type);
}

static void expand_square(StepExpander *expander, const Step *step) {
  Graph *graph = expander->graph;
  const Complex z = amplitude(expander, step);
  const Type before = use_colour_type(expander);
  const long double ratio = (long double)step->numerator / step->denominator;
  colour_sum_add_square(graph, &expander->colour, graph_constant(graph, ratio * ratio), z.re);
  colour_sum_add_square(graph, &expander->colour, graph_constant(graph, ratio * ratio), z.im);
  use_type(graph, before);
}

/* Returns one half of the colour sum so far, in the arrays' type, and leaves the graph set to that
 * type. */
static Value colour_total(StepExpander *expander, int half) {
  Graph *graph = expander->graph;
  const Dag *dag = expander->dag;
  const bool both_parts = dag_narrows_amplitudes(dag) && has_vectors(expander);
  const bool narrowed = dag_narrows_amplitudes(dag) || dag->request->narrowed == NARROW_CURRENTS;
  use_type(graph, narrowed ? TYPE_FLOAT : graph->type);
  const Value total = colour_sum_total(graph, &expander->colour);
  use_array_type(expander);
  if (!narrowed)
    return total;
  const Value widened = graph_widen(graph, total, half);
  return graph_add(graph, widened, both_parts ? graph_widen(graph, total, 1) : 0);
}

static void expand_breakdown(StepExpander *expander, const Step *step) {
  const Type before = expander->graph->type;
  for (int half = 0; half < halves(expander); half++)
    graph_breakdown(expander->graph, colour_total(expander, half),
                    expander->uses[step->column[0]].column, half);
  use_type(expander->graph, before);
  if (!step->number)
    expander->colour.closed = 0;
}

static void expand_result(StepExpander *expander, int half) {
  Graph *graph = expander->graph;
  const Value total = colour_total(expander, half);
  if (!total)
    return;
  graph_note(graph, "the spinors' norms");
  Value norm = VALUE_ONE;
  for (int k = 0; k < expander->norms.count; k++)
    norm = graph_multiply(graph, norm, expander->norms.at[k]);
  const Value result = graph_multiply(graph, total, graph_inverse(graph, norm));
  graph_note(graph, "result");
  graph_result(graph, result, half);
}

static void expand_colour_sum(StepExpander *expander, const Step *step) {
  const Dag *dag = expander->dag;
  const Type before = use_colour_type(expander);
  graph_note(expander->graph, "colour sum");
  for (int part = 0; part < 2; part++) {
    colour_sum_add(expander->graph, &expander->colour, colour_block_at(dag->colour, step->number),
                   expander->amplitudes[part]);
    memset(expander->amplitudes[part], 0, sizeof(Value) * (size_t)dag->amplitudes.count);
  }
  use_type(expander->graph, before);
}

static void expand_step(StepExpander *expander, const Step *step, int number) {
  Graph *graph = expander->graph;
  Wave *waves = expander->waves;
  switch (step->kind) {
  case STEP_LOAD:
    waves[number] =
        wave_load(graph, step->number ? 1 : step->pattern, expander->uses[step->column[0]].column);
    break;
  case STEP_STORE:
    if (step->number)
      store_narrowed(expander, step);
    else
      wave_store(graph, waves[step->wave[0]], step->pattern,
                 expander->uses[step->column[0]].column);
    break;
  case STEP_EXTERNAL:
    waves[number] = expand_external(expander, step);
    break;
  case STEP_CHOOSE:
    for (int k = 0; k < WAVE_REALS; k++)
      *wave_real(&waves[number], k) =
          graph_select(graph, argument(expander, step->column[0]),
                       *wave_real(&waves[step->wave[1]], k), *wave_real(&waves[step->wave[0]], k));
    break;
  case STEP_MOMENTUM:
  case STEP_DENOMINATOR:
  case STEP_VETO:
  case STEP_CUSTOM_LINE:
    waves[number] = expand_line(expander, step, number);
    break;
  case STEP_COUPLING:
    expander->custom.couplings[step->number] =
        array_input(expander, OP_ARGUMENT, step->column[0], 0);
    break;
  case STEP_NOTE:
    expand_note(expander, step);
    break;
  case STEP_TERM:
    expander->sums[number] = expand_term(expander, step, number);
    break;
  case STEP_TOTAL:
    if (expander->sums[step->previous]->waiting.count)
      graph_note(graph, "vectors times their weights");
    waves[number] = rule_total(graph, expander->sums[step->previous]);
    expander->scaled[number] = expander->scaled[step->previous];
    break;
  case STEP_PROPAGATE:
    waves[number] = expand_propagator(expander, step, number);
    break;
  case STEP_MIRROR:
    waves[number] = spinor_mirror(&waves[step->wave[0]]);
    break;
  case STEP_WEIGHT:
    waves[number].c[0].re = expand_weight(expander, step);
    break;
  case STEP_AMPLITUDE:
    expand_amplitude(expander, step);
    break;
  case STEP_COLOUR_SUM:
    expand_colour_sum(expander, step);
    break;
  case STEP_SQUARE:
    expand_square(expander, step);
    break;
  case STEP_BREAKDOWN:
    expand_breakdown(expander, step);
    break;
  }
}

void expand_steps(Graph *graph, Arena *notes, const Dag *dag, const Step *steps, int count,
                  const ColumnUse *uses, Shortcuts shortcuts) {
  Arena *arena = graph->arena;
  StepExpander expander = {.graph = graph,
                           .notes = notes,
                           .dag = dag,
                           .steps = steps,
                           .uses = uses,
                           .shortcuts = shortcuts,
                           .waves = NEW(arena, Wave, count),
                           .lines = {NEW(arena, Wave, count), NEW(arena, Wave, count)},
                           .scaled = NEW(arena, Scaled, count),
                           .products = count_products(arena, steps, count),
                           .sums = NEW(arena, RuleSum *, count),
                           .amplitudes = {NEW(arena, Value, dag->amplitudes.count),
                                          NEW(arena, Value, dag->amplitudes.count)}};
  use_type(graph, request_current_type(dag->request));
  for (int number = 0; number < count; number++)
    expand_step(&expander, &steps[number], number);
  for (int half = 0; half < halves(&expander); half++)
    expand_result(&expander, half);
}
