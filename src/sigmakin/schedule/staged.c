/* The staged schedule, for processes that are too large for straight-line code. It stores currents
 * in a workspace, and computes them in phases of independent tasks.
 *
 * A state is a leg's helicity, or its like in another basis. The amplitudes of all combinations of
 * states would not fit in the workspace. So the strategy names some chunk legs, and each
 * combination of their states is a chunk, whose amplitudes are summed and then overwritten. For
 * example, with one gluon as the chunk leg there are two chunks, and the phases are:
 *
 *   external wavefunctions and propagator denominators
 *   currents that read only those, and so on, a phase for each depth
 *   amplitudes of chunk 0
 *   colour sums of chunk 0, and the currents that only chunk 1 needs
 *   amplitudes of chunk 1
 *   colour sums of chunk 1
 *
 * storage.c decides which currents are stored, tiles.c how much one task computes, and sequence.c
 * the order. passes.c can repeat the whole for the states of further legs. This file writes a
 * recipe for each task, and gives equal recipes one codelet. Last, workspace.c gives the stored
 * values their places. */
#include "sigmakin/schedule/schedule.h"

#include "sigmakin/amplitude/outputs.h"
#include "sigmakin/schedule/passes.h"
#include "sigmakin/schedule/sequence.h"
#include "sigmakin/schedule/tiles.h"
#include "sigmakin/schedule/workspace.h"
#include "support/bits.h"

#include <limits.h>

enum { MANY_COLOURS = 48, COLOUR_GROUPS = 4, LONG_COLOUR_SUM = 2000 /* operations */ };

/* The run to which a codelet's next task is added, if `phase` is still the one being built. */
typedef struct {
  int phase, run;
} OpenRun;

typedef struct {
  Arena *arena;
  Schedule *schedule;
  const Instances *instances;
  const Dag *dag;
  Families families;
  const Storage *storage;
  const int *depth;
  const int *sequence; /* the currents, in the order of their tasks */
  Tiles tiles;
  Recipe recipe;
  Table shapes;
  ARRAY(OpenRun) open_runs; /* one for each codelet */
  Workspace workspace;
  int *slot_of; /* the slot that each instance was last stored in */
  FirstPass first_pass;
  int kept_objects; /* so many come before the first that only a chunk needs */
} StagedBuilder;

static int phase_now(const StagedBuilder *builder) {
  return builder->schedule->phases.count - 1;
}

static void begin_phase(StagedBuilder *builder) {
  const Schedule *schedule = builder->schedule;
  if (!schedule->phases.count || schedule->phases.at[phase_now(builder)].count)
    PUSH(builder->arena, builder->schedule->phases, (Runs){0});
}

static int add_object(StagedBuilder *builder, int reals, bool follows) {
  PUSH(builder->arena, builder->workspace.objects,
       (WorkspaceObject){.reals = reals,
                         .first_phase = phase_now(builder),
                         .last_phase = phase_now(builder),
                         .follows = follows});
  return builder->workspace.objects.count - 1;
}

static void add_slot(StagedBuilder *builder, int instance, InstanceSlot slot) {
  builder->slot_of[instance] = builder->workspace.slots.count;
  PUSH(builder->arena, builder->workspace.slots, slot);
}

static void add_outputs(StagedBuilder *builder) {
  const Recipe *recipe = &builder->recipe;
  for (int k = 0; k < recipe->outputs.count; k++) {
    const int instance = recipe->values.at[recipe->outputs.at[k]] / 2;
    const int reals =
        workspace_object_reals(builder->dag->request, builder->instances->pattern[instance]);
    add_slot(builder, instance, (InstanceSlot){add_object(builder, reals, k > 0), 0});
  }
}

/* Adds the task that the recipe now holds to the phase being built. Its place columns are turned
 * from instances into slots, and the objects that it touches stay live until this phase. */
