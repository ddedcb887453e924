/* Lists the moves that lead from one tuning to its neighbours, and orders them.
 *
 * The cost model ranks the moves of each kind, and drops the hopeless ones. It is less reliable
 * between kinds, so the list takes the best move of every kind first, then the second best of every
 * kind, and so on. */
#include "sigmakin/neighbours.h"

#include "sigmakin/amplitude/roots.h"
#include "sigmakin/program.h"
#include "sigmakin/schedule/cost.h"
#include "sigmakin/schedule/storage.h"
#include "support/bits.h"
#include "support/error.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define LENGTH(array) (sizeof(array) / sizeof *(array))

enum {
  WORTH_FUSING_OPERATIONS = 30000,
  WORTH_FUSING_VALUES = 800, /* live values beyond which a fused kernel compiles and runs slowly */
  QUICK_STATEMENTS = 25000,  /* a kernel is dropped if it is above this and twice the centre's */
  STATE_ORDERS = 24,
  FEWEST_USEFUL_REGISTERS = 40
};

/* A move is dropped if its cost exceeds the centre's by more than this factor. The margin is wide,
 * because the model of spills is rough. */
static const double hopeless_cost = 4;

typedef enum {
  MOVE_BLOCK,
  MOVE_CHUNKS,
  MOVE_RECOMPUTED,
  MOVE_SWITCH,
  MOVE_SCHEDULE,
  MOVE_STATE_ORDER,
  MOVE_REGISTERS,
  MOVE_ROOT,
  MOVE_WORKSPACE
} MoveKind;

typedef struct {
  Tuning tuning;
  MoveKind kind;
  double cost; /* infinite if the tuning is not valid */
  uint64_t operations;
  int statements, families;
  int fused_values;
  int number, rank; /* its position as first listed, and its rank by cost within its kind */
} Move;

typedef struct {
  const Request *request;
  Move centre;
  int count;
  Move at[MAX_NEIGHBOURS];
} Moves;

/* ---- Estimating costs */

static void estimate_program(Program *program, Move *move) {
  if (setjmp(program->exhausted))
    return;
  const Schedule *schedule = program->schedule;
  const int spill_operations = 4;
  move->operations = program->info.operations;
  move->statements = schedule_statements(schedule);
  move->families = families_find(&program->arena, schedule->instances).recomputable;
  move->fused_values = schedule->strategy.staged ? 0 : schedule->codelets.at[0].code.peak_live;
  move->cost = schedule->strategy.staged
                   ? cost_of_schedule(&program->arena, schedule)
                   : (double)program->info.operations + spill_operations * move->fused_values;
}

static sk_status estimate_move(const Request *request, Move *move, sk_error *error) {
  Tuning quick = move->tuning;
  quick.strategy.spread_banks = 0; /* assigning banks is slow, and the cost model ignores them */
  move->cost = INFINITY;
  Program *program;
  TRY(tuning_build(request, &quick, &program, error));
  estimate_program(program, move);
  program_destroy(program);
  return SK_OK;
}

/* ---- Listing */

static void add_tuning(Moves *moves, MoveKind kind, Tuning tuning) {
  if (moves->count == MAX_NEIGHBOURS || memcmp(&tuning, &moves->centre.tuning, sizeof tuning) == 0)
    return;
  moves->at[moves->count] = (Move){.tuning = tuning, .kind = kind, .number = moves->count};
  moves->count++;
}

static void add(Moves *moves, MoveKind kind, Strategy strategy) {
  add_tuning(moves, kind, (Tuning){strategy, moves->centre.tuning.register_cap});
}

static void add_other_schedule(Moves *moves, const Strategy *centre) {
  if (moves->request->schedule != SCHEDULE_AUTO ||
      (centre->staged && moves->centre.operations > WORTH_FUSING_OPERATIONS))
    return;
  Request other = *moves->request;
  other.schedule = centre->staged ? SCHEDULE_FUSED : SCHEDULE_STAGED;
  Tuning tuning = {0};
  if (strategy_search(&other, &tuning.strategy, NULL) == SK_OK)
    add_tuning(moves, MOVE_SCHEDULE, tuning);
}

/* Tries the other roots in the centre's variant, and the other variants of the centre's root. */
static void add_roots(Moves *moves, Strategy strategy) {
  const Process *process = &moves->request->process;
  const int centre = strategy.root;
  for (strategy.root = 0; strategy.root < root_count(process); strategy.root++)
    if (root_variant(process, strategy.root) == root_variant(process, centre) ||
        root_with_variant(process, strategy.root, root_variant(process, centre)) == centre)
      add(moves, MOVE_ROOT, strategy);
}

