#include "sigmakin/recipe/recipe.h"

#include "sigmakin/amplitude/outputs.h"
#include "sigmakin/instances/scales.h"
#include "sigmakin/recipe/term_order.h"
#include "support/bits.h"

#include <stdlib.h>
#include <string.h>

Recipe recipe_create(Arena *arena, const Instances *instances, const Storage *storage,
                     Table *arguments, bool merges_shapes) {
  return (Recipe){.arena = arena,
                  .instances = instances,
                  .storage = storage,
                  .arguments = arguments,
                  .merges_shapes = merges_shapes,
                  .ordered_terms = NEW(arena, OrderedTerm *, instances->dag->currents.count),
                  .written_in = NEW(arena, int, 2 * instances->count),
                  .step_of = NEW(arena, int, 2 * instances->count)};
}

static const Current *current_of(const Recipe *recipe, int id) {
  return &recipe->instances->dag->currents.at[id];
}

static void begin(Recipe *recipe, LegList order) {
  recipe->steps.count = recipe->kinds.count = recipe->values.count = recipe->outputs.count = 0;
  recipe->serial++;
  for (int k = 0; k < order.count; k++)
    recipe->rank[order.leg[k]] = k;
}

static Step new_step(StepKind kind) {
  return (Step){.kind = kind, .previous = NO_STEP, .column = {NO_COLUMN, NO_COLUMN}};
}

static int add_step(Recipe *recipe, const Step *step) {
  PUSH(recipe->arena, recipe->steps, *step);
  return recipe->steps.count - 1;
}

static int add_column(Recipe *recipe, ColumnKind kind, int value) {
  PUSH(recipe->arena, recipe->kinds, kind);
  PUSH(recipe->arena, recipe->values, value);
  return recipe->values.count - 1;
}

static int add_argument(Recipe *recipe, Factor factor) {
  return add_column(recipe, COLUMN_ARGUMENT,
                    table_intern(recipe->arena, recipe->arguments, &factor, sizeof factor));
}

/* Adds a column for a power of a parameter. Returns NO_COLUMN if the parameter is zero. */
static int add_power(Recipe *recipe, ParameterId parameter, int power) {
  if (parameter == PARAMETER_NONE)
    return NO_COLUMN;
  return add_argument(recipe, factor_with(factor_fraction(1, 1), parameter, power));
}

static bool is_narrowed(const Recipe *recipe, int id) {
  return current_of(recipe, id)->key.kind == CURRENT_AMPLITUDE &&
         dag_narrows_amplitudes(recipe->instances->dag);
}

static int add_load(Recipe *recipe, int place, Pattern pattern, bool narrowed) {
  Step step = new_step(STEP_LOAD);
  step.number = narrowed;
  step.column[0] = add_column(recipe, COLUMN_PLACE, place);
  step.pattern = pattern;
  return add_step(recipe, &step);
}

static bool is_written(const Recipe *recipe, int instance) {
  return recipe->written_in[instance] == recipe->serial;
}

static int remember(Recipe *recipe, int instance, int step) {
  recipe->written_in[instance] = recipe->serial;
  return recipe->step_of[instance] = step;
}

static int add_veto(Recipe *recipe, CurrentKey key, int line) {
  const Dag *dag = recipe->instances->dag;
  const Veto *veto = &dag->request->veto;
  Step step = new_step(STEP_VETO);
  step.previous = line;
  step.column[0] = add_power(recipe, dag->model->parameters[key.mass].magnitude, 1);
  step.column[1] = add_argument(
      recipe, factor_with(factor_fraction(veto->numerator, veto->denominator), key.vetoed - 1, 1));
  return add_step(recipe, &step);
}

/* The width takes the sign of the mass, so that their product is positive, as in the usual
 * propagator. */
