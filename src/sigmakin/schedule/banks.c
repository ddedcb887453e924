/* Bank assignment as weighted graph colouring, solved by simulated annealing.
 *
 * The graph has a node for each workspace object, and an edge between two objects that a warp
 * accesses at the same time. The colours are the banks. A move swaps the places of two objects of
 * the same size and lifetime, so the packing of the workspace stays valid. The random numbers have
 * a fixed seed, so one request always gives one kernel. */
#include "sigmakin/schedule/banks.h"

#include "support/bits.h"

enum { SWEEPS = 1000, SEED = 1 };

/* An edge to an object that is accessed at the same time. The two conflict if their banks are equal
 * modulo `period`, and `weight` counts the accesses that would then be serialised. */
typedef struct {
  int other;
  short period, weight;
} ConflictEdge;

typedef struct {
  int bank;
  int conflicts[MOST_BANKS]; /* the cost of moving the object to each bank, if no other moves */
  ARRAY(ConflictEdge) edges;
} ConflictNode;

typedef struct {
  Arena *arena;
  Workspace *workspace;
  WarpLayout warp_layout;
  ConflictNode *nodes; /* one for each workspace object */
} ConflictGraph;

static void link_objects(ConflictGraph *graph, int object, ConflictEdge edge) {
  ConflictNode *node = &graph->nodes[object];
  for (int k = 0; k < node->edges.count; k++) {
    ConflictEdge *known = &node->edges.at[k];
    if (known->other == edge.other && known->period == edge.period) {
      known->weight = (short)smaller(known->weight + edge.weight, 1 << 14);
      return;
    }
  }
  PUSH(graph->arena, node->edges, edge);
}

/* Adds edges between all the objects that one group of tasks accesses. Tasks that read the same
 * object get it by a broadcast, which is no conflict, so each object counts once. */
static void link_group(ConflictGraph *graph, const int *values, int stride, AccessGroup group,
                       int weight) {
  int objects[4 * MOST_BANKS];
  int count = 0;
  for (int task = 0; task < group.tasks; task++) {
    objects[count] = graph->workspace->slots.at[values[(ptrdiff_t)task * stride] / 2].object;
    int known = 0;
    while (objects[known] != objects[count])
      known++;
    count += known == count;
  }
  for (int i = 0; i < count; i++)
    for (int j = 0; j < count; j++)
      if (i != j)
        link_objects(graph, objects[i],
                     (ConflictEdge){objects[j], (short)group.period, (short)weight});
}

static void link_run(ConflictGraph *graph, const Codelet *codelet, Run run, const Step *step) {
  const WarpLayout warp_layout = graph->warp_layout;
  const int stride = codelet->column_count;
  const int reals = bit_count(step->pattern);
  for (int first = 0; first < run.tasks; first += warp_layout.tasks) {
    const int tasks = smaller(warp_layout.tasks, run.tasks - first);
    const int *values =
        codelet->values.at + (ptrdiff_t)(run.first_task + first) * stride + step->column[0];
    const bool shared =
        step->kind == STEP_LOAD && warp_shares_loads(warp_layout, values, stride, tasks);
    const AccessGroup group = warp_access_group(warp_layout, shared, reals == 1);
    for (int task = 0; task < tasks; task += group.tasks)
      link_group(graph, values + (ptrdiff_t)task * stride, stride,
                 (AccessGroup){smaller(group.tasks, tasks - task), group.period},
                 divide_up(reals, 2));
  }
}

static void link_schedule(ConflictGraph *graph, const Schedule *schedule) {
  for (int phase = 0; phase < schedule->phases.count; phase++)
    for (int k = 0; k < schedule->phases.at[phase].count; k++) {
      const Run run = schedule->phases.at[phase].at[k];
      const Codelet *codelet = &schedule->codelets.at[run.codelet];
      for (int s = 0; s < codelet->step_count; s++)
        if (codelet->steps[s].kind == STEP_LOAD || codelet->steps[s].kind == STEP_STORE)
          link_run(graph, codelet, run, &codelet->steps[s]);
    }
}

/* Adds (sign 1) or removes (sign -1) the conflicts that an object, in its present bank, causes for
 * the objects that it has edges to. */
static void update_conflicts(ConflictGraph *graph, const ConflictNode *node, int sign) {
  for (int k = 0; k < node->edges.count; k++) {
    const ConflictEdge edge = node->edges.at[k];
    for (int bank = node->bank & (edge.period - 1); bank < graph->warp_layout.banks;
         bank += edge.period)
      graph->nodes[edge.other].conflicts[bank] += sign * edge.weight;
  }
}

