/* Reads the lines and numbers of a PDF set's file, which may be gzipped. Needs the C locale. */
#ifndef SIGMAKIN_PDF_SOURCE_H
#define SIGMAKIN_PDF_SOURCE_H

#include "support/error.h"

/* Real grids have a few MiB and lines of a few KiB, and real .info files a few KiB. */
enum { PDF_MOST_GRID_MIB = 256, PDF_MOST_METADATA_MIB = 1, PDF_MOST_LINE_MIB = 1 };

typedef struct {
  const char *path;
  char *text;          /* every line ends in \n, and every byte outside ASCII is a question mark */
  char *rest;          /* from the next line on */
  int line;            /* the number of the line that pdf_source_line last returned */
  bool lacks_line_end; /* the last \n was added, so the file may have been cut off */
} PdfSource;

/* `path` must outlive `source`, which needs pdf_source_free even after a failure. */
sk_status pdf_source_read(PdfSource *source, const char *path, int most_mib, sk_error *error);
void pdf_source_free(PdfSource *source);

/* The next line that is neither blank nor a comment, without outer blanks. NULL after the last. */
char *pdf_source_line(PdfSource *source);

/* A finite decimal number, with an E or a Fortran D exponent. */
bool pdf_parse_number(const char *word, size_t length, double *number);

#define FAIL_IN_SOURCE(source, error, format, ...)                                                 \
  FAIL(error, SK_ERROR_ARGUMENT, "%s, line %d: " format, (source)->path, (source)->line,           \
       __VA_ARGS__)

#endif