static int add_custom_line(Recipe *recipe, CurrentKey key, int line) {
  const Dag *dag = recipe->instances->dag;
  const CustomPropagator *custom = dag_custom_propagator(dag, key.custom);
  for (int k = 0; k < custom->coupling_count; k++) {
    Step coupling = new_step(STEP_COUPLING);
    coupling.number = k;
    coupling.column[0] = add_power(recipe, custom->couplings[k], 1);
    add_step(recipe, &coupling);
  }
  Step step = new_step(STEP_CUSTOM_LINE);
  step.previous = line;
  step.custom = key.custom;
  if (key.width == PARAMETER_NONE)
    return add_step(recipe, &step);
  Factor width = factor_with(factor_fraction(1, 1), key.width, 1);
  if (key.mass != PARAMETER_NONE)
    width = factor_with(factor_with(width, key.mass, 1), dag->model->parameters[key.mass].magnitude,
                        -1);
  step.column[0] = add_power(recipe, key.mass, 2);
  step.column[1] = add_argument(recipe, width);
  return add_step(recipe, &step);
}

/* Whether a task may compute several lines of these legs, as for a photon and a Z. */
static bool recomputes_several_lines(const Recipe *recipe, unsigned legs) {
  const Currents currents = recipe->instances->dag->currents;
  int count = 0;
  for (int id = 0; id < currents.count; id++)
    count += currents.at[id].key.kind == CURRENT_LINE && currents.at[id].key.legs == legs &&
             recipe->storage[id] == STORAGE_RECOMPUTED;
  return count > 1;
}

static int add_denominator(Recipe *recipe, CurrentKey key, int line) {
  const Model *model = recipe->instances->dag->model;
  Step step = new_step(STEP_DENOMINATOR);
  step.previous = line;
  step.column[0] = add_power(recipe, key.mass, 2);
  step.number = recomputes_several_lines(recipe, key.legs);
  if (key.width == PARAMETER_NONE)
    return add_step(recipe, &step);
  const Factor mass = factor_with(factor_fraction(1, 1), model->parameters[key.mass].magnitude, 1);
  step.column[1] = add_argument(recipe, factor_with(mass, key.width, 1));
  return add_step(recipe, &step);
}

static int add_line(Recipe *recipe, CurrentKey key) {
  const Dag *dag = recipe->instances->dag;
  /* By momentum conservation the other legs give the same momentum, so the smaller set is
   * summed. */
  const bool others = 2 * bit_count(key.legs) > dag->leg_count;
  int line = NO_STEP;
  for (int leg = 0; leg < dag->leg_count; leg++)
    if (has_bit(key.legs, leg) != others) {
      Step step = new_step(STEP_MOMENTUM);
      step.previous = line;
      step.column[0] = add_column(recipe, COLUMN_LEG, leg);
      step.column[1] =
          add_column(recipe, COLUMN_SIGN, (leg < dag->request->process.incoming) == others);
      line = add_step(recipe, &step);
    }
  if (bit_count(key.legs) == 1)
    return line;
  line = (key.custom ? add_custom_line : add_denominator)(recipe, key, line);
  return key.vetoed ? add_veto(recipe, key, line) : line;
}

static int add_external(Recipe *recipe, const Current *current, States states) {
  const CurrentKey key = current->key;
  const int leg = lowest_bit(key.legs);
  Step step = new_step(STEP_EXTERNAL);
  step.column[0] = add_column(recipe, COLUMN_LEG, leg);
  step.column[1] = add_power(recipe, key.mass, 1);
  step.rule.spin = current->is_conjugate ? SPIN_ROW : key.spin;
  step.rule.conjugated_rows = current->is_conjugate;
  step.external = (int)recipe->instances->dag->legs[leg].kind;
  step.number = state_of(states, leg);
  const Request *request = recipe->instances->dag->request;
  step.helicities = dag_has_helicity_states(recipe->instances->dag, leg);
  step.outgoing = step.helicities && leg >= request->process.incoming;
  return add_step(recipe, &step);
}

/* Computes all states of an outer leg and picks one by the table, so that all passes have the same
 * steps. */
static int add_chosen_state(Recipe *recipe, const Current *current) {
  const int leg = lowest_bit(current->key.legs);
  int chosen = add_external(recipe, current, 0);
  for (int state = 1; state < dag_all_states(recipe->instances->dag, current->key.legs); state++) {
    Step step = new_step(STEP_CHOOSE);
    step.wave[0] = chosen;
    step.wave[1] = add_external(recipe, current, states_with(0, leg, state));
    step.column[0] =
        add_argument(recipe, factor_fraction(state == state_of(recipe->pass, leg) ? -1 : 1, 1));
    chosen = add_step(recipe, &step);
  }
  return chosen;
}

