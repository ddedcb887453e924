/* Rows of momenta from a table, one at a time. Any fault is fatal and names file and line. */
#ifndef SIGMAKIN_CLI_SIGMAKIN_ROWS_H
#define SIGMAKIN_CLI_SIGMAKIN_ROWS_H

#include "cli/sigmakin/columns.h"
#include "cli/sigmakin/lines.h"

typedef struct {
  Lines lines;
  int legs;
  bool has_row;
  ColumnMap columns; /* until the first row, those that a heading names */
  char *heading;     /* the last one above the first row, or NULL */
} Rows;

/* The path "-" is standard input. */
void rows_open(Rows *rows, const char *path, int legs);
void rows_close(Rows *rows);

/* Reads E px py pz for each leg. Returns false at the end of the file. */
bool rows_next(Rows *rows, double *momenta);

#endif