static void add_state_orders(Moves *moves, Strategy strategy) {
  const int orders = fused_state_orders(&(Dag){.leg_count = moves->request->process.legs});
  for (strategy.cut_order = CUT_ORDERS; strategy.cut_order; strategy.cut_order--)
    add(moves, MOVE_STATE_ORDER, strategy);
  for (int k = 1; k < smaller(orders, STATE_ORDERS); k++) {
    strategy.state_order = (strategy.state_order + scattered_state_order(1, orders)) % orders;
    add(moves, MOVE_STATE_ORDER, strategy);
  }
}

/* Adds or removes one chunk leg, or exchanges one for another. On a GPU, one more chunk leg shrinks
 * the workspace, so it is also tried with twice the blocks of half the size; one fewer is tried
 * with the reverse. */
static void add_chunks(Moves *moves, const Strategy *centre) {
  const int legs = moves->request->process.legs;
  for (int leg = 0; leg < legs; leg++) {
    Strategy strategy = *centre;
    strategy.chunk_legs ^= 1U << leg;
    add(moves, MOVE_CHUNKS, strategy);
    const bool more = has_bit(strategy.chunk_legs, leg);
    if (more && centre->chunk_legs) {
      Strategy swapped = strategy;
      swapped.chunk_legs ^= 1U << lowest_bit(centre->chunk_legs);
      add(moves, MOVE_CHUNKS, swapped);
    }
    if (moves->request->machine.kind != MACHINE_GPU)
      continue;
    strategy.block_threads = more ? centre->block_threads / 2 : centre->block_threads * 2;
    strategy.processor_blocks = more ? centre->processor_blocks * 2 : centre->processor_blocks / 2;
    add(moves, MOVE_CHUNKS, strategy);
  }
}

/* Takes one outer leg more or fewer. Which one matters little, since most are gluons. */
static void add_passes(Moves *moves, Strategy strategy) {
  const unsigned outer = strategy.outer_legs;
  const unsigned free_legs = possible_outer_legs(moves->request) & ~outer & ~strategy.chunk_legs;
  strategy.outer_legs = outer | (free_legs & -free_legs);
  add(moves, MOVE_CHUNKS, strategy);
  strategy.outer_legs = outer & (outer - 1);
  add(moves, MOVE_CHUNKS, strategy);
}

static void add_storage(Moves *moves, const Strategy *centre) {
  for (int family = 0; family < moves->centre.families; family++) {
    Strategy strategy = *centre;
    strategy.recomputed ^= 1U << family;
    add(moves, MOVE_RECOMPUTED, strategy);
  }
  for (int move = 0; move < TILE_MOVES && centre->merged_shapes; move++) {
    Strategy strategy = *centre;
    if (strategy_resize_tile(&strategy, move))
      add(moves, MOVE_RECOMPUTED, strategy);
  }
  for (const Setting *setting = tuning_settings; setting < tuning_settings + SETTING_COUNT;
       setting++) {
    if (setting->kind != SETTING_SWITCH || setting->offset == offsetof(Tuning, strategy.staged) ||
        (setting->gpu_only && moves->request->machine.kind != MACHINE_GPU))
      continue;
    Tuning tuning = moves->centre.tuning;
    tuning_set(&tuning, setting, !tuning_get(&tuning, setting));
    add_tuning(moves, MOVE_SWITCH, tuning);
  }
}

static void add_blocks(Moves *moves, Strategy strategy) {
  static const int staged[][2] = {{128, 1}, {192, 1}, {256, 1},  {320, 1}, {384, 1}, {512, 1},
                                  {640, 1}, {768, 1}, {1024, 1}, {128, 2}, {192, 2}, {256, 2},
                                  {384, 2}, {512, 2}, {96, 3},   {128, 3}, {192, 3}, {256, 3},
                                  {64, 4},  {96, 4},  {128, 4},  {256, 4}, {64, 6},  {64, 8}};
  static const int fused[][2] = {{128, 1}, {64, 1}, {256, 1}, {32, 1}, {128, 2}, {64, 4}};
  const int(*shapes)[2] = strategy.staged ? staged : fused;
  for (size_t k = 0; k < (strategy.staged ? LENGTH(staged) : LENGTH(fused)); k++) {
    strategy.block_threads = shapes[k][0];
    strategy.processor_blocks = shapes[k][1];
    add(moves, MOVE_BLOCK, strategy);
  }
}

/* Tries shared memory with as many events as fit, and global memory with 2, 4, 8 and more
 * events. */
static void add_workspaces(Moves *moves, Strategy strategy) {
  const int most = moves->request->machine.warp;
  for (int events = 0; events <= most; events = larger(2, 2 * events)) {
    strategy.global_workspace = events > 0;
    strategy.block_events = events;
    add(moves, MOVE_WORKSPACE, strategy);
  }
}

/* Tries the caps on a thread's registers at which four more warps, one for each warp scheduler,
 * just fit on a multiprocessor. Caps between those would only add spills. */
