#include "sigmakin/cost_cpu.h"

#include <math.h>

double cost_cpu_task(const Request *request, const Code *code) {
  const double size = code->operations + code->loads + code->stores;
  const double spills = fmax(0, code->peak_live - request->machine.vector_registers);
  return (10 + 0.5 * (code->operations + code->loads) + code->stores + 0.25 * code->flips +
          spills) *
         (1 + size / 10000);
}

double cost_cpu_schedule(const Schedule *schedule) {
  const Request *request = schedule->instances->plan->request;
  const double bytes =
      (double)schedule->workspace_reals * request->real_bytes * request->machine.page_events;
  const double first_cache = 32768;
  const double miss_cycles = 0.2 * log2(1 + bytes / first_cache);
  double cycles = 0;
  for (int k = 0; k < schedule->codelets.count; k++) {
    const Code *code = &schedule->codelets.at[k].code;
    cycles += schedule->codelets.at[k].tasks *
              (cost_cpu_task(request, code) + miss_cycles * (code->loads + code->stores));
  }
  return cycles;
}
