#include "job/scans.h"

static void add_axis(Report *report, Scans *scans, ScanAxis axis, const char *text) {
  if (!is_scan(text))
    return;
  if (scan_read(report->arena, text, &axis.scan)) {
    PUSH(report->arena, scans->axes, axis);
    return;
  }
  report_problem(report, axis.where, "'%.60s' is not a scan of 1 to %d values, such as " SCAN_FORMS,
                 text, MOST_SCAN_POINTS);
  scans->points = 0;
}

/* Returns a later axis that advances with this one, or NULL. */
static const ScanAxis *find_partner(const Scans *scans, const ScanAxis *axis) {
  for (const ScanAxis *other = axis + 1; other < scans->axes.at + scans->axes.count; other++)
    if (axis->scan.group >= 0 && other->scan.group == axis->scan.group)
      return other;
  return NULL;
}

Scans scans_find(Report *report, const Cards *cards) {
  Scans scans = {.points = 1};
  for (int k = 0; k < cards->parameters.assignments.count; k++) {
    const Assignment *given = &cards->parameters.assignments.at[k];
    add_axis(report, &scans,
             (ScanAxis){.name = given->name, .where = given->where, .assignment = k}, given->value);
  }
  for (int row = 0; row < setting_row_count; row++) {
    const RunSetting *given = &cards->run.at[row];
    add_axis(report, &scans,
             (ScanAxis){.name = setting_rows[row].name, .where = given->where, .assignment = -1},
             given->text);
  }
  for (int k = scans.axes.count - 1; k >= 0 && scans.points; k--) {
    ScanAxis *axis = &scans.axes.at[k];
    const ScanAxis *partner = find_partner(&scans, axis);
    axis->stride = partner ? partner->stride : scans.points;
    scans.points *= partner ? 1 : axis->scan.values.count;
    if (partner && partner->scan.values.count != axis->scan.values.count)
      report_problem(report, axis->where, "%s and %s advance together, but have %d and %d values",
                     axis->name, partner->name, axis->scan.values.count,
                     partner->scan.values.count);
    else if (scans.points > MOST_SCAN_POINTS)
      report_problem(report, axis->where, "the scans have more than %d points", MOST_SCAN_POINTS);
    else
      continue;
    scans.points = 0;
  }
  return scans;
}

void scans_refuse_overridden(Report *report, const Scans *scans, const Strings *overrides) {
  for (int number = 0; number < scans->axes.count; number++) {
    const ScanAxis *axis = &scans->axes.at[number];
    const char *name = axis->name;
    const char *others = axis->assignment >= 0      ? "card=*"
                         : is_among(name, "ebeam?") ? "beams=* sqrts=*"
                                                    : "";
    const char *patterns =
        formatted(report->arena, "%s=* set=%s=* cut=%s=* %s", name, name, name, others);
    for (int k = 0; k < overrides->count; k++)
      if (is_among(overrides->at[k], patterns))
        report_problem(report, axis->where, "the scan of %s is overridden by the option %s", name,
                       overrides->at[k]);
  }
}

Strings scans_apply(Report *report, const Scans *scans, int point, Cards *cards) {
  Strings values = {0};
  for (int k = 0; k < scans->axes.count; k++) {
    const ScanAxis *axis = &scans->axes.at[k];
    const char *value = spelt_number(
        report->arena, axis->scan.values.at[point / axis->stride % axis->scan.values.count]);
    if (axis->assignment >= 0)
      cards->parameters.assignments.at[axis->assignment].value = value;
    else
      run_settings_set(report, &cards->run, axis->name, value, axis->where);
    PUSH(report->arena, values, formatted(report->arena, "%s=%s", axis->name, value));
  }
  return values;
}
