/* One member of an LHAPDF 6 grid set, read into the table that pdf_densities uses. */
#ifndef SIGMAKIN_PDF_PDF_H
#define SIGMAKIN_PDF_PDF_H

#include "pdf/find.h"
#include "pdf/grid.h"
#include "sigmakin.h"

typedef struct Pdf Pdf;

struct Pdf {
  PdfGrid grid;
  double *table;
  size_t table_count;
  char name[256]; /* NAME, or NAME/MEMBER for another than the central one */
  int lhapdf_id;  /* SetIndex + member, or 0 */
  int particle;   /* the hadron's PDG code; 2212 unless the set says otherwise */
  bool has_alpha_s;
  double least_x, most_x, least_q, most_q; /* Q in GeV */
  PdfFiles files;
};

/* `set` takes the forms that pdf_find accepts. */
sk_status pdf_open(const char *set, Pdf **pdf, sk_error *error);
void pdf_destroy(Pdf *pdf);

/* Gives the set an alpha_s that runs from this value at MZ, in place of any that it has. If `*pdf`
 * is NULL, makes a set without densities. */
sk_status pdf_set_running(Pdf **pdf, double alpha_s_mz, sk_error *error);

/* Copies the table of `other` to the end of the set's own, so that one pointer serves both sets.
 * `offset` is where the copy starts. */
sk_status pdf_append_table(Pdf *pdf, const Pdf *other, size_t *offset, sk_error *error);

bool pdf_has(const Pdf *pdf, int pdg);

#endif
