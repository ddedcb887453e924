#include "sigmakin/print.h"

#include "sigmakin/cost.h"
#include "sigmakin/print_codelet.h"
#include "support/bits.h"

extern const char embedded_target_gpu[];

/* A warp reads one word for many tasks at once, so the tasks are side by side. A word holds two
 * entries. */
static void print_table(Text *text, const Codelet *codelet, int number) {
  const int tasks = codelet->tasks;
  const int rows = divide_up(codelet->entries, 2);
  text_add(text, "TABLE table%d[%d][%d] = {\n", number, rows, tasks);
  for (int row = 0; row < rows; row++) {
    unsigned *words = NEW(text->arena, unsigned, tasks);
    for (int entry = 2 * row; entry < smaller(2 * row + 2, codelet->entries); entry++)
      for (int task = 0; task < tasks; task++)
        words[task] |= (unsigned)codelet->table[entry * tasks + task] << entry % 2 * 16;
    print_row(text, words, tasks, true);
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

/* Each warp has a list of runs, in which an empty run stands for the barrier that ends a phase. */
static void print_agendas(Text *text, const Schedule *schedule) {
  const int warps =
      schedule->strategy.block_threads / schedule->instances->plan->request->machine.warp;
  Runs *agendas = NEW(text->arena, Runs, warps);
  int longest = 0;
  for (int phase = 0; phase < schedule->phases.count; phase++) {
    const Runs *shares = cost_share_phase(text->arena, schedule, schedule->phases.at[phase]);
    for (int w = 0; w < warps; w++) {
      for (int k = 0; k < shares[w].count; k++)
        PUSH(text->arena, agendas[w], shares[w].at[k]);
      PUSH(text->arena, agendas[w], (Run){0});
      longest = larger(longest, agendas[w].count);
    }
  }
  text_add(text,
           "\n/* Each warp's runs, a line for each phase: {codelet, tasks, first task}. */\n");
  text_add(text, "AGENDAS agendas[%d][%d] = {\n", warps, longest + 1);
  for (int w = 0; w < warps; w++) {
    text_add(text, "  {");
    for (int k = 0; k < agendas[w].count; k++) {
      const Run run = agendas[w].at[k];
      if (run.tasks)
        text_add(text, "{%d, %d, %d}, ", run.codelet, run.tasks, run.first_task);
      else
        text_add(text, k + 1 < agendas[w].count ? "BARRIER,\n   " : "BARRIER},\n");
    }
  }
  text_add(text, "};\n");
}

void print_gpu(Text *text, const Schedule *schedule) {
  const Request *request = schedule->instances->plan->request;
  const Strategy *strategy = &schedule->strategy;
  text_add(text,
           "#define STAGED %d\n#define ARGUMENTS %d\n#define WARP %d\n#define THREADS %d\n#define "
           "EVENTS %d\n",
           strategy->staged, schedule->arguments.keys.count, request->machine.warp,
           strategy->block_threads,
           strategy->staged ? schedule->block_events : strategy->block_threads);
  /* Launch bounds would override a register cap, so a kernel has one or the other. */
  if (request->machine.thread_registers < GPU_THREAD_REGISTERS)
    text_add(text, "#define LIMITS __maxnreg__(%d)\n", cost_thread_registers(request, strategy));
  else
    text_add(text, "#define LIMITS __launch_bounds__(THREADS, %d)\n", strategy->processor_blocks);
  text_add(text, "\n%s", embedded_target_gpu);
  print_codelets(text, schedule);
  if (!strategy->staged) {
    text_add(text, "\nKERNEL {\n  run_fused(LAUNCH);\n}\n");
    return;
  }
  print_agendas(text, schedule);
  text_add(text, "\nDISPATCH {\n  switch (codelet) {\n");
  for (int k = 0; k < schedule->codelets.count; k++)
    text_add(text, "  case %d: CALL(codelet%d); break;\n", k, k);
  text_add(text, "  }\n}\n\nKERNEL {\n");
  text_add(text, "  run_staged(LAUNCH, agendas[threadIdx.x / WARP], %d);\n}\n",
           schedule->phases.count);
}
