/* Prints the heading that all kernels share, and hands the rest to the target's printer. */
#include "sigmakin/emit/print.h"

#include "sigmakin/amplitude/outputs.h"
#include "sigmakin/emit/print_target.h"

static void print_factor(Text *text, const Model *model, const Factor *factor) {
  text_add(text, "%d", factor->numerator);
  if (factor->denominator != 1)
    text_add(text, "/%d", factor->denominator);
  for (int k = 0; k < factor_length(factor); k++) {
    text_add(text, " %s", parameter_name(model, factor->parameter[k]));
    if (factor->power[k] != 1)
      text_add(text, "^%d", factor->power[k]);
  }
}

static void print_heading(Text *text, const Schedule *schedule) {
  const Request *request = schedule->instances->dag->request;
  text_add(text, "/* |M|^2 of %s, written by sigmakin.\n", request->process.text);
  text_add(text, " * Schedule: %s. Operations an event: %llu. Spacelike widths: %s.\n *\n",
           schedule->strategy.staged ? "staged" : "fused",
           (unsigned long long)schedule_operations(schedule), widths_name(request->widths.rule));
  text_add(text, " * KernelArguments:\n");
  for (int k = 0; k < schedule->arguments.keys.count; k++) {
    text_add(text, " * %4d  ", k);
    print_factor(text, schedule->instances->dag->model, schedule->arguments.keys.at[k].data);
    text_add(text, "\n");
  }
  text_add(text, " */\n#define SCALAR_BYTES %d\n#define LEGS %d\n#define PAGE %d\n",
           request->real_bytes, request->process.legs, request->machine.page_events);
  text_add(text, "#define CURRENT_BYTES %d\n", request_current_bytes(request));
  if (request->guard == GUARD_JUDGE || request->guard == GUARD_REDO)
    text_add(text, "#define %s\n", request->guard == GUARD_JUDGE ? "JUDGES" : "REDOES");
  if (dag_checks_underflow(schedule->instances->dag))
    text_add(text, "#define LEAST_FLOAT 1e%d\n", LEAST_FLOAT_EXPONENT);
  text_add(text, "#define STRONG_ORDER %d\n#define BREAKDOWN_ENTRIES %d\n", schedule->strong_order,
           breakdown_count(schedule->instances->dag));
}

const char *print_kernel(Arena *arena, const Schedule *schedule, const long double *literals) {
  Text text = {.arena = arena};
  print_heading(&text, schedule);
  if (schedule->instances->dag->request->machine.kind == MACHINE_GPU)
    print_gpu(&text, schedule, literals);
  else
    print_cpu(&text, schedule);
  return text.data;
}

const char *print_assembly_kernel(Arena *arena, Arena *scratch, const Schedule *schedule,
                                  bool searches) {
  Text text = {.arena = arena};
  print_heading(&text, schedule);
  print_cpu_assembly(&text, scratch, schedule, searches);
  return text.data;
}
