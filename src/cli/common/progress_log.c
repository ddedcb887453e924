#include "cli/common/progress_log.h"

#include "cli/common/failure.h"
#include "cli/common/ranks.h"

#include <math.h>
#include <omp.h>
#include <poll.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { DEFAULT_SECONDS = 30, LONGEST_WAIT_SECONDS = 3600 };

typedef struct {
  char name[32];
  double done;
} LoggedStage;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* for `current` */
static LoggedStage current;
static double start, interval, next_line; /* next_line counts seconds from `start` */

void progress_log_stage(const char *stage, double done) {
  pthread_mutex_lock(&lock);
  current.done = done;
  if (strcmp(current.name, stage) != 0)
    snprintf(current.name, sizeof current.name, "%s", stage);
  pthread_mutex_unlock(&lock);
}

static double chosen_interval(void) {
  const char *text = getenv("SIGMAKIN_PROGRESS");
  if (!text || !*text)
    return DEFAULT_SECONDS;
  if (strcmp(text, "off") == 0)
    return INFINITY;
  char *end;
  const double seconds = strtod(text, &end);
  if (*end || !(seconds > 0))
    die("SIGMAKIN_PROGRESS must be a positive number of seconds, or off, not '%s'", text);
  return seconds;
}

void progress_log_start(void) {
  start = omp_get_wtime();
  interval = chosen_interval();
  next_line = isatty(STDERR_FILENO) ? INFINITY : interval;
}

int progress_log_milliseconds(void) {
  const double seconds = next_line - (omp_get_wtime() - start);
  return (int)ceil(1000 * fmin(fmax(seconds, 0), LONGEST_WAIT_SECONDS));
}

/* The line is dropped if printing could block, on a full pipe or on another thread's lock of
 * stderr, because the watcher must stay free to handle a signal. */
static void print_line(LoggedStage stage, double seconds) {
  struct pollfd log = {.fd = STDERR_FILENO, .events = POLLOUT};
  if (poll(&log, 1, 0) != 1 || log.revents != POLLOUT || ftrylockfile(stderr) != 0)
    return;
  char share[32] = "";
  if (stage.done > 0)
    snprintf(share, sizeof share, ", %.0f%% done", floor(100 * stage.done));
  const long whole = lround(seconds);
  fprintf(stderr, "%s: after %ld:%02ld:%02ld, %s%s\n", program_name(), whole / 3600,
          whole / 60 % 60, whole % 60, stage.name, share);
  funlockfile(stderr);
}

/* The lines come more seldom as time goes by, so that a job of a day prints only some dozens. */
void progress_log_print_if_due(void) {
  const double seconds = omp_get_wtime() - start;
  if (seconds < next_line)
    return;
  next_line = seconds + fmax(interval, seconds / 10);
  pthread_mutex_lock(&lock);
  const LoggedStage stage = current;
  pthread_mutex_unlock(&lock);
  if (*stage.name && ranks_world().rank == 0)
    print_line(stage, seconds);
}
