/* The staged schedule: currents level by level, then amplitudes and colour sums in turns, one chunk
 * of states at a time. */
#include "sigmakin/schedule/schedule.h"

#include "sigmakin/schedule/sequence.h"
#include "sigmakin/schedule/tiles.h"
#include "sigmakin/schedule/workspace.h"
#include "support/bits.h"

#include <limits.h>

enum { MANY_COLOURS = 48, COLOUR_GROUPS = 4 };

/* Where a codelet's tasks go in the latest phase that has any. */
typedef struct {
  int phase, run;
} Opening;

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
  ARRAY(Opening) openings; /* of each codelet */
  Workspace workspace;
  int *slot_of; /* each instance's latest */
} Stager;

static int phase_now(const Stager *stager) {
  return stager->schedule->phases.count - 1;
}

static void begin_phase(Stager *stager) {
  const Schedule *schedule = stager->schedule;
  if (!schedule->phases.count || schedule->phases.at[phase_now(stager)].count)
    PUSH(stager->arena, stager->schedule->phases, (Runs){0});
}

static int add_object(Stager *stager, int reals, bool follows) {
  PUSH(stager->arena, stager->workspace.objects,
       (Object){.reals = reals,
                .first_phase = phase_now(stager),
                .last_phase = phase_now(stager),
                .follows = follows});
  return stager->workspace.objects.count - 1;
}

static void add_slot(Stager *stager, int instance, Slot slot) {
  stager->slot_of[instance] = stager->workspace.slots.count;
  PUSH(stager->arena, stager->workspace.slots, slot);
}

static void add_outputs(Stager *stager) {
  const Recipe *recipe = &stager->recipe;
  for (int k = 0; k < recipe->outputs.count; k++) {
    const int instance = recipe->values.at[recipe->outputs.at[k]] / 2;
    const int reals =
        workspace_object_reals(stager->dag->request, stager->instances->pattern[instance]);
    add_slot(stager, instance, (Slot){add_object(stager, reals, k > 0), 0});
  }
}

/* Adds the task in the recipe to the phase in hand. */
static void add_task(Stager *stager, int current) {
  Arena *arena = stager->arena;
  Schedule *schedule = stager->schedule;
  Recipe *recipe = &stager->recipe;
  const int shape = table_intern(arena, &stager->shapes, recipe->steps.at,
                                 sizeof(Step) * (size_t)recipe->steps.count);
  if (shape == schedule->codelets.count) {
    PUSH(arena, schedule->codelets, codelet_create(arena, recipe, current));
    PUSH(arena, stager->openings, (Opening){.phase = -1});
  }
  Codelet *codelet = &schedule->codelets.at[shape];
  Runs *runs = &schedule->phases.at[phase_now(stager)];
  Opening *opening = &stager->openings.at[shape];
  if (opening->phase != phase_now(stager)) {
    *opening = (Opening){phase_now(stager), runs->count};
    PUSH(arena, *runs, (Run){shape, codelet->tasks, 0});
  }
  runs->at[opening->run].tasks++;
  if (current != NO_CURRENT && stager->dag->currents.at[current].key.kind != CURRENT_AMPLITUDE)
    add_outputs(stager);
  for (int column = 0; column < recipe->values.count; column++)
    if (recipe->kinds.at[column] == COLUMN_PLACE) {
      int *value = &recipe->values.at[column];
      const int slot = stager->slot_of[*value / 2];
      stager->workspace.objects.at[stager->workspace.slots.at[slot].object].last_phase =
          phase_now(stager);
      *value = 2 * slot + *value % 2;
    }
  codelet_add_task(arena, codelet, recipe);
}

static void add_current(Stager *stager, int id, States chunk) {
  const Current *current = &stager->dag->currents.at[id];
  if (current->before) /* the first of its bundle brings it along */
    return;
  const LegList legs = tiles_free_legs(current, stager->storage[id], &stager->schedule->strategy);
  const Tile tile = stager->tiles.of[stager->families.of[id]];
  const LegList others = tiles_other_legs(&legs, tile);
  States states = chunk;
  do {
    if (recipe_for_tile(&stager->recipe, id, tiles_legs(&legs, tile.positions), states))
      add_task(stager, id);
  } while (states_next(stager->dag, &others, &states));
}

