#include "sigmakin/print.h"

#include "sigmakin/print_codelet.h"

#include <limits.h>

extern const char embedded_target_cpu[];

/* A task's entries are side by side. */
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

static void print_codelets(Text *text, const Schedule *schedule) {
  for (int k = 0; k < schedule->codelets.count; k++) {
    const Codelet *codelet = &schedule->codelets.at[k];
    print_codelet_title(text, schedule, codelet);
    if (codelet->entries)
      print_table(text, codelet, k);
    print_codelet(text, schedule, k);
  }
}

void print_cpu(Text *text, const Schedule *schedule) {
  text_add(text, "#define TABLE static const unsigned%s\n\n%s",
           schedule->workspace_reals > USHRT_MAX ? "" : " short", embedded_target_cpu);
  print_codelets(text, schedule);
  text_add(text, "\nPHASES {\n");
  for (int phase = 0; phase < schedule->phases.count; phase++) {
    text_add(text, "  /* phase %d */\n", phase);
    for (int k = 0; k < schedule->phases.at[phase].count; k++) {
      const Run run = schedule->phases.at[phase].at[k];
      text_add(text, "  RUN(codelet%d, %d, %d);\n", run.codelet, run.first_task, run.tasks);
    }
  }
  text_add(text, "}\n");
}
