/* The processes that mpirun starts. A program that was started alone is one rank, and never calls
 * MPI. All of this is for the main thread. */
#ifndef SIGMAKIN_CLI_COMMON_RANKS_H
#define SIGMAKIN_CLI_COMMON_RANKS_H

#include "sigmakin.h"

/* Comes before anything is printed. From then on, only rank 0 has a standard output and warns,
 * `die` on any rank ends all with one message, and `succeed` waits for the others. Unless
 * OMP_NUM_THREADS is set, ranks that may run on the same cores divide them. Ranks with
 * different arguments are refused, and with SIGMAKIN_MPI=off each is a lone process. */
void ranks_start(int argc, char **argv);

/* For the library's jobs. Its broadcast does not return if it fails. */
sk_ranks ranks_world(void);

/* Among the ranks on this machine. Has no broadcast. */
sk_ranks ranks_node(void);

void ranks_broadcast(void *data, size_t bytes, int root);
void ranks_barrier(void);

/* Ends the program if another rank has failed. For long stretches without the two calls above. */
void ranks_poll(void);

/* Waits for all ranks, and leaves each on its own. */
void ranks_finish(void);

/* For `die`: ends all ranks with the message. Returns if there are none to end. */
void ranks_fail(const char *message);

#endif
