#include "sigmakin/amplitude/mirror.h"

#include "support/bits.h"

bool mirror_has_vertices(const Dag *dag) {
  /* A breakdown needs every state, and a polarised particle has not both of a mirror pair. */
  if (!dag->fermions || dag->request->outputs || process_is_polarised(&dag->request->process))
    return false;
  for (int id = 0; id < dag->currents.count; id++) {
    const Current *current = &dag->currents.at[id];
    if (current->key.custom)
      return false;
    for (int t = 0; t < current->term_count; t++)
      if (current->terms[t].rule.chirality != CHIRALITY_BOTH ||
          !rule_is_plain(current->terms[t].rule))
        return false;
  }
  return true;
}

int mirror_find_leg(const Dag *dag) {
  const bool may_have_width = dag->late_widths && !model_has_complex_masses(dag->model);
  for (int id = 0; id < dag->currents.count; id++)
    if (dag->currents.at[id].key.width != PARAMETER_NONE && !may_have_width)
      return NO_LEG;
  return mirror_has_vertices(dag) ? lowest_bit(dag->fermions) : NO_LEG;
}

/* Massless legs do not use this. All amplitudes of a chunk with such a leg in state 0 may vanish,
 * and the staged schedule would then skip the chunk that computes the original of the image. */
int mirror_image_leg(const Dag *dag, const Current *current) {
  const unsigned fermions = current->key.legs & dag->fermions;
  if (dag->mirror_leg == NO_LEG || current->key.kind == CURRENT_LINE || bit_count(fermions) != 1)
    return NO_LEG;
  const int leg = lowest_bit(fermions);
  return dag->legs[leg].kind == EXTERNAL_MASSLESS_FERMION ? NO_LEG : leg;
}

void late_lines_add(LateLines *late, int line) {
  int k = late->count++;
  for (; k > 0 && late->line[k - 1] > line; k--)
    late->line[k] = late->line[k - 1];
  late->line[k] = line;
}
