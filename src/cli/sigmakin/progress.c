#include "cli/sigmakin/progress.h"

#include "cli/common/progress_log.h"
#include "cli/common/ranks.h"
#include "cli/common/watcher.h"

#include <math.h>
#include <omp.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { BAR_WIDTH = 30, LINE_WIDTH = 70 };

void progress_start(ProgressBar *bar) {
  *bar = (ProgressBar){.visible = ranks_world().rank == 0 && isatty(STDERR_FILENO)};
  progress_log_stage("reading", 0); /* the checkpoint, or the events to reweight */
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
  progress_log_stage(progress->stage, done);
  /* A rank that has had a signal stops the job. That informs rank 0, which may have had none, and
   * which prints what work is kept. */
  return ranks_world().rank == 0 || !watcher_has_signal();
}

void progress_finish(ProgressBar *bar, sk_status status, const sk_error *error) {
  if (bar->visible && *bar->stage)
    fprintf(stderr, "\r%*s\r", LINE_WIDTH + 2, "");
  if (status != SK_OK)
    watcher_take_failure(error->message);
}
