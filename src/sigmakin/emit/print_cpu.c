/* Prints a kernel as C for a CPU: the prelude, each codelet with its table, and the phases. */
#include "sigmakin/emit/print_target.h"

#include "sigmakin/emit/print_codelet.h"

extern const char embedded_target_cpu[];

/* Prints a row for each task, so that a task's entries are adjacent in memory. */
static void print_table(Text *text, const Codelet *codelet, int number) {
  text_add(text, "TABLE table%d[%d][%d] = {\n", number, codelet->tasks, codelet->entries);
  unsigned *row = NEW(text->arena, unsigned, codelet->entries);
  for (int task = 0; task < codelet->tasks; task++) {
    for (int entry = 0; entry < codelet->entries; entry++)
      row[entry] = (unsigned)codelet->table[entry * codelet->tasks + task];
    print_row(text, row, codelet->entries, false);
  }
  text_add(text, "};\n");
}

void print_cpu_codelet(Text *text, const Schedule *schedule, int number) {
  if (schedule->codelets.at[number].entries)
    print_table(text, &schedule->codelets.at[number], number);
  print_codelet(text, schedule, number);
}

void print_cpu_prelude(Text *text, const Schedule *schedule) {
  const Request *request = schedule->instances->dag->request;
  text_add(text, "#define BOTH_TYPES %d\n", request->narrowed != NARROW_NOTHING);
  text_add(text, "#define TABLE static const unsigned%s\n\n%s",
           schedule_has_short_entries(schedule) ? " short" : "", embedded_target_cpu);
}

void print_cpu_phases(Text *text, const Schedule *schedule, const bool *looping) {
  text_add(text, "\nPHASES {\n");
  for (int phase = 0; phase < schedule->phases.count; phase++) {
    text_add(text, "  /* phase %d */\n", phase);
    for (int k = 0; k < schedule->phases.at[phase].count; k++) {
      const Run run = schedule->phases.at[phase].at[k];
      text_add(text, "  %s(codelet%d, %d, %d);\n", looping[run.codelet] ? "RUN_TASKS" : "RUN",
               run.codelet, run.first_task, run.tasks);
    }
  }
  text_add(text, "}\n");
}

void print_cpu(Text *text, const Schedule *schedule) {
  print_cpu_prelude(text, schedule);
  for (int k = 0; k < schedule->codelets.count; k++) {
    print_codelet_title(text, schedule, &schedule->codelets.at[k]);
    print_cpu_codelet(text, schedule, k);
  }
  print_cpu_phases(text, schedule, NEW(text->arena, bool, schedule->codelets.count));
}
