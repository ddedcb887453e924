/* What the files that write recipes share. A function that adds a step or a column returns its
 * number. */
#ifndef SIGMAKIN_SIGMAKIN_RECIPE_STEPS_H
#define SIGMAKIN_SIGMAKIN_RECIPE_STEPS_H

#include "sigmakin/recipe/recipe.h"

static inline void recipe_begin(Recipe *recipe, LegList order) {
  recipe->steps.count = recipe->kinds.count = recipe->values.count = recipe->outputs.count = 0;
  recipe->serial++;
  for (int k = 0; k < order.count; k++)
    recipe->rank[order.leg[k]] = k;
}

static inline Step step_create(StepKind kind) {
  return (Step){.kind = kind, .previous = NO_STEP, .column = {NO_COLUMN, NO_COLUMN}};
}

static inline int recipe_add_step(Recipe *recipe, const Step *step) {
  PUSH(recipe->arena, recipe->steps, *step);
  return recipe->steps.count - 1;
}

static inline int recipe_add_column(Recipe *recipe, ColumnKind kind, int value) {
  PUSH(recipe->arena, recipe->kinds, kind);
  PUSH(recipe->arena, recipe->values, value);
  return recipe->values.count - 1;
}

static inline int recipe_add_argument(Recipe *recipe, Factor factor) {
  return recipe_add_column(recipe, COLUMN_ARGUMENT,
                           table_intern(recipe->arena, recipe->arguments, &factor, sizeof factor));
}

/* Adds a column for a power of a parameter. Returns NO_COLUMN if the parameter is zero. */
static inline int recipe_add_power(Recipe *recipe, ParameterId parameter, int power) {
  if (parameter == PARAMETER_NONE)
    return NO_COLUMN;
  return recipe_add_argument(recipe, factor_with(factor_fraction(1, 1), parameter, power));
}

static inline int recipe_add_load(Recipe *recipe, int place, Pattern pattern, bool narrowed) {
  Step step = step_create(STEP_LOAD);
  step.number = narrowed;
  step.column[0] = recipe_add_column(recipe, COLUMN_PLACE, place);
  step.pattern = pattern;
  return recipe_add_step(recipe, &step);
}

/* Returns the step that has an instance's value. If the recipe has none yet, this adds a load, a
 * mirror image, or the steps that recompute the instance. */
int recipe_fetch(Recipe *recipe, int id, States states);

/* Adds the cut's terms to its amplitude, and ends all amplitudes of its states if it is their last.
 */
void recipe_add_cut(Recipe *recipe, const Cut *cut);

#endif
