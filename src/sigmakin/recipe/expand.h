/* Lowers the steps of a recipe, which act on whole wavefunctions, to an expression graph of real
 * arithmetic. */
#ifndef SIGMAKIN_SIGMAKIN_RECIPE_EXPAND_H
#define SIGMAKIN_SIGMAKIN_RECIPE_EXPAND_H

#include "helas/factored_dot.h"
#include "sigmakin/recipe/recipe.h"

/* How the graph refers to one of the recipe's columns. Columns that are equal in every task map to
 * the same one, so that the graph can merge the expressions that use them. */
typedef struct {
  int column;   /* NO_COLUMN for a sign that is the same in every task */
  bool negated; /* whether the sign is the opposite of that column's, or else a constant minus */
  const Factor *fraction; /* of an argument that is the same fraction in every task, or NULL */
} ColumnUse;

/* Shortcuts that only a fused kernel can take. {0} takes none. */
typedef struct {
  /* External spinors stay unnormalised, and the result is divided once by the product of their
   * squared norms. */
  bool late_norms;
  Factoring factoring; /* of the vectors that only one or two products use */
} Shortcuts;

/* Adds the steps to `graph`. `uses` has an element for each column. The graph's notes, which become
 * comments in the kernel, are allocated in `notes`. */
void expand_steps(Graph *graph, Arena *notes, const Dag *dag, const Step *steps, int count,
                  const ColumnUse *uses, Shortcuts shortcuts);

#endif
