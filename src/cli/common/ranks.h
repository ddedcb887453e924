/* The processes that mpirun starts. A program that was started alone is one rank, and never calls
 * MPI. All of this is for the main thread. */
#ifndef SIGMAKIN_CLI_COMMON_RANKS_H
#define SIGMAKIN_CLI_COMMON_RANKS_H

#include "sigmakin.h"

/* Call this before anything is printed. From then on, only rank 0 has a standard output and prints
 * warnings, `die` on any rank ends all with one message, and `succeed` waits for the others. Unless
 * OMP_NUM_THREADS is set, ranks that may run on the same cores divide them. Ranks with different
 * arguments are refused. With SIGMAKIN_MPI=off, each runs as a job of its own. */
void ranks_start(int argc, char **argv);

/* All ranks, as the library's jobs take them. A failure of the broadcast ends the program. */
sk_ranks ranks_world(void);

/* This rank's number among the ranks on its machine, and their count. The broadcast is NULL. */
sk_ranks ranks_node(void);

void ranks_broadcast(void *data, size_t bytes, int root);
void ranks_barrier(void);

/* Ends the program if another rank has failed. For long stretches without the two calls above. */
void ranks_poll(void);

/* Waits for all ranks and shuts MPI down. Each then runs on by itself. */
void ranks_finish(void);

/* For `die`: ends all ranks with the message. Returns if there are none to end. */
void ranks_fail(const char *message);

#endif