/* The functions from here to compute() call each other, one level for each recomputed current. */
/* Adds the steps that compute current `id` for all states of the legs in `tile`, and that store it
 * unless it is a recomputed one. */
static void compute(Recipe *recipe, int id, unsigned tile, States states);

/* Returns the step that has an instance's value. If the recipe has none yet, this adds a load, a
 * mirror image, or the steps that recompute the instance. */
static int fetch(Recipe *recipe, int id, States states) {
  const int instance = instance_of(recipe->instances, id, states);
  if (is_written(recipe, instance))
    return recipe->step_of[instance];
  const States source = source_states(recipe->instances, id, states);
  if (source != states) {
    Step step = new_step(STEP_MIRROR);
    step.wave[0] = fetch(recipe, id, source);
    return remember(recipe, instance, add_step(recipe, &step));
  }
  if (recipe->storage[id] != STORAGE_RECOMPUTED)
    return remember(recipe, instance,
                    add_load(recipe, 2 * instance, recipe->instances->pattern[instance],
                             is_narrowed(recipe, id)));
  compute(recipe, id, 0, states);
  return recipe->step_of[instance];
}

/* Loads a stored right-handed spinor into the components of a left-handed one. */
static int fetch_raised(Recipe *recipe, int id, States states) {
  const int instance = instance_of(recipe->instances, id, states);
  const int raised = recipe->instances->count + instance;
  if (is_written(recipe, raised))
    return recipe->step_of[raised];
  return remember(recipe, raised,
                  add_load(recipe, 2 * instance, recipe->instances->pattern[instance] >> 4, false));
}

/* Estimates how many reals of operand `k` the whole tile reads. */
static int tile_reals(const Recipe *recipe, const OrderedTerm *ordered, int k, unsigned tile) {
  const Current *current = current_of(recipe, ordered->term.operand[k]);
  const Dag *dag = recipe->instances->dag;
  const int reals =
      recipe->merges_shapes ? bit_count(ordered->forms[k].pattern) : current_reals(dag, current);
  return reals * states_count(dag, current->key.legs & tile);
}

static void set_coefficient(Recipe *recipe, Step *step, Factor size) {
  const Dag *dag = recipe->instances->dag;
  const bool is_fraction = factor_is_fraction(&size) && !recipe->merges_shapes;
  if (request_takes(dag->request, INPUT_ALPHA_S))
    step->number = model_strong_power(dag->model, &size);
  step->numerator = is_fraction ? size.numerator : 0;
  step->denominator = is_fraction ? size.denominator : 0;
  step->column[0] = is_fraction ? NO_COLUMN : add_argument(recipe, size);
}

static Step term_step(Recipe *recipe, const OrderedTerm *ordered, unsigned tile) {
  const Term *term = &ordered->term;
  Step step = new_step(STEP_TERM);
  step.rule = term->rule;
  step.rule.operands += term->late.count > 0;
  step.column[1] = add_column(recipe, COLUMN_SIGN, term->factor.numerator < 0);
  step.carrier = term->rule.operands > 1 &&
                 tile_reals(recipe, ordered, 1, tile) <= tile_reals(recipe, ordered, 0, tile);
  for (int k = 0; k < 2 && rule_has_momenta(term->rule); k++)
    step.transverse[k] = current_of(recipe, term->operand[k])->transverse;
  return step;
}

/* Whether the instance is needed, and the recipe does not have it yet. */
static bool is_due(const Recipe *recipe, int instance) {
  return recipe->instances->pattern[instance] && !is_written(recipe, instance);
}

/* Adds the step for the real (`part` 0) or imaginary (1) part of the product of a term's late
 * denominators; see amplitude/mirror.h. The lines are sorted by the ranks of their legs. */
static int add_weight(Recipe *recipe, const LateLines *late, int part) {
  Step step = new_step(STEP_WEIGHT);
  step.number = part;
  for (int place = 0; place < MAX_LATE_LINES; place++) {
    step.wave[place] = NO_STEP;
    for (int k = 0; k < late->count; k++) {
      const int ranks = term_order_ranks(recipe, current_of(recipe, late->line[k])->key.legs);
      int lower = 0;
      for (int i = 0; i < late->count; i++)
        lower += term_order_ranks(recipe, current_of(recipe, late->line[i])->key.legs) < ranks;
      if (lower == place)
        step.wave[place] = fetch(recipe, late->line[k], 0);
    }
  }
  return add_step(recipe, &step);
}

