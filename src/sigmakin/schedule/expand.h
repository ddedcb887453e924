/* Expands the steps of a recipe into real arithmetic. */
#ifndef SIGMAKIN_SIGMAKIN_SCHEDULE_EXPAND_H
#define SIGMAKIN_SIGMAKIN_SCHEDULE_EXPAND_H

#include "sigmakin/schedule/recipe.h"

/* What stands for a recipe's column in the graph. Equal columns have one stand-in. */
typedef struct {
  int column;   /* NO_COLUMN for a sign that is the same in every task */
  bool negated; /* a sign that is the opposite of that column's */
} ColumnUse;

/* The texts of the graph's notes go to `notes`. */
void expand_steps(Graph *graph, Arena *notes, const Dag *dag, const Step *steps, int count,
                  const ColumnUse *uses, bool late_norms);

#endif
