#include "sigmakin/print.h"

#include "sigmakin/cost.h"
#include "sigmakin/details.h"
#include "sigmakin/print_codelet.h"
#include "support/bits.h"

#include <limits.h>

extern const char embedded_target_cpu[];
extern const char embedded_target_gpu[];

static void print_factor(Text *text, const Factor *factor) {
  text_add(text, "%d", factor->numerator);
  if (factor->denominator != 1)
    text_add(text, "/%d", factor->denominator);
  for (int id = 0; id < PARAMETER_COUNT; id++) {
    if (factor->power[id])
      text_add(text, " %s", parameter_name(id));
    if (factor->power[id] && factor->power[id] != 1)
      text_add(text, "^%d", factor->power[id]);
  }
}

static void print_heading(Text *text, const Schedule *schedule) {
  const Request *request = schedule->instances->plan->request;
  text_add(text, "/* |M|^2 of %s, written by sigmakin.\n", request->process.text);
  text_add(text, " * Schedule: %s. Operations an event: %llu. Spacelike widths: %s.\n *\n",
           schedule->strategy.staged ? "staged" : "fused",
           (unsigned long long)schedule_operations(schedule),
           request->zero_spacelike_widths ? "zero" : "kept");
  text_add(text, " * Arguments:\n");
  for (int k = 0; k < schedule->arguments.keys.count; k++) {
    text_add(text, " * %4d  ", k);
    print_factor(text, schedule->arguments.keys.at[k].data);
    text_add(text, "\n");
  }
  text_add(text, " */\n#define SCALAR_BYTES %d\n#define LEGS %d\n#define PAGE %d\n",
           request->real_bytes, request->process.legs, request->machine.page_events);
  text_add(text, "#define STRONG_ORDER %d\n#define DETAILS %d\n", schedule->strong_order,
           detail_count(schedule->instances->plan));
}

static void print_codelets(Text *text, const Schedule *schedule) {
  for (int k = 0; k < schedule->codelets.count; k++)
    print_codelet(text, schedule, k);
}

static void print_cpu(Text *text, const Schedule *schedule) {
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

static void print_gpu(Text *text, const Schedule *schedule) {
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

const char *print_kernel(Arena *arena, const Schedule *schedule) {
  Text text = {.arena = arena};
  print_heading(&text, schedule);
  if (schedule->instances->plan->request->machine.kind == MACHINE_GPU)
    print_gpu(&text, schedule);
  else
    print_cpu(&text, schedule);
  return text.data;
}
