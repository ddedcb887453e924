/* The programs' calls of MPI. A rank that fails sends its message to rank 0, which listens whenever
 * it waits, prints the first one and ends the job. So there is one message whether one rank fails
 * or all. MPI's own errors end the job too, as is its default. */
#include "cli/common/ranks_mpi.h"

#ifndef WITH_MPI
const Mpi *const mpi = NULL;
#else

#include "cli/common/failure.h"

#include <mpi.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { FAILURE_TAG = 1, MESSAGE_BYTES = 4096, MOST_BYTES = 1 << 30 };

static int own_rank, rank_count;
static MPI_Comm node_ranks;

static void start(sk_ranks *world, sk_ranks *node) {
  int level;
  MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &level);
  MPI_Comm_rank(MPI_COMM_WORLD, &own_rank);
  MPI_Comm_size(MPI_COMM_WORLD, &rank_count);
  *world = (sk_ranks){.rank = own_rank, .count = rank_count};
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node_ranks);
  MPI_Comm_rank(node_ranks, &node->rank);
  MPI_Comm_size(node_ranks, &node->count);
}

static void finish(void) {
  MPI_Comm_free(&node_ranks);
  MPI_Finalize();
}

static int ranks_on_own_cores(void) {
  int count, sharing = 0;
  MPI_Comm_size(node_ranks, &count);
  cpu_set_t own, common, *all = allocate((size_t)count, sizeof *all);
  const bool known = sched_getaffinity(0, sizeof own, &own) == 0;
  MPI_Allgather(&own, sizeof own, MPI_BYTE, all, sizeof own, MPI_BYTE, node_ranks);
  for (int rank = 0; rank < count; rank++) {
    CPU_AND(&common, &own, &all[rank]);
    sharing += !known || CPU_COUNT(&common) > 0;
  }
  free(all);
  return sharing;
}

_Noreturn static void end_job(const char *message) {
  print_failure(message);
  MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
  exit(EXIT_FAILURE);
}

static void hear_failure(void) {
  int arrived;
  MPI_Iprobe(MPI_ANY_SOURCE, FAILURE_TAG, MPI_COMM_WORLD, &arrived, MPI_STATUS_IGNORE);
  if (!arrived)
    return;
  char message[MESSAGE_BYTES];
  MPI_Recv(message, sizeof message, MPI_CHAR, MPI_ANY_SOURCE, FAILURE_TAG, MPI_COMM_WORLD,
           MPI_STATUS_IGNORE);
  end_job(message);
}

static void doze(void) {
  nanosleep(&(struct timespec){.tv_nsec = 50000}, NULL);
}

/* MPI's own wait would spin on a core that another rank may need, and hear of no failure. */
static void wait_for(MPI_Request *request) {
  const double spin_until = MPI_Wtime() + 1e-3;
  for (int done = 0; MPI_Test(request, &done, MPI_STATUS_IGNORE), !done;) {
    hear_failure();
    if (MPI_Wtime() > spin_until)
      doze();
  }
}

/* The analyser does not know that MPI_Test ends a request. */
// NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker)

static void broadcast(void *data, size_t bytes, int root) {
  for (size_t sent = 0; sent < bytes; sent += MOST_BYTES) {
    MPI_Request request;
    MPI_Ibcast((char *)data + sent, bytes - sent < MOST_BYTES ? (int)(bytes - sent) : MOST_BYTES,
               MPI_BYTE, root, MPI_COMM_WORLD, &request);
    wait_for(&request);
  }
}

static void barrier(void) {
  MPI_Request request;
  MPI_Ibarrier(MPI_COMM_WORLD, &request);
  wait_for(&request);
}

static void fail(const char *message) {
  if (own_rank == 0)
    end_job(message);
  char text[MESSAGE_BYTES] = "";
  snprintf(text, sizeof text, "rank %d: %s", own_rank, message);
  MPI_Request request;
  MPI_Isend(text, sizeof text, MPI_CHAR, 0, FAILURE_TAG, MPI_COMM_WORLD, &request);
  /* Rank 0 may be too busy to listen. After a timeout that grows with the rank's number, the lowest
   * rank that has failed prints its own message. */
  const double patience = 10 + 10.0 * own_rank / rank_count, began = MPI_Wtime();
  for (int sent; MPI_Wtime() - began < patience; doze())
    MPI_Test(&request, &sent, MPI_STATUS_IGNORE);
  end_job(text);
}

// NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker)

const Mpi *const mpi =
    &(const Mpi){start, ranks_on_own_cores, broadcast, barrier, hear_failure, fail, finish};

#endif