static void move(ConflictGraph *graph, ConflictNode *node, int bank) {
  update_conflicts(graph, node, -1);
  node->bank = bank;
  update_conflicts(graph, node, 1);
}

/* Returns by how much the total weight of conflicts would rise if two objects swapped places. */
static int swap_cost(const ConflictGraph *graph, int first, int second) {
  const ConflictNode *a = &graph->nodes[first];
  const ConflictNode *b = &graph->nodes[second];
  int cost =
      a->conflicts[b->bank] - a->conflicts[a->bank] + b->conflicts[a->bank] - b->conflicts[b->bank];
  /* An edge between the two was counted as a new conflict above, but a swap keeps them apart. */
  for (int k = 0; k < a->edges.count; k++)
    if (a->edges.at[k].other == second && (a->bank - b->bank) % a->edges.at[k].period)
      cost -= 2 * a->edges.at[k].weight;
  return cost;
}

static void swap_places(ConflictGraph *graph, int first, int second) {
  WorkspaceObject *objects = graph->workspace->objects.at;
  const int place = objects[first].place;
  const int bank = graph->nodes[first].bank;
  objects[first].place = objects[second].place;
  objects[second].place = place;
  move(graph, &graph->nodes[first], graph->nodes[second].bank);
  move(graph, &graph->nodes[second], bank);
}

static int total_weight(const ConflictNode *node) {
  int total = 0;
  for (int k = 0; k < node->edges.count; k++)
    total += node->edges.at[k].weight;
  return total;
}

/* Returns the bank, other than its own, in which the object would have the fewest conflicts. Only
 * banks that hold an object to swap with count. Ties go to the first from `start` on. */
static int best_bank(const ConflictGraph *graph, const ConflictNode *node, const Integers *in_bank,
                     int start) {
  int best = node->bank;
  for (int k = 0; k < graph->warp_layout.banks; k++) {
    const int bank = (start + k) & (graph->warp_layout.banks - 1);
    if (bank != node->bank && in_bank[bank].count &&
        (best == node->bank || node->conflicts[bank] < node->conflicts[best]))
      best = bank;
  }
  return best;
}

/* Anneals one class of interchangeable objects. A swap is accepted unless it raises the cost by the
 * margin or more, and the margin falls to zero over the sweeps. Sweeps alternate between proposing
 * a random bank and the best one. */
static void anneal(ConflictGraph *graph, Integers members) {
  Integers in_bank[MOST_BANKS] = {0};
  double weight = 0;
  for (int k = 0; k < members.count; k++) {
    weight += total_weight(&graph->nodes[members.at[k]]);
    PUSH(graph->arena, in_bank[graph->nodes[members.at[k]].bank], members.at[k]);
  }
  unsigned random = SEED;
  for (int sweep = SWEEPS; sweep > 0; sweep--) {
    const double margin = 0.04 * weight / members.count * sweep / SWEEPS;
    for (int home = 0; home < graph->warp_layout.banks; home++)
      for (int *first = in_bank[home].at; first < in_bank[home].at + in_bank[home].count; first++) {
        const ConflictNode *node = &graph->nodes[*first];
        if (!node->conflicts[home])
          continue;
        random = random * 1664525U + 1013904223U;
        const int any = (int)(random >> 12) & (graph->warp_layout.banks - 1);
        const Integers others = in_bank[sweep % 2 ? any : best_bank(graph, node, in_bank, any)];
        if (!others.count || others.at == in_bank[home].at)
          continue;
        int *second = others.at + ((uint64_t)random * (unsigned)others.count >> 32);
        if (swap_cost(graph, *first, *second) >= margin)
          continue;
        swap_places(graph, *first, *second);
        const int moved = *first;
        *first = *second;
        *second = moved;
      }
  }
}

void banks_spread(Arena *scratch, Workspace *workspace, const Schedule *schedule) {
  const int count = workspace->objects.count;
  ConflictGraph graph = {scratch, workspace, schedule->warp_layout,
                         NEW(scratch, ConflictNode, count)};
  link_schedule(&graph, schedule);
  Integers *classes = NEW(scratch, Integers, count);
  for (int k = 0; k < count; k++) {
    PUSH(scratch, classes[workspace->objects.at[k].class], k);
    graph.nodes[k].bank = workspace->objects.at[k].place / 2 % graph.warp_layout.banks;
    update_conflicts(&graph, &graph.nodes[k], 1);
  }
  for (int k = 0; k < count; k++)
    if (classes[k].count > 1)
      anneal(&graph, classes[k]);
}
