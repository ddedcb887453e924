#include "system/team.h"

#include "support/error.h"
#include "support/text.h"

#include <omp.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

static sk_status broadcast(const Team *team, void *data, size_t bytes, int root, sk_error *error) {
  const sk_ranks *ranks = &team->ranks;
  if (ranks->count == 1 || bytes == 0 || ranks->broadcast(data, bytes, root, ranks->context))
    return SK_OK;
  return FAIL(error, SK_ERROR_STOPPED, "the broadcast from rank %d has failed", root);
}

sk_status team_start(Team *team, sk_error *error) {
  sk_ranks *ranks = &team->ranks;
  ranks->count += ranks->count == 0;
  if (ranks->rank < 0 || ranks->rank >= ranks->count)
    return FAIL(error, SK_ERROR_ARGUMENT, "there is no rank %d among %d", ranks->rank,
                ranks->count);
  if (ranks->count > 1 && !ranks->broadcast)
    return FAIL(error, SK_ERROR_ARGUMENT, "%d ranks need a broadcast function", ranks->count);
  if (team->threads < omp_get_max_threads())
    team->threads = omp_get_max_threads();
  team->workers = 0;
  for (int root = 0; root < ranks->count; root++) {
    int workers = ranks->count * team->threads;
    TRY(broadcast(team, &workers, sizeof workers, root, error));
    team->workers = workers > team->workers ? workers : team->workers;
  }
  return SK_OK;
}

sk_status team_agree(const Team *team, sk_status status, sk_error *error) {
  for (int root = 0; root < team->ranks.count; root++) {
    sk_status theirs = status;
    TRY(broadcast(team, &theirs, sizeof theirs, root, error));
    if (theirs == SK_OK)
      continue;
    sk_error cause = {""};
    if (error && root == team->ranks.rank)
      cause = *error;
    TRY(broadcast(team, &cause, sizeof cause, root, error));
    return FAIL(error, theirs, "%s", cause.message);
  }
  return status;
}

sk_status team_share(const Team *team, void *data, size_t bytes, sk_error *error) {
  return broadcast(team, data, bytes, 0, error);
}

static void ask_caller(const Team *team, LastReport *last) {
  last->stops = team->progress && !team->progress(&last->progress, team->context);
  last->seconds = omp_get_wtime();
}

static sk_status stop_if_asked(const LastReport *last, sk_error *error) {
  return last->stops ? FAIL(error, SK_ERROR_STOPPED, "stopped while %s", last->progress.stage)
                     : SK_OK;
}

static sk_status refuse_difference(const Team *team, const char *first, const char *own,
                                   sk_error *error) {
  const size_t line = first_different_line(first, own);
  return FAIL(error, SK_ERROR_ARGUMENT,
              "the ranks share one job, but rank %d has '%.*s' where rank 0 has '%.*s'",
              team->ranks.rank, (int)strcspn(own + line, "\n"), own + line,
              (int)strcspn(first + line, "\n"), first + line);
}

sk_status team_compare(const Team *team, const char *settings, sk_error *error) {
  size_t bytes = strlen(settings) + 1;
  TRY(team_share(team, &bytes, sizeof bytes, error));
  char *first = team->ranks.rank == 0 ? strdup(settings) : malloc(bytes);
  sk_status status =
      team_agree(team, first ? SK_OK : FAIL(error, SK_ERROR_MEMORY, "out of memory"), error);
  if (status == SK_OK && first)
    status = team_share(team, first, bytes, error);
  if (status == SK_OK && first)
    status = team_agree(
        team,
        strcmp(first, settings) == 0 ? SK_OK : refuse_difference(team, first, settings, error),
        error);
  free(first);
  return status;
}

sk_status team_report(const Team *team, const char *stage, double done, sk_error *error) {
  LastReport unshared = {0}, *last = team->last ? team->last : &unshared;
  last->progress = (sk_progress){stage, done < 1 ? done : 1};
  ask_caller(team, last);
  return team_agree(team, stop_if_asked(last, error), error);
}

sk_status team_poll(const Team *team, int thread, sk_error *error) {
  const double pause_seconds = 0.2;
  LastReport *last = team->last;
  if (!last || team->ranks.count > 1)
    return SK_OK;
  if (thread == 0 && !last->stops && omp_get_wtime() > last->seconds + pause_seconds)
    ask_caller(team, last);
  return stop_if_asked(last, error);
}

/* Tasks go to the ranks round robin, and within a rank to whichever thread is free. */
static sk_status work_on_own(const Team *team, const Tasks *tasks, Bytes *results,
                             sk_error *error) {
  const uint64_t ranks = (uint64_t)team->ranks.count;
  _Atomic sk_status failure = SK_OK;
#pragma omp parallel for schedule(dynamic) num_threads(team->threads) if (tasks->count > ranks)
  for (uint64_t task = (uint64_t)team->ranks.rank; task < tasks->count; task += ranks) {
    if (failure != SK_OK)
      continue;
    sk_error cause;
    const sk_status status =
        tasks->work(tasks->context, task, omp_get_thread_num(), &results[task], &cause);
    sk_status none = SK_OK;
    if (status != SK_OK && atomic_compare_exchange_strong(&failure, &none, status))
      error_write(error, "%s", cause.message);
  }
  return failure;
}

