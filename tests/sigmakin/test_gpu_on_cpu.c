/* Runs the GPU's kernel text without a GPU, for warps of 32 and 64 threads. The emulator,
 * gpu_on_cpu.inc, lets the host's compiler build it. */
#include "emulator.h"
#include "requests.h"

#include <dlfcn.h>

typedef const char *RunOnCpu(const double *momenta, double *values, int events,
                             const long double *arguments, int backward, const double *alpha_s,
                             double *breakdown);

static sk_error error;

static void check_strategy(const ReferenceTable table, const Request request,
                           const Strategy strategy) {
  Program *program;
  CHECK_OK(program_build(&request, &strategy, &program, &error));
  CHECK(program_info(program)->block_shared <= request.machine.block_shared);
  long double arguments[MAX_ARGUMENTS];
  default_arguments(program, arguments);
  void *library = emulator_compile(program);
  RunOnCpu *run = (RunOnCpu *)dlsym(library, "run_on_cpu");
  CHECK(run);

  const int events = table.rows - 1 + table.rows % 2; /* odd, so that a block is left part empty */
  double values[2][MAX_ROWS];
  for (int backward = 0; backward < 2; backward++) {
    const char *fault =
        run(table.momenta, values[backward], events, arguments, backward, NULL, NULL);
    CHECK_MESSAGE(!fault, "%s at warp %d: %s", table.name, request.machine.warp, fault);
  }
  for (int row = 0; row < events; row++) {
    CHECK(values[0][row] == values[1][row]);
    CHECK_CLOSE(values[0][row], table.values[row],
                request.real_bytes == 4 ? 2e-4
                : request.narrowed      ? 2e-5
                                        : table.tolerance);
  }
  dlclose(library);
  program_destroy(program);
}

/* If `threads` is 0, the planner chooses the block's shape. */
static void check(const char *name, int warp, int real_bytes, ScheduleKind schedule, int threads) {
  const ReferenceTable table = table_read(name);
  Request request = table_request(&table, gpu_machine(warp), real_bytes);
  request.schedule = schedule;
  Strategy strategy;
  CHECK_OK(strategy_search(&request, &strategy, &error));
  strategy.block_threads = threads ? threads : strategy.block_threads;
  check_strategy(table, request, strategy);
}

static void every_layout_of_the_workspace_is_right(void) {
  const ReferenceTable table = table_read("uux_ttxg");
  for (int k = 0; k < 12; k++) {
    const Strategy strategy = {.staged = 1,
                               .chunk_legs = k % 4,
                               .outer_legs = k % 5 > 2 ? 0x10 : 0,
                               .spread_banks = 1,
                               .global_workspace = k % 3 == 2,
                               .block_events = 1 << k / 2,
                               .adjacent_events = k % 2,
                               .block_threads = 128,
                               .processor_blocks = 1};
    check_strategy(
        table, table_request(&table, gpu_machine(k % 5 > 1 || k > 6 ? 32 : 64), k % 4 == 3 ? 4 : 8),
        strategy);
  }
}

static void what_shared_memory_cannot_hold_goes_to_global_memory(void) {
  const ReferenceTable table = table_read("gg_ttxgg");
  Request request = table_request(&table, gpu_machine(32), 8);
  request.machine.block_shared = 4096;
  Strategy strategy;
  CHECK_OK(strategy_search(&request, &strategy, &error));
  CHECK(strategy.global_workspace);
  check_strategy(table, request, strategy);
}

static void the_benchmark_kernels_are_right_at_both_widths(void) {
  const char *const names[] = {"edge_epem_mupmum", "edge_gg_ttx", "edge_gg_ttxg", "edge_gg_ttxgg"};
  for (size_t k = 0; k < LENGTH(names); k++)
    for (int warp = 32; warp <= 64; warp *= 2)
      check(names[k], warp, 8, SCHEDULE_AUTO, 0);
  check("edge_gg_ttxggg", 32, 8, SCHEDULE_AUTO, 0);
}

static void other_block_sizes_precisions_and_processes_are_right(void) {
  check("gg_ttxg", 32, 8, SCHEDULE_STAGED, 32);
  check("gg_ttxg", 64, 4, SCHEDULE_STAGED, 1024);
  check("gg_ttxgg", 32, 4, SCHEDULE_STAGED, 96);
  check("epem_mupmum", 64, 8, SCHEDULE_STAGED, 64);
  check("gg_ttx", 32, 4, SCHEDULE_FUSED, 0);
  check("gg_ggg", 32, 8, SCHEDULE_STAGED, 0);
  check("uux_ttxddx", 32, 8, SCHEDULE_STAGED, 0);
  check("epem_mumvmxudx", 64, 8, SCHEDULE_STAGED, 0);
}

static void kernels_with_both_types_are_right(void) {
  const char *const names[] = {"gg_ttx", "gg_ttxg", "gg_ggg"};
  for (int k = 0; k < 6; k++) {
    const ReferenceTable table = table_read(names[k / 2]);
    Request request = table_request(&table, gpu_machine(k % 3 ? 32 : 64), 8);
    request.narrowed = k % 2 ? NARROW_CURRENTS : NARROW_COLOUR_SUM;
    request.schedule = k < 2 ? SCHEDULE_FUSED : SCHEDULE_STAGED;
    Strategy strategy;
    CHECK_OK(strategy_search(&request, &strategy, &error));
    strategy.global_workspace = k >= 4;
    check_strategy(table, request, strategy);
  }
}