/* Adds one term to every instance of the tile. Going term by term means that one term's operands
 * are dead before the next term's are loaded. The states of the smaller operand change fastest, so
 * that its instances stay in registers while those of the larger one are each read once. */
static void add_term(Recipe *recipe, int id, const OrderedTerm *ordered, unsigned tile,
                     States states) {
  const Dag *dag = recipe->instances->dag;
  const Term *term = &ordered->term;
  if (recipe->merges_shapes && !ordered->states)
    return;
  for (int k = 0; k < term->rule.operands && tile; k++)
    if (recipe->storage[term->operand[k]] == STORAGE_RECOMPUTED)
      compute(recipe, term->operand[k], tile & operand_legs(dag),
              source_states(recipe->instances, term->operand[k], operand_states(dag, states)));
  Step step = term_step(recipe, ordered, tile);
  Step note = new_step(STEP_NOTE);
  note.rule = term->rule;
  if (!recipe->merges_shapes)
    memcpy(note.wave, ordered->ranks, sizeof note.wave);
  bool noted = false;
  Factor size = {0};
  const LegList legs =
      term_order_of_tile(recipe, tile, current_of(recipe, term->operand[step.carrier])->key.legs);
  do {
    const int instance = instance_of(recipe->instances, id, states);
    if (!is_due(recipe, instance) ||
        !term_contributes(recipe->instances, id, instance, ordered->number))
      continue;
    const Factor own = scales_coefficient(recipe->instances, id, term, states);
    if (memcmp(&own, &size, sizeof size) != 0)
      set_coefficient(recipe, &step, size = own);
    for (int k = 0; k < term->rule.operands; k++)
      step.wave[k] = (ordered->is_raised ? fetch_raised : fetch)(recipe, term->operand[k],
                                                                 operand_states(dag, states));
    if (term->late.count)
      step.wave[2] = add_weight(recipe, &term->late, state_of(states, dag->mirror_leg));
    for (int k = 0; k < term->rule.operands && rule_has_momenta(term->rule); k++)
      step.line[k] = fetch(recipe, current_of(recipe, term->operand[k])->line, states);
    if (!noted)
      add_step(recipe, &note);
    noted = true;
    step.previous = recipe->step_of[instance];
    recipe->step_of[instance] = add_step(recipe, &step);
  } while (states_next(recipe->instances->dag, &legs, &states));
}

/* Adds the last steps of an instance, whose terms end in step `sum`, and returns the step that has
 * its value. */
static int finish(Recipe *recipe, const Current *current, int sum, States states) {
  if (current->key.kind == CURRENT_LINE)
    return add_line(recipe, current->key);
  if (current->key.kind == CURRENT_EXTERNAL)
    return recipe->chooses_states && current->key.legs & recipe->instances->dag->outer_legs
               ? add_chosen_state(recipe, current)
               : add_external(recipe, current, states);
  Step total = new_step(STEP_TOTAL);
  total.previous = sum;
  const int source = add_step(recipe, &total);
  if (!current_has_propagator(current))
    return source;
  Step step = new_step(STEP_PROPAGATE);
  step.wave[0] = source;
  step.line[0] = fetch(recipe, current->line, states);
  step.rule.spin = current->key.spin;
  step.gauge = current->key.gauge;
  step.custom = current->key.custom;
  step.helicities = current->key.helicities;
  step.number = recipe->instances->dag->late_widths && current->key.width != PARAMETER_NONE;
  const ParameterId complex_constant = propagator_complex_constant(recipe->instances->dag, current);
  for (int part = 0; part < 2 && complex_constant; part++)
    step.column[part] = add_power(recipe, complex_constant + part, 1);
  if (propagator_has_constant(current) && !complex_constant)
    step.column[0] = add_power(recipe, current->key.mass, spin_is_fermion(step.rule.spin) ? 1 : -2);
  return add_step(recipe, &step);
}