/* The sizes go first, so that a rank without the memory can say so before any result is sent. */
static sk_status share_sizes(const Team *team, uint64_t count, Bytes *results, size_t *largest,
                             sk_error *error) {
  const uint64_t ranks = (uint64_t)team->ranks.count;
  for (uint64_t task = 0; task < count; task++) {
    Bytes *result = &results[task];
    TRY(broadcast(team, &result->size, sizeof result->size, (int)(task % ranks), error));
    if (!result->data && result->size > *largest)
      *largest = result->size;
  }
  return SK_OK;
}

/* The results of other ranks pass through one buffer, so that the memory does not grow with the
 * ranks. A rank that has failed still joins the broadcasts, since the others wait for it. */
static sk_status take_all(const Team *team, const Tasks *tasks, const Bytes *results, void *buffer,
                          sk_error *error) {
  const uint64_t ranks = (uint64_t)team->ranks.count;
  sk_status status = SK_OK;
  for (uint64_t task = 0; task < tasks->count; task++) {
    const Bytes result = {results[task].data ? results[task].data : buffer, results[task].size};
    TRY(broadcast(team, result.data, result.size, (int)(task % ranks), error));
    if (status == SK_OK)
      status = tasks->take(tasks->context, task, result, error);
  }
  return team_agree(team, status, error);
}

static sk_status run(const Team *team, const Tasks *tasks, Bytes *results, sk_error *error) {
  TRY(team_agree(team, work_on_own(team, tasks, results, error), error));
  size_t largest = 1;
  TRY(share_sizes(team, tasks->count, results, &largest, error));
  void *buffer = malloc(largest);
  sk_status status =
      team_agree(team, buffer ? SK_OK : FAIL(error, SK_ERROR_MEMORY, "out of memory"), error);
  if (status == SK_OK)
    status = take_all(team, tasks, results, buffer, error);
  free(buffer);
  return status;
}

/* ---- Tasks that flow */

typedef struct {
  const Tasks *tasks;
  Bytes *results;
  bool *is_done;
  pthread_mutex_t lock; /* of all that follows, and of `is_done` */
  pthread_cond_t moved;
  uint64_t started, taken;
  bool has_taker;
  sk_status failure;
  sk_error *error;
} Flow;

static void note_status(Flow *flow, sk_status status, const sk_error *cause) {
  if (status != SK_OK && flow->failure == SK_OK)
    flow->failure = FAIL(flow->error, status, "%s", cause->message);
  pthread_cond_broadcast(&flow->moved);
}

/* Takes the results whose turn has come, unless another thread is doing so. */
static void take_due(Flow *flow) {
  if (flow->has_taker)
    return;
  flow->has_taker = true;
  while (flow->failure == SK_OK && flow->is_done[flow->taken]) {
    const uint64_t task = flow->taken;
    pthread_mutex_unlock(&flow->lock);
    sk_error cause;
    const sk_status status =
        flow->tasks->take(flow->tasks->context, task, flow->results[task], &cause);
    free(flow->results[task].data);
    flow->results[task].data = NULL;
    pthread_mutex_lock(&flow->lock);
    flow->taken++;
    note_status(flow, status, &cause);
  }
  flow->has_taker = false;
}

/* A thread whose result is not yet due goes on to the next task, but only so far ahead, which
 * bounds the memory. */
static void work_in_flow(Flow *flow, uint64_t most_ahead) {
  pthread_mutex_lock(&flow->lock);
  while (flow->failure == SK_OK && flow->started < flow->tasks->count) {
    if (flow->started >= flow->taken + most_ahead) {
      pthread_cond_wait(&flow->moved, &flow->lock);
      continue;
    }
    const uint64_t task = flow->started++;
    pthread_mutex_unlock(&flow->lock);
    sk_error cause;
    const sk_status status = flow->tasks->work(flow->tasks->context, task, omp_get_thread_num(),
                                               &flow->results[task], &cause);
    pthread_mutex_lock(&flow->lock);
    flow->is_done[task] = true;
    note_status(flow, status, &cause);
    take_due(flow);
  }
  pthread_mutex_unlock(&flow->lock);
}

static sk_status run_in_flow(const Team *team, const Tasks *tasks, Bytes *results,
                             sk_error *error) {
  Flow flow = {tasks,
               results,
               calloc(tasks->count + 1, sizeof(bool)),
               PTHREAD_MUTEX_INITIALIZER,
               PTHREAD_COND_INITIALIZER,
               .error = error};
  if (!flow.is_done)
    return FAIL(error, SK_ERROR_MEMORY, "out of memory");
#pragma omp parallel num_threads(team->threads) if (tasks->count > 1)
  work_in_flow(&flow, 3 * (uint64_t)team->threads);
  free(flow.is_done);
  return flow.failure;
}

sk_status team_run(const Team *team, const Tasks *tasks, sk_error *error) {
  Bytes *results = calloc(tasks->count + 1, sizeof *results);
  if (!results)
    return team_agree(team, FAIL(error, SK_ERROR_MEMORY, "out of memory"), error);
  const bool flows = tasks->flows && team->ranks.count == 1;
  const sk_status status = (flows ? run_in_flow : run)(team, tasks, results, error);
  for (uint64_t task = 0; task < tasks->count; task++)
    free(results[task].data);
  free(results);
  return status;
}
