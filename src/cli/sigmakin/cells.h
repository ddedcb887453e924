/* The cells in one line of a table, and what kind of line they make. */
#ifndef SIGMAKIN_CLI_SIGMAKIN_CELLS_H
#define SIGMAKIN_CLI_SIGMAKIN_CELLS_H

#include <stdbool.h>
#include <stddef.h>

/* A cell's text leaves out the quotes that a CSV writer may have put around it. */
typedef struct {
  char *text;
  size_t length;
} Cell;

/* Takes the next cell off `*rest`. Returns false at the end of the line. */
bool cell_next(char **rest, Cell *cell);

/* Whether it is a finite decimal number, with an E or a Fortran D exponent. */
bool cell_number(Cell cell, double *number);

/* Whether it looks like what a spreadsheet shows for a formula that fails: #DIV/0!, #NV, ####. */
bool cell_may_be_error(Cell cell);

/* Whether it is what NumPy, R, a database or LibreOffice writes in place of a number. */
bool cell_stands_for_number(Cell cell);

/* Removes the blanks and delimiters at the end, with which spreadsheets pad short rows. */
void line_trim(char *line);

/* Whether a line that starts with # is no comment, but a row whose first cell is such an error.
 * A whole row has `columns` cells. */
bool line_starts_with_error(char *line, int columns);

/* Whether a line is a title, or names the `columns` of a table. A faulty row is neither. */
bool line_is_heading(char *line, int columns);

#endif
