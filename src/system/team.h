/* Shares numbered tasks among the threads of all MPI ranks. The results are consumed in the order
 * of the tasks, so they do not depend on the number of ranks or threads. Apart from team_poll,
 * these calls are collective: every rank must make the same ones. */
#ifndef SIGMAKIN_SYSTEM_TEAM_H
#define SIGMAKIN_SYSTEM_TEAM_H

#include "sigmakin.h"
#include "system/files.h"

#include <stdatomic.h>

/* The last progress report and its answer, shared by the copies of a Team. Start from all zeros. */
typedef struct {
  double seconds;
  sk_progress progress;
  atomic_bool stops;
} LastReport;

typedef struct {
  sk_ranks ranks;
  bool (*progress)(const sk_progress *progress, void *context);
  void *context;
  LastReport *last; /* for team_poll, which does nothing if this is NULL */
  int threads;      /* of this rank */
  int workers;      /* the number of ranks times the largest number of threads in one */
} Team;

/* The caller fills the first four fields. `threads` is raised to OpenMP's number if it is less. */
sk_status team_start(Team *team, sk_error *error);

/* Returns on every rank the failure of the lowest rank that has one, with its message; or SK_OK. */
sk_status team_agree(const Team *team, sk_status status, sk_error *error);

/* Broadcasts rank 0's bytes to all ranks. */
sk_status team_share(const Team *team, void *data, size_t bytes, sk_error *error);

/* Fails on all ranks unless all have the same settings, which are lines "name = value". */
sk_status team_compare(const Team *team, const char *settings, sk_error *error);

/* Calls the progress function. Fails on all ranks if one asks to stop. */
sk_status team_report(const Team *team, const char *stage, double done, sk_error *error);

/* Lets a task that takes minutes notice a request to stop. Thread 0 repeats the last progress
 * report a few times a second, and the call fails on every thread once the answer is to stop. With
 * several ranks it does nothing, so that their progress functions stay in step. */
sk_status team_poll(const Team *team, int thread, sk_error *error);

typedef struct {
  uint64_t count;
  /* Runs a task on some thread of one rank, and allocates its result with malloc. */
  sk_status (*work)(void *context, uint64_t task, int thread, Bytes *result, sk_error *error);
  /* Consumes each result, on the calling thread of every rank. The bytes last until it returns. */
  sk_status (*take)(void *context, uint64_t task, Bytes result, sk_error *error);
  void *context;
  /* Whether a lone rank instead takes each result as soon as its turn comes, on any thread. */
  bool flows;
} Tasks;

/* Unless they flow, all results of a rank are in its memory at once. A failure on one rank makes
 * the call fail on all. */
sk_status team_run(const Team *team, const Tasks *tasks, sk_error *error);

#endif
