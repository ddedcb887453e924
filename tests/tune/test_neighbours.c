/* The tuner's candidates are valid and right, and no numbers at all make the planner crash. */
#include "requests.h"
#include "sigmakin/neighbours.h"

static sk_error error;

static const Machine cpu = {.kind = MACHINE_CPU, .page_events = 4, .vector_registers = 16};

static void check_value(const ReferenceTable *table, Program *program) {
  long double arguments[MAX_ARGUMENTS], momenta[4 * MAX_LEGS];
  default_arguments(program, arguments);
  for (int k = 0; k < 4 * table->legs; k++)
    momenta[k] = table->momenta[k];
  void *scratch = malloc(program_scratch_bytes(program));
  CHECK(scratch);
  CHECK_CLOSE(program_interpret(program, arguments, momenta, scratch, NULL, NULL), table->values[0],
              table->tolerance);
  free(scratch);
  const char *source;
  CHECK_OK(program_source(program, &source, &error));
  program_destroy(program);
}

/* Marks the settings in which a neighbour of the default differs from it. */
static void check_neighbours(const char *name, Machine machine, bool *varied) {
  const ReferenceTable table = table_read(name);
  const Request request = table_request(&table, machine, 8);
  Tuning centre = {0};
  CHECK_OK(strategy_search(&request, &centre.strategy, &error));
  static Neighbours neighbours;
  CHECK_OK(neighbours_find(&request, &centre, 2, &neighbours, &error));
  CHECK(neighbours.count > 2);
  for (const Tuning *tuning = neighbours.at; tuning < neighbours.at + neighbours.count; tuning++) {
    Program *program;
    CHECK_OK(tuning_build(&request, tuning, &program, &error));
    CHECK(program_info(program)->block_shared <= machine.block_shared);
    check_value(&table, program);
    for (int k = 0; k < SETTING_COUNT; k++)
      varied[k] |=
          tuning_get(tuning, &tuning_settings[k]) != tuning_get(&centre, &tuning_settings[k]);
  }
}

static void neighbours_are_right_and_vary_every_setting(void) {
  bool varied[SETTING_COUNT] = {0};
  check_neighbours("gg_ttx", gpu_machine(32), varied);
  check_neighbours("gg_ttxg", gpu_machine(32), varied);
  check_neighbours("uux_ttxg", gpu_machine(64), varied);
  check_neighbours("uux_ttxddx", gpu_machine(64), varied);
  check_neighbours("gg_ttxg", gpu_machine(64), varied);
  check_neighbours("t_bepve", cpu, varied);
  for (int k = 0; k < SETTING_COUNT; k++)
    CHECK_MESSAGE(varied[k], "no neighbour varies %s", tuning_settings[k].name);
}

static void any_numbers_are_refused_or_give_the_right_value(void) {
  const uint32_t numbers[] = {0, 1, 1, 2, 3, 7, 24, 31, 32, 64, 100, 1024, 1 << 20, 1U << 31, ~0U};
  const ReferenceTable table = table_read("uux_ttxg");
  unsigned seed = 1;
  int built = 0, refused = 0;
  for (int try = 0; try < 400; try++) {
    const Request request = table_request(&table, try % 3 ? gpu_machine(32 * (try % 3)) : cpu, 8);
    Tuning tuning = {{.staged = try % 8 > 0, .block_threads = 128, .processor_blocks = 1}, 0};
    for (int change = 0; change < 3; change++) {
      const Setting *setting = &tuning_settings[rand_r(&seed) % SETTING_COUNT];
      tuning_set(&tuning, setting, numbers[rand_r(&seed) % LENGTH(numbers)]);
    }
    Program *program;
    const bool valid = tuning_build(&request, &tuning, &program, NULL) == SK_OK;
    if (valid)
      check_value(&table, program);
    ++*(valid ? &built : &refused);
  }
  CHECK(built > 20 && refused > 20);
}

static void what_does_not_fit_is_refused(void) {
  const ReferenceTable table = table_read("gg_ttxgg");
  const Request request = table_request(&table, gpu_machine(32), 8);
  Tuning tuning = {{.staged = 1, .block_threads = 32, .processor_blocks = 32}, 0};
  Program *program;
  CHECK_FAILS(tuning_build(&request, &tuning, &program, &error), SK_ERROR_LIMIT, "shared memory");
  tuning.strategy.staged = 0;
  CHECK_FAILS(tuning_build(&request, &tuning, &program, &error), SK_ERROR_LIMIT, "fused schedule");
}

int main(void) {
  RUN(neighbours_are_right_and_vary_every_setting);
  RUN(any_numbers_are_refused_or_give_the_right_value);
  RUN(what_does_not_fit_is_refused);
  return 0;
}
