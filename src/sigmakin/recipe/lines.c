#include "sigmakin/recipe/lines.h"

#include "sigmakin/recipe/steps.h"
#include "support/bits.h"

static int add_veto(Recipe *recipe, CurrentKey key, int line) {
  const Dag *dag = recipe->instances->dag;
  const Veto *veto = &dag->request->veto;
  Step step = step_create(STEP_VETO);
  step.previous = line;
  step.column[0] = recipe_add_power(recipe, dag->model->parameters[key.mass].magnitude, 1);
  step.column[1] = recipe_add_argument(
      recipe, factor_with(factor_fraction(veto->numerator, veto->denominator), key.vetoed - 1, 1));
  return recipe_add_step(recipe, &step);
}

/* The width takes the sign of the mass, so that their product is positive, as in the usual
 * propagator. */
static int add_custom_line(Recipe *recipe, CurrentKey key, int line) {
  const Dag *dag = recipe->instances->dag;
  const CustomPropagator *custom = dag_custom_propagator(dag, key.custom);
  for (int k = 0; k < custom->coupling_count; k++) {
    Step coupling = step_create(STEP_COUPLING);
    coupling.number = k;
    coupling.column[0] = recipe_add_power(recipe, custom->couplings[k], 1);
    recipe_add_step(recipe, &coupling);
  }
  Step step = step_create(STEP_CUSTOM_LINE);
  step.previous = line;
  step.custom = key.custom;
  if (key.width == PARAMETER_NONE)
    return recipe_add_step(recipe, &step);
  Factor width = factor_with(factor_fraction(1, 1), key.width, 1);
  if (key.mass != PARAMETER_NONE)
    width = factor_with(factor_with(width, key.mass, 1), dag->model->parameters[key.mass].magnitude,
                        -1);
  step.column[0] = recipe_add_power(recipe, key.mass, 2);
  step.column[1] = recipe_add_argument(recipe, width);
  return recipe_add_step(recipe, &step);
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
  Step step = step_create(STEP_DENOMINATOR);
  step.previous = line;
  step.column[0] = recipe_add_power(recipe, key.mass, 2);
  step.number = recomputes_several_lines(recipe, key.legs);
  if (key.width == PARAMETER_NONE)
    return recipe_add_step(recipe, &step);
  const Factor mass = factor_with(factor_fraction(1, 1), model->parameters[key.mass].magnitude, 1);
  step.column[1] = recipe_add_argument(recipe, factor_with(mass, key.width, 1));
  return recipe_add_step(recipe, &step);
}

int recipe_add_line(Recipe *recipe, CurrentKey key) {
  const Dag *dag = recipe->instances->dag;
  /* By momentum conservation the other legs give the same momentum, so the smaller set is
   * summed. */
  const bool others = 2 * bit_count(key.legs) > dag->leg_count;
  int line = NO_STEP;
  for (int leg = 0; leg < dag->leg_count; leg++)
    if (has_bit(key.legs, leg) != others) {
      Step step = step_create(STEP_MOMENTUM);
      step.previous = line;
      step.column[0] = recipe_add_column(recipe, COLUMN_LEG, leg);
      step.column[1] =
          recipe_add_column(recipe, COLUMN_SIGN, (leg < dag->request->process.incoming) == others);
      line = recipe_add_step(recipe, &step);
    }
  if (bit_count(key.legs) == 1)
    return line;
  line = (key.custom ? add_custom_line : add_denominator)(recipe, key, line);
  return key.vetoed ? add_veto(recipe, key, line) : line;
}