static Program *build(const Request *request, bool is_global,
                      long double arguments[MAX_ARGUMENTS]) {
  Strategy strategy;
  Program *program;
  CHECK_OK(strategy_search(request, &strategy, &error));
  strategy.block_events = 2; /* so that each block makes many iterations */
  strategy.global_workspace |= is_global;
  CHECK_OK(program_build(request, &strategy, &program, &error));
  default_arguments(program, arguments);
  return program;
}

/* One iteration of a block reads the momenta of one group of events, but the alpha_s and breakdown
 * of the previous group. This checks that the two are not mixed up. */
static void check_alpha_s_and_breakdown(const char *name, int warp, Narrowed narrowed,
                                        bool has_loops) {
  enum { EVENTS = 11, MOST_ENTRIES = 256 };
  ReferenceTable table = table_read(name);
  Request request = table_request(&table, gpu_machine(warp), 8);
  request.narrowed = narrowed;
  table.tolerance = narrowed ? 2e-5 : table.tolerance;
  request.outputs = OUTPUT_HELICITIES | OUTPUT_FLOWS;
  long double arguments[2][MAX_ARGUMENTS];
  Program *program = build(&request, has_loops, arguments[0]);
  const char *source;
  CHECK_OK(program_source(program, &source, &error));
  CHECK(!strstr(source, "sum_colour_leaf") == !has_loops);
  request.machine = (Machine){.kind = MACHINE_INTERPRETER, .page_events = 1};
  request.narrowed = NARROW_NOTHING;
  Program *reference = build(&request, false, arguments[1]);
  const int count = program_info(program)->breakdown, width = 4 * request.process.legs;
  CHECK(table.rows >= EVENTS && count <= MOST_ENTRIES);

  double alpha_s[EVENTS], values[EVENTS], breakdown[EVENTS * MOST_ENTRIES];
  for (int event = 0; event < EVENTS; event++)
    alpha_s[event] = 0.1 + 0.01 * event;
  void *library = emulator_compile(program), *scratch = malloc(program_scratch_bytes(reference));
  RunOnCpu *run = (RunOnCpu *)dlsym(library, "run_on_cpu");
  CHECK(run && scratch);
  const char *fault = run(table.momenta, values, EVENTS, arguments[0], 0, alpha_s, breakdown);
  CHECK_MESSAGE(!fault, "%s: %s", name, fault);
  for (int event = 0; event < EVENTS; event++) {
    long double momenta[4 * MAX_LEGS], parts[MOST_ENTRIES] = {0}, sum = 0;
    for (int k = 0; k < width; k++)
      momenta[k] = table.momenta[event * width + k];
    const long double strong = alpha_s[event];
    const double value =
        (double)program_interpret(reference, arguments[1], momenta, scratch, &strong, parts);
    CHECK_CLOSE(values[event], value, table.tolerance);
    for (int k = 0; k < count; k++)
      sum += parts[k];
    for (int k = 0; k < count; k++)
      CHECK(fabsl(breakdown[event * count + k] - parts[k]) < table.tolerance * sum);
  }
  free(scratch);
  dlclose(library);
  program_destroy(reference);
  program_destroy(program);
}

static void each_event_has_its_own_alpha_s_and_breakdown(void) {
  check_alpha_s_and_breakdown("gg_ttxg", 32, NARROW_NOTHING, false);
  check_alpha_s_and_breakdown("ud_ud_QED2", 64, NARROW_NOTHING, false);
}

static void long_colour_sums_are_right_as_loops(void) {
  check_alpha_s_and_breakdown("gg_ttxggg", 32, NARROW_NOTHING, true);
  check_alpha_s_and_breakdown("gg_ttxggg", 64, NARROW_COLOUR_SUM, true);
}

static void a_workspace_in_shared_memory_gets_no_loops(void) {
  const ReferenceTable table = table_read("gg_ttxggg");
  Request request = table_request(&table, gpu_machine(32), 8);
  request.outputs = OUTPUT_HELICITIES | OUTPUT_FLOWS;
  request.machine.block_shared = 227 << 10; /* as on an H100 */
  Strategy strategy;
  Program *program;
  const char *source;
  CHECK_OK(strategy_search(&request, &strategy, &error));
  CHECK_OK(program_build(&request, &strategy, &program, &error));
  CHECK_OK(program_source(program, &source, &error));
  CHECK(!strategy.global_workspace && !strstr(source, "sum_colour_leaf"));
  program_destroy(program);
}

int main(void) {
  RUN(the_benchmark_kernels_are_right_at_both_widths);
  RUN(other_block_sizes_precisions_and_processes_are_right);
  RUN(kernels_with_both_types_are_right);
  RUN(every_layout_of_the_workspace_is_right);
  RUN(what_shared_memory_cannot_hold_goes_to_global_memory);
  RUN(each_event_has_its_own_alpha_s_and_breakdown);
  RUN(long_colour_sums_are_right_as_loops);
  RUN(a_workspace_in_shared_memory_gets_no_loops);
  return 0;
}