static void add_task(StagedBuilder *builder, int current) {
  Arena *arena = builder->arena;
  Schedule *schedule = builder->schedule;
  Recipe *recipe = &builder->recipe;
  const int shape = table_intern(arena, &builder->shapes, recipe->steps.at,
                                 sizeof(Step) * (size_t)recipe->steps.count);
  if (shape == schedule->codelets.count) {
    PUSH(arena, schedule->codelets, codelet_create(arena, recipe, current));
    PUSH(arena, builder->open_runs, (OpenRun){.phase = -1});
    PUSH(arena, builder->first_pass.stale_after, (Integers){0});
  }
  const bool is_kept = current != NO_CURRENT && builder->storage[current] == STORAGE_KEPT;
  PUSH(arena, builder->first_pass.stale_after.at[shape],
       is_kept ? (int)current_state_legs(&builder->dag->currents.at[current]) : ~0);
  Codelet *codelet = &schedule->codelets.at[shape];
  Runs *runs = &schedule->phases.at[phase_now(builder)];
  OpenRun *open_run = &builder->open_runs.at[shape];
  if (open_run->phase != phase_now(builder)) {
    *open_run = (OpenRun){phase_now(builder), runs->count};
    PUSH(arena, *runs, (Run){shape, codelet->tasks, 0});
  }
  runs->at[open_run->run].tasks++;
  if (current != NO_CURRENT && builder->dag->currents.at[current].key.kind != CURRENT_AMPLITUDE)
    add_outputs(builder);
  for (int column = 0; column < recipe->values.count; column++)
    if (recipe->kinds.at[column] == COLUMN_PLACE) {
      int *value = &recipe->values.at[column];
      const int slot = builder->slot_of[*value / 2];
      builder->workspace.objects.at[builder->workspace.slots.at[slot].object].last_phase =
          phase_now(builder);
      *value = 2 * slot + *value % 2;
    }
  codelet_add_task(arena, codelet, recipe);
}

static void add_current(StagedBuilder *builder, int id, States chunk) {
  const Current *current = &builder->dag->currents.at[id];
  if (current->before) /* the currents of a bundle are all computed by the tasks of its first */
    return;
  const FreeLegs legs =
      tiles_free_legs(builder->dag, id, builder->storage[id], &builder->schedule->strategy);
  const Tile tile = builder->tiles.of[builder->families.of[id]];
  const LegList others = tiles_other_legs(&legs, tile);
  States states = chunk;
  do {
    if (recipe_for_tile(&builder->recipe, id, tiles_legs(&legs, tile.positions), states))
      add_task(builder, id);
  } while (states_next(builder->dag, &others, &states));
}

static bool is_stored_as(const StagedBuilder *builder, int id, Storage storage) {
  return builder->families.of[id] != NO_FAMILY && builder->storage[id] == storage &&
         builder->dag->currents.at[id].key.kind != CURRENT_AMPLITUDE;
}

static void add_level(StagedBuilder *builder, int depth) {
  for (int k = 0; k < builder->dag->currents.count; k++) {
    const int id = builder->sequence[k];
    if (is_stored_as(builder, id, STORAGE_KEPT) && builder->depth[id] == depth)
      add_current(builder, id, 0);
  }
}

/* Returns the states in which a current must be computed for a chunk. They differ from the chunk's
 * own where the chunk uses the current's mirror image. */
static States states_read(const StagedBuilder *builder, int id, States chunk) {
  const States read = source_states(builder->instances, id, operand_states(builder->dag, chunk));
  return states_only(read, builder->dag->currents.at[id].key.legs);
}

/* Adds the tasks for the chunked currents of chunk `number`. A current that the previous chunk read
 * in the same states is still in the workspace, and is not computed again. */
static void add_chunk_currents(StagedBuilder *builder, StatesList chunks, int number) {
  for (int k = 0; k < builder->dag->currents.count; k++) {
    const int id = builder->sequence[k];
    if (!is_stored_as(builder, id, STORAGE_CHUNKED))
      continue;
    const States states = states_read(builder, id, chunks.at[number]);
    if (!number || states != states_read(builder, id, chunks.at[number - 1]))
      add_current(builder, id, states);
  }
}

