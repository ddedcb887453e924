/* Compares the interpreter with MadGraph's values. It compiles nothing, so it can take every
 * table. */
#include "tables.h"

static void every_table_on_the_interpreter(void) {
  CHECK(tables_check("*", "ref", NULL, 0) == TABLE_COUNT);
}

static void the_benchmark_on_the_cpu(void) {
  tables_check_benchmark("cpu");
}

static void other_kinds_of_process_on_the_cpu(void) {
  CHECK(tables_check("{uux_ttxddx,epem_mumvmxudx,wpwm_za,hh_hh,gg_gg}", "cpu", NULL, 0) == 5);
}

int main(void) {
  RUN(every_table_on_the_interpreter);
  RUN(the_benchmark_on_the_cpu);
  RUN(other_kinds_of_process_on_the_cpu);
  return 0;
}
