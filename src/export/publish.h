/* Writes an export's files. Each appears whole, none replaces a file, and a failure leaves none. */
#ifndef SIGMAKIN_EXPORT_PUBLISH_H
#define SIGMAKIN_EXPORT_PUBLISH_H

#include "sigmakin.h"

typedef struct {
  const char *name, *text;
} NewFile;

/* Creates `folder` if need be. Fails if one of the files exists. */
sk_status publish(const char *folder, const NewFile *files, int count, sk_error *error);

#endif
