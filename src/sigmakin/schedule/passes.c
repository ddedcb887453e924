#include "sigmakin/schedule/passes.h"

#include "sigmakin/amplitude/outputs.h"
#include "sigmakin/schedule/sequence.h"
#include "support/bits.h"

/* Adds a task like an earlier one, but with its entry among the helicities moved by `shift`. */
static void copy_task(Arena *arena, Codelet *codelet, int task, int helicities, int shift) {
  for (int column = 0; column < codelet->column_count; column++) {
    const int value = codelet->values.at[task * codelet->column_count + column];
    const bool moves = codelet->kinds[column] == COLUMN_BREAKDOWN && value < helicities;
    PUSH(arena, codelet->values, moves ? value + shift : value);
  }
  codelet->tasks++;
}

/* Returns the tasks of a phase that a switch of `leg` makes stale. They are copied, since a run's
 * tasks must be consecutive. */
static Runs stale_tasks(Arena *arena, Schedule *schedule, const FirstPass *first, Runs phase,
                        int leg) {
  Runs stale = {0};
  for (const Run *run = phase.at; run < phase.at + phase.count; run++) {
    Codelet *codelet = &schedule->codelets.at[run->codelet];
    const int start = codelet->tasks;
    for (int task = run->first_task; task < run->first_task + run->tasks; task++)
      if (has_bit((unsigned)first->stale_after.at[run->codelet].at[task], leg))
        copy_task(arena, codelet, task, 0, 0);
    if (codelet->tasks > start)
      PUSH(arena, stale, (Run){run->codelet, start, codelet->tasks - start});
  }
  return stale;
}

static bool has_breakdown(const Codelet *codelet) {
  for (int column = 0; column < codelet->column_count; column++)
    if (codelet->kinds[column] == COLUMN_BREAKDOWN)
      return true;
  return false;
}

/* Returns the phase itself, unless it writes helicities, whose entries differ between passes. */
static Runs phase_in_states(Arena *arena, Schedule *schedule, Runs phase, States states) {
  const Dag *dag = schedule->instances->dag;
  const int helicities = breakdown_of_flow(dag, 0);
  Runs own = phase;
  for (int k = 0; k < phase.count && helicities; k++) {
    Codelet *codelet = &schedule->codelets.at[phase.at[k].codelet];
    if (!has_breakdown(codelet))
      continue;
    if (own.at == phase.at)
      own.at = arena_copy(arena, phase.at, sizeof(Run) * (size_t)phase.capacity);
    own.at[k].first_task = codelet->tasks;
    for (int task = 0; task < phase.at[k].tasks; task++)
      copy_task(arena, codelet, phase.at[k].first_task + task, helicities,
                breakdown_of_states(dag, states));
  }
  return own;
}

static void append(Arena *arena, Schedule *schedule, Runs phase) {
  if (phase.count)
    PUSH(arena, schedule->phases, phase);
}

static void count_executions(Schedule *schedule) {
  for (int k = 0; k < schedule->codelets.count; k++)
    schedule->codelets.at[k].executions = 0;
  for (int number = 0; number < schedule->phases.count; number++) {
    const Runs phase = schedule->phases.at[number];
    for (const Run *run = phase.at; run < phase.at + phase.count; run++)
      schedule->codelets.at[run->codelet].executions += run->tasks;
  }
}

void passes_add(Arena *arena, Schedule *schedule, const FirstPass *first) {
  const Dag *dag = schedule->instances->dag;
  const LegList legs = leg_list(dag->outer_legs);
  const int phases = schedule->phases.count;
  Runs *stale[MAX_LEGS] = {0};
  for (int k = 0; k < legs.count; k++) {
    Runs *own = stale[legs.leg[k]] = NEW(arena, Runs, phases);
    for (int phase = 1; phase < first->first_amplitudes; phase++)
      own[phase] = stale_tasks(arena, schedule, first, schedule->phases.at[phase], legs.leg[k]);
  }
  for (int pass = 1; pass < dag_all_states(dag, dag->outer_legs); pass++) {
    const States states = sequence_state(dag, &legs, pass);
    const int leg = __builtin_ctzll(states ^ sequence_state(dag, &legs, pass - 1)) / STATE_BITS;
    append(arena, schedule, first->switches[leg][state_of(states, leg)]);
    for (int phase = 1; phase < phases; phase++)
      append(arena, schedule,
             phase < first->first_amplitudes
                 ? stale[leg][phase]
                 : phase_in_states(arena, schedule, schedule->phases.at[phase], states));
  }
  count_executions(schedule);
}
