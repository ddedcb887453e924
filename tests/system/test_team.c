/* Stopping a team in the middle of its tasks, and the order of tasks that flow. */
#include "harness.h"
#include "support/error.h"
#include "system/team.h"

#include <omp.h>
#include <pthread.h>
#include <unistd.h>

static sk_error error;
static pthread_t caller;

static bool stop_at_second_call(const sk_progress *progress, void *calls) {
  CHECK(pthread_equal(pthread_self(), caller));
  CHECK(strcmp(progress->stage, "generating") == 0 && progress->done == 0.25);
  return ++*(int *)calls < 2;
}

static sk_status work_until_stopped(void *team, uint64_t task, int thread, Bytes *result,
                                    sk_error *cause) {
  (void)task, (void)result;
  sk_status status;
  while ((status = team_poll(team, thread, cause)) == SK_OK)
    usleep(1000);
  return status;
}

static void the_progress_function_ends_long_tasks(void) {
  int calls = 0;
  Team team = {.progress = stop_at_second_call, .context = &calls, .last = &(LastReport){0}};
  CHECK_OK(team_start(&team, &error));
  CHECK_OK(team_report(&team, "generating", 0.25, &error));
  const Tasks tasks = {3, work_until_stopped, NULL, &team, false};
  CHECK_FAILS(team_run(&team, &tasks, &error), SK_ERROR_STOPPED, "stopped while generating");
  CHECK(calls == 2);
}

typedef struct {
  _Atomic uint64_t taken;
  uint64_t failing; /* the task whose result is refused */
} FlowLog;

/* Some tasks are far slower than the others, which must then not run ahead without bound. */
static sk_status give_number(void *context, uint64_t task, int thread, Bytes *result,
                             sk_error *cause) {
  (void)thread, (void)cause;
  const FlowLog *log = context;
  CHECK(task < log->taken + 10);
  usleep(task % 17 ? 0 : 5000);
  *result = (Bytes){malloc(sizeof task), sizeof task};
  CHECK(result->data);
  memcpy(result->data, &task, sizeof task);
  return SK_OK;
}

static sk_status take_number(void *context, uint64_t task, Bytes result, sk_error *cause) {
  FlowLog *log = context;
  CHECK(task == log->taken && *(uint64_t *)result.data == task);
  log->taken++;
  return task == log->failing ? FAIL(cause, SK_ERROR_IO, "the disk is full") : SK_OK;
}

static void flowing_results_come_in_order_until_one_fails(void) {
  Team team = {0};
  CHECK_OK(team_start(&team, &error));
  FlowLog whole = {.failing = 100}, cut_short = {.failing = 40};
  CHECK_OK(team_run(&team, &(Tasks){100, give_number, take_number, &whole, true}, &error));
  CHECK(whole.taken == 100);
  CHECK_FAILS(team_run(&team, &(Tasks){100, give_number, take_number, &cut_short, true}, &error),
              SK_ERROR_IO, "the disk is full");
  CHECK(cut_short.taken == 41);
}

int main(void) {
  alarm(60);
  caller = pthread_self();
  omp_set_num_threads(3);
  RUN(the_progress_function_ends_long_tasks);
  RUN(flowing_results_come_in_order_until_one_fails);
}
