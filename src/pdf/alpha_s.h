/* Tabulates a PDF set's alpha_s from its metadata, which may give values at knots, ask for the
 * renormalisation group equation to be solved, or give Lambda for the analytic expansion. */
#ifndef SIGMAKIN_PDF_ALPHA_S_H
#define SIGMAKIN_PDF_ALPHA_S_H

#include "pdf/grid.h"
#include "pdf/metadata.h"

/* Sets the grid's fields for alpha_s, and appends their part of the table. A set that does not
 * speak of alpha_s gets PDF_NO_ALPHA_S. */
sk_status alpha_s_add(Metadata *metadata, Arena *arena, PdfNumbers *table, PdfGrid *grid,
                      sk_error *error);

/* Tabulates a result of running_solve as one cubic for each cell, leaving out the low scales at
 * which it is infinite. Returns false if no cell remains. */
bool alpha_s_add_solution(PdfNumbers knots, PdfNumbers values, Arena *arena, PdfNumbers *table,
                          PdfGrid *grid);

#endif
