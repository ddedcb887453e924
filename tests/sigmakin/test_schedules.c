/* Every schedule and strategy gives the same values. */
#include "requests.h"
#include "sigmakin/amplitude/roots.h"
#include "sigmakin/instances/instances.h"
#include "sigmakin/schedule/schedule.h"
#include "support/bits.h"

static sk_error error;

static void check_interpreted(const ReferenceTable *table, const Request *request,
                              const Strategy *strategy, int row) {
  Program *program;
  CHECK_OK(program_build(request, strategy, &program, &error));
  long double arguments[MAX_ARGUMENTS], momenta[4 * MAX_LEGS];
  default_arguments(program, arguments);
  for (int k = 0; k < 4 * table->legs; k++)
    momenta[k] = table->momenta[4 * table->legs * row + k];
  void *scratch = malloc(program_scratch_bytes(program));
  CHECK(scratch);
  /* NaNs, which expose a read before the write */
  memset(scratch, 0xff, program_scratch_bytes(program));
  const long double value = program_interpret(program, arguments, momenta, scratch, NULL, NULL);
  const double tolerance =
      request->real_bytes == 8 ? table->tolerance : 2e-4; /* it rounds floats */
  CHECK_MESSAGE(fabsl(value / table->values[row] - 1) < tolerance,
                "%s with root %d, chunks %#x, recomputed %#x: %.17Lg instead of %.17g", table->name,
                strategy->root, strategy->chunk_legs, strategy->recomputed, value,
                table->values[row]);
  free(scratch);
  program_destroy(program);
}

static void fused_agrees_with_staged_on_the_interpreter(void) {
  const char *const names[] = {"epem_mupmum", "gg_ttx", "gg_ttxg", "gg_ttxgg", "gg_ttxggg"};
  for (size_t k = 0; k < LENGTH(names); k++) {
    const ReferenceTable table = table_read(names[k]);
    const char *const schedules[] = {"schedule=fused", "schedule=staged"};
    double values[2][2];
    for (int i = 0; i < 2; i++) {
      sk_plan *plan = table_plan(&table, "ref", schedules[i]);
      CHECK(strstr(schedules[i], sk_plan_describe(plan)->schedule));
      CHECK_OK(sk_evaluate(plan, 2, table.momenta, values[i], &error));
      sk_plan_destroy(plan);
    }
    for (int row = 0; row < 2; row++) /* the two normalise spinors that are on shell to rounding */
      CHECK_CLOSE(values[0][row], values[1][row], 1e-15);
  }
}

static void both_schedules_compile_for_the_cpu(void) {
  const char *const small = "{,edge_}{epem_mupmum,gg_ttx}";
  tables_check(small, "cpu", "schedule=fused", 0);
  tables_check(small, "cpu", "schedule=staged", 0);
  tables_check("uux_ttxg", "cpu", "schedule=fused", 0);
  tables_check("uux_ttxg", "cpu", "schedule=staged", 0);
}

static void the_planner_fuses_only_what_fits(void) {
  const char *const processes[] = {"e+ e- > mu+ mu-", "g g > t t~", "g g > t t~ g",
                                   "g u > u g g g"};
  for (size_t k = 0; k < LENGTH(processes); k++) {
    sk_plan *plan = fixture_plan(processes[k], OPTIONS("backend=cuda", "arch=sm_90"));
    CHECK(strcmp(sk_plan_describe(plan)->schedule, k < 3 ? "fused" : "staged") == 0);
    sk_plan_destroy(plan);
  }
  sk_plan *plan;
  CHECK_FAILS(sk_plan_create("g g > t t~ g g", OPTIONS("schedule=fused"), &plan, &error),
              SK_ERROR_LIMIT, "the fused schedule takes at most");
}