static bool is_stored_as(const Stager *stager, int id, Storage storage) {
  return stager->families.of[id] != NO_FAMILY && stager->storage[id] == storage &&
         stager->dag->currents.at[id].key.kind != CURRENT_AMPLITUDE;
}

static void add_level(Stager *stager, int depth) {
  for (int k = 0; k < stager->dag->currents.count; k++) {
    const int id = stager->sequence[k];
    if (is_stored_as(stager, id, STORAGE_KEPT) && stager->depth[id] == depth)
      add_current(stager, id, 0);
  }
}

/* The states in which a chunk reads a current. They are not its own where it takes a mirror image.
 */
static States states_read(const Stager *stager, int id, int chunk) {
  const States read =
      source_states(stager->instances, id, operand_states(stager->dag, (States)chunk));
  return states_only(read, stager->dag->currents.at[id].key.legs);
}

/* A current stays for as long as the chunks read it in the same states. */
static void add_chunk_currents(Stager *stager, Integers chunks, int number) {
  for (int k = 0; k < stager->dag->currents.count; k++) {
    const int id = stager->sequence[k];
    if (!is_stored_as(stager, id, STORAGE_CHUNKED))
      continue;
    const States states = states_read(stager, id, chunks.at[number]);
    if (!number || states != states_read(stager, id, chunks.at[number - 1]))
      add_current(stager, id, states);
  }
}

static Integers states_in_chunk(const Stager *stager, States chunk) {
  const unsigned all = (1U << stager->dag->leg_count) - 1;
  const LegList legs = leg_list(all & ~stager->schedule->strategy.chunk_legs);
  Integers found = {0};
  do {
    if (states_contribute(stager->instances, chunk))
      PUSH(stager->arena, found, (int)chunk);
  } while (states_next(stager->dag, &legs, &chunk));
  return found;
}

static bool is_amplitude(const Dag *dag, int id) {
  for (int k = 0; k < dag->amplitudes.count && dag->currents.at[id].key.kind == CURRENT_AMPLITUDE;
       k++)
    if (dag->amplitudes.at[k] == id)
      return true;
  return false;
}

/* The reals that an amplitude takes. */
static int amplitude_parts(const Stager *stager, Integers states) {
  const Integers amplitudes = stager->dag->amplitudes;
  const Instances *instances = stager->instances;
  int parts = 1;
  for (int k = 0; k < amplitudes.count && !dag_narrows_amplitudes(stager->dag); k++)
    for (int s = 0; s < states.count; s++)
      parts = larger(
          parts,
          bit_count(
              instances->pattern[instance_of(instances, amplitudes.at[k], (States)states.at[s])]));
  return parts;
}

/* Amplitudes lie at fixed distances, so that colour sums need few entries to find them: as one
 * object, [colour][states]. In shared memory each pair of reals is an object, [colour], with its
 * own bank; or several, so that consecutive colours can be written together. */
static void add_amplitudes(Stager *stager, States chunk, Integers states) {
  const Dag *dag = stager->dag;
  const bool shared = workspace_is_shared(dag->request, &stager->schedule->strategy);
  const int parts = amplitude_parts(stager, states);
  const int reals = divide_up(states.count * parts, 2) * 2;
  if (!reals)
    return;
  const int width = shared ? 2 : reals;
  /* A colour sum reads one real of each amplitude, and these must spread over a cache's sets. */
  const int stride =
      dag->request->machine.kind == MACHINE_CPU && width % 4 == 0 ? width + 2 : width;
  const int groups = shared && dag->amplitudes.count > MANY_COLOURS ? COLOUR_GROUPS : 1;
  const int first = stager->workspace.objects.count;
  for (int k = 0; k < reals / width * groups; k++)
    add_object(stager, stride * divide_up(dag->amplitudes.count, groups), k > 0);
  for (int k = 0, colour = 0; k < dag->currents.count; k++) {
    const int id = stager->sequence[k];
    if (!is_amplitude(dag, id))
      continue;
    for (int s = 0; s < states.count; s++)
      add_slot(stager, instance_of(stager->instances, id, (States)states.at[s]),
               (Slot){first + s * parts / width * groups + colour % groups,
                      colour / groups * stride + s * parts % width});
    colour++;
    if (stager->families.of[id] != NO_FAMILY)
      add_current(stager, id, chunk);
  }
}