static void add_store(Recipe *recipe, int instance, bool narrowed) {
  Step step = new_step(STEP_STORE);
  step.number = narrowed;
  step.wave[0] = recipe->step_of[instance];
  step.column[0] = add_column(recipe, COLUMN_PLACE, 2 * instance);
  step.pattern = recipe->instances->pattern[instance];
  PUSH(recipe->arena, recipe->outputs, step.column[0]);
  add_step(recipe, &step);
}

static void compute(Recipe *recipe, int id, unsigned tile, States states) {
  const Dag *dag = recipe->instances->dag;
  const Current *current = current_of(recipe, id);
  tile &= current_state_legs(current);
  const LegList legs = term_order_of_tile(recipe, tile, 0);
  bool any = false;
  do {
    const int instance = instance_of(recipe->instances, id, states);
    if (is_due(recipe, instance)) {
      recipe->step_of[instance] = NO_STEP;
      any = true;
    }
  } while (states_next(dag, &legs, &states));
  if (!any)
    return;
  const OrderedTerm *ordered = term_order_find(recipe, id, tile, states);
  for (int t = 0; t < current->term_count; t++)
    add_term(recipe, id, &ordered[t], tile, states);
  do {
    const int instance = instance_of(recipe->instances, id, states);
    if (!is_due(recipe, instance))
      continue;
    remember(recipe, instance, finish(recipe, current, recipe->step_of[instance], states));
    if (recipe->storage[id] != STORAGE_RECOMPUTED && !current->is_inner)
      add_store(recipe, instance, is_narrowed(recipe, id));
  } while (states_next(dag, &legs, &states));
}

bool recipe_for_tile(Recipe *recipe, int current, unsigned tile, States states) {
  const Current *root = current_of(recipe, current);
  begin(recipe, leg_list_in_order(root->order, current_state_legs(root)));
  for (int id = current - root->before; id <= current + root->after; id++)
    compute(recipe, id, tile, states);
  return recipe->outputs.count > 0;
}

static void add_plain_store(Recipe *recipe, int wave, int instance, Pattern pattern) {
  Step step = new_step(STEP_STORE);
  step.wave[0] = wave;
  step.column[0] = add_column(recipe, COLUMN_PLACE, 2 * instance);
  step.pattern = pattern;
  add_step(recipe, &step);
}

void recipe_for_spares(Recipe *recipe, int current) {
  const Instances *instances = recipe->instances;
  const CurrentKey key = current_of(recipe, current)->key;
  const int leg = lowest_bit(key.legs);
  begin(recipe, leg_list(0));
  for (int state = 0; state < dag_all_states(instances->dag, key.legs); state++)
    add_plain_store(
        recipe, add_external(recipe, current_of(recipe, current), states_with(0, leg, state)),
        spare_instance(instances, leg, state), instances->pattern[instances->first[current]]);
}

void recipe_for_switch(Recipe *recipe, int current, int state) {
  const Instances *instances = recipe->instances;
  const int own = instances->first[current];
  const int spare =
      spare_instance(instances, lowest_bit(current_of(recipe, current)->key.legs), state);
  begin(recipe, leg_list(0));
  add_plain_store(recipe, add_load(recipe, 2 * spare, instances->pattern[own], false), own,
                  instances->pattern[own]);
}

static void add_numbered(Recipe *recipe, StepKind kind, int number, int wave) {
  Step step = new_step(kind);
  step.number = number;
  step.wave[0] = wave;
  add_step(recipe, &step);
}

static bool add_part_of_colour_sum(Recipe *recipe, int path, int part, States states) {
  const Instances *instances = recipe->instances;
  for (int k = 0; k < instances->dag->amplitudes.count; k++) {
    const int instance = instance_of(instances, instances->dag->amplitudes.at[k], states);
    const Pattern pattern = instances->pattern[instance];
    if (has_bit(pattern, part))
      add_numbered(recipe, STEP_AMPLITUDE, k,
                   add_load(recipe, 2 * instance + (part && has_bit(pattern, 0)), 1, false));
  }
  add_numbered(recipe, STEP_COLOUR_SUM, path, 0);
  return recipe->steps.count > 1;
}

bool recipe_for_colour(Recipe *recipe, int path, int part, States states) {
  begin(recipe, leg_list(0));
  return add_part_of_colour_sum(recipe, path, part, states);
}

