#include "sigmakin/amplitude/bundles.h"

#include "sigmakin/amplitude/currents.h"
#include "support/bits.h"

#include <string.h>

enum { MOST_BUNDLE_REALS = 24 };

Integers bundle_members(Dag *dag, const Bundles *bundles, int id) {
  if (id < bundles->count && bundles->at[id].count)
    return bundles->at[id];
  return (Integers){arena_copy(dag->arena, &id, sizeof id), 1, 1};
}

bool bundle_has_room(const Dag *dag, int id, int count) {
  return count * current_reals(dag, &dag->currents.at[id]) <= MOST_BUNDLE_REALS;
}

void bundle_together(Dag *dag, Bundles *bundles, Integers members) {
  Current *currents = dag->currents.at;
  while (bundles->count < dag->currents.count)
    PUSH(dag->arena, *bundles, (Integers){0});
  for (int m = 0; m < members.count; m++) {
    bundles->at[members.at[m]] = members;
    memmove(currents[members.at[m]].order, currents[members.at[0]].order, sizeof currents->order);
  }
}

typedef struct {
  Dag *dag;
  const Bundles *bundles;
  const bool *reachable;
  int *moved_to; /* for each current, its new number plus 1, or 0 if it has none yet */
  Currents currents;
} Renumbering;

static int move(Renumbering *renumbering, int id);

static void move_operands(Renumbering *renumbering, int id) {
  Current *current = &renumbering->dag->currents.at[id];
  if (current->line != NO_CURRENT)
    current->line = move(renumbering, current->line);
  for (Term *term = current->terms; term < current->terms + current->term_count; term++) {
    for (int k = 0; k < term->rule.operands; k++)
      term->operand[k] = move(renumbering, term->operand[k]);
    for (int k = 0; k < term->late.count; k++)
      term->late.line[k] = move(renumbering, term->late.line[k]);
  }
}

/* Appends a current to the new list, after its operands and together with the rest of its bundle.
 * Returns its new number. */
static int move(Renumbering *renumbering, int id) {
  if (renumbering->moved_to[id])
    return renumbering->moved_to[id] - 1;
  Dag *dag = renumbering->dag;
  const Current *old = dag->currents.at;
  const Integers all = bundle_members(dag, renumbering->bundles, id);
  Integers bundle = {0};
  for (int m = 0; m < all.count; m++)
    if (renumbering->reachable[all.at[m]] || all.count == 1)
      PUSH(dag->arena, bundle, all.at[m]);
  for (int m = 0; m < bundle.count; m++)
    if (bundle.count == 1 || !current_is_sum(&old[bundle.at[m]]))
      move_operands(renumbering, bundle.at[m]);
  for (int m = 0; m < bundle.count; m++) {
    if (bundle.count > 1 && current_is_sum(&old[bundle.at[m]]))
      move_operands(renumbering, bundle.at[m]);
    Current moved = old[bundle.at[m]];
    moved.before = m;
    moved.after = bundle.count - 1 - m;
    PUSH(dag->arena, renumbering->currents, moved);
    renumbering->moved_to[bundle.at[m]] = renumbering->currents.count;
  }
  return renumbering->moved_to[id] - 1;
}

static void mark_inner_members(Dag *dag) {
  Current *currents = dag->currents.at;
  for (int id = 0; id < dag->currents.count; id++) {
    currents[id].is_inner = currents[id].after > 0;
    for (const Term *term = currents[id].terms; term < currents[id].terms + currents[id].term_count;
         term++)
      for (int k = 0; k < term->rule.operands; k++)
        currents[term->operand[k]].is_inner &= term->operand[k] >= id - currents[id].before;
  }
}

void bundles_settle(Dag *dag, const Bundles *bundles) {
  const int count = dag->currents.count;
  Renumbering renumbering = {.dag = dag,
                             .bundles = bundles,
                             .reachable = currents_reachable(dag),
                             .moved_to = NEW(dag->arena, int, count)};
  for (int id = 0; id < count; id++)
    if (renumbering.reachable[id])
      move(&renumbering, id);
  for (int k = 0; k < dag->amplitudes.count; k++)
    dag->amplitudes.at[k] = move(&renumbering, dag->amplitudes.at[k]);
  dag->currents = renumbering.currents;
  mark_inner_members(dag);
}

const Dag *bundles_dissolve(Arena *arena, const Dag *dag) {
  Dag *own = arena_copy(arena, dag, sizeof *dag);
  Current *currents = own->currents.at =
      arena_copy(arena, dag->currents.at, sizeof(Current) * (size_t)dag->currents.count);
  for (Current *current = currents; current < currents + dag->currents.count; current++) {
    /* Both ends of a line are then of one family, and get the same tiles. */
    current->is_conjugate &= current->key.kind == CURRENT_EXTERNAL;
    if (current->key.legs & dag->fermions && bit_count(current->key.legs) > 2) {
      current->before = current->after = 0;
      current->is_inner = false;
    }
  }
  return own;
}
