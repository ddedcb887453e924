#include "sigmakin/schedule/expand.h"

#include "colour/sum.h"
#include "helas/propagator.h"
#include "helas/scaled.h"
#include "support/bits.h"
#include "support/text.h"

#include <string.h>

/* With more, scaling a wave once costs less than scaling each of its products. */
enum { MOST_LATE_PRODUCTS = 2 };

typedef struct {
  Graph *graph;
  Arena *notes;
  const Dag *dag;
  const Step *steps;
  const ColumnUse *uses;
  bool late_norms;
  Wave *waves;    /* of each step */
  Wave *lines[2]; /* the same for lines, in the arrays' type, half by half */
  Scaled *scaled; /* the same, where it has that form */
  int *products;  /* of each step: its uses in contractions; too many if it has another use */
  RuleSum **sums; /* of each term's step */
  Value *amplitudes[2];
  ColourSum colour;
  Integers norms; /* the distinct squared norms that the result is still to be divided by */
} Expansion;

/* Returns the type that the graph had. */
static Type use_type(Graph *graph, Type type) {
  const Type before = graph->type;
  graph->type = type;
  return before;
}

static Type use_array_type(const Expansion *expansion) {
  const bool single = expansion->dag->request->real_bytes == sizeof(float);
  return use_type(expansion->graph, single ? TYPE_FLOAT : TYPE_DOUBLE);
}

static int halves(const Expansion *expansion) {
  return request_halves(expansion->dag->request);
}

static bool has_vectors(const Expansion *expansion) {
  return expansion->dag->request->machine.kind == MACHINE_CPU;
}

/* From the halves of a number in the arrays' type. */
static Value in_current_type(const Expansion *expansion, Value low, Value high) {
  if (expansion->dag->request->narrowed != NARROW_CURRENTS)
    return low;
  return graph_narrow(expansion->graph, low, has_vectors(expansion) ? high : 0);
}

static Value array_input(const Expansion *expansion, Op op, int column, int offset) {
  if (column == NO_COLUMN)
    return 0;
  const Type before = use_array_type(expansion);
  const Value value = graph_input(expansion->graph, op, expansion->uses[column].column, offset);
  use_type(expansion->graph, before);
  return value;
}

static Value argument(const Expansion *expansion, int column) {
  const Value value = array_input(expansion, OP_ARGUMENT, column, 0);
  return in_current_type(expansion, value, value);
}

static Value fraction(Graph *graph, const Step *step) {
  return graph_constant(graph, (long double)step->numerator / step->denominator);
}

static Value momentum(const Expansion *expansion, const Step *step, int mu, int half) {
  return array_input(expansion, OP_MOMENTUM, step->column[0], mu * halves(expansion) + half);
}

static Wave expand_external(Expansion *expansion, const Step *step) {
  Graph *graph = expansion->graph;
  graph_note(graph, "external wavefunction");
  Value p[4];
  for (int mu = 0; mu < 4; mu++)
    p[mu] = in_current_type(expansion, momentum(expansion, step, mu, 0),
                            momentum(expansion, step, mu, halves(expansion) - 1));
  const External external =
      dag_external(expansion->dag, graph, (ExternalKind)step->external, step->rule.spin,
                   step->outgoing, step->number, p, argument(expansion, step->column[1]));
  if (!expansion->late_norms)
    return external_normalised(graph, &external);
  int k = 0;
  while (k < expansion->norms.count && expansion->norms.at[k] != external.squared_norm)
    k++;
  if (k == expansion->norms.count)
    PUSH(graph->arena, expansion->norms, external.squared_norm);
  return external.wave;
}

static Wave expand_momentum(const Expansion *expansion, const Step *step, int half) {
  Graph *graph = expansion->graph;
  Wave line = {0};
  if (step->previous == NO_STEP)
    graph_note(graph, "momentum of a line");
  else
    line = expansion->lines[half][step->previous];
  const ColumnUse sign = expansion->uses[step->column[1]];
  for (int mu = 0; mu < 4; mu++) {
    const Value p = graph_flip(graph, momentum(expansion, step, mu, half), sign.column);
    *wave_real(&line, mu) = graph_add(graph, *wave_real(&line, mu), sign.negated ? -p : p);
  }
  return line;
}

static Wave expand_denominator(const Expansion *expansion, const Step *step, int half) {
  graph_note(expansion->graph, "denominator");
  return line_with_denominator(expansion->graph, &expansion->lines[half][step->previous],
                               array_input(expansion, OP_ARGUMENT, step->column[0], 0),
                               array_input(expansion, OP_ARGUMENT, step->column[1], 0),
                               expansion->dag->request->widths.near_peaks);
}