static void random_strategies_give_madgraphs_values(void) {
  const char *const names[] = {"gg_ttxg",     "gg_ttxgg",  "uux_ttxddx", "epem_mumvmxudx",
                               "epem_wpwmz",  "gg_ggg",    "uux_uuxg",   "epem_zhh",
                               "uux_epemggg", "udx_ttxwp", "t_bepve"};
  unsigned seed = 1;
  for (size_t k = 0; k < LENGTH(names); k++) {
    const ReferenceTable table = table_read(names[k]);
    for (int try = 0; try < 16; try++) {
      const Machine cpu = {.kind = MACHINE_CPU, .page_events = 4, .vector_registers = 16};
      const Request request =
          table_request(&table, try % 3 ? gpu_machine(32 * (try % 3)) : cpu, try > 11 ? 4 : 8);
      Strategy strategy = {.staged = try > 0, .spread_banks = 1, .block_threads = 128};
      strategy.root = rand_r(&seed) % root_count(&request.process);
      strategy.state_order = rand_r(&seed) % 24;
      strategy.chunk_legs = (unsigned)rand_r(&seed) % (1U << table.legs);
      if (try % 4 > 1)
        strategy.outer_legs = (unsigned)rand_r(&seed) & possible_outer_legs(&request);
      strategy.chunk_legs &= ~strategy.outer_legs;
      strategy.recomputed = (unsigned)rand_r(&seed);
      strategy.uniform_states = rand_r(&seed) % 2;
      strategy.global_workspace = try % 3 && rand_r(&seed) % 3 == 0;
      strategy.block_events = rand_r(&seed) % 2 * (1 << rand_r(&seed) % 6);
      strategy.processor_blocks = 1 + rand_r(&seed) % 4;
      strategy.merged_shapes = rand_r(&seed) % 2;
      strategy.amplitude_tile = rand_r(&seed) % 4;
      strategy.current_tile = rand_r(&seed) % 3;
      check_interpreted(&table, &request, &strategy, try);
    }
  }
}

static void random_fused_strategies_give_madgraphs_values(void) {
  const char *const names[] = {"gg_ttxg", "uux_ttxddx", "epem_mumvmxudx", "epem_wpwmz",
                               "gg_ggg",  "uux_uuxg",   "udx_ttxwp"};
  unsigned seed = 1;
  for (size_t k = 0; k < LENGTH(names); k++) {
    const ReferenceTable table = table_read(names[k]);
    const Request request = table_request(&table, gpu_machine(32), 8);
    for (int try = 0; try < 8; try++) {
      Strategy strategy = {.block_threads = 32, .processor_blocks = 1 + try % 2 * 7};
      strategy.root = rand_r(&seed) % root_count(&request.process);
      strategy.cut_order = try % (CUT_ORDERS + 1);
      strategy.outer_legs = (unsigned)rand_r(&seed) & possible_outer_legs(&request) & 0x1b;
      strategy.outer_legs &= bit_count(strategy.outer_legs) > MOST_FUSED_OUTER_LEGS ? 3U : ~0U;
      strategy.most_live = rand_r(&seed) % 3 * 70;
      strategy.register_values = rand_r(&seed) % 3 * 50;
      check_interpreted(&table, &request, &strategy, try);
    }
  }
}

/* A chunk in which a fermion has state 1 reads currents in state 0, whichever chunk comes first. */
static void chunks_may_take_mirrored_legs(void) {
  const char *const names[] = {"gg_ttxg", "uux_ttxg"};
  for (size_t k = 0; k < LENGTH(names); k++) {
    const ReferenceTable table = table_read(names[k]);
    const Request request = table_request(&table, gpu_machine(32), 8);
    for (unsigned legs = 0; legs < 1U << table.legs; legs++)
      for (int root = 0; root < root_count(&request.process) / ROOT_VARIANTS; root++) {
        const Strategy strategy = {.staged = 1,
                                   .root = root,
                                   .chunk_legs = legs,
                                   .uniform_states = (int)(legs + (unsigned)root) % 3 == 0,
                                   .block_threads = 128,
                                   .processor_blocks = 1};
        check_interpreted(&table, &request, &strategy, 0);
      }
  }
}

int main(void) {
  RUN(fused_agrees_with_staged_on_the_interpreter);
  RUN(both_schedules_compile_for_the_cpu);
  RUN(the_planner_fuses_only_what_fits);

  RUN(random_strategies_give_madgraphs_values);
  RUN(random_fused_strategies_give_madgraphs_values);
  RUN(chunks_may_take_mirrored_legs);
  return 0;
}
