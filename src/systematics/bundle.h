/* Members of a set that are interpolated together.
 *
 * The members of a set usually share their knots and their alpha_s. A bundle stores their values
 * side by side, as [x][Q][flavour][member]. One search for the cell then serves all of them, and
 * the 16 values around a point become 16 runs of memory, in place of 16 cache misses a member. */
#ifndef SIGMAKIN_SYSTEMATICS_BUNDLE_H
#define SIGMAKIN_SYSTEMATICS_BUNDLE_H

#include "pdf/pdf.h"
#include "support/arena.h"

enum { MOST_BUNDLED = 128 };

typedef struct {
  PdfGrid grid; /* its strides and its cells' offsets step over all members */
  const double *table;
  int count;
  size_t table_count;
} Bundle;

/* A bundle of one member, which must outlive it. */
Bundle bundle_of(const Pdf *pdf);

/* Copies as many of the first `count` members as fit into one bundle, and at least one. */
Bundle bundle_create(Arena *arena, Pdf *const *members, int count);

/* Gives x f(x, Q) of each member. */
void bundle_densities(const Bundle *bundle, int pdg, double x, double q, double *xf);

/* The members must have an alpha_s. */
double bundle_alpha_s(const Bundle *bundle, double q);

#endif
