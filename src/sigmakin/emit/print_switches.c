/* Selects the parts of target_switches.inc that a kernel needs, and prints the kernels of the
 * switch `split`. */
#include "sigmakin/emit/print_switches.h"

#include "sigmakin/emit/print_codelet.h"
#include "sigmakin/schedule/switches.h"
#include "sigmakin/schedule/workspace.h"

extern const char embedded_target_switches[], embedded_target_split[];

static void print_literals(Text *text, const Schedule *schedule, const long double *literals) {
  text_add(text, "static __constant__ const wide literals[ARGUMENTS] = {\n");
  for (int k = 0; k < schedule->arguments.keys.count; k++) {
    text_add(text, "  (wide)");
    print_number(text, literals[k]);
    text_add(text, ",\n");
  }
  text_add(text, "};\n");
}

void print_switches(Text *text, const Schedule *schedule, const long double *literals) {
  const Request *request = schedule->instances->dag->request;
  const Switches *switches = &request->switches;
  const Strategy *strategy = &schedule->strategy;
  const bool stores_values = !strategy->staged && schedule->workspace_reals;
  const bool moves_tables = strategy->staged && schedule->tables != MEMORY_GLOBAL;
  if (!switches_any(switches) && !stores_values && !moves_tables)
    return;
  text_add(text, "\n");
  if (switches->layout == LAYOUT_SOA)
    text_add(text, "#define LAYOUT_SOA\n");
  if (stores_values)
    text_add(text, "#define VALUES_IN_%s\n", strategy->global_workspace ? "GLOBAL" : "SHARED");
  if (switches->parameters == MEMORY_GLOBAL)
    text_add(text, "#define PARAMETERS_GLOBAL\n");
  if (switches->parameters == MEMORY_LITERAL) {
    text_add(text, "#define PARAMETERS_LITERAL\n");
    print_literals(text, schedule, literals);
  }
  if (schedule->tables == MEMORY_CONSTANT)
    text_add(text, "#define TABLES_CONSTANT\n");
  if (schedule->tables == MEMORY_SHARED)
    text_add(text, "#define TABLES_SHARED_AT %d\n",
             workspace_shared_bytes(request, strategy, schedule->workspace_reals,
                                    schedule->warp_layout.events));
  text_add(text, "\n%s", embedded_target_switches);
}

static bool has_results(const Schedule *schedule, Runs phase) {
  for (int k = 0; k < phase.count; k++)
    if (schedule->codelets.at[phase.at[k].codelet].current == NO_CURRENT)
      return true;
  return false;
}

void print_phase_kernels(Text *text, const Schedule *schedule, const int *first_rows) {
  text_add(text, "\n%s", embedded_target_split);
  bool summed = false;
  for (int number = 0; number < schedule->phases.count; number++) {
    const Runs phase = schedule->phases.at[number];
    text_add(text, "\nKERNEL_NAMED(sigmakin_phase%d) {\n", number);
    text_add(text, "  Phase phase = phase_begin(workspace, RUN_LIST_OF_WARP + %d * ROW);\n",
             first_rows[number]);
    text_add(text, "  while (phase_next_run(&phase))\n    switch (PHASE_CODELET) {\n");
    for (int k = 0; k < phase.count; k++)
      text_add(text, "    case %d: PHASE_CALL(codelet%d); break;\n", phase.at[k].codelet,
               phase.at[k].codelet);
    text_add(text, "    default: UNREACHABLE;\n    }\n");
    const bool last = number + 1 == schedule->phases.count;
    if (last || has_results(schedule, phase)) {
      text_add(text, "  phase_sum(LAUNCH, phase.total, %s, %s);\n", summed ? "ADDS" : "STARTS",
               last ? "NORMALISES" : "GOES_ON");
      summed = true;
    }
    text_add(text, "}\n");
  }
}
