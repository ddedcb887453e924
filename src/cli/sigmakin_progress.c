#include "sigmakin_progress.h"

#include "program.h"
#include "ranks.h"

#include <math.h>
#include <omp.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { BAR_WIDTH = 30, LINE_WIDTH = 70 };

static volatile sig_atomic_t caught;

static void catch_signal(int number) {
  caught = number;
}

/* A signal that the caller ignores, as for a job in the background, stays ignored. */
static void catch_once(int number) {
  struct sigaction old;
  const struct sigaction action = {.sa_handler = catch_signal,
                                   .sa_flags = SA_RESETHAND | SA_RESTART};
  if (sigaction(number, NULL, &old) == 0 && old.sa_handler != SIG_IGN)
    sigaction(number, &action, NULL);
}

void progress_start(ProgressBar *bar) {
  *bar = (ProgressBar){.visible = ranks_world().rank == 0 && isatty(STDERR_FILENO)};
  catch_once(SIGINT);
  catch_once(SIGTERM);
}

static void draw(const ProgressBar *bar, double done, double now) {
  char marks[BAR_WIDTH + 1] = "", left[32] = "";
  memset(marks, '#', (size_t)(done * BAR_WIDTH));
  if (done > bar->first_done && now > bar->stage_start + 1) {
    const double seconds = (now - bar->stage_start) * (1 - done) / (done - bar->first_done);
    snprintf(left, sizeof left, seconds < 100 ? "%.0f s left" : "%.0f min left",
             seconds < 100 ? ceil(seconds) : seconds / 60);
  }
  fprintf(stderr, "\r%-11s [%-*s] %3.0f%% %-20s", bar->stage, BAR_WIDTH, marks, floor(100 * done),
          left);
}

bool progress_show(const sk_progress *progress, void *context) {
  ProgressBar *bar = context;
  const double now = omp_get_wtime(), done = fmin(fmax(progress->done, 0), 1);
  const bool is_new = strcmp(bar->stage, progress->stage) != 0;
  if (is_new) {
    snprintf(bar->stage, sizeof bar->stage, "%s", progress->stage);
    bar->stage_start = now;
    bar->first_done = done;
  }
  if (bar->visible && (is_new || now > bar->last_drawn + 0.1)) {
    draw(bar, done, now);
    bar->last_drawn = now;
  }
  return !caught;
}

void progress_finish(ProgressBar *bar, sk_status status, const sk_error *error) {
  if (bar->visible && *bar->stage)
    fprintf(stderr, "\r%*s\r", LINE_WIDTH + 2, "");
  if (!caught || status == SK_OK)
    return;
  /* The terminal's Ctrl-C also ends a compiler, whose failure is then no news. */
  const char *kept = strstr(error->message, "; ");
  char message[sizeof error->message + 16];
  snprintf(message, sizeof message, "interrupted%s",
           status == SK_ERROR_STOPPED && kept ? kept : "");
  if (ranks_world().count > 1)
    die("%s", message);
  print_failure(message);
  raise(caught);
}
