/* A codelet is a piece of straight-line code that many tasks share, with a table of what differs
 * between them.
 *
 * For example, the two-gluon currents of legs (1 2) and of legs (1 5) take the same arithmetic, but
 * read and write different places of the workspace. They are two tasks of one codelet. Each value
 * that can differ (a place, a leg, a coupling or a sign) is a column of the recipe, and each task
 * gives every column a value.
 *
 * The kernel loads as few of these values as it can. A column that is the same in all tasks becomes
 * a constant, and columns that differ by a constant share one entry of the table. */
#ifndef SIGMAKIN_SIGMAKIN_RECIPE_CODELET_H
#define SIGMAKIN_SIGMAKIN_RECIPE_CODELET_H

#include "expr/code.h"
#include "sigmakin/recipe/expand.h"

/* How the kernel gets a column's value: `offset` plus the task's value of `entry` in the table. For
 * a sign, the two are combined by exclusive or. */
typedef struct {
  ColumnKind kind;
  int entry; /* NO_COLUMN if the value is the same in all tasks */
  int offset;
  bool even; /* whether the value is even in every task */
} Column;

typedef struct {
  const Step *steps;
  int step_count;
  const ColumnKind *kinds;
  int column_count;
  const Table *arguments; /* the kernel's, as Factors */
  Integers values;        /* [task][column] */
  int tasks;
  int executions; /* of all tasks together; passes run the same task several times */
  int current;    /* what the first task computes; NO_CURRENT for a colour sum or a whole process */
  /* Set by codelet_finish. */
  Column *columns;
  int entries;
  int *table; /* [entry][task] */
  Code code;
} Codelet;

/* Returns a codelet that has the recipe's steps, and as yet no task. */
Codelet codelet_create(Arena *arena, const Recipe *recipe, int current);
void codelet_add_task(Arena *arena, Codelet *codelet, const Recipe *recipe);

/* Builds the table, and expands the steps into code. Call it once all tasks are added. `scratch` is
 * cleared. */
void codelet_finish(Arena *arena, Arena *scratch, const Dag *dag, Shortcuts shortcuts,
                    Codelet *codelet);

/* Returns one task's value of a column, given the column's number as it stands in a node of the
 * finished code. */
int codelet_column(const Codelet *codelet, int column, int task);

#endif