/* Sums of momenta cancel in their squares, so lines keep the arrays' type until they are used. */
static Wave expand_line(const Expansion *expansion, const Step *step, int number) {
  const Type before = use_array_type(expansion);
  for (int half = 0; half < halves(expansion); half++)
    expansion->lines[half][number] = step->kind == STEP_MOMENTUM
                                         ? expand_momentum(expansion, step, half)
                                         : expand_denominator(expansion, step, half);
  use_type(expansion->graph, before);
  Wave line;
  for (int k = 0; k < WAVE_REALS; k++)
    *wave_real(&line, k) = in_current_type(expansion, *wave_real(&expansion->lines[0][number], k),
                                           *wave_real(&expansion->lines[1][number], k));
  return line;
}

static void expand_note(const Expansion *expansion, const Step *step) {
  static const char *const names[] = {
      [RULE_SLASH] = "spinor and vector",   [RULE_BILINEAR] = "vector of two spinors",
      [RULE_CUBIC] = "three-vector vertex", [RULE_QUARTIC] = "four-vector vertex",
      [RULE_CONTRACT] = "product",          [RULE_SCALE] = "product with a scalar",
      [RULE_COPY] = "related current"};
  Text text = {.arena = expansion->notes};
  text_add(&text, "%s, legs", names[step->rule.kind]);
  for (int k = 0; k < step->rule.operands; k++) {
    char digits[MAX_LEGS + 1] = {0};
    const LegList legs = leg_list((unsigned)step->wave[k]);
    for (int i = 0; i < legs.count; i++)
      digits[i] = (char)('1' + legs.leg[i]);
    text_add(&text, " (%s)", digits);
  }
  graph_note(expansion->graph, text.data);
}

static int *count_products(Arena *arena, const Step *steps, int count) {
  int *products = NEW(arena, int, count);
  for (const Step *step = steps; step < steps + count; step++) {
    const int operands = step->kind == STEP_TERM
                             ? step->rule.operands
                             : step->kind == STEP_STORE || step->kind == STEP_MIRROR;
    const bool contracts = step->kind == STEP_TERM && step->rule.kind == RULE_CONTRACT;
    for (int k = 0; k < operands; k++)
      products[step->wave[k]] += contracts ? 1 : MOST_LATE_PRODUCTS + 1;
  }
  return products;
}

/* NULL unless the step's scale is better left to its products. */
static const Scaled *late_operand(const Expansion *expansion, int number) {
  const Scaled *scaled = &expansion->scaled[number];
  return scaled_exists(scaled) && expansion->products[number] <= MOST_LATE_PRODUCTS ? scaled : NULL;
}

static RuleSum *expand_term(const Expansion *expansion, const Step *step, int number) {
  Graph *graph = expansion->graph;
  const Wave *waves = expansion->waves;
  const ColumnUse sign = expansion->uses[step->column[1]];
  Value size =
      step->column[0] == NO_COLUMN ? fraction(graph, step) : argument(expansion, step->column[0]);
  for (int power = 0; power < step->number; power++)
    size = graph_multiply(graph, size, graph_input(graph, OP_STRENGTH, NO_COLUMN, 0));
  const RuleTerm term = {
      .rule = step->rule,
      .operand = {&waves[step->wave[0]], &waves[step->wave[1]], &waves[step->wave[2]]},
      .line = {&waves[step->line[0]], &waves[step->line[1]]},
      .transverse = {step->transverse[0], step->transverse[1]},
      .coefficient = sign.negated ? -size : size,
      .flip = sign.column,
      .carrier = step->carrier};
  RuleSum *sum =
      step->previous == NO_STEP ? NEW(graph->arena, RuleSum, 1) : expansion->sums[step->previous];
  const Scaled *const late[2] = {late_operand(expansion, step->wave[0]),
                                 late_operand(expansion, step->wave[1])};
  if (term.rule.kind == RULE_CONTRACT && (late[0] || late[1]))
    scaled_add_contraction(graph, sum, term, late);
  else
    rule_add(graph, sum, &term);
  if (step->previous == NO_STEP)
    expansion->scaled[number] = scaled_term(graph, &term);
  return sum;
}

