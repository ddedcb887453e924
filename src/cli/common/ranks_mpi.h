/* Every call of MPI, for ranks.c. */
#ifndef SIGMAKIN_CLI_COMMON_RANKS_MPI_H
#define SIGMAKIN_CLI_COMMON_RANKS_MPI_H

#include "sigmakin.h"

typedef struct {
  /* Fills the ranks and counts. */
  void (*start)(sk_ranks *world, sk_ranks *node);
  /* The ranks that may run on one of this rank's cores, itself included. */
  int (*ranks_on_own_cores)(void);
  void (*broadcast)(void *data, size_t bytes, int root);
  void (*barrier)(void);
  void (*poll)(void);
  void (*fail)(const char *message);
  void (*finish)(void);
} Mpi;

/* NULL in a build without MPI. */
extern const Mpi *const mpi;

#endif
