/* The recipes that turn partial amplitudes into |M|^2 and its breakdown. */
#include "sigmakin/recipe/recipe.h"

#include "sigmakin/amplitude/outputs.h"
#include "sigmakin/recipe/steps.h"
#include "support/bits.h"

#include <stdlib.h>

static void add_numbered(Recipe *recipe, StepKind kind, int number, int wave) {
  Step step = step_create(kind);
  step.number = number;
  step.wave[0] = wave;
  recipe_add_step(recipe, &step);
}

static bool add_part_of_colour_sum(Recipe *recipe, int path, int part, States states) {
  const Instances *instances = recipe->instances;
  for (int k = 0; k < instances->dag->amplitudes.count; k++) {
    const int instance = instance_of(instances, instances->dag->amplitudes.at[k], states);
    const Pattern pattern = instances->pattern[instance];
    if (has_bit(pattern, part))
      add_numbered(recipe, STEP_AMPLITUDE, k,
                   recipe_add_load(recipe, 2 * instance + (part && has_bit(pattern, 0)), 1, false));
  }
  add_numbered(recipe, STEP_COLOUR_SUM, path, 0);
  return recipe->steps.count > 1;
}

bool recipe_for_colour(Recipe *recipe, int path, int part, States states) {
  recipe_begin(recipe, leg_list(0));
  return add_part_of_colour_sum(recipe, path, part, states);
}

static bool is_zero(const Recipe *recipe, int current, States states) {
  return !recipe->instances->pattern[instance_of(recipe->instances, current, states)];
}

static void add_colour_sum(Recipe *recipe, int path, States states) {
  const Integers amplitudes = recipe->instances->dag->amplitudes;
  for (int k = 0; k < amplitudes.count; k++)
    if (!is_zero(recipe, amplitudes.at[k], states))
      add_numbered(recipe, STEP_AMPLITUDE, k, recipe_fetch(recipe, amplitudes.at[k], states));
  add_numbered(recipe, STEP_COLOUR_SUM, path, 0);
}

void recipe_for_colours(Recipe *recipe, int path, const States *states, int count) {
  recipe_begin(recipe, leg_list(0));
  for (int s = 0; s < count; s++)
    add_colour_sum(recipe, path, states[s]);
}

static void add_to_breakdown(Recipe *recipe, int entry, bool part_of_result) {
  Step step = step_create(STEP_BREAKDOWN);
  step.column[0] = recipe_add_column(recipe, COLUMN_BREAKDOWN, entry);
  step.number = part_of_result;
  recipe_add_step(recipe, &step);
}

bool recipe_for_helicity(Recipe *recipe, int path, int part, States states) {
  recipe_begin(recipe, leg_list(0));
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
  recipe_begin(recipe, leg_list(0));
  Step step = step_create(STEP_SQUARE);
  step.numerator = abs(relative.numerator);
  step.denominator = relative.denominator;
  for (int s = 0; s < states.count; s++)
    if (!is_zero(recipe, amplitude, states.at[s])) {
      step.wave[0] = recipe_fetch(recipe, amplitude, states.at[s]);
      recipe_add_step(recipe, &step);
    }
  add_to_breakdown(recipe, breakdown_of_flow(dag, flow), false);
}

void recipe_for_process(Recipe *recipe, const LegList *legs) {
  const Dag *dag = recipe->instances->dag;
  recipe_begin(recipe, leg_list((1U << dag->leg_count) - 1));
  States states = 0;
  do {
    if (states_contribute(recipe->instances, states))
      add_colour_sum(recipe, 1, states);
  } while (states_next(dag, legs, &states));
}

void recipe_for_cuts(Recipe *recipe, Cuts cuts) {
  const Instances *instances = recipe->instances;
  const Dag *dag = instances->dag;
  recipe_begin(recipe, leg_list((1U << dag->leg_count) - 1));
  for (const Cut *cut = cuts.at; cut < cuts.at + cuts.count; cut++)
    recipe->step_of[instance_of(instances, cut->amplitude, cut->states)] = NO_STEP;
  for (const Cut *cut = cuts.at; cut < cuts.at + cuts.count; cut++) {
    recipe_add_cut(recipe, cut);
    if (cut->is_last)
      add_colour_sum(recipe, 1, cut->states);
  }
}