static bool is_zero(const Recipe *recipe, int current, States states) {
  return !recipe->instances->pattern[instance_of(recipe->instances, current, states)];
}

static void add_colour_sum(Recipe *recipe, int path, States states) {
  const Integers amplitudes = recipe->instances->dag->amplitudes;
  for (int k = 0; k < amplitudes.count; k++)
    if (!is_zero(recipe, amplitudes.at[k], states))
      add_numbered(recipe, STEP_AMPLITUDE, k, fetch(recipe, amplitudes.at[k], states));
  add_numbered(recipe, STEP_COLOUR_SUM, path, 0);
}

void recipe_for_colours(Recipe *recipe, int path, const States *states, int count) {
  begin(recipe, leg_list(0));
  for (int s = 0; s < count; s++)
    add_colour_sum(recipe, path, states[s]);
}

static void add_to_breakdown(Recipe *recipe, int entry, bool part_of_result) {
  Step step = new_step(STEP_BREAKDOWN);
  step.column[0] = add_column(recipe, COLUMN_BREAKDOWN, entry);
  step.number = part_of_result;
  add_step(recipe, &step);
}

bool recipe_for_helicity(Recipe *recipe, int path, int part, States states) {
  begin(recipe, leg_list(0));
  if (part == BOTH_PARTS)
    add_colour_sum(recipe, path, states);
  else if (!add_part_of_colour_sum(recipe, path, part, states))
    return false;
  add_to_breakdown(recipe, breakdown_of_states(recipe->instances->dag, states), true);
  return true;
}

void recipe_for_flow(Recipe *recipe, int flow, StatesList states) {
  const Dag *dag = recipe->instances->dag;
  const BasisFlow *structure = &dag->flows.at[flow];
  const int amplitude = dag->amplitudes.at[structure->amplitude];
  const Factor relative = dag_has_diagrams(dag)
                              ? structure->ratio
                              : factor_divide(structure->ratio, dag->flows.at[0].ratio);
  begin(recipe, leg_list(0));
  Step step = new_step(STEP_SQUARE);
  step.numerator = abs(relative.numerator);
  step.denominator = relative.denominator;
  for (int s = 0; s < states.count; s++)
    if (!is_zero(recipe, amplitude, states.at[s])) {
      step.wave[0] = fetch(recipe, amplitude, states.at[s]);
      add_step(recipe, &step);
    }
  add_to_breakdown(recipe, breakdown_of_flow(dag, flow), false);
}

void recipe_for_process(Recipe *recipe, const LegList *legs) {
  const Dag *dag = recipe->instances->dag;
  begin(recipe, leg_list((1U << dag->leg_count) - 1));
  States states = 0;
  do {
    if (states_contribute(recipe->instances, states))
      add_colour_sum(recipe, 1, states);
  } while (states_next(dag, legs, &states));
}

/* An amplitude's sum so far is kept in `step_of`, as in compute(). */
void recipe_for_cuts(Recipe *recipe, Cuts cuts) {
  const Instances *instances = recipe->instances;
  const Dag *dag = instances->dag;
  begin(recipe, leg_list((1U << dag->leg_count) - 1));
  for (const Cut *cut = cuts.at; cut < cuts.at + cuts.count; cut++)
    recipe->step_of[instance_of(instances, cut->amplitude, cut->states)] = NO_STEP;
  for (const Cut *cut = cuts.at; cut < cuts.at + cuts.count; cut++) {
    const OrderedTerm *ordered = term_order_find(recipe, cut->amplitude, 0, cut->states);
    for (int t = 0; t < current_of(recipe, cut->amplitude)->term_count; t++)
      if (cut_legs(dag, &ordered[t].term) == cut->legs)
        add_term(recipe, cut->amplitude, &ordered[t], 0, cut->states);
    for (int k = 0; k < dag->amplitudes.count && cut->is_last; k++) {
      const int id = dag->amplitudes.at[k], instance = instance_of(instances, id, cut->states);
      if (is_due(recipe, instance))
        remember(recipe, instance,
                 finish(recipe, current_of(recipe, id), recipe->step_of[instance], cut->states));
    }
    if (cut->is_last)
      add_colour_sum(recipe, 1, cut->states);
  }
}
