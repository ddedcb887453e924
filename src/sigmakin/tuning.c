#include "sigmakin/tuning.h"

#include "sigmakin/amplitude/roots.h"
#include "sigmakin/descent.h"
#include "sigmakin/program.h"
#include "sigmakin/schedule/cost.h"
#include "sigmakin/schedule/workspace.h"
#include "support/bits.h"
#include "support/error.h"

#include <stdio.h>
#include <string.h>

enum { MOST_BLOCK_THREADS = 1024, MOST_PROCESSOR_BLOCKS = 32 };

/* A longer kernel would take many minutes to compile. */
enum { MOST_STATEMENTS = 400000 };

#define OF_STRATEGY(field) #field, offsetof(Tuning, strategy.field)

/* Users' tuning files hold these names, and leave out the settings that are 0. So a name must never
 * change, and 0 in a new field must give the behaviour from before that field existed. The tuner
 * tries both values of every SETTING_SWITCH. */
static const Setting settings[] = {
    {OF_STRATEGY(staged), SETTING_SWITCH, false},
    {"cut", offsetof(Tuning, strategy.root), SETTING_NUMBER, false}, /* as tuning files name it */
    {OF_STRATEGY(state_order), SETTING_NUMBER, false},
    {OF_STRATEGY(cut_order), SETTING_NUMBER, false},
    {OF_STRATEGY(register_values), SETTING_NUMBER, true},
    {OF_STRATEGY(most_live), SETTING_NUMBER, false},
    {OF_STRATEGY(chunk_legs), SETTING_MASK, false},
    {OF_STRATEGY(outer_legs), SETTING_MASK, false},
    {OF_STRATEGY(recomputed), SETTING_MASK, false},
    {OF_STRATEGY(uniform_states), SETTING_SWITCH, false},
    {OF_STRATEGY(merged_shapes), SETTING_SWITCH, false},
    {OF_STRATEGY(amplitude_tile), SETTING_NUMBER, false},
    {OF_STRATEGY(current_tile), SETTING_NUMBER, false},
    {OF_STRATEGY(spread_banks), SETTING_SWITCH, true},
    {OF_STRATEGY(global_workspace), SETTING_SWITCH, true},
    {OF_STRATEGY(block_events), SETTING_NUMBER, true},
    {OF_STRATEGY(adjacent_events), SETTING_SWITCH, true},
    {OF_STRATEGY(block_threads), SETTING_NUMBER, true},
    {OF_STRATEGY(processor_blocks), SETTING_NUMBER, true},
    {"register_cap", offsetof(Tuning, register_cap), SETTING_NUMBER, true},
};

_Static_assert(sizeof settings / sizeof *settings == SETTING_COUNT,
               "each field of Strategy needs a row in the table of settings");

const Setting *const tuning_settings = settings;

uint32_t tuning_get(const Tuning *tuning, const Setting *setting) {
  uint32_t value;
  memcpy(&value, (const char *)tuning + setting->offset, sizeof value);
  return value;
}

void tuning_set(Tuning *tuning, const Setting *setting, uint32_t value) {
  memcpy((char *)tuning + setting->offset, &value, sizeof value);
}

void tuning_describe(const Tuning *tuning, const Machine *machine, char *text, size_t size) {
  snprintf(text, size, "%s", tuning->strategy.staged ? "staged" : "fused");
  for (const Setting *setting = settings; setting < settings + SETTING_COUNT; setting++) {
    const uint32_t value = tuning_get(tuning, setting);
    if (!value || setting->offset == offsetof(Tuning, strategy.staged) ||
        (setting->gpu_only && machine->kind != MACHINE_GPU))
      continue;
    const size_t length = strlen(text);
    snprintf(text + length, size - length, setting->kind == SETTING_MASK ? " %s=%#x" : " %s=%u",
             setting->name, value);
  }
}

Request tuning_request(const Request *request, const Tuning *tuning) {
  Request capped = *request;
  if (tuning->register_cap)
    capped.machine.thread_registers = tuning->register_cap;
  return capped;
}

static sk_status check_range(const char *name, int value, int least, int most, sk_error *error) {
  if (value >= least && value <= most)
    return SK_OK;
  return FAIL(error, SK_ERROR_ARGUMENT, "%s must be from %d to %d, not %u", name, least, most,
              (unsigned)value);
}