static StatesList states_in_chunk(const StagedBuilder *builder, States chunk) {
  const unsigned all = (1U << builder->dag->leg_count) - 1;
  const LegList legs = leg_list(all & ~builder->schedule->strategy.chunk_legs);
  StatesList found = {0};
  do {
    if (states_contribute(builder->instances, chunk))
      PUSH(builder->arena, found, chunk);
  } while (states_next(builder->dag, &legs, &chunk));
  return found;
}

static bool is_amplitude(const Dag *dag, int id) {
  for (int k = 0; k < dag->amplitudes.count && dag->currents.at[id].key.kind == CURRENT_AMPLITUDE;
       k++)
    if (dag->amplitudes.at[k] == id)
      return true;
  return false;
}

/* Returns how many reals to reserve for each amplitude: 2 if any is complex, and otherwise 1. Two
 * floats of a narrowed amplitude are packed into one real. */
static int amplitude_parts(const StagedBuilder *builder, StatesList states) {
  const Integers amplitudes = builder->dag->amplitudes;
  const Instances *instances = builder->instances;
  int parts = 1;
  for (int k = 0; k < amplitudes.count && !dag_narrows_amplitudes(builder->dag); k++)
    for (int s = 0; s < states.count; s++)
      parts = larger(
          parts,
          bit_count(instances->pattern[instance_of(instances, amplitudes.at[k], states.at[s])]));
  return parts;
}

/* Reserves room for a chunk's amplitudes, and adds their tasks. The amplitudes lie at fixed
 * strides, so that a colour sum finds them all from few table entries. Normally they form one
 * object, indexed [colour][states]. In shared memory an object lies within one bank, so there each
 * pair of reals has its own object, indexed [colour]. With many colours, those are dealt out to
 * COLOUR_GROUPS objects, so that consecutive colours can be stored without a bank conflict. */
static void add_amplitudes(StagedBuilder *builder, States chunk, StatesList states) {
  const Dag *dag = builder->dag;
  const bool shared = workspace_is_shared(dag->request, &builder->schedule->strategy);
  const int parts = amplitude_parts(builder, states);
  const int reals = divide_up(states.count * parts, 2) * 2;
  if (!reals)
    return;
  const int width = workspace_has_rows(dag->request, &builder->schedule->strategy) ? 2 : reals;
  /* A colour sum reads one real of each amplitude. With a stride that is a multiple of 4 these
   * would crowd into a few sets of a CPU's cache, so the stride is padded. */
  const int stride =
      dag->request->machine.kind == MACHINE_CPU && width % 4 == 0 ? width + 2 : width;
  const int groups = shared && dag->amplitudes.count > MANY_COLOURS ? COLOUR_GROUPS : 1;
  const int first = builder->workspace.objects.count;
  for (int k = 0; k < reals / width * groups; k++)
    add_object(builder, stride * divide_up(dag->amplitudes.count, groups), k > 0);
  for (int k = 0, colour = 0; k < dag->currents.count; k++) {
    const int id = builder->sequence[k];
    if (!is_amplitude(dag, id))
      continue;
    for (int s = 0; s < states.count; s++)
      add_slot(builder, instance_of(builder->instances, id, states.at[s]),
               (InstanceSlot){first + s * parts / width * groups + colour % groups,
                              colour / groups * stride + s * parts % width});
    colour++;
    if (builder->families.of[id] != NO_FAMILY)
      add_current(builder, id, chunk);
  }
}

static void add_colour_sums(StagedBuilder *builder, int path, StatesList states) {
  const int joined = builder->tiles.colour_states;
  for (int s = 0; s < states.count && joined; s += joined) {
    recipe_for_colours(&builder->recipe, path, states.at + s, smaller(joined, states.count - s));
    add_task(builder, NO_CURRENT);
  }
  for (int s = 0; s < states.count && !joined; s++)
    for (int part = 0; part < 2; part++)
      if (recipe_for_colour(&builder->recipe, path, part, states.at[s]))
        add_task(builder, NO_CURRENT);
}

