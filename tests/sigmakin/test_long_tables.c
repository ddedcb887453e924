/* Every table on the CPU, in the planner's schedule and in the staged one, and in mixed precision.
 */
#include "tables.h"

int main(void) {
  tables_check("*", "cpu", NULL, 0);
  tables_check("*", "cpu", "schedule=staged", 0);
  tables_check("*", "cpu", "precision=mixed", 2e-6);
  return 0;
}
