/* libFuzzer target: any run card gives problems, or settings whose own spelling reads back as the
 * same, and which can be turned into options. */
#include "job/options.h"
#include "job/scans.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

static void read_back(Report *report, const RunSettings *settings) {
  RunSettings again = run_settings_default(report);
  for (int row = 0; row < setting_row_count; row++) {
    const RunSettingKind kind = setting_rows[row].kind;
    if (kind == VALUE_IS_WORD || kind == VALUE_IS_STRINGS) /* these lose a pair of quotes */
      continue;
    run_settings_set(report, &again, setting_rows[row].name, settings->at[row].text, NULL);
    assert(kind == VALUE_IS_BY_CODE || strcmp(again.at[row].text, settings->at[row].text) == 0);
  }
  assert(!report->problems.count);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  char *text = strndup((const char *)data, size);
  assert(text);
  Arena arena = {0};
  Report report = {.arena = &arena};
  Cards cards = {.run = run_settings_read(&report, "card", text)};
  const Scans scans = scans_find(&report, &cards);
  if (scans.points) {
    scans_apply(&report, &scans, scans.points - 1, &cards);
    if (!report.problems.count)
      read_back(&report, &cards.run);
    job_options_make(&report, &(Launch){0}, &(JobProcesses){.model_name = "sm"}, &cards,
                     &(Strings){0});
  }
  arena_clear(&arena);
  free(text);
  return 0;
}
