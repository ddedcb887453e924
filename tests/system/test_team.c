/* Stopping a team in the middle of its tasks. */
#include "harness.h"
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

int main(void) {
  alarm(60);
  caller = pthread_self();
  omp_set_num_threads(3);
  RUN(the_progress_function_ends_long_tasks);
}