static void add_helicity_tasks(StagedBuilder *builder, int path, int part, StatesList states) {
  for (int s = 0; s < states.count; s++)
    if (recipe_for_helicity(&builder->recipe, path, part, states.at[s]))
      add_task(builder, NO_CURRENT);
}

/* A long colour sum in one task takes minutes to compile. Its pieces add to the same entry of the
 * breakdown, so each needs a phase of its own. */
static void add_helicities(StagedBuilder *builder, StatesList states) {
  const Tiles *tiles = &builder->tiles;
  if (colour_block_operations(builder->dag->colour) < LONG_COLOUR_SUM) {
    add_helicity_tasks(builder, 1, BOTH_PARTS, states);
    return;
  }
  for (int p = 0; p < tiles->colour_paths.count; p++)
    for (int part = 0; part < (tiles->colour_states ? 1 : 2); part++) {
      begin_phase(builder);
      add_helicity_tasks(builder, tiles->colour_paths.at[p],
                         tiles->colour_states ? BOTH_PARTS : part, states);
    }
}

/* Adds the last phase of a chunk, which turns its amplitudes into |M|^2 and the requested
 * outputs. */
static void add_results(StagedBuilder *builder, StatesList states) {
  const Request *request = builder->dag->request;
  if (request_gives(request, OUTPUT_HELICITIES))
    add_helicities(builder, states);
  else
    for (int p = 0; p < builder->tiles.colour_paths.count; p++)
      add_colour_sums(builder, builder->tiles.colour_paths.at[p], states);
  if (breakdown_has_squares(builder->dag))
    for (int flow = 0; flow < builder->dag->flows.count; flow++) {
      recipe_for_flow(&builder->recipe, flow, states);
      add_task(builder, NO_CURRENT);
    }
}

static bool is_outer_leg(const StagedBuilder *builder, int id) {
  const CurrentKey key = builder->dag->currents.at[id].key;
  return key.kind == CURRENT_EXTERNAL && key.legs & builder->dag->outer_legs &&
         builder->families.of[id] != NO_FAMILY;
}

/* Only phase 0 may read momenta, so it computes the wavefunctions for all passes. */
static void add_spares(StagedBuilder *builder, int id) {
  const Instances *instances = builder->instances;
  const unsigned leg = builder->dag->currents.at[id].key.legs;
  const int reals =
      workspace_object_reals(builder->dag->request, instances->pattern[instances->first[id]]);
  for (int state = 0; state < dag_all_states(builder->dag, leg); state++)
    add_slot(builder, spare_instance(instances, lowest_bit(leg), state),
             (InstanceSlot){add_object(builder, reals, state > 0), 0});
  recipe_for_spares(&builder->recipe, id);
  add_task(builder, id);
}

/* Each switch is built as one more phase, which is then taken off the schedule. */
static void add_switches(StagedBuilder *builder, int id) {
  const unsigned leg = builder->dag->currents.at[id].key.legs;
  for (int state = 0; state < dag_all_states(builder->dag, leg); state++) {
    begin_phase(builder);
    recipe_for_switch(&builder->recipe, id, state);
    add_task(builder, id);
    const Runs phase = builder->schedule->phases.at[--builder->schedule->phases.count];
    builder->first_pass.switches[lowest_bit(leg)][state] = phase;
    builder->open_runs.at[phase.at[0].codelet].phase = -1;
  }
}

/* A current that no switch makes stale is read in every pass, so all keep their places. */
static void add_further_passes(StagedBuilder *builder) {
  for (int id = 0; id < builder->dag->currents.count; id++)
    if (is_outer_leg(builder, id))
      add_switches(builder, id);
  passes_add(builder->arena, builder->schedule, &builder->first_pass);
  for (int k = 0; k < builder->kept_objects; k++)
    builder->workspace.objects.at[k].last_phase = phase_now(builder);
}