static Wave expand_propagator(const Expansion *expansion, const Step *step, int number) {
  graph_note(expansion->graph, "propagator");
  Wave line = expansion->waves[step->line[0]];
  if (step->number)
    line.c[LINE_DENOMINATOR] = complex_real(VALUE_ONE);
  Scaled source = expansion->scaled[step->wave[0]];
  if (!scaled_exists(&source))
    source = (Scaled){complex_real(VALUE_ONE), expansion->waves[step->wave[0]]};
  source.bare = source_in_gauge(expansion->graph, step->gauge, &source.bare, &line);
  const Scaled result = scaled_propagate(expansion->graph, step->rule.spin, &source, &line,
                                         argument(expansion, step->column[0]));
  expansion->scaled[number] = result;
  return wave_scale(expansion->graph, result.scale, &result.bare);
}

static Value expand_weight(const Expansion *expansion, const Step *step) {
  _Static_assert((int)MAX_LATE_LINES <= MAX_OPERANDS, "a step names every late line");
  Complex product = complex_real(VALUE_ONE);
  for (int k = 0; k < MAX_LATE_LINES && step->wave[k] != NO_STEP; k++)
    product = complex_fma(expansion->graph, product,
                          expansion->waves[step->wave[k]].c[LINE_DENOMINATOR], (Complex){0});
  return step->number ? product.im : product.re;
}

static const ColourBlock *block_at(const ColourBlock *root, int path) {
  return path == 1 ? root : block_at(root, path / 2)->child[path % 2];
}

/* One vector has both parts as its halves, and counts as the real part. */
static Complex narrow_amplitude(const Expansion *expansion, Complex z) {
  Graph *graph = expansion->graph;
  if (has_vectors(expansion))
    return complex_real(graph_narrow(graph, z.re, z.im));
  const Value re = graph_narrow(graph, z.re, 0);
  return (Complex){re, graph_narrow(graph, z.im, 0)};
}

static void store_narrowed(const Expansion *expansion, const Step *step) {
  const Complex z = narrow_amplitude(expansion, expansion->waves[step->wave[0]].c[0]);
  graph_store(expansion->graph, graph_pack(expansion->graph, z.re, z.im),
              expansion->uses[step->column[0]].column, 0);
}

/* The step's operand, in the type of the colour sum. */
static Complex amplitude(const Expansion *expansion, const Step *step) {
  const Complex z = expansion->waves[step->wave[0]].c[0];
  const Step *source = &expansion->steps[step->wave[0]];
  if (!dag_narrows_amplitudes(expansion->dag))
    return z;
  if (source->kind != STEP_LOAD)
    return narrow_amplitude(expansion, z);
  const Pattern parts = has_vectors(expansion) ? 1 : source->pattern;
  const Value re = has_bit(parts, 0) ? graph_unpack(expansion->graph, z.re, 0) : 0;
  return (Complex){re, has_bit(parts, 1) ? graph_unpack(expansion->graph, z.re, 1) : 0};
}

static void expand_amplitude(const Expansion *expansion, const Step *step) {
  const Complex z = amplitude(expansion, step);
  expansion->amplitudes[0][step->number] = z.re;
  expansion->amplitudes[1][step->number] = z.im;
}

static Type use_colour_type(const Expansion *expansion) {
  Graph *graph = expansion->graph;
  return use_type(graph, dag_narrows_amplitudes(expansion->dag) ? TYPE_FLOAT : graph->type);
}

static void expand_square(Expansion *expansion, const Step *step) {
  Graph *graph = expansion->graph;
  const Complex z = amplitude(expansion, step);
  const Type before = use_colour_type(expansion);
  colour_sum_add_square(graph, &expansion->colour, fraction(graph, step), z.re);
  colour_sum_add_square(graph, &expansion->colour, fraction(graph, step), z.im);
  use_type(graph, before);
}

/* One half of the colour sum so far. Leaves the graph in the arrays' type, which the sum has. */
static Value colour_total(Expansion *expansion, int half) {
  Graph *graph = expansion->graph;
  const Dag *dag = expansion->dag;
  const bool both_parts = dag_narrows_amplitudes(dag) && has_vectors(expansion);
  const bool narrowed = dag_narrows_amplitudes(dag) || dag->request->narrowed == NARROW_CURRENTS;
  use_type(graph, narrowed ? TYPE_FLOAT : graph->type);
  const Value total = colour_sum_total(graph, &expansion->colour);
  use_array_type(expansion);
  if (!narrowed)
    return total;
  const Value widened = graph_widen(graph, total, half);
  return graph_add(graph, widened, both_parts ? graph_widen(graph, total, 1) : 0);
}

