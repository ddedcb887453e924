/* Prints a kernel as CUDA, which HIP compiles too: the sizes, the prelude, the codelets and the
 * entry point. */
#include "sigmakin/emit/print_target.h"

#include "sigmakin/emit/print_codelet.h"
#include "sigmakin/emit/print_colour_loops.h"
#include "sigmakin/emit/print_run_lists.h"
#include "sigmakin/emit/print_switches.h"
#include "sigmakin/schedule/cost.h"

extern const char embedded_target_gpu[], embedded_target_gpu_run[], embedded_target_turns[];

static void print_codelets(Text *text, const Schedule *schedule) {
  Integers colour_blocks = {0};
  for (int k = 0; k < schedule->codelets.count; k++) {
    print_codelet_title(text, schedule, &schedule->codelets.at[k]);
    if (codelet_has_colour_loops(schedule, &schedule->codelets.at[k]))
      print_colour_loops(text, schedule, k, &colour_blocks);
    else
      print_codelet(text, schedule, k);
  }
}

static void print_fused_kernel(Text *text, const Schedule *schedule) {
  const int passes = schedule->codelets.at[0].tasks;
  if (passes > 1)
    print_pass_table(text, schedule);
  text_add(text, "\nKERNEL {\n  run_fused(LAUNCH, %s, %d);\n}\n",
           passes > 1 ? "(const Packet *)pass_table" : "0", passes);
}

void print_gpu(Text *text, const Schedule *schedule, const long double *literals) {
  const Request *request = schedule->instances->dag->request;
  const Strategy *strategy = &schedule->strategy;
  text_add(text,
           "#define STAGED %d\n#define ARGUMENTS %d\n#define WARP %d\n#define THREADS %d\n#define "
           "EVENTS %d\n",
           strategy->staged, schedule->arguments.keys.count, request->machine.warp,
           strategy->block_threads,
           strategy->staged ? schedule->warp_layout.events : strategy->block_threads);
  text_add(text, "#define EVENT_REALS %d\n#define GLOBAL_WORKSPACE %d\n#define PAIR_STRIDE %d\n",
           schedule->workspace_reals, strategy->staged && strategy->global_workspace,
           schedule->pair_stride);
  text_add(text, "#define ADJACENT_TASKS %d\n#define ENTRIES_A_WORD %d\n",
           schedule->warp_layout.adjacent, run_list_entries_a_word(schedule));
  text_add(text, "#define CODELETS %d\n", schedule->codelets.count);
  if (schedule_is_long(schedule))
    text_add(text, "#define IS_LONG\n");
  /* Launch bounds would override a register cap, so a kernel has one or the other. */
  if (request->machine.thread_registers < GPU_THREAD_REGISTERS)
    text_add(text, "#define LIMITS __maxnreg__(%d)\n", cost_thread_registers(request, strategy));
  else
    text_add(text, "#define LIMITS __launch_bounds__(THREADS, %d)\n", strategy->processor_blocks);
  text_add(text, "\n%s", embedded_target_gpu);
  print_switches(text, schedule, literals);
  text_add(text, "\n%s", embedded_target_gpu_run);
  print_codelets(text, schedule);
  if (!strategy->staged) {
    print_fused_kernel(text, schedule);
    return;
  }
  const int *first_rows = print_run_lists(text, schedule);
  if (request->switches.split) {
    print_phase_kernels(text, schedule, first_rows);
    return;
  }
  text_add(text, "\n%s\nDISPATCH {\n  switch (codelet) {\n", embedded_target_turns);
  for (int k = 0; k < schedule->codelets.count; k++)
    text_add(text, "  case %d: CALL(codelet%d); break;\n", k, k);
  text_add(text, "  default: UNREACHABLE;\n  }\n}\n\nKERNEL {\n");
  text_add(text, "  run_staged(LAUNCH, RUN_LIST_OF_WARP, LOOP_ROWS);\n}\n");
}
