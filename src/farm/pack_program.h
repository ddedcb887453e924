/* Puts the program into a pack, with every shared library that it needs and with their loader. A
 * node then lends only its kernel and its shell: its own C library may be older, and it may lack
 * OpenMP, MPI and the rest. A static program would not do, since it cannot load kernels. */
#ifndef SIGMAKIN_FARM_PACK_PROGRAM_H
#define SIGMAKIN_FARM_PACK_PROGRAM_H

#include "farm/staging.h"

#define PACKED_PROGRAM "bin/sigmakin"
#define PACKED_LIBRARIES "lib"
#define PACKED_LOADER PACKED_LIBRARIES "/loader"

/* `program` is the path of sigmakin, or NULL for the one in $PATH. */
sk_status pack_program(const Staging *staging, const char *program, sk_error *error);

#endif
