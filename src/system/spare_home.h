/* The user's own folder among the temporary files, for a machine where HOME is not set or cannot be
 * written. Code is loaded from it, so no other user may be able to write to it or replace it. */
#ifndef SIGMAKIN_SYSTEM_SPARE_HOME_H
#define SIGMAKIN_SYSTEM_SPARE_HOME_H

#include "sigmakin.h"
#include "system/files.h"

/* The folder sigmakin-UID in `parent`, if it is safe. With `create`, it is made if it is missing.
 */
sk_status spare_home_in(const char *parent, bool create, Path *folder, sk_error *error);

/* The same in the first of $TMPDIR, /tmp and /dev/shm that is safe and usable. */
sk_status spare_home(bool create, Path *folder, sk_error *error);

#endif
