/* Collects the tasks of a codelet, and compresses their columns into its table. */
#include "sigmakin/recipe/codelet.h"

#include "expr/signs.h"
#include "support/bits.h"

#include <limits.h>

Codelet codelet_create(Arena *arena, const Recipe *recipe, int current) {
  return (Codelet){
      .steps = arena_copy(arena, recipe->steps.at, sizeof(Step) * (size_t)recipe->steps.count),
      .step_count = recipe->steps.count,
      .kinds = arena_copy(arena, recipe->kinds.at, sizeof(int) * (size_t)recipe->kinds.count),
      .column_count = recipe->kinds.count,
      .arguments = recipe->arguments,
      .current = current};
}

void codelet_add_task(Arena *arena, Codelet *codelet, const Recipe *recipe) {
  for (int column = 0; column < codelet->column_count; column++)
    PUSH(arena, codelet->values, recipe->values.at[column]);
  codelet->tasks++;
  codelet->executions++;
}

/* Finds or adds the table entry of a column. The values are taken relative to the column's least,
 * so that two columns that differ by a constant, such as 8 12 20 and 10 14 22, get the same entry.
 * Signs are taken relative to the first task's. */
static Column fold_column(Arena *scratch, const Codelet *codelet, int column, Table *entries) {
  const int *values = codelet->values.at + column;
  const ptrdiff_t stride = codelet->column_count;
  Column folded = {codelet->kinds[column], NO_COLUMN, values[0], true};
  const bool sign = folded.kind == COLUMN_SIGN;
  for (int task = 0; task < codelet->tasks; task++) {
    const int value = values[task * stride];
    folded.offset = value < folded.offset && !sign ? value : folded.offset;
    folded.even &= value % 2 == 0;
  }
  int *key = NEW(scratch, int, codelet->tasks + 1);
  key[codelet->tasks] = (int)folded.kind;
  bool varies = false;
  for (int task = 0; task < codelet->tasks; task++) {
    const int value = values[task * stride];
    key[task] = sign ? value ^ folded.offset : value - folded.offset;
    varies |= key[task] != 0;
  }
  if (varies)
    folded.entry = table_intern(scratch, entries, key, sizeof(int) * (size_t)(codelet->tasks + 1));
  return folded;
}

/* Adds to each entry the least offset of the columns that use it. One of those columns then has
 * offset 0, and the kernel saves an addition. */
static void rebase_entries(Arena *scratch, Codelet *codelet) {
  int *least = NEW(scratch, int, codelet->entries);
  for (int entry = 0; entry < codelet->entries; entry++)
    least[entry] = INT_MAX;
  Column *const end = codelet->columns + codelet->column_count;
  for (const Column *column = codelet->columns; column < end; column++)
    if (column->entry != NO_COLUMN)
      least[column->entry] = smaller(least[column->entry], column->offset);
  for (Column *column = codelet->columns; column < end; column++)
    column->offset -= column->entry == NO_COLUMN ? 0 : least[column->entry];
  for (int at = 0; at < codelet->entries * codelet->tasks; at++)
    codelet->table[at] += least[at / codelet->tasks];
}

void codelet_finish(Arena *arena, Arena *scratch, const Dag *dag, Shortcuts shortcuts,
                    Codelet *codelet) {
  Table entries = {0};
  Table distinct = {0};
  int *alias = NEW(scratch, int, codelet->column_count);
  codelet->columns = NEW(arena, Column, codelet->column_count);
  ColumnUse *uses = NEW(scratch, ColumnUse, codelet->column_count);
  for (int column = 0; column < codelet->column_count; column++) {
    Column folded = fold_column(scratch, codelet, column, &entries);
    if (folded.kind == COLUMN_SIGN) {
      uses[column].negated = folded.offset;
      folded.offset = 0;
    }
    if (folded.kind == COLUMN_ARGUMENT && folded.entry == NO_COLUMN &&
        factor_is_fraction(codelet->arguments->keys.at[folded.offset].data))
      uses[column].fraction = codelet->arguments->keys.at[folded.offset].data;
    const int identity[] = {(int)folded.kind, folded.entry, folded.offset};
    const int known = distinct.keys.count;
    const int number = table_intern(scratch, &distinct, identity, sizeof identity);
    if (number == known)
      alias[number] = column;
    codelet->columns[column] = folded;
    const bool fixed_sign = folded.kind == COLUMN_SIGN && folded.entry == NO_COLUMN;
    uses[column].column = fixed_sign ? NO_COLUMN : alias[number];
  }
  codelet->entries = entries.keys.count;
  codelet->table = NEW(arena, int, codelet->entries * codelet->tasks);
  for (int entry = 0; entry < codelet->entries; entry++)
    for (int task = 0; task < codelet->tasks; task++)
      codelet->table[entry * codelet->tasks + task] =
          ((const int *)entries.keys.at[entry].data)[task];

  rebase_entries(scratch, codelet);

  Graph graph = graph_create(scratch);
  expand_steps(&graph, arena, dag, codelet->steps, codelet->step_count, uses, shortcuts);
  codelet->code = code_from_graph(arena, &graph);
  if (dag->request->machine.kind == MACHINE_GPU)
    signs_absorb(scratch, &codelet->code);
  arena_clear(scratch);
}

int codelet_column(const Codelet *codelet, int column, int task) {
  const Column *folded = &codelet->columns[column];
  return folded->offset +
         (folded->entry == NO_COLUMN ? 0 : codelet->table[folded->entry * codelet->tasks + task]);
}
