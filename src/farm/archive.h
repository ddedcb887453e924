/* Writes a folder as a tar archive, with libarchive. That library is loaded at run time, since it
 * brings many others and a C++ runtime, which no other command and no node should need. */
#ifndef SIGMAKIN_FARM_ARCHIVE_H
#define SIGMAKIN_FARM_ARCHIVE_H

#include "farm/staging.h"
#include "system/output.h"

/* Fails if libarchive cannot be loaded, so that a caller can know before it does any work. */
sk_status archive_check(sk_error *error);

/* Writes all that is in the root, and follows links. No entry has an owner. */
sk_status archive_write(const Staging *staging, Output *output, sk_error *error);

#endif
