/* Decides in which of a GPU's memories a fused kernel keeps its values, and a staged kernel its
 * tables of tasks. */
#include "sigmakin/apply_switches.h"

#include "sigmakin/emit/print_run_lists.h"
#include "sigmakin/schedule/placement.h"
#include "sigmakin/schedule/workspace.h"
#include "support/bits.h"
#include "support/error.h"

enum { CONSTANT_BYTES = 1 << 16 };

static int shared_bytes(Arena *scratch, const Schedule *schedule) {
  const Request *request = schedule->instances->dag->request;
  const Strategy *strategy = &schedule->strategy;
  if (!strategy->staged)
    return strategy->global_workspace ? 0
                                      : strategy->block_threads * schedule->workspace_reals *
                                            request_current_bytes(request);
  return workspace_shared_bytes(request, strategy, schedule->workspace_reals,
                                schedule->warp_layout.events) +
         (schedule->tables == MEMORY_SHARED ? run_list_bytes(scratch, schedule) : 0);
}

static bool overflows(Arena *scratch, const Schedule *schedule) {
  return shared_bytes(scratch, schedule) > schedule->instances->dag->request->machine.block_shared;
}

/* Spills all but `budget` values. If shared memory cannot hold them, the block shrinks to one
 * warp. */
static void apply_budget(Arena *arena, Arena *scratch, Schedule *schedule, int budget) {
  placement_apply(arena, scratch, schedule, budget);
  if (overflows(scratch, schedule))
    schedule->strategy.block_threads = schedule->instances->dag->request->machine.warp;
}

/* Applies the default budget of registers. If shared memory cannot hold the other values even then,
 * the budget is dropped, and spilling is left to the GPU's compiler. */
static void apply_default_budget(Arena *arena, Arena *scratch, Schedule *schedule) {
  const Schedule plain = *schedule;
  const Code code = schedule->codelets.at[0].code;
  apply_budget(arena, scratch, schedule, schedule->max_private);
  if (!overflows(scratch, schedule))
    return;
  *schedule = plain;
  schedule->codelets.at[0].code = code;
  apply_budget(arena, scratch, schedule, NO_BUDGET);
}

/* Places the values of a fused kernel. wavefunctions=shared or global stores all of them, except
 * for as many as max-private allows. schedule=fused alone gets the default budget. A kernel that
 * the planner chose to fuse gets no budget, since it is small enough for registers. */
static void place_values(Arena *arena, Arena *scratch, Schedule *schedule) {
  const Request *request = schedule->instances->dag->request;
  const Switches *switches = &request->switches;
  const bool stores = switches->has_max_private || switches->wavefunctions == MEMORY_SHARED ||
                      switches->wavefunctions == MEMORY_GLOBAL;
  const int share = request->machine.processor_registers / schedule->strategy.block_threads;
  schedule->max_private = stores ? switches->max_private : smaller(share, GPU_THREAD_REGISTERS);
  schedule->strategy.global_workspace = switches->wavefunctions == MEMORY_GLOBAL;
  if (stores)
    apply_budget(arena, scratch, schedule, switches->max_private);
  else if (schedule->strategy.register_values && !switches->wavefunctions)
    apply_budget(arena, scratch, schedule,
                 schedule->max_private = schedule->strategy.register_values);
  else if (request->schedule == SCHEDULE_FUSED && !switches->wavefunctions)
    apply_default_budget(arena, scratch, schedule);
  else
    apply_budget(arena, scratch, schedule, NO_BUDGET);
}

/* Returns the default memory for the tables. They leave global memory only where that was measured
 * to be faster: in double precision, with the workspace in shared memory. They take only spare
 * shared memory, since giving up a block or an event for them loses more than it gains. */
static Memory fastest_tables(Arena *scratch, const Schedule *schedule) {
  const Request *request = schedule->instances->dag->request;
  const Strategy *strategy = &schedule->strategy;
  if (strategy->global_workspace || request_current_bytes(request) != sizeof(double))
    return MEMORY_GLOBAL;
  const int bytes = run_list_bytes(scratch, schedule);
  const int spare = workspace_block_bytes(request, strategy) - shared_bytes(scratch, schedule);
  if (bytes <= request->machine.constant_tables)
    return MEMORY_CONSTANT;
  return bytes <= smaller(request->machine.shared_tables, spare) ? MEMORY_SHARED : MEMORY_GLOBAL;
}

/* Places the tables of a staged kernel. If tables=shared does not fit, the schedule is built again
 * with half the events in a block, until it does or one event is left. */
