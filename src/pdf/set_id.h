/* LHAPDF IDs. A set has the ID of its central member, and the other members have the next ones. */
#ifndef SIGMAKIN_PDF_SET_ID_H
#define SIGMAKIN_PDF_SET_ID_H

#include "pdf/metadata.h"

#include <limits.h>

enum { PDF_MOST_MEMBERS = 10000 }; /* a file's name has four digits for the member */

/* The set that a member's ID may belong to: the one with the highest ID that is not above it. */
typedef struct {
  int id; /* 0 if there is no such set */
  char name[NAME_MAX + 1];
  char rival[NAME_MAX + 1]; /* another set that claims the same ID, or empty */
} SetId;

/* Looks the ID up in the files pdfsets.index of the search path. */
SetId set_id_listed(int id);

/* Looks the ID up in the SetIndex of each set in the search path, which reads all .info files. */
SetId set_id_stated(int id);

/* The SetIndex, or 0 for a set that has none yet. */
sk_status set_id_read(Metadata *metadata, int *id, sk_error *error);

#endif
