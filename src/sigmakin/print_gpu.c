#include "sigmakin/print.h"

#include "sigmakin/cost.h"
#include "sigmakin/print_codelet.h"
#include "support/bits.h"

#include <limits.h>

extern const char embedded_target_gpu[];

static int entries_a_word(const Schedule *schedule) {
  return schedule_places(schedule) > USHRT_MAX ? 1 : 2;
}

/* A warp reads one word for many tasks at once, so the tasks are side by side. A word holds
 * `packed` entries. */
static void print_table(Text *text, const Codelet *codelet, int number, int packed) {
  const int tasks = codelet->tasks;
  const int rows = divide_up(codelet->entries, packed);
  text_add(text, "TABLE table%d[%d][%d] = {\n", number, rows, tasks);
  for (int row = 0; row < rows; row++) {
    unsigned *words = NEW(text->arena, unsigned, tasks);
    for (int entry = packed * row; entry < smaller(packed * (row + 1), codelet->entries); entry++)
      for (int task = 0; task < tasks; task++)
        words[task] |= (unsigned)codelet->table[entry * tasks + task] << entry % packed * 16;
    print_row(text, words, tasks, true);
  }
  text_add(text, "};\n");
}

static void print_codelets(Text *text, const Schedule *schedule) {
  for (int k = 0; k < schedule->codelets.count; k++) {
    const Codelet *codelet = &schedule->codelets.at[k];
    print_codelet_title(text, schedule, codelet);
    if (codelet->entries)
      print_table(text, codelet, k, entries_a_word(schedule));
    print_codelet(text, schedule, k);
  }
}

/* A warp has at least one run, which may be empty, in each phase. */
static int run_count(Runs runs) {
  return larger(1, runs.count);
}

static void print_runs(Text *text, Runs runs, int count, const char *then) {
  for (int k = 0; k < count; k++) {
    const Run run = runs.count ? runs.at[k] : (Run){0};
    text_add(text, "RUN(%d, %d, %d, %s),%s", run.codelet, run.first_task, run.tasks,
             k + 1 < run_count(runs) ? "GO_ON" : then, k + 1 < count ? " " : "\n   ");
  }
}

/* Each list ends with the run that follows it, the first of phase 1. */
static void print_agenda(Text *text, Runs *const *shares, int first, int end, int warp) {
  text_add(text, "  {");
  for (int phase = first; phase < end; phase++)
    print_runs(text, shares[phase][warp], run_count(shares[phase][warp]),
               phase + 1 < end ? "BARRIER" : "END");
  print_runs(text, shares[1][warp], 1, "BARRIER");
  text_add(text, "},\n");
}

static void print_agendas(Text *text, const Schedule *schedule) {
  const int warps =
      schedule->strategy.block_threads / schedule->instances->plan->request->machine.warp;
  const int phases = schedule->phases.count;
  Runs **shares = NEW(text->arena, Runs *, phases);
  int *lengths = NEW(text->arena, int, warps);
  int longest = 0;
  for (int phase = 0; phase < phases; phase++) {
    shares[phase] = cost_share_phase(text->arena, schedule, schedule->phases.at[phase]);
    for (int warp = 0; warp < warps; warp++) {
      lengths[warp] += run_count(shares[phase][warp]);
      longest = larger(longest, lengths[warp]);
    }
  }
  text_add(text,
           "\n/* Each warp's runs, a line for each phase: for its start, and for each group. */\n");
  text_add(text, "AGENDAS agendas[%d][%d] = {\n", 2 * warps, longest + 1);
  for (int warp = 0; warp < warps; warp++) {
    print_agenda(text, shares, 0, 1, warp);
    print_agenda(text, shares, 1, phases, warp);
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
           strategy->staged ? schedule->lanes.events : strategy->block_threads);
  text_add(text, "#define EVENT_REALS %d\n#define GLOBAL_WORKSPACE %d\n#define PAIR_STRIDE %d\n",
           schedule->workspace_reals, strategy->staged && strategy->global_workspace,
           schedule->pair_stride);
  text_add(text, "#define ADJACENT_TASKS %d\n#define ENTRIES_A_WORD %d\n", schedule->lanes.adjacent,
           entries_a_word(schedule));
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
  text_add(text, "  default: UNREACHABLE;\n  }\n}\n\nKERNEL {\n");
  text_add(text, "  run_staged(LAUNCH, agendas[0], sizeof *agendas / sizeof(Run));\n}\n");
}
