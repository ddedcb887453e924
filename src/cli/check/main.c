/* check.exe: the throughput benchmark, with the command line and reports of madgraph4gpu's. */
#include "cli/check/compare.h"
#include "cli/check/json.h"
#include "cli/check/report.h"
#include "cli/check/workers.h"
#include "cli/common/program.h"
#include "cli/common/ranks.h"
#include "cli/common/watcher.h"

#include <inttypes.h>

static void require_finite(const sk_statistics *statistics, const char *what) {
  if (statistics->abnormal)
    die("%" PRIu64 " of %" PRIu64 " %s are NaN or infinite, and were left out of the mean",
        statistics->abnormal, statistics->abnormal + statistics->count, what);
}

int main(int argc, char **argv) {
  program_start("check.exe");
  watcher_start();
  ranks_start(argc, argv);
  const CheckOptions options = check_options_parse(argc, argv);
  const bool reports = ranks_world().rank == 0;
  if (options.json && reports)
    results_prepare(&options);

  CheckRun run;
  workers_run(&run, &options);
  if (!reports) {
    run_close(&run);
    succeed();
  }
  const Summary summary = summarise(&run);
  timers_lap(&run.timers, TIMER_SUMMARY);

  if (options.performance)
    print_report(&run, &summary);
  timers_lap(&run.timers, TIMER_PRINT_REPORT);
  if (options.json)
    results_append(&run, &summary);
  if (options.performance) {
    print_timers(&run.timers);
    print_settings(&run, &summary);
  }
  flush_output();
  require_finite(&run.values, "matrix elements");
  require_finite(&run.weights, "weights");

  if (options.performance && run.on_gpu && run.workers == 1 &&
      !options.flags.values[OPTION_BACKEND])
    print_comparison(&run);
  run_close(&run);
  succeed();
}
