/* The folders in which sets are looked up: those of $LHAPDF_DATA_PATH, and then of $LHAPATH. */
#ifndef SIGMAKIN_PDF_SEARCH_PATH_H
#define SIGMAKIN_PDF_SEARCH_PATH_H

#include "sigmakin.h"

#include <limits.h>
#include <stdio.h>

/* snprintf into an array. Yields whether the text fits. */
#define FORMAT(array, ...) (snprintf(array, sizeof(array), __VA_ARGS__) < (int)sizeof(array))

/* Start from all zeros. */
typedef struct {
  int variables; /* how many of the two variables the search has started on */
  const char *rest;
  char folder[PATH_MAX];
} SearchPath;

/* Goes to the next folder. Returns false after the last. */
bool search_path_next(SearchPath *search);

typedef struct {
  char text[1024];
} SearchPathText;

/* For a message: "no set in LHAPATH=/a:/b", or that neither variable is set. */
SearchPathText search_path_failure(void);

#endif
