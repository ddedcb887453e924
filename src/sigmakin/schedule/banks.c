#include "sigmakin/schedule/banks.h"

#include "support/bits.h"

enum { SWEEPS = 1000, SEED = 1 };

/* An object that is read together with this one, in conflict if their banks are equal modulo the
 * period. */
typedef struct {
  int other;
  short period, weight;
} Neighbour;

typedef struct {
  int bank;
  int conflicts[MOST_BANKS]; /* if it lay in each bank, with the others where they are */
  ARRAY(Neighbour) neighbours;
} Site;

typedef struct {
  Arena *arena;
  Workspace *workspace;
  Seating seating;
  Site *sites; /* of each object */
} Spreader;

static void link_objects(Spreader *spreader, int object, Neighbour neighbour) {
  Site *site = &spreader->sites[object];
  for (int k = 0; k < site->neighbours.count; k++) {
    Neighbour *known = &site->neighbours.at[k];
    if (known->other == neighbour.other && known->period == neighbour.period) {
      known->weight = (short)smaller(known->weight + neighbour.weight, 1 << 14);
      return;
    }
  }
  PUSH(spreader->arena, site->neighbours, neighbour);
}

/* Tasks that read one object share the access. */
static void link_group(Spreader *spreader, const int *values, int stride, Group group, int weight) {
  int objects[4 * MOST_BANKS];
  int count = 0;
  for (int task = 0; task < group.tasks; task++) {
    objects[count] = spreader->workspace->slots.at[values[(ptrdiff_t)task * stride] / 2].object;
    int known = 0;
    while (objects[known] != objects[count])
      known++;
    count += known == count;
  }
  for (int i = 0; i < count; i++)
    for (int j = 0; j < count; j++)
      if (i != j)
        link_objects(spreader, objects[i],
                     (Neighbour){objects[j], (short)group.period, (short)weight});
}

static void link_run(Spreader *spreader, const Codelet *codelet, Run run, const Step *step) {
  const Seating seating = spreader->seating;
  const int stride = codelet->column_count;
  const int reals = bit_count(step->pattern);
  for (int first = 0; first < run.tasks; first += seating.tasks) {
    const int tasks = smaller(seating.tasks, run.tasks - first);
    const int *values =
        codelet->values.at + (ptrdiff_t)(run.first_task + first) * stride + step->column[0];
    const bool shared = step->kind == STEP_LOAD && seating_share(seating, values, stride, tasks);
    const Group group = seating_group(seating, shared, reals == 1);
    for (int task = 0; task < tasks; task += group.tasks)
      link_group(spreader, values + (ptrdiff_t)task * stride, stride,
                 (Group){smaller(group.tasks, tasks - task), group.period}, divide_up(reals, 2));
  }
}

static void link_schedule(Spreader *spreader, const Schedule *schedule) {
  for (int phase = 0; phase < schedule->phases.count; phase++)
    for (int k = 0; k < schedule->phases.at[phase].count; k++) {
      const Run run = schedule->phases.at[phase].at[k];
      const Codelet *codelet = &schedule->codelets.at[run.codelet];
      for (int s = 0; s < codelet->step_count; s++)
        if (codelet->steps[s].kind == STEP_LOAD || codelet->steps[s].kind == STEP_STORE)
          link_run(spreader, codelet, run, &codelet->steps[s]);
    }
}

/* Adds (1) or removes (-1) what an object means for its neighbours. */
static void announce(Spreader *spreader, const Site *site, int sign) {
  for (int k = 0; k < site->neighbours.count; k++) {
    const Neighbour neighbour = site->neighbours.at[k];
    for (int bank = site->bank & (neighbour.period - 1); bank < spreader->seating.banks;
         bank += neighbour.period)
      spreader->sites[neighbour.other].conflicts[bank] += sign * neighbour.weight;
  }
}

static void move(Spreader *spreader, Site *site, int bank) {
  announce(spreader, site, -1);
  site->bank = bank;
  announce(spreader, site, 1);
}

