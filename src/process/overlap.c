/* Subprocesses are looked up by a hash of their particles, and then compared by their helicities
 * and by the conditions on their diagrams. */
#include "process/overlap.h"

#include "support/hash.h"

#include <limits.h>

typedef enum { BY_PARTICLES, BY_HELICITIES, BY_CONDITIONS } Detail;

struct SeenSubprocess {
  const Process *process;
  int owner;
  uint64_t helicities, conditions; /* hashes with that much detail */
  SeenSubprocess *older;
};

static uint64_t hash_particle(int particle, unsigned helicities, Detail detail) {
  return hash_pair((uint64_t)particle, detail == BY_PARTICLES ? 0 : helicities);
}

/* The orders count by their numbers in the model, since their slots follow the string. */
static uint64_t hash_conditions(const Stage *stage) {
  uint64_t hash =
      hash_bytes((uint64_t)stage->lowest_only, &stage->excluded, sizeof stage->excluded);
  hash = hash_bytes(hash, &stage->s_channels, sizeof stage->s_channels);
  hash = hash_bytes(hash, &stage->weighted, sizeof stage->weighted);
  hash = hash_bytes(hash, &stage->squared[MAX_ORDERS], sizeof *stage->squared);
  for (int k = 0; k < stage->tracked.count; k++) {
    const OrderRange ranges[] = {stage->orders[k], stage->squared[k]};
    hash += hash_bytes((uint64_t)stage->tracked.order[k], ranges, sizeof ranges);
  }
  return hash;
}

static uint64_t hash_stage(const Process *process, int number, Detail detail) {
  const Stage *stage = &process->stages[number];
  uint64_t hash = number ? hash_particle(stage->parent, stage->helicities, detail) : 0;
  for (int leg = 0; leg < process->incoming && !number; leg++)
    hash = hash_pair(hash, hash_particle(process->particle[leg], process->helicities[leg], detail));
  hash = hash_pair(hash, detail == BY_CONDITIONS ? hash_conditions(stage) : 0);
  for (int leg = process->incoming; leg < process->legs; leg++)
    if (process_stage_of(process, 1U << leg, false) == number)
      hash += hash_particle(process->particle[leg], process->helicities[leg], detail);
  for (int decay = number + 1; decay < process->stage_count; decay++)
    if (process_stage_of(process, process->stages[decay].legs, true) == number)
      hash += hash_stage(process, decay, detail);
  return hash_one(hash);
}

static bool are_apart(OrderRange a, OrderRange b) {
  return a.most < b.least || b.most < a.least;
}

/* Whether `own` asks for other terms than `other`: through orders that exclude each other, or by a
 * lower bound where the other has the lowest order. */
static bool has_other_orders(const Stage *own, const Stage *other) {
  const unsigned weighted = 1U << MAX_ORDERS;
  bool apart = are_apart(own->weighted, other->weighted) ||
               (other->lowest_only && (own->weighted.least > 0 || own->squared_slots)) ||
               (own->squared_slots & other->squared_slots & weighted &&
                are_apart(own->squared[MAX_ORDERS], other->squared[MAX_ORDERS]));
  for (int k = 0; k < own->tracked.count; k++) {
    const bool squared = own->squared_slots >> k & 1;
    apart |= other->lowest_only && own->orders[k].least > 0;
    for (int its = 0; its < other->tracked.count; its++) {
      if (own->tracked.order[k] != other->tracked.order[its])
        continue;
      const OrderRange range = other->orders[its];
      const OrderRange doubled = {range.least > 0 ? 2 * range.least : INT_MIN,
                                  range.most < INT_MAX / 2 ? 2 * range.most : INT_MAX};
      apart |=
          are_apart(own->orders[k], range) ||
          (squared && are_apart(own->squared[k],
                                other->squared_slots >> its & 1 ? other->squared[its] : doubled));
    }
  }
  return apart;
}

/* Exclusions and s-channels that differ are taken to part the diagrams on purpose. */
static bool selects_other_diagrams(const Stage *a, const Stage *b) {
  return has_other_orders(a, b) || has_other_orders(b, a) ||
         !particle_set_equal(&a->excluded, &b->excluded) ||
         hash_bytes(0, &a->s_channels, sizeof a->s_channels) !=
             hash_bytes(0, &b->s_channels, sizeof b->s_channels);
}

static OverlapKind compare(const SeenSubprocess *a, const SeenSubprocess *b) {
  if (a->conditions == b->conditions)
    return OVERLAP_CERTAIN;
  if (a->helicities != b->helicities && process_is_polarised(a->process) &&
      process_is_polarised(b->process))
    return OVERLAP_NONE;
  return selects_other_diagrams(&a->process->stages[CORE_STAGE], &b->process->stages[CORE_STAGE])
             ? OVERLAP_NONE
             : OVERLAP_POSSIBLE;
}

Overlap overlap_add(SeenSubprocesses *seen, const Process *process, int owner) {
  const uint64_t key = hash_stage(process, CORE_STAGE, BY_PARTICLES);
  const int number = table_intern(seen->arena, &seen->particles, &key, sizeof key);
  if (number == seen->newest.count)
    PUSH(seen->arena, seen->newest, NULL); // NOLINT(bugprone-sizeof-expression)
  SeenSubprocess *own = NEW(seen->arena, SeenSubprocess, 1);
  *own = (SeenSubprocess){process, owner, hash_stage(process, CORE_STAGE, BY_HELICITIES),
                          hash_stage(process, CORE_STAGE, BY_CONDITIONS), seen->newest.at[number]};
  seen->newest.at[number] = own;
  Overlap worst = {OVERLAP_NONE, owner};
  for (const SeenSubprocess *other = own->older; other; other = other->older) {
    const OverlapKind kind = other->owner == owner ? OVERLAP_NONE : compare(own, other);
    if (kind > worst.kind)
      worst = (Overlap){kind, other->owner};
  }
  return worst;
}
