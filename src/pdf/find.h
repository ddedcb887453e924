/* Finds the files of a PDF set from the name, LHAPDF ID or path that the user gives. */
#ifndef SIGMAKIN_PDF_FIND_H
#define SIGMAKIN_PDF_FIND_H

#include "sigmakin.h"

#include <limits.h>

typedef struct {
  char grid[PATH_MAX];
  char info[PATH_MAX]; /* empty for a lone grid file */
  char name[NAME_MAX + 1];
  int member;
  int lhapdf_id; /* the ID that the user gave, or 0 */
} PdfFiles;

/* `set` is NAME, NAME/MEMBER or an LHAPDF ID in the search path, a set's folder, or a grid file. */
sk_status pdf_find(const char *set, PdfFiles *files, sk_error *error);

#endif