/* By how much the conflicts would rise if two objects traded places. */
static int trade_cost(const Spreader *spreader, int first, int second) {
  const Site *a = &spreader->sites[first];
  const Site *b = &spreader->sites[second];
  int cost =
      a->conflicts[b->bank] - a->conflicts[a->bank] + b->conflicts[a->bank] - b->conflicts[b->bank];
  for (int k = 0; k < a->neighbours.count; k++) /* neighbours stay as far apart as they were */
    if (a->neighbours.at[k].other == second && (a->bank - b->bank) % a->neighbours.at[k].period)
      cost -= 2 * a->neighbours.at[k].weight;
  return cost;
}

static void trade(Spreader *spreader, int first, int second) {
  Object *objects = spreader->workspace->objects.at;
  const int place = objects[first].place;
  const int bank = spreader->sites[first].bank;
  objects[first].place = objects[second].place;
  objects[second].place = place;
  move(spreader, &spreader->sites[first], spreader->sites[second].bank);
  move(spreader, &spreader->sites[second], bank);
}

static int total_weight(const Site *site) {
  int total = 0;
  for (int k = 0; k < site->neighbours.count; k++)
    total += site->neighbours.at[k].weight;
  return total;
}

/* The best other bank that has members, searching from `start`. */
static int best_bank(const Spreader *spreader, const Site *site, const Integers *residents,
                     int start) {
  int best = site->bank;
  for (int k = 0; k < spreader->seating.banks; k++) {
    const int bank = (start + k) & (spreader->seating.banks - 1);
    if (bank != site->bank && residents[bank].count &&
        (best == site->bank || site->conflicts[bank] < site->conflicts[best]))
      best = bank;
  }
  return best;
}

/* Annealing: a trade may make things worse by a margin, which shrinks to nothing. */
static void anneal(Spreader *spreader, Integers members) {
  Integers residents[MOST_BANKS] = {0};
  double weight = 0;
  for (int k = 0; k < members.count; k++) {
    weight += total_weight(&spreader->sites[members.at[k]]);
    PUSH(spreader->arena, residents[spreader->sites[members.at[k]].bank], members.at[k]);
  }
  unsigned random = SEED;
  for (int sweep = SWEEPS; sweep > 0; sweep--) {
    const double margin = 0.04 * weight / members.count * sweep / SWEEPS;
    for (int home = 0; home < spreader->seating.banks; home++)
      for (int *first = residents[home].at; first < residents[home].at + residents[home].count;
           first++) {
        const Site *site = &spreader->sites[*first];
        if (!site->conflicts[home])
          continue;
        random = random * 1664525U + 1013904223U;
        const int any = (int)(random >> 12) & (spreader->seating.banks - 1);
        const Integers others =
            residents[sweep % 2 ? any : best_bank(spreader, site, residents, any)];
        if (!others.count || others.at == residents[home].at)
          continue;
        int *second = others.at + ((uint64_t)random * (unsigned)others.count >> 32);
        if (trade_cost(spreader, *first, *second) >= margin)
          continue;
        trade(spreader, *first, *second);
        const int moved = *first;
        *first = *second;
        *second = moved;
      }
  }
}

void banks_spread(Arena *scratch, Workspace *workspace, const Schedule *schedule) {
  const int count = workspace->objects.count;
  Spreader spreader = {scratch, workspace, schedule->seating, NEW(scratch, Site, count)};
  link_schedule(&spreader, schedule);
  Integers *classes = NEW(scratch, Integers, count);
  for (int k = 0; k < count; k++) {
    PUSH(scratch, classes[workspace->objects.at[k].class], k);
    spreader.sites[k].bank = workspace->objects.at[k].place / 2 % spreader.seating.banks;
    announce(&spreader, &spreader.sites[k], 1);
  }
  for (int k = 0; k < count; k++)
    if (classes[k].count > 1)
      anneal(&spreader, classes[k]);
}
