/* Writes the steps that compute currents. */
#include "sigmakin/recipe/recipe.h"

#include "sigmakin/instances/scales.h"
#include "sigmakin/recipe/lines.h"
#include "sigmakin/recipe/steps.h"
#include "sigmakin/recipe/term_order.h"
#include "support/bits.h"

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

static bool is_narrowed(const Recipe *recipe, int id) {
  return current_of(recipe, id)->key.kind == CURRENT_AMPLITUDE &&
         dag_narrows_amplitudes(recipe->instances->dag);
}

static bool is_written(const Recipe *recipe, int instance) {
  return recipe->written_in[instance] == recipe->serial;
}

static int remember(Recipe *recipe, int instance, int step) {
  recipe->written_in[instance] = recipe->serial;
  return recipe->step_of[instance] = step;
}

static int add_external(Recipe *recipe, const Current *current, States states) {
  const CurrentKey key = current->key;
  const int leg = lowest_bit(key.legs);
  Step step = step_create(STEP_EXTERNAL);
  step.column[0] = recipe_add_column(recipe, COLUMN_LEG, leg);
  step.column[1] = recipe_add_power(recipe, key.mass, 1);
  step.rule.spin = current->is_conjugate ? SPIN_ROW : key.spin;
  step.rule.conjugated_rows = current->is_conjugate;
  step.external = (int)recipe->instances->dag->legs[leg].kind;
  step.number = state_of(states, leg);
  const Request *request = recipe->instances->dag->request;
  step.helicities = dag_has_helicity_states(recipe->instances->dag, leg);
  step.outgoing = step.helicities && leg >= request->process.incoming;
  return recipe_add_step(recipe, &step);
}

/* Computes all states of an outer leg and picks one by the table, so that all passes have the same
 * steps. */
static int add_chosen_state(Recipe *recipe, const Current *current) {
  const int leg = lowest_bit(current->key.legs);
  int chosen = add_external(recipe, current, 0);
  for (int state = 1; state < dag_all_states(recipe->instances->dag, current->key.legs); state++) {
    Step step = step_create(STEP_CHOOSE);
    step.wave[0] = chosen;
    step.wave[1] = add_external(recipe, current, states_with(0, leg, state));
    step.column[0] = recipe_add_argument(
        recipe, factor_fraction(state == state_of(recipe->pass, leg) ? -1 : 1, 1));
    chosen = recipe_add_step(recipe, &step);
  }
  return chosen;
}

/* The functions from here to compute() call each other, one level for each recomputed current. */
/* Adds the steps that compute current `id` for all states of the legs in `tile`, and that store it
 * unless it is a recomputed one. */
static void compute(Recipe *recipe, int id, unsigned tile, States states);

