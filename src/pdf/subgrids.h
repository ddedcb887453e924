/* The body of a grid file in LHAPDF's format lhagrid1. */
#ifndef SIGMAKIN_PDF_SUBGRIDS_H
#define SIGMAKIN_PDF_SUBGRIDS_H

#include "pdf/metadata.h"
#include "pdf/source.h"

typedef struct {
  int first_q, q_count;
  PdfNumbers values; /* [x][Q][flavour] */
} Subgrid;

/* Start from all zeros. */
typedef struct {
  PdfNumbers x, flavours;
  PdfNumbers q; /* of all subgrids, so that a knot between two of them appears twice */
  ARRAY(Subgrid) parts;
} Subgrids;

/* Reads the whole of `source`, and adds its header to `metadata`. */
sk_status subgrids_read(PdfSource *source, Arena *arena, Metadata *metadata, Subgrids *subgrids,
                        sk_error *error);

#endif
