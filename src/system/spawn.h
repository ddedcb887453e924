/* Running the host compiler, without a shell. */
#ifndef SIGMAKIN_SYSTEM_SPAWN_H
#define SIGMAKIN_SYSTEM_SPAWN_H

#include "sigmakin.h"

/* The start of what a program wrote to its standard output and error. */
typedef struct {
  char text[1536];
} CompilerOutput;

/* Runs the NULL-terminated command and waits for it to succeed. Unless `scratch` is NULL, the
 * compiler keeps its temporary files in that folder. */
sk_status spawn_compiler(const char *const *command, const char *scratch, CompilerOutput *output,
                         sk_error *error);

#endif
