/* A codelet: the real arithmetic of one shape, and a table row for each task that runs it. */
#ifndef SIGMAKIN_SIGMAKIN_SCHEDULE_CODELET_H
#define SIGMAKIN_SIGMAKIN_SCHEDULE_CODELET_H

#include "expr/code.h"
#include "sigmakin/schedule/recipe.h"

/* A recipe's column, as `offset` plus an entry of the table; for a sign, exclusive or. */
typedef struct {
  ColumnKind kind;
  int entry; /* NO_COLUMN if all tasks agree */
  int offset;
  bool even; /* in every task */
} Column;

typedef struct {
  const Step *steps;
  int step_count;
  const ColumnKind *kinds;
  int column_count;
  Integers values; /* [task][column] */
  int tasks;
  int current; /* of the first task; NO_CURRENT for a colour sum or a whole process */
  /* Set by codelet_finish. */
  Column *columns;
  int entries;
  int *table; /* [entry][task] */
  Code code;
} Codelet;

/* A codelet with the recipe's steps and no task. */
Codelet codelet_create(Arena *arena, const Recipe *recipe, int current);
void codelet_add_task(Arena *arena, Codelet *codelet, const Recipe *recipe);

/* Leaves in the table only the columns that others do not imply, and expands the steps. With
 * `late_norms`, the result is divided by the spinors' norms; else the spinors are. */
void codelet_finish(Arena *arena, Arena *scratch, const Dag *dag, bool late_norms,
                    Codelet *codelet);

/* For a task, the value of a column that a node of the code names. */
int codelet_column(const Codelet *codelet, int column, int task);

#endif
