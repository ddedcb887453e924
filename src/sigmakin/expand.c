#include "sigmakin/expand.h"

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
  const Plan *plan;
  const ColumnUse *uses;
  bool late_norms;
  Wave *waves;    /* of each step */
  Scaled *scaled; /* the same, where it has that form */
  int *products;  /* of each step: its uses in contractions; too many if it has another use */
  RuleSum **sums; /* of each term's step */
  Value *amplitudes[2];
  ColourSum colour;
  Integers norms; /* the distinct squared norms that the result is still to be divided by */
} Expansion;

static Value argument(const Expansion *expansion, int column) {
  if (column == NO_COLUMN)
    return 0;
  return graph_input(expansion->graph, OP_ARGUMENT, expansion->uses[column].column, 0);
}

static Value fraction(Graph *graph, const Step *step) {
  return graph_constant(graph, (long double)step->numerator / step->denominator);
}

static Value momentum(const Expansion *expansion, const Step *step, int mu) {
  return graph_input(expansion->graph, OP_MOMENTUM, expansion->uses[step->column[0]].column, mu);
}

static Wave expand_external(Expansion *expansion, const Step *step) {
  Graph *graph = expansion->graph;
  graph_note(graph, "external wavefunction");
  Value p[4];
  for (int mu = 0; mu < 4; mu++)
    p[mu] = momentum(expansion, step, mu);
  const External external =
      plan_external(expansion->plan, graph, (ExternalKind)step->external, step->rule.spin,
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

static Wave expand_momentum(const Expansion *expansion, const Step *step) {
  Graph *graph = expansion->graph;
  Wave line = {0};
  if (step->previous == NO_STEP)
    graph_note(graph, "momentum of a line");
  else
    line = expansion->waves[step->previous];
  const ColumnUse sign = expansion->uses[step->column[1]];
  for (int mu = 0; mu < 4; mu++) {
    const Value p = graph_flip(graph, momentum(expansion, step, mu), sign.column);
    *wave_real(&line, mu) = graph_add(graph, *wave_real(&line, mu), sign.negated ? -p : p);
  }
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

static void expand_colour_sum(Expansion *expansion, const Step *step) {
  const Plan *plan = expansion->plan;
  graph_note(expansion->graph, "colour sum");
  for (int part = 0; part < 2; part++) {
    colour_sum_add(expansion->graph, &expansion->colour, block_at(plan->colour, step->number),
                   expansion->amplitudes[part]);
    memset(expansion->amplitudes[part], 0, sizeof(Value) * (size_t)plan->amplitudes.count);
  }
}

static void expand_step(Expansion *expansion, const Step *step, int number) {
  Graph *graph = expansion->graph;
  Wave *waves = expansion->waves;
  switch (step->kind) {
  case STEP_LOAD:
    waves[number] = wave_load(graph, step->pattern, expansion->uses[step->column[0]].column);
    break;
  case STEP_STORE:
    wave_store(graph, waves[step->wave[0]], step->pattern, expansion->uses[step->column[0]].column);
    break;
  case STEP_EXTERNAL:
    waves[number] = expand_external(expansion, step);
    break;
  case STEP_MOMENTUM:
    waves[number] = expand_momentum(expansion, step);
    break;
  case STEP_DENOMINATOR:
    graph_note(graph, "denominator");
    waves[number] =
        line_with_denominator(graph, &waves[step->previous], argument(expansion, step->column[0]),
                              argument(expansion, step->column[1]));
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
    expansion->amplitudes[0][step->number] = waves[step->wave[0]].c[0].re;
    expansion->amplitudes[1][step->number] = waves[step->wave[0]].c[0].im;
    break;
  case STEP_COLOUR_SUM:
    expand_colour_sum(expansion, step);
    break;
  case STEP_SQUARE:
    colour_sum_add_square(graph, &expansion->colour, fraction(graph, step),
                          waves[step->wave[0]].c[0].re);
    colour_sum_add_square(graph, &expansion->colour, fraction(graph, step),
                          waves[step->wave[0]].c[0].im);
    break;
  case STEP_DETAIL:
    graph_detail(graph, colour_sum_total(graph, &expansion->colour),
                 expansion->uses[step->column[0]].column);
    if (!step->number)
      expansion->colour.closed = 0;
    break;
  }
}

void expand_steps(Graph *graph, Arena *notes, const Plan *plan, const Step *steps, int count,
                  const ColumnUse *uses, bool late_norms) {
  Arena *arena = graph->arena;
  Expansion expansion = {.graph = graph,
                         .notes = notes,
                         .plan = plan,
                         .uses = uses,
                         .late_norms = late_norms,
                         .waves = NEW(arena, Wave, count),
                         .scaled = NEW(arena, Scaled, count),
                         .products = count_products(arena, steps, count),
                         .sums = NEW(arena, RuleSum *, count),
                         .amplitudes = {NEW(arena, Value, plan->amplitudes.count),
                                        NEW(arena, Value, plan->amplitudes.count)}};
  for (int number = 0; number < count; number++)
    expand_step(&expansion, &steps[number], number);
  const Value total = colour_sum_total(graph, &expansion.colour);
  if (!total)
    return;
  graph_note(graph, "the spinors' norms");
  Value norm = VALUE_ONE;
  for (int k = 0; k < expansion.norms.count; k++)
    norm = graph_multiply(graph, norm, expansion.norms.at[k]);
  const Value result = graph_multiply(graph, total, graph_inverse(graph, norm));
  graph_note(graph, "result");
  graph_result(graph, result);
}
