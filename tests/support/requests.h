/* The process compiler, without a back end. */
#ifndef SIGMAKIN_TESTS_REQUESTS_H
#define SIGMAKIN_TESTS_REQUESTS_H

#include "sigmakin/compiler.h"
#include "tables.h"

enum { MAX_ARGUMENTS = 256 };

/* An H100 if `warp` is 32. With 64, a card with 64 KB of shared memory. */
Machine gpu_machine(int warp);

Request table_request(const ReferenceTable *table, Machine machine, int real_bytes);

/* With the default parameters. */
void default_arguments(const Program *program, long double arguments[MAX_ARGUMENTS]);

#endif
