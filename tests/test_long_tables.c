/* Every table on the CPU, in the planner's schedule and in the staged one. */
#include "tables.h"

int main(void) {
  tables_check("*", "cpu", NULL, 0);
  tables_check("*", "cpu", "schedule=staged", 0);
  return 0;
}
