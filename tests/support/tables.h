/* MadGraph's values in tests/reference. */
#ifndef SIGMAKIN_TESTS_TABLES_H
#define SIGMAKIN_TESTS_TABLES_H

#include "fixture.h"
#include "process/process.h"

enum { MAX_ROWS = 32 };

/* The files in tests/reference/me. The number is stated, so that a lost table fails the tests. */
enum { TABLE_COUNT = 125 };

typedef struct {
  char name[64], process[256], card[64], widths[8];
  double tolerance;
  int legs, rows;
  double momenta[MAX_ROWS * MAX_LEGS * 4];
  double values[MAX_ROWS];
} ReferenceTable;

/* `name` is without folder and suffix. */
ReferenceTable table_read(const char *name);

/* A plan with the table's conventions, whose parameters are set from its card after compiling. */
sk_plan *table_plan(const ReferenceTable *table, const char *backend, const char *option);

/* Checks the tables whose names match a shell pattern, and returns their number. A `tolerance` of 0
 * means each table's own. `option` may be NULL. */
int tables_check(const char *pattern, const char *backend, const char *option, double tolerance);

/* All tables of the five benchmark processes in double, and the ordinary ones in each other
 * precision. */
void tables_check_benchmark(const char *backend);

#endif