static void add_register_caps(Moves *moves) {
  const Request *request = moves->request;
  Tuning tuning = moves->centre.tuning;
  tuning.register_cap = 0;
  add_tuning(moves, MOVE_REGISTERS, tuning);
  const int group_threads = 4 * request->machine.warp, most_caps = tuning.strategy.staged ? 2 : 8;
  int last = cost_thread_registers(request, &tuning.strategy);
  for (int groups = 1, caps = 0; caps < most_caps && last > FEWEST_USEFUL_REGISTERS; groups++) {
    tuning.register_cap = request->machine.processor_registers / (groups * group_threads) / 8 * 8;
    if (tuning.register_cap >= last)
      continue;
    add_tuning(moves, MOVE_REGISTERS, tuning);
    last = tuning.register_cap;
    caps++;
  }
}

/* Gives a fused kernel's values a few registers more or fewer, and recomputes more of them. */
static void add_budgets(Moves *moves, const Strategy *centre) {
  for (int step = -8; step <= 8; step += 16) {
    Strategy strategy = *centre;
    strategy.register_values += step;
    add(moves, MOVE_REGISTERS, strategy);
  }
  Strategy strategy = *centre;
  strategy.most_live -= strategy.most_live / 4;
  add(moves, MOVE_REGISTERS, strategy);
}

static void list_moves(Moves *moves) {
  const Strategy *centre = &moves->centre.tuning.strategy;
  add_other_schedule(moves, centre);
  add_roots(moves, *centre);
  if (moves->request->machine.kind == MACHINE_GPU) {
    add_blocks(moves, *centre);
    add_register_caps(moves);
  }
  if (centre->staged) {
    add_chunks(moves, centre);
    add_passes(moves, *centre);
    add_storage(moves, centre);
    if (moves->request->machine.kind == MACHINE_GPU)
      add_workspaces(moves, *centre);
  } else {
    add_state_orders(moves, *centre);
    if (centre->register_values) {
      add_passes(moves, *centre);
      add_budgets(moves, centre);
    }
  }
}

/* ---- Ranking */

static bool is_promising(const Move *move, const Move *centre) {
  if (!isfinite(move->cost) || move->statements > larger(QUICK_STATEMENTS, 2 * centre->statements))
    return false;
  /* The costs of the two schedules have no common unit. */
  if (move->kind == MOVE_SCHEDULE)
    return move->fused_values <= WORTH_FUSING_VALUES;
  return move->cost <= hopeless_cost * centre->cost;
}

/* Chunk legs that a symmetry exchanges, such as two outgoing gluons, give the same kernel up to
 * renaming, and so do many roots. Equal costs and sizes reveal that, and only one of them is timed.
 */
static bool are_equivalent(const Move *a, const Move *b) {
  return (a->kind == MOVE_CHUNKS || a->kind == MOVE_ROOT) && a->cost == b->cost &&
         a->statements == b->statements;
}

static int by_kind_and_cost(const void *left, const void *right) {
  const Move *a = left, *b = right;
  if (a->kind != b->kind)
    return (int)a->kind - (int)b->kind;
  return a->cost == b->cost ? a->number - b->number : a->cost < b->cost ? -1 : 1;
}

static int by_rank(const void *left, const void *right) {
  const Move *a = left, *b = right;
  return a->rank != b->rank ? a->rank - b->rank : (int)a->kind - (int)b->kind;
}

static void rank_moves(Moves *moves) {
  qsort(moves->at, (size_t)moves->count, sizeof(Move), by_kind_and_cost);
  int kept = 0;
  for (int k = 0; k < moves->count; k++) {
    Move move = moves->at[k];
    const Move *previous =
        kept && moves->at[kept - 1].kind == move.kind ? &moves->at[kept - 1] : NULL;
    if (!is_promising(&move, &moves->centre) || are_equivalent(&move, &moves->centre) ||
        (previous && are_equivalent(&move, previous)))
      continue;
    move.rank = previous ? previous->rank + 1 : 0;
    moves->at[kept++] = move;
  }
  moves->count = kept;
  qsort(moves->at, (size_t)kept, sizeof(Move), by_rank);
}

sk_status neighbours_find(const Request *request, const Tuning *centre, int threads,
                          Neighbours *neighbours, sk_error *error) {
  Moves moves = {.request = request, .centre = {.tuning = *centre}};
  TRY(estimate_move(request, &moves.centre, error));
  list_moves(&moves);
#pragma omp parallel for schedule(dynamic) num_threads(threads)
  for (int k = 0; k < moves.count; k++)
    estimate_move(request, &moves.at[k], NULL);
  rank_moves(&moves);
  neighbours->count = moves.count;
  for (int k = 0; k < moves.count; k++)
    neighbours->at[k] = moves.at[k].tuning;
  return SK_OK;
}
