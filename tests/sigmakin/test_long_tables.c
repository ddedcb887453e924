/* Compares every table of MadGraph's values with the CPU's kernels: in the planner's schedule, in
 * the staged one, and in mixed precision. */
#include "tables.h"

int main(void) {
  CHECK(tables_check("*", "cpu", NULL, 0) == TABLE_COUNT);
  CHECK(tables_check("*", "cpu", "schedule=staged", 0) == TABLE_COUNT);
  CHECK(tables_check("*", "cpu", "precision=mixed", 2e-6) == TABLE_COUNT);
  return 0;
}
