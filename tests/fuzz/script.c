/* libFuzzer target: any script gives problems, or launches whose points all have options. The
 * models and cards that it names are not opened. */
#include "job/options.h"
#include "job/scans.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

static void translate(Report *report, Launch launch) {
  int kept = 0;
  for (int k = 0; k < launch.edits.count; k++)
    if (launch.edits.at[k].kind <= EDIT_WIDTHS)
      launch.edits.at[kept++] = launch.edits.at[k];
  launch.edits.count = kept;
  launch.model = NULL;
  JobProcesses processes;
  processes_read(report, &launch, ".", &processes);
  Cards cards = cards_make(report, &launch, &processes, ".");
  const Scans scans = scans_find(report, &cards);
  assert(report->problems.count || (processes.text && scans.points > 0));
  if (scans.points) {
    scans_apply(report, &scans, scans.points - 1, &cards);
    const Strings options =
        job_options_make(report, &launch, &processes, &cards, &(Strings){0}).options;
    assert(options_last(&options, "beams") && options_last(&options, "scale"));
  }
  model_release(processes.model);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  char *text = strndup((const char *)data, size);
  assert(text);
  Arena arena = {0};
  Report report = {.arena = &arena};
  const Launches launches = script_read(&report, "script", text, (Edits){0});
  assert(launches.count || report.problems.count);
  for (int k = 0; k < launches.count && k < 3; k++)
    translate(&report, launches.at[k]);
  sk_error error = {""};
  assert((report_verdict(&report, &error) == SK_OK) == !*error.message);
  arena_clear(&arena);
  free(text);
  return 0;
}