int recipe_fetch(Recipe *recipe, int id, States states) {
  const int instance = instance_of(recipe->instances, id, states);
  if (is_written(recipe, instance))
    return recipe->step_of[instance];
  const States source = source_states(recipe->instances, id, states);
  if (source != states) {
    Step step = step_create(STEP_MIRROR);
    step.wave[0] = recipe_fetch(recipe, id, source);
    return remember(recipe, instance, recipe_add_step(recipe, &step));
  }
  if (recipe->storage[id] != STORAGE_RECOMPUTED)
    return remember(recipe, instance,
                    recipe_add_load(recipe, 2 * instance, recipe->instances->pattern[instance],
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
  return remember(
      recipe, raised,
      recipe_add_load(recipe, 2 * instance, recipe->instances->pattern[instance] >> 4, false));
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
  step->column[0] = is_fraction ? NO_COLUMN : recipe_add_argument(recipe, size);
}

static Step term_step(Recipe *recipe, const OrderedTerm *ordered, unsigned tile) {
  const Term *term = &ordered->term;
  Step step = step_create(STEP_TERM);
  step.rule = term->rule;
  step.rule.operands += term->late.count > 0;
  step.column[1] = recipe_add_column(recipe, COLUMN_SIGN, term->factor.numerator < 0);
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
  Step step = step_create(STEP_WEIGHT);
  step.number = part;
  for (int place = 0; place < MAX_LATE_LINES; place++) {
    step.wave[place] = NO_STEP;
    for (int k = 0; k < late->count; k++) {
      const int ranks = term_order_ranks(recipe, current_of(recipe, late->line[k])->key.legs);
      int lower = 0;
      for (int i = 0; i < late->count; i++)
        lower += term_order_ranks(recipe, current_of(recipe, late->line[i])->key.legs) < ranks;
      if (lower == place)
        step.wave[place] = recipe_fetch(recipe, late->line[k], 0);
    }
  }
  return recipe_add_step(recipe, &step);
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
  Step note = step_create(STEP_NOTE);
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
      step.wave[k] = (ordered->is_raised ? fetch_raised : recipe_fetch)(
          recipe, term->operand[k], operand_states(dag, states));
    if (term->late.count)
      step.wave[2] = add_weight(recipe, &term->late, state_of(states, dag->mirror_leg));
    for (int k = 0; k < term->rule.operands && rule_has_momenta(term->rule); k++)
      step.line[k] = recipe_fetch(recipe, current_of(recipe, term->operand[k])->line, states);
    if (!noted)
      recipe_add_step(recipe, &note);
    noted = true;
    step.previous = recipe->step_of[instance];
    recipe->step_of[instance] = recipe_add_step(recipe, &step);
  } while (states_next(recipe->instances->dag, &legs, &states));
}

/* Adds the last steps of an instance, whose terms end in step `sum`, and returns the step that has
 * its value. */
static int finish(Recipe *recipe, const Current *current, int sum, States states) {
  if (current->key.kind == CURRENT_LINE)
    return recipe_add_line(recipe, current->key);
  if (current->key.kind == CURRENT_EXTERNAL)
    return recipe->chooses_states && current->key.legs & recipe->instances->dag->outer_legs
               ? add_chosen_state(recipe, current)
               : add_external(recipe, current, states);
  Step total = step_create(STEP_TOTAL);
  total.previous = sum;
  const int source = recipe_add_step(recipe, &total);
  if (!current_has_propagator(current))
    return source;
  Step step = step_create(STEP_PROPAGATE);
  step.wave[0] = source;
  step.line[0] = recipe_fetch(recipe, current->line, states);
  step.rule.spin = current->key.spin;
  step.gauge = current->key.gauge;
  step.custom = current->key.custom;
  step.helicities = current->key.helicities;
  step.number = recipe->instances->dag->late_widths && current->key.width != PARAMETER_NONE;
  const ParameterId complex_constant = propagator_complex_constant(recipe->instances->dag, current);
  for (int part = 0; part < 2 && complex_constant; part++)
    step.column[part] = recipe_add_power(recipe, complex_constant + part, 1);
  if (propagator_has_constant(current) && !complex_constant)
    step.column[0] =
        recipe_add_power(recipe, current->key.mass, spin_is_fermion(step.rule.spin) ? 1 : -2);
  return recipe_add_step(recipe, &step);
}

static void add_store(Recipe *recipe, int instance, bool narrowed) {
  Step step = step_create(STEP_STORE);
  step.number = narrowed;
  step.wave[0] = recipe->step_of[instance];
  step.column[0] = recipe_add_column(recipe, COLUMN_PLACE, 2 * instance);
  step.pattern = recipe->instances->pattern[instance];
  PUSH(recipe->arena, recipe->outputs, step.column[0]);
  recipe_add_step(recipe, &step);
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
  recipe_begin(recipe, leg_list_in_order(root->order, current_state_legs(root)));
  for (int id = current - root->before; id <= current + root->after; id++)
    compute(recipe, id, tile, states);
  return recipe->outputs.count > 0;
}

static void add_plain_store(Recipe *recipe, int wave, int instance, Pattern pattern) {
  Step step = step_create(STEP_STORE);
  step.wave[0] = wave;
  step.column[0] = recipe_add_column(recipe, COLUMN_PLACE, 2 * instance);
  step.pattern = pattern;
  recipe_add_step(recipe, &step);
}

void recipe_for_spares(Recipe *recipe, int current) {
  const Instances *instances = recipe->instances;
  const CurrentKey key = current_of(recipe, current)->key;
  const int leg = lowest_bit(key.legs);
  recipe_begin(recipe, leg_list(0));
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
  recipe_begin(recipe, leg_list(0));
  add_plain_store(recipe, recipe_add_load(recipe, 2 * spare, instances->pattern[own], false), own,
                  instances->pattern[own]);
}

/* An amplitude's sum so far is kept in `step_of`, as in compute(). */
void recipe_add_cut(Recipe *recipe, const Cut *cut) {
  const Instances *instances = recipe->instances;
  const Dag *dag = instances->dag;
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
}
