#include "cli/common/ranks.h"

#include "cli/common/failure.h"
#include "cli/common/ranks_mpi.h"

#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static sk_ranks world = {.count = 1}, node = {.count = 1};
static bool connected;

/* The rank and count that a launcher has put in the environment. */
static sk_ranks launched(void) {
  static const struct {
    const char *rank, *count;
  } launchers[] = {{"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"},
                   {"PMI_RANK", "PMI_SIZE"},
                   {"PMIX_RANK", "SLURM_STEP_NUM_TASKS"}};
  for (size_t i = 0; i < sizeof launchers / sizeof *launchers; i++) {
    const char *rank = getenv(launchers[i].rank), *count = getenv(launchers[i].count);
    if (rank && count)
      return (sk_ranks){.rank = (int)strtol(rank, NULL, 10), .count = (int)strtol(count, NULL, 10)};
  }
  return (sk_ranks){.count = 1};
}

/* The other ranks exit with success, because on a failure the launcher could kill rank 0 before it
 * has printed the reason. */
_Noreturn static void refuse(sk_ranks expected, const char *reason) {
  if (expected.rank != 0)
    exit(EXIT_SUCCESS);
  die("started as %d ranks, but %s", expected.count, reason);
}

static bool broadcast(void *data, size_t bytes, int root, void *context) {
  (void)context;
  ranks_broadcast(data, bytes, root);
  return true;
}

/* Returns the index of the first argument in which this rank differs from rank 0, or 0 if there is
 * none. `theirs` gets rank 0's argument. */
static int first_difference(int argc, char **argv, char *theirs, size_t size) {
  int count = argc, difference = 0;
  ranks_broadcast(&count, sizeof count, 0);
  for (int k = 1; k < count; k++) {
    size_t bytes = world.rank == 0 ? strlen(argv[k]) + 1 : 0;
    ranks_broadcast(&bytes, sizeof bytes, 0);
    char *word = allocate(bytes, 1);
    if (world.rank == 0)
      memcpy(word, argv[k], bytes);
    ranks_broadcast(word, bytes, 0);
    if (!difference && (k >= argc || strcmp(word, argv[k]) != 0)) {
      difference = k;
      snprintf(theirs, size, "'%s'", word);
    }
    free(word);
  }
  return difference || argc == count ? difference : count;
}

/* The ranks add up their shares of one job, which must therefore be the same job. */
static void require_same_arguments(int argc, char **argv) {
  char theirs[256] = "nothing";
  const int k = first_difference(argc, argv, theirs, sizeof theirs);
  if (k)
    die("the ranks share one job, but their command lines differ: this one has %s%s%s where rank 0 "
        "has %s. To run each rank as a job of its own, set SIGMAKIN_MPI=off",
        k < argc ? "'" : "", k < argc ? argv[k] : "nothing", k < argc ? "'" : "", theirs);
  ranks_barrier();
}

static bool runs_apart(void) {
  const char *choice = getenv("SIGMAKIN_MPI");
  if (choice && *choice && strcmp(choice, "on") != 0 && strcmp(choice, "off") != 0)
    die("SIGMAKIN_MPI must be on or off, not '%s'", choice);
  return choice && strcmp(choice, "off") == 0;
}

void ranks_start(int argc, char **argv) {
  const sk_ranks expected = launched();
  if (runs_apart() || expected.count <= 1)
    return;
  if (!mpi)
    refuse(expected, "built without MPI: install it and run make again, or set SIGMAKIN_MPI=off to "
                     "run each rank as a job of its own");
  mpi->start(&world, &node);
  if (world.count == 1) {
    mpi->finish();
    refuse(expected,
           "they cannot reach each other: use the mpirun of the MPI that it is built with");
  }
  connected = true;
  world.broadcast = broadcast;
  require_same_arguments(argc, argv);
  if (world.rank != 0 && !freopen("/dev/null", "w", stdout))
    die("cannot open /dev/null");
  const int threads = omp_get_num_procs() / mpi->ranks_on_own_cores();
  if (!getenv("OMP_NUM_THREADS"))
    omp_set_num_threads(threads > 1 ? threads : 1);
}

sk_ranks ranks_world(void) {
  return world;
}

sk_ranks ranks_node(void) {
  return node;
}

void ranks_broadcast(void *data, size_t bytes, int root) {
  if (connected)
    mpi->broadcast(data, bytes, root);
}

void ranks_barrier(void) {
  if (connected)
    mpi->barrier();
}

void ranks_poll(void) {
  if (connected)
    mpi->poll();
}

void ranks_finish(void) {
  if (!connected)
    return;
  mpi->barrier();
  connected = false;
  mpi->finish();
}

void ranks_fail(const char *message) {
  if (connected)
    mpi->fail(message);
}
