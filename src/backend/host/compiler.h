/* A CPU kernel's shared object, from the cache or else from the C compiler. */
#ifndef SIGMAKIN_BACKEND_HOST_COMPILER_H
#define SIGMAKIN_BACKEND_HOST_COMPILER_H

#include "backend/cache.h"
#include "backend/host/instruction_set.h"
#include "sigmakin/compiler.h"
#include "system/spawn.h"

/* Its owner fills all but the version. */
typedef struct {
  const InstructionSet *instructions;
  char *compiler; /* its name or path */
  Program *program;
  const char *source;       /* in plain C */
  const char *cache_folder; /* as in a Recipe */
  Output version;
} HostBuild;

/* Finds the compiler's version, and makes sure that the cache has the shared object. Where the
 * compiler cannot run, as on many batch nodes, one that a compiler of that name has made will do.
 */
sk_status host_compile(HostBuild *build, sk_error *error);

/* After that, gives the shared object, which is made again if it has gone meanwhile. */
sk_status host_obtain(HostBuild *build, CacheEntry *entry, sk_error *error);

#endif
