/* The text of a UMAMI library, apart from its kernels. */
#ifndef SIGMAKIN_UMAMI_SOURCE_H
#define SIGMAKIN_UMAMI_SOURCE_H

#include "export/template.h"
#include "system/files.h"
#include "umami/contents.h"

/* Returns the CUDA that packs and finishes events. */
const char *source_of_helpers(Arena *arena, const Contents *contents);

/* Returns the host's C. `pages` has the events in each kernel's page. A CPU needs `set`, and a GPU
 * the `images` of the kernels and then of the helpers; the other is NULL. */
const char *source_of_library(Bindings *bindings, const Contents *contents, const int *pages,
                              const InstructionSet *set, const Bytes *images);

#endif
