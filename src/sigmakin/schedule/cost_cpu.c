/* Estimates a CPU's cycles from instruction counts, spills and the size of the workspace. */
#include "sigmakin/schedule/cost.h"

#include <math.h>

/* A core does two operations a cycle, and loads mostly overlap with them. The last factor is for
 * long codelets, which are limited by instruction decoding. */
double cost_cpu_task(const Request *request, const Code *code) {
  const double size = code->operations + code->loads + code->stores;
  const double spills = fmax(0, code->peak_live - request->machine.vector_registers);
  return (10 + 0.5 * (code->operations + code->stores + spills) + 0.2 * code->loads +
          0.25 * code->flips) *
         (1 + size / 6000);
}

double cost_cpu_schedule(const Schedule *schedule) {
  const Request *request = schedule->instances->dag->request;
  const double bytes = (double)schedule->workspace_reals * request_current_bytes(request) *
                       request->machine.page_events;
  const double first_cache = 32768;
  const double miss_cycles = 0.1 * log2(1 + bytes / first_cache);
  /* For each node of the code, paid only by the first task of a run. */
  const double fetch_cycles = 0.4;
  double cycles = 0;
  for (int k = 0; k < schedule->codelets.count; k++) {
    const Code *code = &schedule->codelets.at[k].code;
    cycles += schedule->codelets.at[k].executions *
              (cost_cpu_task(request, code) + miss_cycles * (code->loads + code->stores));
  }
  for (int phase = 0; phase < schedule->phases.count; phase++) {
    const Runs runs = schedule->phases.at[phase];
    for (int k = 0; k < runs.count; k++)
      cycles += fetch_cycles * schedule->codelets.at[runs.at[k].codelet].code.nodes.count;
  }
  return cycles;
}
