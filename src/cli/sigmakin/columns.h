/* Which column of a table holds which component of which particle. */
#ifndef SIGMAKIN_CLI_SIGMAKIN_COLUMNS_H
#define SIGMAKIN_CLI_SIGMAKIN_COLUMNS_H

enum { UNUSED_COLUMN = -1 };

/* Start from all zeros. */
typedef struct {
  int count;
  int *places; /* for each column: 4 * leg + component, or UNUSED_COLUMN. The caller frees them */
} ColumnMap;

/* Takes the columns from a heading that names E, px, py and pz once for each leg, as in "px1" or
 * "top_px". Any other heading leaves them as they are. The heading's text may change. */
void columns_read_names(ColumnMap *columns, char *heading, int legs);

/* Fixes the columns for all rows, from the first. Without names, they are E px py pz of each leg
 * in turn. An index without a name may come first. */
void columns_fit_row(ColumnMap *columns, char *row, int legs);

#endif