static void add_colour_sums(Stager *stager, int path, Integers states) {
  const int joined = stager->tiles.colour_states;
  for (int s = 0; s < states.count && joined; s += joined) {
    recipe_for_colours(&stager->recipe, path, states.at + s, smaller(joined, states.count - s));
    add_task(stager, NO_CURRENT);
  }
  for (int s = 0; s < states.count && !joined; s++)
    for (int part = 0; part < 2; part++)
      if (recipe_for_colour(&stager->recipe, path, part, (States)states.at[s]))
        add_task(stager, NO_CURRENT);
}

/* The last step of a chunk: |M|^2 and the requested outputs, from its amplitudes. */
static void add_results(Stager *stager, Integers states) {
  const Request *request = stager->dag->request;
  if (request_gives(request, OUTPUT_HELICITIES))
    for (int s = 0; s < states.count; s++) {
      recipe_for_helicity(&stager->recipe, (States)states.at[s]);
      add_task(stager, NO_CURRENT);
    }
  else
    for (int p = 0; p < stager->tiles.colour_paths.count; p++)
      add_colour_sums(stager, stager->tiles.colour_paths.at[p], states);
  if (request_gives(request, OUTPUT_FLOWS))
    for (int flow = 0; flow < stager->dag->flows.count; flow++) {
      recipe_for_flow(&stager->recipe, flow, states);
      add_task(stager, NO_CURRENT);
    }
}

static void add_phases(Stager *stager) {
  const Dag *dag = stager->dag;
  int levels = 0;
  for (int k = 0; k < dag->amplitudes.count; k++)
    levels = larger(levels, stager->depth[dag->amplitudes.at[k]]);
  for (int depth = 0; depth < levels; depth++) {
    begin_phase(stager);
    add_level(stager, depth);
  }
  /* A chunk's own currents share a phase with the last level or the previous colour sums. */
  const Integers chunks = sequence_of_chunks(stager->arena, stager->instances, stager->storage,
                                             stager->schedule->strategy.chunk_legs);
  for (int k = 0; k < chunks.count; k++) {
    const States chunk = (States)chunks.at[k];
    const Integers states = states_in_chunk(stager, chunk);
    add_chunk_currents(stager, chunks, k);
    begin_phase(stager);
    add_amplitudes(stager, chunk, states);
    begin_phase(stager);
    add_results(stager, states);
  }
}

static void overlap_groups(Stager *stager) {
  Runs *phases = stager->schedule->phases.at;
  for (int k = 0; k < phases[0].count; k++)
    PUSH(stager->arena, phases[phase_now(stager)], phases[0].at[k]);
  Object *objects = stager->workspace.objects.at;
  for (int k = 0; k < stager->workspace.objects.count && !objects[k].first_phase; k++)
    objects[k].last_phase = phase_now(stager);
}

Schedule *schedule_outline(Arena *arena, Arena *scratch, const Instances *instances,
                           const Strategy *strategy) {
  const Dag *dag = instances->dag;
  Schedule *schedule = schedule_create(arena, instances, strategy);
  Stager stager = {.arena = arena,
                   .schedule = schedule,
                   .instances = instances,
                   .dag = dag,
                   .families = families_find(arena, instances),
                   .sequence = sequence_of_currents(arena, dag),
                   .slot_of = NEW(arena, int, instances->count)};
  stager.storage = storage_choose(arena, dag, &stager.families, strategy);
  stager.depth = storage_depths(arena, dag, &stager.families, stager.storage);
  stager.tiles = tiles_choose(arena, scratch, schedule, &stager.families, stager.storage);
  stager.recipe = recipe_create(arena, instances, stager.storage, &schedule->arguments);
  add_phases(&stager);
  if (dag->request->machine.kind == MACHINE_GPU)
    overlap_groups(&stager);
  workspace_settle(scratch, &stager.workspace, schedule);
  return schedule;
}

long long schedule_finish(Arena *arena, Arena *scratch, Schedule *schedule, long long most) {
  long long all_steps = 0, steps = 0, statements = 0;
  for (int k = 0; k < schedule->codelets.count; k++)
    all_steps += schedule->codelets.at[k].step_count;
  for (int k = 0; k < schedule->codelets.count && statements <= most; k++) {
    Codelet *codelet = &schedule->codelets.at[k];
    codelet_finish(arena, scratch, schedule->instances->dag, false, codelet);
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