static Schedule *place_tables(Arena *arena, Arena *scratch, Schedule *schedule) {
  const Switches *switches = &schedule->instances->dag->request->switches;
  /* A split kernel's block has one group of events, so its last phase must not start the next. */
  if (switches->split)
    schedule->phases.at[schedule->phases.count - 1].count -= schedule->phases.at[0].count;
  schedule->tables = switches->tables ? switches->tables : fastest_tables(scratch, schedule);
  Strategy fewer = schedule->strategy;
  fewer.block_events = schedule->warp_layout.events / 2;
  if (switches->tables != MEMORY_SHARED || fewer.global_workspace || !fewer.block_events ||
      !overflows(scratch, schedule))
    return schedule;
  return place_tables(arena, scratch, schedule_staged(arena, scratch, schedule->instances, &fewer));
}

Schedule *schedule_with_switches(Arena *arena, Arena *scratch, const Instances *instances,
                                 const Strategy *strategy) {
  Schedule *schedule =
      (strategy->staged ? schedule_staged : schedule_fused)(arena, scratch, instances, strategy);
  if (instances->dag->request->machine.kind != MACHINE_GPU)
    return schedule;
  if (strategy->staged)
    schedule = place_tables(arena, scratch, schedule);
  else
    place_values(arena, scratch, schedule);
  arena_clear(scratch);
  return schedule;
}

/* Returns the most blocks in a launch, for a kernel whose blocks each take one group of events and
 * need their own workspace in global memory. The launch's events are a power of two, and fill whole
 * pages. */
static int most_blocks_in_launch(const ProgramInfo *info) {
  int blocks = divide_up(MOST_PAGE_EVENTS, info->block_events);
  while (2 * (size_t)blocks * info->block_global <= MOST_GLOBAL_BYTES && blocks < MOST_BLOCKS)
    blocks *= 2;
  return blocks;
}

static sk_status check_fit(Arena *scratch, const Schedule *schedule, int shared, sk_error *error) {
  const Request *request = schedule->instances->dag->request;
  const char *process = request->process.text;
  const int room = request->machine.block_shared;
  if (request->switches.wavefunctions == MEMORY_SHARED && schedule->strategy.global_workspace)
    return FAIL(error, SK_ERROR_LIMIT,
                "wavefunctions=shared does not fit: one event of '%s' needs more than a block's %d "
                "bytes of shared memory",
                process, room);
  if (request->switches.tables == MEMORY_CONSTANT &&
      run_list_bytes(scratch, schedule) > CONSTANT_BYTES)
    return FAIL(error, SK_ERROR_LIMIT,
                "tables=constant does not fit: '%s' has %d bytes of them, and constant memory %d",
                process, run_list_bytes(scratch, schedule), CONSTANT_BYTES);
  if (shared > room && request->switches.tables == MEMORY_SHARED)
    return FAIL(error, SK_ERROR_LIMIT,
                "tables=shared does not fit: with them a block of '%s' needs %d bytes of shared "
                "memory, and may have %d",
                process, shared, room);
  if (shared > room && !schedule->strategy.staged)
    return FAIL(
        error, SK_ERROR_LIMIT,
        "%s does not fit: the stored values of '%s' take %d bytes of shared memory a block, "
        "which may have %d; use wavefunctions=global",
        request->switches.has_max_private ? "max-private" : "wavefunctions=shared", process, shared,
        room);
  return SK_OK;
}

sk_status describe_with_switches(Arena *scratch, const Schedule *schedule, ProgramInfo *info,
                                 sk_error *error) {
  const Request *request = schedule->instances->dag->request;
  const Switches *switches = &request->switches;
  const Strategy *strategy = &schedule->strategy;
  info->parameters = switches->parameters ? switches->parameters : MEMORY_CONSTANT;
  info->tables = schedule->tables;
  info->max_private = schedule->max_private;
  info->placements = schedule->placements.at;
  info->placement_count = schedule->placements.count;
  info->block_shared = shared_bytes(scratch, schedule);
  info->split_kernels = switches->split ? schedule->phases.count : 0;
  info->blocks_loop = strategy->staged && !switches->split;
  if (strategy->global_workspace && !info->blocks_loop) {
    info->block_global = (size_t)request_current_bytes(request) * (size_t)info->block_events *
                         (size_t)info->workspace_reals;
    info->most_blocks = most_blocks_in_launch(info);
  }
  return check_fit(scratch, schedule, info->block_shared, error);
}