static sk_status check_block(const Request *request, const Tuning *tuning, sk_error *error) {
  const Strategy *strategy = &tuning->strategy;
  const Machine *machine = &request->machine;
  TRY(check_range("block_threads", strategy->block_threads, machine->warp, MOST_BLOCK_THREADS,
                  error));
  if (strategy->block_threads % machine->warp)
    return FAIL(error, SK_ERROR_ARGUMENT, "block_threads must be a multiple of %d, not %d",
                machine->warp, strategy->block_threads);
  TRY(check_range("block_events", strategy->block_events, 0, machine->warp, error));
  if (strategy->block_events & (strategy->block_events - 1))
    return FAIL(error, SK_ERROR_ARGUMENT, "block_events must be a power of two, not %d",
                strategy->block_events);
  TRY(check_range("processor_blocks", strategy->processor_blocks, 1, MOST_PROCESSOR_BLOCKS, error));
  if (tuning->register_cap)
    TRY(check_range("register_cap", tuning->register_cap, FEWEST_THREAD_REGISTERS,
                    machine->thread_registers, error));
  if (cost_thread_registers(request, strategy) < FEWEST_THREAD_REGISTERS)
    return FAIL(error, SK_ERROR_LIMIT, "%d blocks of %d threads leave too few registers a thread",
                strategy->processor_blocks, strategy->block_threads);
  return SK_OK;
}

static sk_status check_settings(const Request *request, const Tuning *tuning, sk_error *error) {
  const Strategy *strategy = &tuning->strategy;
  const int legs = request->process.legs;
  for (const Setting *setting = settings; setting < settings + SETTING_COUNT; setting++)
    if (setting->kind == SETTING_SWITCH)
      TRY(check_range(setting->name, (int)tuning_get(tuning, setting), 0, 1, error));
  if (request->schedule == (strategy->staged ? SCHEDULE_FUSED : SCHEDULE_STAGED))
    return FAIL(error, SK_ERROR_ARGUMENT, "staged = %d is not the schedule that was asked for",
                strategy->staged);
  TRY(check_range("cut", strategy->root, 0, root_count(&request->process) - 1, error));
  TRY(check_range("state_order", strategy->state_order, 0,
                  fused_state_orders(&(Dag){.leg_count = legs}) - 1, error));
  TRY(check_range("chunk_legs", (int)strategy->chunk_legs, 0, (1 << legs) - 1, error));
  if (strategy->outer_legs & (strategy->chunk_legs | ~possible_outer_legs(request)))
    return FAIL(error, SK_ERROR_ARGUMENT,
                "outer_legs must be unpolarised vector bosons, and no chunk_legs");
  if (!strategy->staged && bit_count(strategy->outer_legs) > MOST_FUSED_OUTER_LEGS)
    return FAIL(error, SK_ERROR_ARGUMENT, "a fused kernel has at most %d outer_legs",
                MOST_FUSED_OUTER_LEGS);
  TRY(check_range("cut_order", strategy->cut_order, 0, CUT_ORDERS, error));
  TRY(check_range("amplitude_tile", strategy->amplitude_tile, 0, legs, error));
  TRY(check_range("current_tile", strategy->current_tile, 0, legs, error));
  TRY(check_range("register_values", strategy->register_values, 0, GPU_THREAD_REGISTERS, error));
  TRY(check_range("most_live", strategy->most_live, 0, MOST_FUSED_OPERATIONS, error));
  if (request->machine.kind == MACHINE_GPU)
    return check_block(request, tuning, error);
  TRY(check_range("global_workspace", strategy->global_workspace, 0, 0, error));
  return check_range("register_cap", tuning->register_cap, 0, 0, error);
}

/* Refuses a fused schedule that would be too long. The operations are counted on a staged schedule,
 * which is quick to build, because it expands each shape of task only once. */
static sk_status check_fusable(const Request *request, int root, sk_error *error) {
  const Strategy plain = descent_start(root);
  Program *program;
  TRY(program_build(request, &plain, &program, error));
  const uint64_t operations = program->info.operations;
  program_destroy(program);
  if (operations > MOST_FUSED_OPERATIONS)
    return FAIL(error, SK_ERROR_LIMIT, "the fused schedule takes at most %d operations, not %llu",
                MOST_FUSED_OPERATIONS, (unsigned long long)operations);
  return SK_OK;
}

static sk_status check_fit(const Program *program, const Strategy *strategy, sk_error *error) {
  const int statements = schedule_statements(program->schedule);
  if (statements > MOST_STATEMENTS)
    return FAIL(error, SK_ERROR_LIMIT, "the kernel would have %d statements, and the limit is %d",
                statements, MOST_STATEMENTS);
  if (program->request.machine.kind != MACHINE_GPU)
    return SK_OK;
  const int room = workspace_block_bytes(&program->request, strategy);
  if (program->info.block_shared > room)
    return FAIL(error, SK_ERROR_LIMIT, "a block needs %d bytes of shared memory, and may have %d",
                program->info.block_shared, room);
  return SK_OK;
}

sk_status tuning_build(const Request *request, const Tuning *tuning, Program **program,
                       sk_error *error) {
  TRY(check_settings(request, tuning, error));
  if (!tuning->strategy.staged)
    TRY(check_fusable(request, tuning->strategy.root, error));
  const Request capped = tuning_request(request, tuning);
  Program *built;
  TRY(program_build(&capped, &tuning->strategy, &built, error));
  const sk_status status = check_fit(built, &tuning->strategy, error);
  if (status == SK_OK)
    *program = built;
  else
    program_destroy(built);
  return status;
}
