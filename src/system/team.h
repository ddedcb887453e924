/* The threads of all ranks, at work on numbered tasks. Results are taken in the tasks' order, so
 * they do not depend on who made them. Every rank makes the same calls. */
#ifndef SIGMAKIN_SYSTEM_TEAM_H
#define SIGMAKIN_SYSTEM_TEAM_H

#include "sigmakin.h"
#include "system/files.h"

#include <stdatomic.h>

/* What all copies of a team share. Start from all zeros. */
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
  int workers;      /* the ranks times the most threads that one has */
} Team;

/* For a team whose first four fields are filled. It keeps `threads` if that is more than OpenMP's.
 */
sk_status team_start(Team *team, sk_error *error);

/* Gives every rank the first failure that any has, with its message; or SK_OK. */
sk_status team_agree(const Team *team, sk_status status, sk_error *error);

/* The first rank's bytes, for all. */
sk_status team_share(const Team *team, void *data, size_t bytes, sk_error *error);

/* Fails on all ranks unless all have the same settings, which are lines "name = value". */
sk_status team_compare(const Team *team, const char *settings, sk_error *error);

/* Calls the progress function. Fails on all ranks if one asks to stop. */
sk_status team_report(const Team *team, const char *stage, double done, sk_error *error);

/* For tasks, which may take minutes. On thread 0, it repeats the last report once that is some time
 * ago, and on every thread it fails if the answer was to stop. With several ranks it does nothing,
 * so that their progress functions stay in step. */
sk_status team_poll(const Team *team, int thread, sk_error *error);

typedef struct {
  uint64_t count;
  /* On any thread of one rank. Allocates the result with malloc. */
  sk_status (*work)(void *context, uint64_t task, int thread, Bytes *result, sk_error *error);
  /* On the caller's thread of every rank. */
  sk_status (*take)(void *context, uint64_t task, Bytes result, sk_error *error);
  void *context;
} Tasks;

/* Holds all the tasks' results at once. A failure on one rank is one on all. */
sk_status team_run(const Team *team, const Tasks *tasks, sk_error *error);

#endif
