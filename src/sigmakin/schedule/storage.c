/* Sorts currents into families, and applies a strategy's choices of storage to them. */
#include "sigmakin/schedule/storage.h"

#include "support/bits.h"

static bool is_needed(const Instances *instances, int id) {
  const Current *current = &instances->dag->currents.at[id];
  const int end = instances->first[id + current->after + 1];
  for (int instance = instances->first[id - current->before]; instance < end; instance++)
    if (instances->pattern[instance])
      return true;
  return false;
}

/* A bundle is a few consecutive currents that one task computes together. Its first current's
 * number identifies it. */
static int bundle_of(const Dag *dag, int id) {
  return id - dag->currents.at[id].before;
}

/* Returns, for each bundle, whether it is at the end of the recursion: no needed current outside it
 * reads it, other than amplitudes. */
static bool *find_last_used(Arena *arena, const Instances *instances) {
  const Dag *dag = instances->dag;
  bool *last = NEW(arena, bool, dag->currents.count);
  for (int id = 0; id < dag->currents.count; id++) {
    const Current *current = &dag->currents.at[id];
    last[id] = current->key.kind == CURRENT_PROPAGATED || current->key.kind == CURRENT_AMPUTATED;
    for (int t = 0; t < current->term_count && last[id] && is_needed(instances, id); t++)
      for (int k = 0; k < current->terms[t].rule.operands; k++) {
        const int operand = current->terms[t].operand[k];
        if (operand < id - current->before)
          last[bundle_of(dag, operand)] = false;
      }
  }
  return last;
}

Families families_find(Arena *arena, const Instances *instances) {
  const Dag *dag = instances->dag;
  const bool *last = find_last_used(arena, instances);
  Families families = {.of = NEW(arena, int, dag->currents.count)};
  Table known = {0};
  /* The recomputable families are numbered first, to be the bits of Strategy.recomputed. */
  for (int pass = 1; pass >= 0; pass--) {
    for (int id = 0; id < dag->currents.count; id++) {
      const Current *current = &dag->currents.at[id];
      const CurrentKey key = current->key;
      const int bundled = current->before + current->after;
      const int signature[] = {pass,
                               (int)key.kind,
                               (int)key.spin,
                               current->is_conjugate,
                               bit_count(key.legs),
                               bit_count(key.legs & dag->fermions),
                               bundled,
                               !bundled && current_is_sum(current)};
      if (last[bundle_of(dag, id)] == pass)
        families.of[id] = is_needed(instances, id)
                              ? table_intern(arena, &known, signature, sizeof signature)
                              : NO_FAMILY;
    }
    if (pass)
      families.recomputable = smaller(known.keys.count, MAX_RECOMPUTABLE);
  }
  families.count = known.keys.count;
  for (int id = 0; id < dag->currents.count; id++)
    if (dag->currents.at[id].key.kind == CURRENT_AMPUTATED && families.of[id] != NO_FAMILY &&
        families.of[id] < families.recomputable)
      families.amputated |= 1U << families.of[id];
  return families;
}

static Storage storage_of(CurrentKey key, int family, const Families *families,
                          const Strategy *strategy) {
  if (key.kind == CURRENT_AMPLITUDE)
    return STORAGE_CHUNKED;
  if (family == NO_FAMILY || family >= families->recomputable)
    return STORAGE_KEPT;
  if (has_bit(strategy->recomputed, family))
    return STORAGE_RECOMPUTED;
  /* A chunked current that depends on only some of the chunk legs is computed again each time their
   * states come round. The room saved is worth that only for amputated currents, which are many. */
  const unsigned shared = key.legs & strategy->chunk_legs;
  return shared && (shared == strategy->chunk_legs || key.kind == CURRENT_AMPUTATED)
             ? STORAGE_CHUNKED
             : STORAGE_KEPT;
}

Storage *storage_choose(Arena *arena, const Dag *dag, const Families *families,
                        const Strategy *strategy) {
  Storage *storage = NEW(arena, Storage, dag->currents.count);
  for (int id = 0; id < dag->currents.count; id++)
    storage[id] = storage_of(dag->currents.at[id].key, families->of[id], families, strategy);
  return storage;
}

int *storage_depths(Arena *arena, const Dag *dag, const Families *families,
                    const Storage *storage) {
  int *depth = NEW(arena, int, dag->currents.count);
  for (int id = 0; id < dag->currents.count; id++) {
    const Current *current = &dag->currents.at[id];
    const int first = bundle_of(dag, id);
    for (int t = 0; t < current->term_count; t++)
      for (int k = 0; k < current->terms[t].rule.operands; k++) {
        const int operand = current->terms[t].operand[k];
        if (families->of[operand] != NO_FAMILY && operand < first)
          depth[first] =
              larger(depth[first], depth[operand] + (storage[operand] != STORAGE_RECOMPUTED));
      }
    for (int member = first; member <= id; member++)
      depth[member] = depth[first];
  }
  return depth;
}