static void add_phases(StagedBuilder *builder) {
  const Dag *dag = builder->dag;
  int levels = 0;
  for (int k = 0; k < dag->amplitudes.count; k++)
    levels = larger(levels, builder->depth[dag->amplitudes.at[k]]);
  for (int depth = 0; depth < levels; depth++) {
    begin_phase(builder);
    add_level(builder, depth);
    for (int id = 0; id < dag->currents.count && !depth; id++)
      if (is_outer_leg(builder, id))
        add_spares(builder, id);
  }
  builder->kept_objects = builder->workspace.objects.count;
  if (dag->outer_legs && !phase_now(builder))
    begin_phase(builder); /* no pass repeats phase 0 */
  /* The currents of a chunk need no phase of their own. They join the deepest level of currents, or
   * the previous chunk's colour sums. */
  const StatesList chunks = sequence_of_chunks(builder->arena, builder->instances, builder->storage,
                                               builder->schedule->strategy.chunk_legs);
  for (int k = 0; k < chunks.count; k++) {
    const States chunk = chunks.at[k];
    const StatesList states = states_in_chunk(builder, chunk);
    add_chunk_currents(builder, chunks, k);
    begin_phase(builder);
    if (!k)
      builder->first_pass.first_amplitudes = phase_now(builder);
    add_amplitudes(builder, chunk, states);
    begin_phase(builder);
    add_results(builder, states);
  }
}

/* Software pipelining for a GPU: the last phase also runs the tasks of the first, for the block's
 * next group of events. What those tasks write must therefore never share room with anything
 * else. */
static void overlap_groups(StagedBuilder *builder) {
  Runs *phases = builder->schedule->phases.at, *last = &phases[phase_now(builder)];
  last->at = arena_copy(builder->arena, last->at,
                        sizeof(Run) * (size_t)last->capacity); /* passes share it */
  for (int k = 0; k < phases[0].count; k++)
    PUSH(builder->arena, *last, phases[0].at[k]);
  WorkspaceObject *objects = builder->workspace.objects.at;
  for (int k = 0; k < builder->workspace.objects.count && !objects[k].first_phase; k++)
    objects[k].last_phase = phase_now(builder);
}

Schedule *schedule_outline(Arena *arena, Arena *scratch, const Instances *instances,
                           const Strategy *strategy) {
  const Dag *dag = instances->dag;
  Schedule *schedule = schedule_create(arena, instances, strategy);
  StagedBuilder builder = {.arena = arena,
                           .schedule = schedule,
                           .instances = instances,
                           .dag = dag,
                           .families = families_find(arena, instances),
                           .sequence = sequence_of_currents(arena, dag),
                           .slot_of = NEW(arena, int, spare_instance(instances, MAX_LEGS, 0))};
  builder.storage = storage_choose(arena, dag, &builder.families, strategy);
  builder.depth = storage_depths(arena, dag, &builder.families, builder.storage);
  builder.tiles = tiles_choose(arena, scratch, schedule, &builder.families, builder.storage);
  builder.recipe = recipe_create(arena, instances, builder.storage, &schedule->arguments,
                                 strategy->merged_shapes);
  add_phases(&builder);
  if (dag->outer_legs)
    add_further_passes(&builder);
  if (dag->request->machine.kind == MACHINE_GPU)
    overlap_groups(&builder);
  workspace_settle(scratch, &builder.workspace, schedule);
  return schedule;
}

long long schedule_finish(Arena *arena, Arena *scratch, Schedule *schedule, long long most) {
  long long all_steps = 0, steps = 0, statements = 0;
  for (int k = 0; k < schedule->codelets.count; k++)
    all_steps += schedule->codelets.at[k].step_count;
  for (int k = 0; k < schedule->codelets.count && statements <= most; k++) {
    Codelet *codelet = &schedule->codelets.at[k];
    codelet_finish(arena, scratch, schedule->instances->dag, (Shortcuts){0}, codelet);
    steps += codelet->step_count;
    statements += codelet->code.nodes.count;
  }
  return steps < all_steps && steps ? statements * all_steps / steps : statements;
}

Schedule *schedule_staged(Arena *arena, Arena *scratch, const Instances *instances,
                          const Strategy *strategy) {
  Schedule *schedule = schedule_outline(arena, scratch, instances, strategy);
  schedule_finish(arena, scratch, schedule, LLONG_MAX);
  return schedule;
}
