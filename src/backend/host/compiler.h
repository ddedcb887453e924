/* A CPU kernel's shared object, from the cache or else from the C compiler. */
#ifndef SIGMAKIN_BACKEND_HOST_COMPILER_H
#define SIGMAKIN_BACKEND_HOST_COMPILER_H

#include "backend/cache.h"
#include "backend/host/instruction_set.h"
#include "sigmakin/compiler.h"
#include "system/spawn.h"

/* What it takes to build one shared object. The caller sets all fields but the version. */
typedef struct {
  const InstructionSet *instructions;
  char *compiler; /* its name or path */
  Program *program;
  const char *source;       /* in plain C */
  const char *cache_folder; /* a scratch cache, or NULL for the user's cache */
  bool searches;            /* for the best order of the assembly's instructions */
  CompilerOutput version;
} HostBuild;

/* The one that SIGMAKIN_CC names, or else cc. */
const char *host_compiler_name(void);

/* Asks the compiler for its version, and makes sure that the cache has the shared object. Many
 * batch nodes have no compiler. There, an object that a compiler of the same name has made will
 * do. */
sk_status host_compile(HostBuild *build, sk_error *error);

/* After host_compile, gives the shared object. It is compiled again if the cache has lost it. */
sk_status host_obtain(HostBuild *build, CacheEntry *entry, sk_error *error);

#endif
