/* Numbers and scans as MadGraph's cards have them. MadGraph hands a scan to Python. Here the forms
 * that scans take are parsed, and nothing is run. These functions need the C locale. */
#ifndef SIGMAKIN_SUPPORT_NUMBERS_H
#define SIGMAKIN_SUPPORT_NUMBERS_H

#include "support/arena.h"

#include <stdbool.h>

enum { MOST_SCAN_POINTS = 10000 };

/* Reads a finite number such as 6.5d3, 10k or 13*1000/2. */
bool number_read(const char *text, double *number);

typedef struct {
  int group; /* the N of scanN:, or -1. The scans of one group advance together. */
  ARRAY(double) values;
} Scan;

bool is_scan(const char *text);

#define SCAN_FORMS "scan:[1, 2], scan:range(1, 9, 2) or scan:[10**i for i in range(3)]"

/* Reads one of the SCAN_FORMS, with 1 to MOST_SCAN_POINTS values. */
bool scan_read(Arena *arena, const char *text, Scan *scan);

#endif