static void expand_breakdown(Expansion *expansion, const Step *step) {
  const Type before = expansion->graph->type;
  for (int half = 0; half < halves(expansion); half++)
    graph_breakdown(expansion->graph, colour_total(expansion, half),
                    expansion->uses[step->column[0]].column, half);
  use_type(expansion->graph, before);
  if (!step->number)
    expansion->colour.closed = 0;
}

static void expand_result(Expansion *expansion, int half) {
  Graph *graph = expansion->graph;
  const Value total = colour_total(expansion, half);
  if (!total)
    return;
  graph_note(graph, "the spinors' norms");
  Value norm = VALUE_ONE;
  for (int k = 0; k < expansion->norms.count; k++)
    norm = graph_multiply(graph, norm, expansion->norms.at[k]);
  const Value result = graph_multiply(graph, total, graph_inverse(graph, norm));
  graph_note(graph, "result");
  graph_result(graph, result, half);
}

static void expand_colour_sum(Expansion *expansion, const Step *step) {
  const Dag *dag = expansion->dag;
  const Type before = use_colour_type(expansion);
  graph_note(expansion->graph, "colour sum");
  for (int part = 0; part < 2; part++) {
    colour_sum_add(expansion->graph, &expansion->colour, block_at(dag->colour, step->number),
                   expansion->amplitudes[part]);
    memset(expansion->amplitudes[part], 0, sizeof(Value) * (size_t)dag->amplitudes.count);
  }
  use_type(expansion->graph, before);
}

static void expand_step(Expansion *expansion, const Step *step, int number) {
  Graph *graph = expansion->graph;
  Wave *waves = expansion->waves;
  switch (step->kind) {
  case STEP_LOAD:
    waves[number] =
        wave_load(graph, step->number ? 1 : step->pattern, expansion->uses[step->column[0]].column);
    break;
  case STEP_STORE:
    if (step->number)
      store_narrowed(expansion, step);
    else
      wave_store(graph, waves[step->wave[0]], step->pattern,
                 expansion->uses[step->column[0]].column);
    break;
  case STEP_EXTERNAL:
    waves[number] = expand_external(expansion, step);
    break;
  case STEP_MOMENTUM:
  case STEP_DENOMINATOR:
    waves[number] = expand_line(expansion, step, number);
    break;
  case STEP_NOTE:
    expand_note(expansion, step);
    break;
  case STEP_TERM:
    expansion->sums[number] = expand_term(expansion, step, number);
    break;
  case STEP_TOTAL:
    if (expansion->sums[step->previous]->waiting.count)
      graph_note(graph, "vectors times their weights");
    waves[number] = rule_total(graph, expansion->sums[step->previous]);
    expansion->scaled[number] = expansion->scaled[step->previous];
    break;
  case STEP_PROPAGATE:
    waves[number] = expand_propagator(expansion, step, number);
    break;
  case STEP_MIRROR:
    waves[number] = spinor_mirror(&waves[step->wave[0]]);
    break;
  case STEP_WEIGHT:
    waves[number].c[0].re = expand_weight(expansion, step);
    break;
  case STEP_AMPLITUDE:
    expand_amplitude(expansion, step);
    break;
  case STEP_COLOUR_SUM:
    expand_colour_sum(expansion, step);
    break;
  case STEP_SQUARE:
    expand_square(expansion, step);
    break;
  case STEP_BREAKDOWN:
    expand_breakdown(expansion, step);
    break;
  }
}

void expand_steps(Graph *graph, Arena *notes, const Dag *dag, const Step *steps, int count,
                  const ColumnUse *uses, bool late_norms) {
  Arena *arena = graph->arena;
  Expansion expansion = {.graph = graph,
                         .notes = notes,
                         .dag = dag,
                         .steps = steps,
                         .uses = uses,
                         .late_norms = late_norms,
                         .waves = NEW(arena, Wave, count),
                         .lines = {NEW(arena, Wave, count), NEW(arena, Wave, count)},
                         .scaled = NEW(arena, Scaled, count),
                         .products = count_products(arena, steps, count),
                         .sums = NEW(arena, RuleSum *, count),
                         .amplitudes = {NEW(arena, Value, dag->amplitudes.count),
                                        NEW(arena, Value, dag->amplitudes.count)}};
  use_type(graph, request_current_type(dag->request));
  for (int number = 0; number < count; number++)
    expand_step(&expansion, &steps[number], number);
  for (int half = 0; half < halves(&expansion); half++)
    expand_result(&expansion, half);
}
