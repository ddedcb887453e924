/* Writes the steps of a line: a propagator's momentum and denominator. */
#ifndef SIGMAKIN_SIGMAKIN_RECIPE_LINES_H
#define SIGMAKIN_SIGMAKIN_RECIPE_LINES_H

#include "sigmakin/recipe/recipe.h"

/* Returns the step that has the line. */
int recipe_add_line(Recipe *recipe, CurrentKey key);

#endif
