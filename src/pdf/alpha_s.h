/* A set's alpha_s, from its metadata. */
#ifndef SIGMAKIN_PDF_ALPHA_S_H
#define SIGMAKIN_PDF_ALPHA_S_H

#include "pdf/grid.h"
#include "pdf/metadata.h"

/* Sets the grid's fields for alpha_s, and appends their part of the table. A set that does not
 * speak of alpha_s gets PDF_NO_ALPHA_S. */
sk_status alpha_s_add(Metadata *metadata, Arena *arena, Numbers *table, PdfGrid *grid,
                      sk_error *error);

/* Adds the cubics through a solution of running_solve, from where it is finite. Returns false if
 * that leaves no cell. */
bool alpha_s_add_solution(Numbers knots, Numbers values, Arena *arena, Numbers *table,
                          PdfGrid *grid);

#endif
