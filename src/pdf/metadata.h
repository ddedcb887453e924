/* The YAML of a set's .info file, and of a member's header, which overrides it. */
#ifndef SIGMAKIN_PDF_METADATA_H
#define SIGMAKIN_PDF_METADATA_H

#include "sigmakin.h"
#include "support/arena.h"

#include <yaml.h>

typedef ARRAY(double) PdfNumbers;

/* Start from all zeros. */
typedef struct {
  int count;
  yaml_document_t documents[2];
  const char *paths[2];
} Metadata;

/* `text` is the start of the file at `path`, which must outlive `metadata`. */
sk_status metadata_add(Metadata *metadata, const char *path, const char *text, size_t length,
                       sk_error *error);
void metadata_free(Metadata *metadata);

/* A key without a value, as in "SetIndex:" or "SetIndex: null", counts as absent in all calls but
 * metadata_mentions. */
bool metadata_has(Metadata *metadata, const char *key);
bool metadata_mentions(Metadata *metadata, const char *key);

/* The text is empty if the key is absent or its value is a list. */
const char *metadata_text(Metadata *metadata, const char *key);

/* These leave the result as it is if the key is absent. */
sk_status metadata_number(Metadata *metadata, const char *key, double *number, sk_error *error);
sk_status metadata_positive(Metadata *metadata, const char *key, double *number, sk_error *error);
sk_status metadata_integer(Metadata *metadata, const char *key, int least, int most, int *integer,
                           sk_error *error);
/* Reads a list, with or without brackets, and with commas or blanks between the numbers. */
sk_status metadata_numbers(Metadata *metadata, const char *key, Arena *arena, PdfNumbers *numbers,
                           sk_error *error);
/* `choice` gets the index of the value among `words`, such as "ipol, ode, analytic". Case is
 * ignored. */
sk_status metadata_choice(Metadata *metadata, const char *key, const char *words, int *choice,
                          sk_error *error);

/* Writes "FILE, line N: KEY FAULT" for a key that is there, and returns SK_ERROR_ARGUMENT. */
sk_status metadata_refuse(Metadata *metadata, const char *key, const char *fault, sk_error *error);

#endif
